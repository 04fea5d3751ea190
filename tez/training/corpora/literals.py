"""Reads the numbers and dates that the corpora keep in SQL strings."""

import re
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from typing import Literal

ColumnKind = Literal["number", "year", "date", "text"]
_DATE_FORMATS = ("%Y-%m-%d", "%Y-%m-%d 00:00:00", "%B %d, %Y", "%B%d,%Y", "%d %B %Y", "%m/%d/%Y", "%d-%b-%Y")


def as_number(text: str) -> Decimal | None:
    return Decimal(text) if re.fullmatch(r"-?(0|[1-9]\d{0,11})(\.\d{1,4})?", text) else None


def as_year(text: str) -> int | None:
    return int(text) if re.fullmatch(r"1[6-9]\d\d|20[0-3]\d", text) else None


def as_date(text: str) -> date | None:
    for date_format in _DATE_FORMATS:
        with suppress(ValueError):
            return datetime.strptime(text, date_format).date()
    return None
