"""Spells the numbers, texts and periods that a condition compares with."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tez.engine.comparisons import as_period, period_bounds, period_months
from tez.explain.cells import spell_number
from tez.explain.texts import Texts
from tez.language import read_question
from tez.plan.expressions import Scalar
from tez.plan.period import Period
from tez.table.schema import Role


class Spelled(NamedTuple):
    """A literal as a whole, and the two ends that < and > compare with."""

    whole: str
    start: str
    end: str
    is_span: bool = False

    @classmethod
    def point(cls, text: str) -> Spelled:
        return cls(text, text, text)


def spell_literal(scalar: Scalar, role: Role, texts: Texts, report_date: date | None) -> Spelled:
    """A period is spelled as the engine reads it against a value of this role: in days, years or months."""
    period = as_period(scalar) if role == "date" or isinstance(scalar, Period) else None
    if period is None:
        if isinstance(scalar, int | float):
            return Spelled.point(spell_number(Decimal(str(scalar)), texts, role))
        return Spelled.point(texts.quote(str(scalar)))
    name = period_name(period, texts)
    if role == "month" and (months := period_months(period, report_date)):
        start, end = map(texts.month_name, months)
    elif period.recurring:
        return Spelled(name, name, name, is_span=period.recurring.part not in ("day", "weekday"))
    else:
        days = period_bounds(period, report_date)
        start, end = (str(day.year) if role == "year" else texts.day(day) for day in days)
    is_span = start != end
    extent = f"{start} – {end}" if is_span else start
    if period.is_relative:
        return Spelled(f"{name} ({extent})", f"{start} ({name})", f"{end} ({name})", is_span)
    return Spelled(name if role == "date" else extent, start, end, is_span)


def period_name(period: Period, texts: Texts) -> str:
    if recurring := period.recurring:
        part, number = recurring
        if part == "day":
            return texts.day(date(2000, *divmod(number, 100)), "day_of_year")
        if part in ("half", "quarter"):
            return texts.say(f"period.any_{part}", number=number)
        return texts.month_name(number) if part == "month" else texts.weekday_name(number)
    match period.period.split("-"):
        case [unit, "to", "date"]:
            return texts.say(f"period.to_date.{unit}")
        case ["last", count, units]:
            return texts.say(f"period.trailing.{units[:-1]}", count=int(count))
        case ["this" | "last" | "next" as which, unit]:
            return texts.say(f"period.{which}.{unit}")
        case [year]:
            return texts.say("period.year", year=year)
        case [year, part] if part[0] in "QH":
            return texts.say("period.quarter" if part[0] == "Q" else "period.half", year=year, number=part[1])
    first, last = period_bounds(period, None)
    return texts.day(first, "date" if first == last else "month")


def spell_period(text: str, texts: Texts) -> str:
    """A date or period in the plan's spelling, put into words; any other text as it is."""
    with suppress(ValueError):
        return period_name(Period(period=text.removesuffix(" 00:00:00")), texts)
    return text


def in_own_language(words: Sequence[str], texts: Texts) -> Sequence[str]:
    """Of a glossary entry's words, those in the reader's language; failing that, its script; or else all."""
    if len(words) < 2:
        return words
    script = texts.say("format.script")
    legible = [word for word in words if any(unicodedata.name(sign, "").startswith(script) for sign in word)]
    return [word for word in legible if read_question(word).language == texts.language] or legible or words
