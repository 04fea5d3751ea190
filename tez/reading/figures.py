"""The table's numbers side by side, for checking one row against the sum of others."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from tez.reading.grid import Row
from tez.reading.numbers import value_of
from tez.reading.typed import TypedColumn
from tez.reading.workspace import Workspace
from tez.table.roles import may_add_up

Floats = NDArray[np.float64]

_MAX_COLUMNS = 12
_MAX_CELLS = 20_000_000
_FLOAT_NOISE = 1e-12


def summable(columns: Sequence[TypedColumn]) -> list[TypedColumn]:
    numbers = [column for column in columns if column.kind == "number"]
    return [each for each in numbers if each.unit != "%" and may_add_up(each.raw.name)] or numbers


class Tolerance:
    """The columns in which totals are checked, and how closely they must agree."""

    def __init__(self, columns: Sequence[TypedColumn], most: int = _MAX_COLUMNS) -> None:
        self.columns = summable(columns)[:most]
        self.last_digit: Floats = np.array([10.0**-column.decimals for column in self.columns])

    def slack(self, total: Floats, rows: int) -> Floats:
        """How far a total may be from the sum of its rows when each was rounded separately."""
        rounding = self.last_digit * np.floor(np.sqrt(max(rows, 1)))
        slack: Floats = np.minimum(rounding, np.abs(total) / 500) + np.abs(total) * _FLOAT_NOISE
        return slack

    def agree(self, total: Floats, sums: Floats, rows: int) -> NDArray[np.bool_]:
        """For each column, whether a total other than zero is the sum."""
        agreed: NDArray[np.bool_] = (np.abs(total - sums) <= self.slack(total, rows) * 1.01) & (total != 0)
        return agreed


class Figures(Tolerance):
    """`values` has a row for each row of the relation, and NaN for an empty cell."""

    def __init__(
        self, workspace: Workspace, relation: str, columns: Sequence[TypedColumn], row_count: int
    ) -> None:
        super().__init__(columns, max(1, min(_MAX_COLUMNS, _MAX_CELLS // row_count)))
        cells = "".join(f", coalesce({column.sql}::DOUBLE, 'nan'::DOUBLE)" for column in self.columns)
        found = workspace.connection.execute(f"SELECT rowid{cells} FROM {relation}")
        lines, *values = found.fetchnumpy().values()
        self.lines: NDArray[np.int64] = np.asarray(lines)
        self.values: Floats = np.column_stack([np.asarray(column) for column in values])

    def position(self, line: int) -> int:
        return int(np.searchsorted(self.lines, line))

    def reread(self, line: int, cells: Row) -> None:
        """Takes a row's numbers from its cells: a total may be spelled as no row of data is."""
        self.values[self.position(line)] = [
            value_of(cells[each.raw.index], each.thousands_marks) for each in self.columns
        ]

    def without(self, lines: Collection[int]) -> NDArray[np.bool_]:
        return ~np.isin(self.lines, list(lines))
