"""Notices totals that are not called one, by their numbers alone."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tez.reading.figures import Figures, Floats, Tolerance
from tez.reading.grid import row_numbers
from tez.reading.typed import TypedColumn
from tez.reading.workspace import Workspace
from tez.table import quote_name

# In a longer table, only a few rows' labels are tried, and groups under their own totals are not.
_SEARCHED_WHOLE = 100_000
_MIN_PARTS = 3
# The odds against a coincidence, roughly, before the user is asked.
_MIN_ODDS = 300
_LABEL_COLUMNS = 3


def find_hidden_totals(
    workspace: Workspace, columns: Sequence[TypedColumn], row_count: int
) -> tuple[str, list[str]] | None:
    """The name of a column of labels in table `t`, and the labels of the rows that sum other rows."""
    columns = [replace(column, sql=quote_name(column.raw.name)) for column in columns]
    labels = [column for column in columns if column.kind == "text"]
    whole = _Whole(workspace, Tolerance(columns), row_count)
    for column in labels[:_LABEL_COLUMNS]:
        if label := whole.label_summing_the_rest(column):
            return column.raw.name, [label]
    if row_count > _SEARCHED_WHOLE:
        return None
    return _totals_of_groups(workspace, Figures(workspace, "t", columns, row_count), labels)


class _Whole:
    """The sums of the whole table, to set beside those of one label."""

    def __init__(self, workspace: Workspace, tolerance: Tolerance, row_count: int) -> None:
        self._workspace, self._tolerance, self._row_count = workspace, tolerance, row_count
        self._numbers = [f"{column.sql}::DOUBLE" for column in tolerance.columns]
        self._sums_sql = ", ".join(f"coalesce(sum({number}), 0)" for number in self._numbers)
        largest = ", ".join(f"arg_max(rowid, abs({number}))" for number in self._numbers)
        sums, rows = workspace.rows(f"SELECT [{self._sums_sql}], [{largest}] FROM t")[0]
        self._sums: Floats = np.array(sums)
        # A total is the largest row unless signs are mixed, and usually stands at an end.
        self._likely_rows = {0, row_count - 1, *filter(None, rows)}

    def label_summing_the_rest(self, column: TypedColumn) -> str | None:
        """The country above its regions, on one row or on one for each date."""
        for label, uses, *own in self._candidates(column.sql):
            total, rows = np.array(own), self._row_count - uses
            odds = _log_odds(self._tolerance, total, self._sums - total, rows)
            if uses * _MIN_PARTS <= rows and odds >= np.log10(_MIN_ODDS) and self._has_parts(column.sql):
                return str(label) if label else None
        return None

    def _candidates(self, label: str) -> list[tuple[Any, ...]]:
        """Each with its count of rows and its sums."""
        select = f"SELECT {label}, count(*), {self._sums_sql} FROM t"
        if self._row_count <= _SEARCHED_WHOLE:
            return self._workspace.rows(
                f"{select} GROUP BY 1 ORDER BY abs(sum({self._numbers[0]})) DESC LIMIT 1"
            )
        likely = f"SELECT {label} FROM t WHERE rowid IN {row_numbers(self._likely_rows)}"
        return self._workspace.rows(f"{select} WHERE {label} IN ({likely}) GROUP BY 1 ORDER BY 1")

    def _has_parts(self, label: str) -> bool:
        return (
            len(self._workspace.rows(f"SELECT DISTINCT {label} FROM t LIMIT {_MIN_PARTS + 1}")) > _MIN_PARTS
        )


def _totals_of_groups(
    workspace: Workspace, figures: Figures, labels: Sequence[TypedColumn]
) -> tuple[str, list[str]] | None:
    values = np.nan_to_num(figures.values)
    for step in (1, -1):
        for skipped in (0, 1):  # a grand total may stand outside the groups
            if heads := _group_heads(figures, values[::step], skipped):
                lines = row_numbers(figures.lines[::step][[*range(skipped), *heads]].tolist())
                for column in labels:
                    found = workspace.rows(
                        f"SELECT {column.sql} FROM t WHERE rowid IN {lines} ORDER BY rowid"
                    )
                    if all(label for (label,) in found):
                        return column.raw.name, list(dict.fromkeys(label for (label,) in found))
    return None


def _log_odds(tolerance: Tolerance, total: Floats, sums: Floats, rows: int) -> float:
    """How unlikely the match is by chance; zero unless most of the columns agree."""
    agreed = tolerance.agree(total, sums, rows)
    if not agreed.any() or agreed.sum() * 2 < np.count_nonzero(total):
        return 0
    # Round figures agree far more easily than their size suggests.
    digits = [
        len(f"{abs(value) / unit:.0f}".rstrip("0"))
        for value, unit in zip(total, tolerance.last_digit, strict=True)
    ]
    misses = 1 + 2 * np.abs(total - sums) / tolerance.last_digit
    return float(np.maximum(np.array(digits) - 0.5 - np.log10(misses), 0)[agreed].sum())


def _group_heads(figures: Figures, values: Floats, start: int) -> list[int]:
    """Where the groups' totals are, if the table from `start` is groups that each follow their total."""
    lead = int(np.argmax(np.count_nonzero(values, axis=0) - np.count_nonzero(values < 0, axis=0)))
    running = np.cumsum(values[:, lead])
    heads, odds = [], 0.0
    head = start
    if start and not figures.agree(values[0] * 2, values[1:].sum(axis=0), len(values)).any():
        return []
    while head < len(values) - 1:
        last = head + 1 + int(np.argmin(np.abs(running[head + 1 :] - running[head] - values[head, lead])))
        found = _log_odds(figures, values[head], values[head + 1 : last + 1].sum(axis=0), last - head)
        if not found:
            return []
        heads.append(head)
        odds += found if last - head > 1 else 0
        head = last + 1
    is_whole = head == len(values) and len(heads) > 1
    return heads if is_whole and odds >= np.log10(_MIN_ODDS) else []
