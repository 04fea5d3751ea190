"""What is known about a table's columns."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Literal

from tez.table.units import currency_named

Kind = Literal["number", "date", "text"]
Role = Literal[
    "amount",  # adds up: sales, quantity
    "balance",  # adds up across rows of one date, not across dates: assets, headcount
    "rate",  # does not add up: a percentage, price, age, score
    "category",  # text that repeats
    "name",  # text that is different on (nearly) every row
    "identifier",
    "date",
    "year",
    "month",  # numbers 1 to 12 that are months
    "code",  # a few numbers that stand for categories
    "flag",  # yes or no, in any spelling, or 0 and 1
]
QUANTITY_ROLES = ("amount", "balance", "rate")
Cell = str | int | Decimal | date

MAX_LISTED_VALUES = 5000


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    role: Role
    distinct: int
    missing: int = 0
    minimum: Cell | None = None
    maximum: Cell | None = None
    # Every value, commonest first, for text, code, flag and identifier columns of at most MAX_LISTED_VALUES.
    values: tuple[Cell, ...] = ()
    unit: str | None = None  # as the header, title or glossary words it: "млрд сум", "%"
    scale: int = 1  # what one unit of a cell is worth: 1000 for "тыс. сум"
    has_time: bool = False
    flag: tuple[Cell, Cell] | None = None  # the cells for no and for yes
    is_currency: bool = False  # says which currency the row's amounts are in
    doubt: Notice | None = None  # what reading could not decide; holds any question that uses the column

    @property
    def currencies(self) -> set[str]:
        """Those that its unit names."""
        return set(filter(None, map(currency_named, (self.unit or "").split())))


@dataclass(frozen=True)
class Notice:
    """Something reading skipped, assumed or could not decide. `str()` gives it in English."""

    code: str
    message: str
    columns: tuple[str, ...] = ()
    details: dict[str, str] = field(default_factory=dict, hash=False)

    def __str__(self) -> str:
        return self.message
