"""Finds the header among a grid's first rows, below any titles, and names the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high

from tez.reading.cells import CellKind, is_year, kind_of
from tez.reading.grid import Row, Span
from tez.table.units import is_unit, unit_in

WIDE = 0.6  # a row of the table fills at least this share of the usual number of cells
MAX_HEADER_ROWS = 4
_KIND_SAMPLE_ROWS = 24
_NO_UNIT = ("-", "–", "—")
_CONTROL = re.compile(r"[\x00-\x1f\x7f\u200b\ufeff]")


@dataclass(frozen=True)
class Header:
    names: list[str]  # "" where there is none
    kinds: list[CellKind]  # what most of each column's first cells are
    usual_fill: int
    first_row: int
    body_row: int
    rows: Sequence[Row] = ()
    titles: Sequence[str] = ()
    is_numbered: bool = False


def filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]


def misfits(row: Row, kinds: Sequence[CellKind]) -> int:
    """How many cells cannot belong to their column of numbers or dates."""
    pairs = zip(row, kinds, strict=True)
    return sum(
        kind in ("number", "date") and kind_of(cell) not in (kind, "empty", "missing") for cell, kind in pairs
    )


def unique_names(names: Sequence[str]) -> list[str]:
    """Non-empty, and different even to DuckDB, which ignores case and keeps `rowid` for itself."""
    taken = {"rowid"}
    result = []
    for position, name in enumerate(names, 1):
        base = candidate = " ".join(_CONTROL.sub(" ", name).split()) or f"Column {position}"
        repeat = 1
        while candidate.casefold() in taken:
            repeat += 1
            candidate = f"{base} ({repeat})"
        taken.add(candidate.casefold())
        result.append(candidate)
    return result


def named_header(names: Sequence[str], head: Sequence[Row]) -> Header:
    """For a format that has no header row to find."""
    return Header(list(names), _kinds(head, len(names)), len(names), 0, 0)


def find_header(head: Sequence[Row], merges: Sequence[Span] = ()) -> Header:
    width = len(head[0])
    fills = [len(filled(row)) for row in head]
    several = [fill for fill in fills if fill > 1]
    is_list = len(several) * 10 < fills.count(1) and next(filter(None, fills)) == 1
    usual = 1 if is_list or not several else median_high(several[len(several) // 2 :])
    wide = [index for index, fill in enumerate(fills) if fill >= max(WIDE * usual, min(usual, 2))]
    if not wide:
        return Header([""] * width, ["empty"] * width, usual, 0, 0)
    sample = [head[index] for index in wide[1:][-_KIND_SAMPLE_ROWS:]]
    with_values = [row for row in sample if _has_values(row)]  # a header or a signature has none
    kinds = _kinds(with_values if len(with_values) * 2 >= len(sample) else sample, width)
    top = bottom = _main_row(head, wide, kinds)
    if _is_data(head[top], head[top + 1 :], kinds):
        # A header with most of its names left out is narrower than the data.
        if top == 0 or not any(head[top - 1][1:]) or _is_detail(head[top - 1]):
            return Header([""] * width, kinds, usual, top, top, titles=_titles(head[:top]))
        top = bottom = top - 1
    while top > 0 and bottom - top + 1 < MAX_HEADER_ROWS and _groups(head, top - 1, merges):
        top -= 1
    while (
        bottom + 2 < len(head) and bottom - top + 1 < MAX_HEADER_ROWS and _continues(head, bottom + 1, kinds)
    ):
        bottom += 1
    is_numbered = bottom + 1 < len(head) and _numbers_columns(
        head[bottom + 1], head[-1], kinds, has_titles=top > 0
    )
    body = bottom + 1 + is_numbered
    names = _join(head, top, bottom, merges)
    return Header(names, kinds, usual, top, body, head[top:body], _titles(head[:top]), is_numbered)


def _titles(rows: Sequence[Row]) -> list[str]:
    return [" ".join(filled(row)) for row in rows if any(row)]


def _kinds(rows: Sequence[Row], width: int) -> list[CellKind]:
    kinds: list[CellKind] = []
    for index in range(width):
        counts = Counter(kind_of(row[index]) for row in rows[-_KIND_SAMPLE_ROWS:])
        present: list[CellKind] = [kind for kind in ("number", "date", "text") if counts[kind]]
        kinds.append(max(present, key=counts.__getitem__) if present else "empty")
    return kinds


def _has_values(row: Row) -> bool:
    return any(kind_of(cell) in ("number", "date") for cell in row)


def _is_detail(row: Row) -> bool:
    """A line such as "Period:", "2025"."""
    cells = filled(row)
    return bool(cells) and cells[0].endswith(":") and not all(cell.endswith(":") for cell in cells[1:])


def _main_row(head: Sequence[Row], wide: Sequence[int], kinds: Sequence[CellKind]) -> int:
    """The first wide row, unless that is a detail of the report and a better header follows."""
    typed = sum(kind in ("number", "date") for kind in kinds)
    best = widest = wide[0]
    holds_periods = _is_periods(head[wide[-1]], kinds)
    records = 0
    for index in wide[1:]:
        row = head[index]
        is_wider = len(filled(row)) > len(filled(head[widest]))
        is_set_off = not any(head[index - 1]) or _is_detail(head[index - 1])
        is_set_off |= _has_values(head[index - 1]) and not _has_values(row) and _has_values(head[best])
        is_as_wide = len(filled(row)) >= len(filled(head[widest]))
        if typed:
            names_columns = misfits(row, kinds) * 2 > typed or (_is_periods(row, kinds) and not holds_periods)
            is_better = names_columns and (is_wider or (is_set_off and is_as_wide and row != head[best]))
            records += (
                not misfits(row, kinds)
                and not names_columns
                and is_as_wide
                and len(filled(row)) >= len(filled(head[wide[-1]]))
            )
        else:
            is_better = is_wider and is_set_off
            records += 1
        if is_better:
            best = index
        if is_wider:
            widest = index
        if records >= 3 or (records and len(filled(row)) > 2 and typed):
            break
    return best


def _is_periods(row: Row, kinds: Sequence[CellKind]) -> bool:
    """Years, or 1, 2, 3..., over all the columns of numbers."""
    cells = [
        cell for cell, kind in zip(row, kinds, strict=True) if kind == "number" and kind_of(cell) == "number"
    ]
    if len(cells) < 2 or not all(cell.isdecimal() and len(cell) <= 4 for cell in cells):
        return False
    return all(map(is_year, cells)) or (
        len(cells) > 2 and all(int(b) - int(a) == 1 for a, b in pairwise(cells))
    )


def _is_data(row: Row, below: Sequence[Row], kinds: Sequence[CellKind]) -> bool:
    values = [cell for cell, kind in zip(row, kinds, strict=True) if kind in ("number", "date") and cell]
    if not values or misfits(row, kinds) or _is_periods(row, kinds):
        return False
    if not all(is_year(cell) or kind_of(cell) == "missing" for cell in values):
        return True
    return any(cell and cell == other[index] for index, cell in enumerate(row) for other in below)


def _has_gaps(row: Row, other: Row) -> bool:
    cells = filled(row)
    return len(set(cells)) < len(cells) or any(
        second and not first for first, second in zip(row, other, strict=True)
    )


def _groups(head: Sequence[Row], index: int, merges: Sequence[Span]) -> bool:
    """Whether the row names groups of the columns in the row below it."""
    row, below = head[index], head[index + 1]
    places = [place for place, cell in enumerate(row) if cell]
    if not places or _is_detail(row):
        return False
    start = next(place for place, cell in enumerate(below) if cell)
    if len(places) > 1:
        is_spread = places != list(range(start, start + len(places))) or len(set(filled(row))) < len(places)
        has_figures = any(kind_of(cell) == "number" and not is_year(cell) for cell in row)
        return not has_figures and (is_spread or _has_gaps(below, row))
    if (
        places[0] <= start
        or is_unit(row[places[0]])
        or (unit_in(row[places[0]]) and not _has_gaps(below, row))
    ):
        return False
    return _has_gaps(below, row) or any(first == (index, places[0]) for first, _ in merges)


def _continues(head: Sequence[Row], index: int, kinds: Sequence[CellKind]) -> bool:
    """Whether the row below a header row is more of the header."""
    row, above = head[index], head[index - 1]
    typed = [cell for cell, kind in zip(row, kinds, strict=True) if kind in ("number", "date") and cell]
    if not row[0] and any(row) and all(cell in _NO_UNIT or is_unit(cell) for cell in filled(row)):
        return True
    if not typed:
        # In a table of text, only a cell merged down or left empty under a name shows a second row.
        is_text = not any(kind in ("number", "date") for kind in kinds)
        return (
            is_text and "" in above[1:-1] and _has_gaps(above, row) and row[0] in ("", above[0]) and any(row)
        )
    if _is_periods(row, kinds):
        return _has_gaps(above, row) and all(is_year(cell) or kind_of(cell) != "number" for cell in typed)
    if misfits(row, kinds) < len([cell for cell in typed if kind_of(cell) != "missing"]) or not misfits(
        row, kinds
    ):
        return False
    is_alone = all(
        misfits(other, kinds) < len(typed) for other in head[index + 1 : index + _KIND_SAMPLE_ROWS]
    )
    return _has_gaps(above, row) or any(map(is_unit, typed)) or (len(typed) > 1 and is_alone)


def _numbers_columns(row: Row, record: Row, kinds: Sequence[CellKind], has_titles: bool) -> bool:
    """A row such as "1 2 3 4 5", "А Б 1 2 3" or "1 2 3 4=2+3"."""
    cells = [cell.partition("=")[0].strip("(). ") for cell in filled(row)]
    numbers = [cell for cell in cells if cell.isdecimal()]
    letters = cells[: len(cells) - len(numbers)]
    counts_up = len(numbers) > 1 and numbers == [str(number) for number in range(1, len(numbers) + 1)]
    if not counts_up or not all(len(cell) == 1 and cell.isalpha() for cell in letters):
        return False
    over_text = any(
        kind in ("text", "date") and cell.strip("(). ").isdecimal()
        for cell, kind in zip(row, kinds, strict=True)
    )
    is_lettered = letters[:1] in (["A"], ["А"]) and len(record[row.index(filled(row)[0])]) > 2
    return over_text or is_lettered or (has_titles and not letters and len(numbers) > 2)


def _join(head: Sequence[Row], top: int, bottom: int, merges: Sequence[Span]) -> list[str]:
    """Each column's name from the header's rows, a group's name going to every column under it."""
    rows = [list(row) for row in head[top : bottom + 1]]
    width = len(rows[0])
    spans = [(first, last) for first, last in merges if top <= first[0] <= bottom]
    for (row, first), (_, last) in spans:
        for place in range(first + 1, min(last + 1, width)):
            if any(other[place] for other in head[row + 1 :]):
                rows[row - top][place] = head[row][first]
    if not spans:
        for level, cells in enumerate(rows[:-1]):
            for place in range(1, width):
                starts_group = any(head[top + upper][place] for upper in range(level))
                is_under = any(lower[place] for lower in rows[level + 1 :])
                if not cells[place] and is_under and not starts_group and rows[level + 1][place - 1]:
                    cells[place] = cells[place - 1]
    return [_name(list(dict.fromkeys(filled(parts)))) for parts in zip(*rows, strict=True)]


def _name(parts: list[str]) -> str:
    parts = [part for part in parts if part not in _NO_UNIT]
    if len(parts) > 1 and is_unit(parts[-1]) and parts[-1][0] not in "([":
        return f"{' '.join(parts[:-1])}, {parts[-1]}"
    return " ".join(parts)
