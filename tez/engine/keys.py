"""Date parts and bands: how they are cut, shown and counted as periods."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from tez.engine.values import Digits, Parameters, Value, as_double, exact_number
from tez.errors import TezError
from tez.plan.expressions import Bands, DatePart
from tez.table import quote_name
from tez.table.schema import Kind, Role

_BUCKETS = ("day", "week", "month", "quarter")  # kept as their first day; finest first
_NUMBERED: dict[str, tuple[str, Role]] = {
    "year": ("year", "year"),
    "month_of_year": ("month", "month"),
    "day_of_month": ("day", "code"),
    "weekday": ("isodow", "code"),
    "hour": ("hour", "code"),
}
# What can still be told from a bucket's first day.
_PARTS_LEFT = {
    "day": {*_BUCKETS, *_NUMBERED} - {"hour"},
    "week": set(),
    "month": {"quarter", "year", "month_of_year"},
    "quarter": {"year"},
}


def date_part(key: DatePart, value: Value) -> Value:
    if value.part == key.part:
        return value
    if value.key is None and (key.part, value.role) in (
        ("year", "year"),
        ("month", "month"),
        ("month_of_year", "month"),
    ):
        return value
    action = f"take the {key.part.replace('_', ' ')} of"
    if value.part and key.part not in _PARTS_LEFT.get(value.part, ()):
        raise TezError(
            f"Cannot {action} {value.label}: it is already grouped by {value.part.replace('_', ' ')}"
        )
    if value.kind != "date":
        raise value.mismatch(action)
    if key.part == "hour" and not value.has_time:
        raise TezError(f"Cannot {action} {value.label}: it has no time of day")
    if key.part in _BUCKETS:
        sql = f"CAST(date_trunc('{key.part}', {value.sql}) AS DATE)"
        return Value(sql, "date", "date", value.label, source=key, key=key)
    function, role = _NUMBERED[key.part]
    return Value(
        f"{function}({value.sql})", "number", role, value.label, digits=Digits(4), source=key, key=key
    )


def bands(key: Bands, value: Value, parameters: Parameters) -> Value:
    """The band's number: from 1 for edges, and the multiple of the width otherwise."""
    if value.key == key:
        return value
    if value.kind != "number" or isinstance(value.key, Bands):
        raise value.mismatch("cut bands from")
    if key.width is None:
        passed = (
            f"CAST({value.sql} >= {parameters.bind(exact_number(edge))} AS INTEGER)" for edge in key.edges
        )
        sql = f"1 + {' + '.join(passed)}"
    else:
        exact = exact_number(key.width)
        width = parameters.bind(exact)
        # 0.3 / 0.1 is just under 3 in floating point, so round, and step back if that overshot.
        nearest = f"CAST(round({as_double(value)} / {width}) AS HUGEINT)"
        sql = f"{nearest} - CAST({nearest} * {width} > {value.sql} AS INTEGER)"
    return replace(value, sql=f"({sql})", role="category", flag=None, source=key, key=key)


def shown_kind(value: Value) -> Kind:
    return "text" if isinstance(value.key, Bands) or value.part in ("month", "quarter") else value.kind


def shown(value: Value, parameters: Parameters) -> str:
    """The SQL for the cell that the user sees."""
    if isinstance(value.key, Bands):
        return _band_label(value, value.key, parameters)
    if value.part == "month":
        return f"strftime({value.sql}, '%Y-%m')"
    if value.part == "quarter":
        return f"(year({value.sql}) || '-Q' || quarter({value.sql}))"
    return value.sql


def _band_label(value: Value, key: Bands, parameters: Parameters) -> str:
    """Whole numbers get closed ranges (30–49); others say that the upper edge is left out (30–<50)."""
    cuts = [exact_number(cut) for cut in (key.edges if key.width is None else (key.width,))]
    is_whole = (
        value.digits is not None and not value.digits.fraction and all(type(cut) is int for cut in cuts)
    )
    if key.width is not None:
        width = parameters.bind(cuts[0])
        low, high = f"{value.sql} * {width}", f"({value.sql} + 1) * {width}"
        return f"(({low}) || '–' || ({high} - 1))" if is_whole else f"(({low}) || '–<' || ({high}))"
    inner = (f"{low}–{high - 1}" if is_whole else f"{low}–<{high}" for low, high in pairwise(cuts))
    labels = key.labels or (f"<{cuts[0]}", *inner, f"≥{cuts[-1]}")
    return f"list_value({', '.join(map(parameters.bind, labels))})[{value.sql}]"


def time_keys(keys: Sequence[Value]) -> tuple[Value, ...]:
    """The keys that together tell the time, finest first."""
    dates = [key for key in keys if key.kind == "date"]
    if dates:
        same = [key for key in keys if key.column == dates[-1].column]
        finest = min(
            (key for key in same if key.kind == "date"), key=lambda key: (None, *_BUCKETS).index(key.part)
        )
        return finest, *(key for key in same if key is not finest)
    years = [key for key in keys if key.role == "year"][-1:]
    months = [key for key in keys if key.role == "month"][-1:]
    if years and months and (years[0].key or months[0].key) and years[0].column != months[0].column:
        return (years[0],)
    return *months, *years


def period_number(keys: Sequence[Value]) -> str:
    """SQL for a number that is greater by one in the next period."""
    key = keys[0]
    if key.role == "month" and len(keys) > 1:
        return f"{keys[1].sql} * 12 + {key.sql}"
    if key.part in ("week", "month", "quarter"):
        return f"date_diff('{key.part}', DATE '0001-01-01', {key.sql})"
    if key.kind == "number" and (key.key or key.tells_time):
        return key.sql
    # Dates and labels have no fixed stride: the one before is the one before in the whole table.
    cell = quote_name(key.column or "")
    cell = f"CAST({cell} AS DATE)" if key.part == "day" else cell
    ranks = f"SELECT v, row_number() OVER (ORDER BY v) AS n FROM (SELECT DISTINCT {cell} AS v FROM t)"
    return f"(SELECT n FROM ({ranks}) WHERE v = {key.sql})"
