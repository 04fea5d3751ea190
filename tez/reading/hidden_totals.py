"""Notices totals that are not called one, by their numbers alone."""

from collections.abc import Sequence

import numpy as np

from tez.reading.figures import Figures, Floats
from tez.reading.typed import TypedColumn
from tez.reading.workspace import Workspace

MAX_ROWS = 100_000  # reports that carry their own totals are far shorter
_MIN_PARTS = 3
# The odds against a coincidence, roughly, before the user is asked.
_MIN_ODDS = 300
_LABEL_COLUMNS = 3


def find_hidden_totals(
    workspace: Workspace, figures: Figures, labels: Sequence[TypedColumn]
) -> tuple[TypedColumn, list[str]] | None:
    """The column of labels, and the labels of the rows that sum other rows."""
    for column in labels[:_LABEL_COLUMNS]:
        if label := _label_summing_the_rest(workspace, figures, column):
            return column, [label]
    values = np.nan_to_num(figures.values)
    for step in (1, -1):
        for skipped in (0, 1):  # a grand total may stand outside the groups
            heads = _group_heads(figures, values[::step], skipped)
            if heads:
                lines = ", ".join(str(line) for line in figures.lines[::step][[*range(skipped), *heads]])
                for column in labels:
                    found = workspace.rows(
                        f"SELECT {column.sql} FROM grid WHERE rowid IN ({lines}) ORDER BY rowid"
                    )
                    if all(label for (label,) in found):
                        return column, list(dict.fromkeys(label for (label,) in found))
    return None


def _log_odds(figures: Figures, total: Floats, sums: Floats, rows: int) -> float:
    """How unlikely the match is by chance; zero unless most of the columns agree."""
    agreed = figures.agree(total, sums, rows)
    if not agreed.any() or agreed.sum() * 2 < np.count_nonzero(total):
        return 0
    # Round figures agree far more easily than their size suggests.
    digits = [
        len(f"{abs(value) / unit:.0f}".rstrip("0"))
        for value, unit in zip(total, figures.last_digit, strict=True)
    ]
    misses = 1 + 2 * np.abs(total - sums) / figures.last_digit
    return float(np.maximum(np.array(digits) - 0.5 - np.log10(misses), 0)[agreed].sum())


def _label_summing_the_rest(workspace: Workspace, figures: Figures, column: TypedColumn) -> str | None:
    """The country above its regions, on one row or on one for each date."""
    sums = ", ".join(f"coalesce(sum({each.sql}::DOUBLE), 0)" for each in figures.columns)
    found = workspace.rows(
        f"""SELECT {column.sql}, count(*), count(*) OVER (), {sums} FROM grid GROUP BY 1
            ORDER BY abs(sum({figures.columns[0].sql}::DOUBLE)) DESC LIMIT 1"""
    )
    label, uses, label_count, *own = found[0]
    rows = len(figures.lines) - uses
    if label_count <= _MIN_PARTS or uses * _MIN_PARTS > rows:
        return None
    total = np.array(own)
    rest = np.nansum(figures.values, axis=0) - total
    return label if _log_odds(figures, total, rest, rows) >= np.log10(_MIN_ODDS) else None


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
