"""The ways a date is spelled in a cell."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache, lru_cache

from tez.table.vocabulary import WordList, data_file, word_list

# Read both by Python and by DuckDB. The groups are the clock, AM or PM, and the zone.
TIME = (
    r"(?:,?\s+|T)((?:[01]?[0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:\.[0-9]+)?)?)"
    r"\s*([AaPp][Mm])?\s*(Z|UTC|[-+][0-9]{2}(?::?[0-9]{2})?)?\s*$"
)
CENTURY_PIVOT = 50  # 49 is 2049, and 50 is 1950

_NUMERIC = re.compile(r"([0-9]{1,4})([-./])([0-9]{1,2})\2([0-9]{1,4})\.?\s*([^\W\d]*)\.?")
_YEAR_AND_MONTH = re.compile(r"((?:19|20)[0-9]{2})[-/M]([0-9]{2})|([0-9]{2})[-/]((?:19|20)[0-9]{2})")
_PIECE = re.compile(r"[0-9]+|[^\W\d_]+")
_EXCEL_EPOCH = date(1899, 12, 30)
_EXCEL_DAYS = range(10_000, 80_000)


@dataclass(frozen=True)
class Readings:
    """The date if the day comes first and if the month does: the same one where the spelling is plain."""

    day_first: date | None
    month_first: date | None
    separator: str = ""  # only where the order is open
    is_month: bool = False
    has_short_year: bool = False
    is_serial: bool = False

    @property
    def certain_day(self) -> date | None:
        """The day that the spelling alone gives. Slashes leave the order open."""
        day = self.day_first or self.month_first
        is_open = self.separator == "/" and self.month_first not in (None, day)
        return None if is_open or self.is_month else day


def without_time(cell: str) -> str:
    return re.sub(TIME, "", cell) if ":" in cell else cell


def _date(year: str, month: str | int, day: str | int) -> date | None:
    if len(year) not in (2, 4):
        return None
    century = 0 if len(year) == 4 else 2000 if int(year) < CENTURY_PIVOT else 1900
    try:
        return date(century + int(year), int(month), int(day))
    except ValueError, OverflowError:
        return None


def _plain(day: date | None, **traits: bool) -> Readings | None:
    return Readings(day, day, "", **traits) if day else None


def parse_date(cell: str) -> Readings | None:
    cell = cell.strip()
    if found := _NUMERIC.fullmatch(cell):
        first, separator, second, third, word = found.groups()
        if word and not word_list("dates", "filler").is_all_of(word):
            return None
        if len(first) == 4:
            return _plain(_date(first, second, third))
        if separator != "/" and len(first + second + third) < len("010125"):  # 1.2.10 is a version
            return None
        either = _date(third, second, first), _date(third, first, second)
        return Readings(*either, separator, has_short_year=len(third) == 2) if any(either) else None
    if found := _YEAR_AND_MONTH.fullmatch(cell):
        return _plain(_date(found[1] or found[4], found[2] or found[3], 1), is_month=True)
    return _parse_worded(cell)


def parse_date_number(cell: str) -> Readings | None:
    """20240131, or a spreadsheet's count of days. Only for a column known to hold dates."""
    digits = cell.strip().removesuffix(".0")
    if not digits.isdecimal() or len(digits) > len("20240131"):
        return None
    if len(digits) == len("20240131") and digits.startswith(("19", "20")):
        return _plain(_date(digits[:4], digits[4:6], digits[6:]))
    return (
        _plain(_EXCEL_EPOCH + timedelta(int(digits)), is_serial=True) if int(digits) in _EXCEL_DAYS else None
    )


@cache
def _months() -> list[WordList]:
    return [WordList(names) for names in data_file("dates")["months"]]


@lru_cache(maxsize=4096)
def _month_named(word: str) -> int | None:
    return next((number for number, names in enumerate(_months(), 1) if names.is_all_of(word)), None)


def _parse_worded(cell: str) -> Readings | None:
    pieces = _PIECE.findall(cell)
    numbers = [piece for piece in pieces if piece.isdecimal()]
    if len(numbers) not in (1, 2):
        return None
    filler = word_list("dates", "filler")
    words = [piece for piece in pieces if not piece.isdecimal() and not filler.is_all_of(piece)]
    month = _month_named(words[0]) if len(words) == 1 else None
    if month is None:
        return None
    if len(numbers) == 1:
        return _plain(_date(numbers[0], month, 1), is_month=True) if len(numbers[0]) == 4 else None
    year, day = numbers if len(numbers[0]) == 4 else numbers[::-1]
    return _plain(_date(year, month, day), has_short_year=len(year) == 2)
