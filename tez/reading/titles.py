"""The facts that the lines above a table carry: its unit and its report date."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from tez.reading.dates import parse_date
from tez.table.units import currency_named, scale_of, unit_in
from tez.table.vocabulary import word_list

_LONGEST_DATE = 4  # in words: 2026 йил 1 октябрь
_WORD = re.compile(r"[^\s(),;:«»\"]+")
_DASH_BETWEEN_DATES = re.compile(r"(?<=\.\d{4})[-–—](?=\d)")


def title_unit(lines: Sequence[str]) -> str | None:
    units = [unit for unit in map(unit_in, lines) if unit and (scale_of(unit) > 1 or currency_named(unit))]
    return max(units, key=scale_of, default=None)


def title_date(lines: Sequence[str]) -> date | None:
    """The latest one, so that a period gives its end."""
    return max((day for line in lines for day in _dates_in(line)), default=None)


def _dates_in(line: str) -> Iterator[date]:
    words = _WORD.findall(_DASH_BETWEEN_DATES.sub(" ", line))
    start = 0
    while start < len(words):
        for end in range(min(start + _LONGEST_DATE, len(words)), start, -1):
            found = parse_date(" ".join(words[start:end]))
            if found and not found.is_month:
                day = found.certain_day
                is_other = word_list("dates", "not_reported").occurs_in(
                    " ".join(words[max(start - 2, 0) : start])
                )
                if day and not is_other:
                    yield day
                start = end - 1
                break
        start += 1
