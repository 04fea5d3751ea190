"""A stretch of the calendar whose year may still be unknown."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from tez.language.data import settings

_MONTHS_IN = {"year": 12, "half": 6, "quarter": 3, "month": 1}
_LEAP_YEAR = 2000
_LAST_SHORT_YEAR = 49  # 01.01.49 is in 2049, and 01.01.50 in 1950


def english_name(role: str, value: str | int) -> str:
    """Of a month or a weekday."""
    return str(settings("en/literals")[f"{role} {value}"].split()[0])


class Moment(NamedTuple):
    year: int | None = None
    unit: str = "year"
    number: int = 1  # which month, quarter or half
    day: int | None = None
    edge: str | None = None  # "start" or "end"

    def spelling(self) -> str | None:
        """As tez.plan.period spells it; None if there is no such day."""
        size, year = _MONTHS_IN[self.unit], self.year or _LEAP_YEAR
        last = self.number * size
        if not 1 <= last <= 12:
            return None
        try:
            day = None if self.day is None else date(year, last, self.day)
            if day is None and self.edge == "start":
                day = date(year, last - size + 1, 1)
            elif day is None and self.edge == "end":
                day = date(year + last // 12, last % 12 + 1, 1) - timedelta(1)
        except ValueError:
            return None
        if day:
            return day.isoformat() if self.year else f"day-{day:%m-%d}"
        if self.year is None:
            return f"{self.unit}-{self.number}"
        part = {"year": "", "half": f"-H{self.number}", "quarter": f"-Q{self.number}", "month": f"-{last:02}"}
        return f"{self.year}{part[self.unit]}"


def full_year(year: int) -> int:
    return year if year >= 100 else year + (2000 if year <= _LAST_SHORT_YEAR else 1900)


def read_date(text: str) -> Moment:
    """A date in digits. The day comes before the month unless it cannot."""
    parts = re.split("[-./]", text)
    year, month, *day = map(int, parts if len(parts[0]) == 4 else reversed(parts))
    year = full_year(year)
    if day and month > 12 and len(parts[0]) < 4:
        return Moment(year, "month", day[0], month)
    return Moment(year, "month", month, day[0] if day else None)
