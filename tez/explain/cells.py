"""Spells cells for the screen. Exports keep the unrounded values."""

from datetime import date, datetime
from decimal import Decimal

from tez.engine import Field
from tez.explain.texts import Texts, texts_for
from tez.language.tokens import Language
from tez.plan.expressions import DatePart
from tez.table.schema import Role

LABEL_ROLES = ("year", "identifier", "code")  # numbers that name something, and are not grouped
_SIGNIFICANT_DIGITS = 4
_MAX_EXACT_PLACES = 6


def format_cell(value: object, language: Language, field: Field | None = None) -> str:
    """`field` tells an identifier from an amount, and a weekday from a number."""
    texts = texts_for(language)
    if value is None:
        return ""
    if isinstance(value, datetime):
        return f"{texts.day(value.date())} {value:%H:%M:%S}"
    if isinstance(value, date):
        return texts.day(value)
    if isinstance(value, int) and is_weekday(field):
        return texts.weekday_name(value)
    if isinstance(value, int | float | Decimal):
        return spell_number(_rounded(value), texts, field.role if field else None)
    return str(value)


def is_weekday(field: Field | None) -> bool:
    return field is not None and isinstance(field.source, DatePart) and field.source.part == "weekday"


def spell_number(number: Decimal, texts: Texts, role: Role | None) -> str:
    """Every digit. A four-digit whole number of no known role may be a year, so it is not grouped."""
    if not number.is_finite() or (number and not -12 < number.adjusted() < 38):
        return texts.figure(str(number))
    may_be_year = role is None and abs(number) < 10_000 and number.as_tuple().exponent == 0
    return texts.figure(f"{number:f}" if may_be_year or role in LABEL_ROLES else f"{number:,f}")


def _rounded(value: int | float | Decimal) -> Decimal:
    """Exact numbers keep their places; others get two, or as many as four significant digits need."""
    number = Decimal(str(value))
    if not number.is_finite():
        return number
    if not isinstance(value, float) and -int(number.as_tuple().exponent) <= _MAX_EXACT_PLACES:
        return number
    if not number:
        return Decimal(0)
    places = max(2, _SIGNIFICANT_DIGITS - 1 - number.adjusted())
    return Decimal(f"{number:.{places}f}".rstrip("0").rstrip("."))
