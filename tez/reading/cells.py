"""What a single cell looks like."""

import re
from functools import cache, lru_cache
from typing import Literal

from tez.reading.dates import parse_date, without_time
from tez.reading.numbers import parse_number
from tez.table.vocabulary import data_file, fold

CellKind = Literal["empty", "missing", "number", "date", "text"]

_YEAR = re.compile(r"(19|20)\d\d")
_LONGEST_VALUE = 60  # of a number or a date, in characters


def _bare(cell: str) -> str:
    return "".join(fold(cell).replace(".", "").split())


@cache
def _missing_marks() -> frozenset[str]:
    words = data_file("cells")
    return frozenset(map(_bare, words["missing"] + words["errors"]))


def is_missing(cell: str) -> bool:
    return _bare(cell) in _missing_marks()


def is_year(cell: str) -> bool:
    return _YEAR.fullmatch(cell) is not None


@lru_cache(maxsize=8192)
def kind_of(cell: str) -> CellKind:
    if not cell:
        return "empty"
    if cell.isdecimal():
        return "number"
    if len(cell) > _LONGEST_VALUE:
        return "text"
    if parse_number(cell):
        return "number"
    if is_missing(cell):
        return "missing"
    return "date" if parse_date(without_time(cell)) else "text"
