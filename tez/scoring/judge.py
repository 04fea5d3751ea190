"""Decides whether a reply's rows are the gold rows."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from datetime import datetime, time
from decimal import Decimal
from typing import Any

Rows = Sequence[Sequence[Any]]
_Cells = Sequence[Hashable]  # a row or a column, in which every number is a float
_Pair = tuple[_Cells, _Cells]  # a gold column and the reply's column chosen for it

TOLERANCE = 1e-6
# Tuples, because True equals 1.0 and a flag must not pass for a number.
_YES, _NO = ("flag", True), ("flag", False)
_FLAGS = dict.fromkeys(("true", "t", "yes", "y"), _YES) | dict.fromkeys(("false", "f", "no", "n"), _NO)


def matches(reply: Rows, gold: Rows, ordered: bool = False) -> bool:
    """Whether some choice of the reply's columns, each used once, gives the gold rows."""
    if len(reply) != len(gold):
        return False
    offered, wanted = _columns(reply), _columns(gold)
    arrange = list if ordered else _sorted
    arranged = [arrange(column) for column in offered]
    candidates: list[dict[int, _Cells]] = []
    readings: list[_Cells]
    for column in wanted:
        if _YES in column or _NO in column:
            readings = [[_as_flag(cell) for cell in each] for each in offered]
            compared = [arrange(each) for each in readings]
        else:
            readings, compared = offered, arranged
        target = arrange(column)
        candidates.append({at: readings[at] for at, each in enumerate(compared) if _agree(target, each)})
    return all(candidates) and _choose(list(zip(wanted, candidates, strict=True)), {}, ordered)


def _choose(left: list[tuple[_Cells, dict[int, _Cells]]], chosen: dict[int, _Pair], ordered: bool) -> bool:
    if not left:
        return True
    wanted, candidates = left[0]
    tried: list[_Cells] = []
    for position, column in candidates.items():
        if position in chosen or column in tried:  # a copy of a column that failed fails too
            continue
        tried.append(column)
        wider = chosen | {position: (wanted, column)}
        if (ordered or not chosen or _same_rows(wider.values())) and _choose(left[1:], wider, ordered):
            return True
    return False


def _columns(rows: Rows) -> list[_Cells]:
    return [[_plain(cell) for cell in column] for column in zip(*rows, strict=True)]


def _plain(cell: Any) -> Hashable:
    if isinstance(cell, bool):
        return _YES if cell else _NO
    if isinstance(cell, int | float | Decimal):
        return ("not a number",) if math.isnan(cell) else float(cell)
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, datetime) and cell.time() == time.min:
        return cell.date()
    return cell if isinstance(cell, Hashable) else ("nested", repr(cell))


def _as_flag(cell: Hashable) -> Hashable:
    return _FLAGS.get(cell.lower(), cell) if isinstance(cell, str) else cell


def _rank(cell: Hashable) -> tuple[float, str]:
    return (cell, "") if isinstance(cell, float) else (math.inf, repr(cell))


def _sorted(cells: _Cells) -> list[Hashable]:
    return sorted(cells, key=_rank)


def _close(one: Hashable, other: Hashable) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=TOLERANCE)
    return one == other


def _agree(one: _Cells, other: _Cells) -> bool:
    return all(map(_close, one, other, strict=False))


def _same_rows(pairs: Iterable[_Pair]) -> bool:
    """Equality within a tolerance cannot be hashed, so rows are first split into groups that might agree."""
    pairs = list(pairs)
    anchors = [_anchors([*wanted, *offered]) for wanted, offered in pairs]
    groups: dict[Hashable, tuple[list[_Cells], list[_Cells]]] = defaultdict(lambda: ([], []))
    for side in (0, 1):
        for row in zip(*(pair[side] for pair in pairs), strict=True):
            key = tuple(anchor.get(cell, cell) for anchor, cell in zip(anchors, row, strict=True))
            groups[key][side].append(row)
    return all(
        len(wanted) == len(offered) and _pair_off(wanted, offered) for wanted, offered in groups.values()
    )


def _anchors(cells: _Cells) -> dict[Hashable, Hashable]:
    """Maps each number to the first of its unbroken run of close neighbours."""
    anchors: dict[Hashable, Hashable] = {}
    last = None
    for number in sorted({cell for cell in cells if isinstance(cell, float)}):
        anchors[number] = anchors[last] if _close(last, number) else number
        last = number
    return anchors


def _pair_off(wanted: list[_Cells], offered: list[_Cells]) -> bool:
    """Whether each gold row can have its own agreeing row. Sorting nearly always finds the pairs."""
    for rows in (wanted, offered):
        rows.sort(key=lambda row: [_rank(cell) for cell in row])
    owners = {at: at for at in range(len(wanted)) if _agree(wanted[at], offered[at])}
    single = [at for at in range(len(wanted)) if at not in owners]
    return all(_make_room(start, wanted, offered, owners) for start in single)


def _make_room(start: int, wanted: list[_Cells], offered: list[_Cells], owners: dict[int, int]) -> bool:
    """Pairs one more gold row, moving others along an augmenting path."""
    unseen = set(range(len(offered)))
    paths: list[tuple[int, dict[int, int]]] = [(start, {})]
    for seeker, moves in paths:
        for at in [at for at in unseen if _agree(wanted[seeker], offered[at])]:
            unseen.remove(at)
            if at not in owners:
                owners.update(moves | {at: seeker})
                return True
            paths.append((owners[at], moves | {at: seeker}))
    return False
