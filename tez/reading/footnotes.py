"""Finds where a table ends and the notes and signatures under it begin."""

import re
from collections.abc import Sequence

from tez.reading.cells import kind_of
from tez.reading.grid import Row
from tez.reading.header import WIDE, Header, filled, misfits
from tez.table.vocabulary import word_list

_LONGEST_LABEL = 100
_NOTE_MARK = re.compile(r"[*¹²³#©`_]|\d\)|\(?\d+ rows?\b|-{3}")
_SENTENCE_WORDS = 6


def says_total(cell: str) -> bool:
    totals = word_list("cells", "total")
    return len(cell) <= _LONGEST_LABEL and (totals.starts(cell) or totals.ends(cell))


def find_footnotes(tail: dict[int, Row], header: Header) -> dict[int, Row]:
    """The narrow rows at the end, from the first one that shows the table to be over."""
    numbers = list(tail)
    start = len(numbers)
    while start > 0 and not _is_record(tail[numbers[start - 1]], header):
        start -= 1
    for position in range(start, len(numbers)):
        number = numbers[position]
        above = tail.get(number - 1)
        is_after_end = position > 0 and (above is None or any(map(says_total, above)))
        if _is_note(tail[number], header, is_after_end):
            return {each: tail[each] for each in numbers[position:] if not _is_total(tail[each])}
    return {}


def _is_total(row: Row) -> bool:
    return any(map(says_total, row)) and any(kind_of(cell) == "number" for cell in row)


def _is_record(row: Row, header: Header) -> bool:
    pairs: Sequence[tuple[str, str]] = list(zip(row, header.kinds, strict=True))
    values = sum(kind in ("number", "date") and kind_of(cell) == kind for cell, kind in pairs)
    if len(filled(row)) >= header.usual_fill and header.usual_fill > 2:
        return values > 0 or not misfits(row, header.kinds)
    if word_list("cells", "note").starts(next(iter(filled(row)), "")):
        return False
    if strays := misfits(row, header.kinds):
        # A column of codes may look like numbers at the top, and have letters in it only at the end.
        return values >= strays and len(filled(row)) >= WIDE * header.usual_fill and not _is_total(row)
    return values > 0 or len(filled(row)) >= max(WIDE * header.usual_fill, min(header.usual_fill, 2))


def _is_note(row: Row, header: Header, is_after_end: bool) -> bool:
    first = next(iter(filled(row)), "")
    if _is_total(row) or kind_of(first) in ("number", "date"):
        return False
    is_marked = word_list("cells", "note").starts(first) or _NOTE_MARK.match(first) is not None
    if len(filled(row)) >= header.usual_fill:
        return is_after_end or (":" in first and is_marked)
    is_prose = ":" in first or len(first.split()) >= _SENTENCE_WORDS
    return is_after_end or is_marked or is_prose or misfits(row, header.kinds) > 0
