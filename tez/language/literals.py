"""What numbers and periods share: their grammar, and their shape before they become tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache

lazy from lark import Lark, UnexpectedInput

from tez.language.calendar import Moment
from tez.language.forms import COUNTED, ORDINAL
from tez.resources import resource

_YEARS = range(1800, 2101)


@dataclass(slots=True)
class Literal:
    """A number or a period that spans the words from `first` up to `after`."""

    first: int
    after: int
    endings: tuple[str, ...] = ()
    number: Decimal | None = None
    scale: int = 1
    percent: bool = False
    moment: Moment | None = None
    spelled: str | None = None  # a period that needs no year: last-month, weekday-1
    count: int | None = None  # the 30 of "last 30 days"
    bare: bool = False  # a number that may also be a year

    @property
    def ordinal(self) -> bool:
        return ORDINAL in self.endings

    @property
    def whole(self) -> int | None:
        """The number, if it is plain enough to be part of a date."""
        if self.number is None or self.percent or self.scale > 1 or COUNTED in self.endings:
            return None
        return int(self.number) if self.number.as_tuple().exponent == 0 else None

    @property
    def is_year(self) -> bool:
        return self.whole in _YEARS


@cache
def _parser() -> Lark:
    grammar = resource("grammars/literals.lark").read_text(encoding="utf-8")
    return Lark(grammar, start=["number", "period"], lexer="basic")


@lru_cache(maxsize=4096)
def _rule(classes: tuple[str, ...], start: str) -> str | None:
    try:
        return str(_parser().parse(" ".join(classes), start).data)
    except UnexpectedInput:
        return None


def matches(classes: Sequence[str], start: str) -> list[tuple[int, str]]:
    """Each opening run of these classes that the grammar accepts, longest first, with its rule."""
    rules = ((length, _rule(tuple(classes[:length]), start)) for length in range(len(classes), 0, -1))
    return [(length, rule) for length, rule in rules if rule]
