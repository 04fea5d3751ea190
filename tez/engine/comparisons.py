"""Comparisons with literals. Each literal is a span, so a period and a number are compared alike."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal, InvalidOperation
from typing import Any, NamedTuple

from tez.engine.keys import shown
from tez.engine.values import Parameters, Value, as_day, exact_number
from tez.errors import TezError
from tez.plan.expressions import Bands, Scalar, plan_number
from tez.plan.period import MONTHS_IN, Period, Recurring

_TEXT_FUNCTIONS = {
    "contains": "contains",
    "not_contains": "NOT contains",
    "starts_with": "starts_with",
    "ends_with": "ends_with",
}


class _Span(NamedTuple):
    subject: str
    low: Any
    high: Any
    recurs: bool = False  # so a range from November to February wraps round


def compare_with_literals(
    value: Value, op: str, scalars: Sequence[Scalar], report_date: date | None, parameters: Parameters
) -> str:
    if op in ("empty", "not_empty"):
        return f"{value.sql} IS {'NULL' if op == 'empty' else 'NOT NULL'}"
    if isinstance(value.key, Bands):
        if op not in ("=", "!=", "in", "not_in") or not all(isinstance(each, str) for each in scalars):
            raise value.mismatch("compare")
        value = Value(shown(value, parameters), "text", "category", value.label)
    if op in _TEXT_FUNCTIONS:
        if value.kind == "date":
            raise value.mismatch("look for text in")
        cell = value.sql if value.kind == "text" else f"CAST({value.sql} AS VARCHAR)"
        return f"{_TEXT_FUNCTIONS[op]}(lower({cell}), lower({parameters.bind(scalars[0])}))"
    is_equality = op in ("=", "!=", "in", "not_in")
    spans = [_span(value, scalar, is_equality, report_date) for scalar in scalars]
    if op == "between":
        return _within(_join(value, *spans), parameters)
    if not is_equality:
        return (
            f"{spans[0].subject} {op} {parameters.bind(spans[0].low if op in ('<', '>=') else spans[0].high)}"
        )
    if len(spans) > 1 and all(span.low == span.high and span.subject == spans[0].subject for span in spans):
        matches = f"{spans[0].subject} IN ({', '.join(parameters.bind(span.low) for span in spans)})"
    else:
        matches = " OR ".join(_within(span, parameters) for span in spans)
    return f"NOT ({matches})" if op in ("!=", "not_in") else f"({matches})"


def compare_values(left: Value, op: str, right: Value) -> str:
    if left.kind != right.kind or isinstance(left.key, Bands) or isinstance(right.key, Bands):
        raise right.mismatch(f"compare {left.label} with")
    if left.has_time != right.has_time:
        return f"{as_day(left)} {op} {as_day(right)}"
    return f"{left.sql} {op} {right.sql}"


def as_period(scalar: Scalar) -> Period | None:
    """What a literal means beside a date: 2024 is a year and "2024-03-15" is a day."""
    try:
        return scalar if isinstance(scalar, Period) else Period(period=str(scalar))
    except ValueError:
        return None


def period_bounds(period: Period, report_date: date | None) -> tuple[date, date]:
    """The first and last day of a period that does not recur."""
    if report_date is None and period.is_relative:
        raise TezError(f"Cannot count {period.period!r}: the table has no report date")
    try:
        return period.bounds(report_date or date.min)
    except ValueError as error:
        raise TezError(f"The period {period.period!r} is outside the calendar") from error


def period_months(period: Period, report_date: date | None) -> tuple[int, int] | None:
    """The first and last month of the year that a period touches; a weekday has none."""
    recurring = period.recurring
    if recurring is None:
        first, last = period_bounds(period, report_date)
        is_every_month = (last.year - first.year) * 12 + last.month - first.month >= 11
        return (1, 12) if is_every_month else (first.month, last.month)
    if recurring.part not in MONTHS_IN:
        return None
    size = MONTHS_IN[recurring.part]
    return (recurring.number - 1) * size + 1, recurring.number * size


def _within(span: _Span, parameters: Parameters) -> str:
    if span.low == span.high:
        return f"{span.subject} = {parameters.bind(span.low)}"
    low, high = parameters.bind(span.low), parameters.bind(span.high)
    if span.low > span.high:
        return f"({span.subject} >= {low} OR {span.subject} <= {high})"
    return f"{span.subject} BETWEEN {low} AND {high}"


def _join(value: Value, first: _Span, last: _Span) -> _Span:
    if first.subject != last.subject:
        raise TezError(f"The two ends of the range of {value.label} are of different kinds")
    if first.recurs:
        return _Span(first.subject, first.low, last.high)
    return _Span(first.subject, min(first.low, last.low), max(first.high, last.high))


def _span(value: Value, scalar: Scalar, is_equality: bool, report_date: date | None) -> _Span:
    span: _Span | None = None
    if value.kind == "date":
        span = _date_span(value, scalar, report_date)
    elif value.kind == "number":
        span = _number_span(value, scalar, report_date)
    elif isinstance(scalar, str) or (is_equality and isinstance(scalar, int)):
        span = _Span(value.sql, str(scalar), str(scalar))  # digits may be a code that is kept as text
    if span is None:
        raise value.mismatch(f"compare {(scalar.period if isinstance(scalar, Period) else scalar)!r} with")
    return span


def _number_span(value: Value, scalar: Scalar, report_date: date | None) -> _Span | None:
    if isinstance(scalar, Period):
        recurring = scalar.recurring
        if value.role == "year" and recurring is None:
            first, last = period_bounds(scalar, report_date)
            return _Span(value.sql, first.year, last.year)
        if value.role == "month" and (months := period_months(scalar, report_date)):
            return _Span(value.sql, *months, recurs=True)
        if recurring and recurring.part == value.part:
            return _Span(value.sql, recurring.number, recurring.number, recurs=True)
        return None
    try:
        number = exact_number(plan_number(Decimal(scalar[:40])) if isinstance(scalar, str) else scalar)
    except InvalidOperation, ValueError, OverflowError:
        return None
    return _Span(value.sql, number, number, recurs=value.role == "month" or value.part in ("weekday", "hour"))


def _date_span(value: Value, scalar: Scalar, report_date: date | None) -> _Span | None:
    period = as_period(scalar)
    if period is None:
        if isinstance(scalar, int) and value.part and scalar <= 53:
            return _Span(f"{value.part}({value.sql})", scalar, scalar, recurs=True)  # month [Date] = 3
        return _moment_span(value, str(scalar))
    if period.recurring:
        return _recurring_span(value, period, period.recurring)
    first, last = period_bounds(period, report_date)
    # A bucket stands as its first day, and meets a period when the two overlap.
    if value.part == "week":
        first -= timedelta(first.weekday())
    elif value.part in MONTHS_IN:
        first = date(first.year, first.month - (first.month - 1) % MONTHS_IN[value.part], 1)
    return _Span(as_day(value), first, last)


def _moment_span(value: Value, text: str) -> _Span | None:
    try:
        moment = datetime.fromisoformat(text).replace(tzinfo=None)
    except ValueError:
        return None
    return _Span(f"CAST({value.sql} AS TIMESTAMP)", moment, moment) if ":" in text else None


def _recurring_span(value: Value, period: Period, recurring: Recurring) -> _Span | None:
    day_of_year = f"(month({value.sql}) * 100 + day({value.sql}))"
    if months := period_months(period, None):
        if value.part == "quarter" and recurring.part == "month":
            return None
        return _Span(day_of_year, months[0] * 100 + 1, months[1] * 100 + 31, recurs=True)
    if value.part not in (None, "day"):
        return None
    subject = day_of_year if recurring.part == "day" else f"isodow({value.sql})"
    return _Span(subject, recurring.number, recurring.number, recurs=True)
