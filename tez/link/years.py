"""Years as tables hold them: in two digits, as plain numbers, or with the month in a column of its own."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, combinations

from tez.language import read_label
from tez.language.readings import readings
from tez.plan import expressions as x
from tez.plan import steps as s
from tez.plan.period import Period
from tez.table import Column, Table
from tez.table.schema import Cell

_FULL, _SHORT = range(1500, 2101), range(100)
_FINER = re.compile(r"(\d{4})-([QH]?)(\d\d?)")
_UNITS = {"": "month", "Q": "quarter", "H": "half"}
_MONTHS = 12
_WIDEST_SHORT = 70  # a column from 0 to 99 may hold both 1999 and 2000
_LAST_OF_OURS = 39  # two-digit years that end by then are of this century


def _whole_span(column: Column) -> range:
    low, high = column.minimum, column.maximum
    return range(low, high + 1) if isinstance(low, int) and isinstance(high, int) else range(0)


def _is_headed(column: Column, word: str) -> bool:
    """Whether the header ends or starts with the word, in the singular: "model year", not "years"."""
    glosses = [token.gloss for token in read_label(column.name) if token.kind == "word"]
    return word in (*glosses[:1], *glosses[-1:]) and "per" not in glosses


def century_of(column: Column) -> int | None:
    """1900 for a column of years that holds 63 for 1963."""
    span = _whole_span(column)
    if not span or span[0] not in _SHORT or span[-1] not in _SHORT or len(span) > _WIDEST_SHORT:
        return None
    # One that starts at 1 counts the years of a course or a trial.
    if span[0] == 1 or not _is_headed(column, "year"):
        return None
    return 2000 if span[-1] <= _LAST_OF_OURS else 1900


def years_in(column: Column) -> range:
    """The years that a column covers, if its cells may be years."""
    if column.role in ("date", "year"):
        first, last = (str(bound)[:4] for bound in (column.minimum, column.maximum))
        return range(int(first), int(last) + 1) if first.isdigit() and last.isdigit() else range(0)
    span = _whole_span(column)
    if century := century_of(column):
        return range(century + span.start, century + span.stop)
    return span if span and span[0] in _FULL and span[-1] in _FULL else range(0)


def year_meant(guess: int, table: Table) -> int | None:
    """The year ending like this one in a decade that the table covers."""
    spans = list(filter(None, map(years_in, table.columns)))
    years = (guess, guess - 100, guess + 100)
    return next((y for y in years for span in spans if span[0] // 10 <= y // 10 <= span[-1] // 10), None)


def numbers_quarters(column: Column) -> bool:
    return _whole_span(column) == range(1, 5) and _is_headed(column, "quarter")


@lru_cache(maxsize=256)
def _named_parts(values: tuple[Cell, ...]) -> dict[str, x.Scalar]:
    """Values such as "Jul" or "Q3", by the part of a year that each names; nothing unless all name one."""
    parts: dict[str, x.Scalar] = {
        "-".join(reading.entry.meaning.split()[-2:]): str(value)
        for value in values
        for reading in readings(str(value).lower())
        if reading.entry.source == "literal" and reading.entry.meaning.startswith(("month ", "part "))
    }
    return parts if len(parts) == len(values) else {}


def _cell_for(part: str, column: Column) -> x.Scalar | None:
    """How a column of months or of quarters is tested for month-7 or quarter-3."""
    if column.role == "month":
        return Period(period=part)
    if column.kind == "text" and column.distinct <= _MONTHS:
        return _named_parts(column.values).get(part)
    return int(part[-1]) if part.startswith("quarter") and numbers_quarters(column) else None


def year_and_part(period: object, table: Table) -> tuple[Period, str, x.Scalar] | None:
    """July 2021 as its year, the one column that holds months without their year, and July as held there."""
    found = _FINER.fullmatch(period.period) if isinstance(period, Period) else None
    if not found or all(column.role != "year" for column in table.columns):
        return None
    part = f"{_UNITS[found[2]]}-{int(found[3])}"
    cells = [(column.name, cell) for column in table.columns if (cell := _cell_for(part, column))]
    return (Period(period=found[1]), *cells[0]) if len(cells) == 1 else None


def _split_period(test: object, table: Table) -> list[s.Filter]:
    """A test of a column of years for months of one year, as two filters; for any other test, nothing."""
    if not isinstance(test, x.Comparison) or test.op not in ("=", "in", "between"):
        return []
    if not any(column.name == test.column and column.role == "year" for column in table.columns):
        return []
    # August to June of one year is June to August; in a column of months it would wrap round the year.
    periods = sorted(test.scalars, key=str) if test.op == "between" else test.scalars
    splits = [split for value in periods if (split := year_and_part(value, table))]
    if len(splits) != len(test.scalars) or len({split[:2] for split in splits}) != 1:
        return []
    (year, name, cell), cells, op = splits[0], tuple(split[2] for split in splits), test.op
    if op == "between" and isinstance(cell, str):  # names have no order of their own
        named = _named_parts(table.column(name).values)
        ordered = [named[part] for part in sorted(named, key=lambda part: (len(part), part))]
        first, last = sorted(map(ordered.index, cells))
        cells, op = tuple(ordered[first : last + 1]), "in"
    part = x.Comparison(column=name, op=op, value=cell if op == "=" else cells)
    return [s.Filter(args=x.Comparison(column=test.column, op="=", value=year)), s.Filter(args=part)]


def split_periods(plan: s.Plan, table: Table) -> s.Plan:
    steps = (_split_period(step.args, table) or (step,) for step in plan.steps)
    return s.Plan(steps=tuple(chain.from_iterable(steps)))


def joined_periods(plan: s.Plan, periods: Sequence[Period], table: Table) -> s.Plan:
    """The plan as it was before `split_periods` was applied to a test for these periods."""
    finer = [period for period in periods if year_and_part(period, table)]
    for name in (column.name for column in table.columns if column.role == "year"):
        tests = [x.Comparison(column=name, op="=", value=period) for period in finer]
        for pair in combinations(finer, 2):
            tests += [x.Comparison(column=name, op=op, value=pair) for op in ("between", "in")]
        for test in tests:
            if (parts := _split_period(test, table)) and all(part in plan.steps for part in parts):
                kept = [step for step in plan.steps if step != parts[1]]
                plan = s.Plan(steps=tuple(s.Filter(args=test) if step == parts[0] else step for step in kept))
    return plan
