"""A column of the grid, before and after its type is decided."""

from dataclasses import dataclass, field

from tez.reading.notices import about, counted, doubt, listed
from tez.table import ColumnReading, Kind, Notice

_NEARLY_ALL = 0.8


@dataclass(frozen=True)
class RawColumn:
    index: int
    name: str
    settings: ColumnReading
    stores_numbers: bool
    stores_text: bool
    hides_format: bool = False

    @property
    def cell(self) -> str:
        return f"c{self.index}"


@dataclass
class TypedColumn:
    raw: RawColumn
    kind: Kind
    sql: str  # the typed value of a row of the grid
    notices: list[Notice] = field(default_factory=list)
    doubt: Notice | None = None
    unit: str | None = None
    decimals: int = 0
    thousands_marks: set[str] = field(default_factory=set)
    currency_sql: str | None = None  # the row's currency, where the glossary asks for it as a column


def missing_notices(column: RawColumn, marks: dict[str, int]) -> list[Notice]:
    marks = {mark: count for mark, count in marks.items() if mark.strip()}
    count = sum(marks.values())
    message = f"{counted(count, 'cell')} holding {listed(marks)} read as missing"
    return (
        [about(column.name, "missing_marks", message, count=str(count), examples=listed(marks))]
        if marks
        else []
    )


def are_slips(strays: dict[str, int], values: int) -> bool:
    """Whether the cells that fit no type are few enough to be mistakes, and not the column's nature."""
    count = sum(strays.values())
    return values >= _NEARLY_ALL * (values + count) or count == 1 < values


def stray_cells_doubt(column: RawColumn, kind: Kind, strays: dict[str, int]) -> Notice:
    cause = f"it holds {kind}s, but also {counted(sum(strays.values()), 'cell')} like {listed(strays)}"
    return doubt(
        column.name,
        "stray_cells",
        f"{cause}, so it was kept as text",
        "type",
        kind,
        "text",
        examples=listed(strays),
    )
