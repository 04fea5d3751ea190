"""Periods, spelled as short strings so that a saved plan stays readable and relative."""

import re
from datetime import date, timedelta
from typing import Annotated, Literal, NamedTuple, Self, cast

from pydantic import BaseModel, ConfigDict, Field, model_validator

Unit = Literal["day", "week", "month", "quarter", "half", "year"]
MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
_UNIT = "(day|week|month|quarter|half|year)"
_FIXED = re.compile(r"(\d{4})(?:-Q([1-4])|-H([12])|-(\d\d)(?:-(\d\d))?)?")
_RELATIVE = re.compile(rf"(this|last|next)-{_UNIT}")
_TRAILING = re.compile(rf"last-([1-9]\d{{0,3}})-{_UNIT}s")
_TO_DATE = re.compile(rf"{_UNIT}-to-date")
_RECURRING = re.compile(r"(month|quarter|half|weekday)-(\d\d?)|(day)-(\d\d)-(\d\d)")
_RECURRING_LIMIT = {"month": 12, "quarter": 4, "half": 2, "weekday": 7}


class Recurring(NamedTuple):
    """A part of any year or week. Monday is weekday 1; a day is month * 100 + day."""

    part: str
    number: int


class Period(BaseModel):
    """Fixed: 2024, 2024-H1, 2024-Q2, 2024-03, 2024-03-15.

    Counted from the report date: this-year, last-month, next-week, last-30-days, year-to-date.
    In any year: month-3, quarter-2, half-1, day-03-15, weekday-1.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")
    period: Annotated[str, Field(max_length=24)]

    @model_validator(mode="after")
    def _is_real(self) -> Self:
        recurring = self.recurring
        if recurring is None:
            self.bounds(date(2000, 1, 1))
        elif recurring.part == "day":
            date(2000, *divmod(recurring.number, 100))
        elif not 1 <= recurring.number <= _RECURRING_LIMIT[recurring.part]:
            raise ValueError(f"{self.period!r} is not a period")
        return self

    @property
    def recurring(self) -> Recurring | None:
        match = _RECURRING.fullmatch(self.period)
        if match is None:
            return None
        return Recurring(match[1], int(match[2])) if match[1] else Recurring("day", int(match[4] + match[5]))

    @property
    def is_relative(self) -> bool:
        return self.recurring is None and not _FIXED.fullmatch(self.period)

    def in_year(self, year: str) -> Period:
        """March becomes March of that year; any other period stays as it is."""
        match self.recurring:
            case ("month", number):
                return Period(period=f"{year}-{number:02}")
            case ("quarter" | "half" as part, number):
                return Period(period=f"{year}-{part[0].upper()}{number}")
            case ("day", number) if number != 229:
                return Period(period=f"{year}-{self.period[4:]}")
        return self

    @property
    def year(self) -> str | None:
        return self.period[:4] if _FIXED.fullmatch(self.period) else None

    def bounds(self, report_date: date) -> tuple[date, date]:
        """The first and last day, both included. A recurring period has none."""
        try:
            return self._bounds(report_date)
        except OverflowError as error:
            raise ValueError(f"{self.period!r} is outside the calendar") from error

    def _bounds(self, report_date: date) -> tuple[date, date]:
        if match := _FIXED.fullmatch(self.period):
            year, quarter, half, month, day = (int(group) if group else None for group in match.groups())
            unit = "day" if day is not None else "month" if month is not None else None
            unit = unit or ("quarter" if quarter else "half" if half else "year")
            if month is None:
                month = quarter * 3 if quarter else half * 6 if half else 1
            return _span(date(year or 0, month, 1 if day is None else day), cast(Unit, unit), 0)
        if match := _RELATIVE.fullmatch(self.period):
            return _span(report_date, cast(Unit, match[2]), {"last": -1, "this": 0, "next": 1}[match[1]])
        if match := _TRAILING.fullmatch(self.period):
            count, unit = int(match[1]), match[2]
            if unit == "week":
                count, unit = count * 7, "day"
            return _span(report_date, cast(Unit, unit), 1 - count)[0], report_date
        if match := _TO_DATE.fullmatch(self.period):
            return _span(report_date, cast(Unit, match[1]), 0)[0], report_date
        raise ValueError(f"{self.period!r} is not a period")


def _span(day: date, unit: Unit, offset: int) -> tuple[date, date]:
    """The calendar unit that lies `offset` units from the one holding `day`."""
    if unit == "day":
        return day + timedelta(offset), day + timedelta(offset)
    if unit == "week":
        monday = day + timedelta(7 * offset - day.weekday())
        return monday, monday + timedelta(6)
    size = MONTHS_IN[unit]
    first = ((day.year * 12 + day.month - 1) // size + offset) * size
    after = first + size
    return date(first // 12, first % 12 + 1, 1), date(after // 12, after % 12 + 1, 1) - timedelta(1)
