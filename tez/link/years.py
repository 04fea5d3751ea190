"""Years as tables hold them: in two digits, as plain numbers, or with the month in a column of its own."""

from tez.language import read_label
from tez.plan import expressions as x
from tez.plan import steps as s
from tez.plan.period import Period
from tez.table import Column, Table

_FULL, _SHORT = range(1500, 2101), range(100)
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


def split_period(test: object, table: Table) -> list[s.Filter]:
    """July 2021 as two filters, where years and months have a column each; otherwise nothing."""
    if not isinstance(test, x.Comparison) or test.op != "=" or not isinstance(test.value, Period):
        return []
    year, _, part = test.value.period.partition("-")
    is_of_years = any(column.name == test.column and column.role == "year" for column in table.columns)
    if not is_of_years or not test.value.year or len(part) != 2:
        return []
    unit, number = {"Q": "quarter", "H": "half"}.get(part[0], "month"), int(part.lstrip("QH"))
    within: list[tuple[str, x.Scalar]] = [
        (column.name, Period(period=f"{unit}-{number}")) for column in table.columns if column.role == "month"
    ] or [
        (column.name, number)
        for column in table.columns
        if unit == "quarter" and _whole_span(column) == range(1, 5) and _is_headed(column, unit)
    ]
    if len(within) != 1:
        return []
    tests = [(test.column, Period(period=year)), *within]
    return [s.Filter(args=x.Comparison(column=name, op="=", value=value)) for name, value in tests]


def split_filters(period: str, table: Table) -> dict[s.Filter, list[s.Filter]]:
    """Each filter for this period that the table needs as two, with those two."""
    years = [column.name for column in table.columns if column.role == "year"]
    tests = [x.Comparison(column=name, op="=", value=Period(period=period)) for name in years]
    return {s.Filter(args=test): parts for test in tests if (parts := split_period(test, table))}
