"""Puts a question's number into the unit of what it is compared with."""

from decimal import Decimal

from tez.language import read_label
from tez.link.knowledge import unit_of
from tez.link.links import Literal
from tez.link.years import century_of, years_in
from tez.plan import expressions as x
from tez.plan import steps as s
from tez.table import Column, Table
from tez.table.schema import QUANTITY_ROLES

_FAR_ABOVE, _ROWS_IN_A_TOTAL = 20, 50
_YEARS = range(1800, 2101)


def in_unit_of(subject: x.Expression, literal: Literal, plan: s.Plan, table: Table) -> int | float:
    """5 mln against a column in thousands is 5000, 15% against fractions 0.15, and 1963 against 58 is 63."""
    number = literal.number or Decimal(0)
    subject = _defined(subject, plan)
    column = _measured_column(subject, plan, table)
    largest = column.maximum if column and isinstance(column.maximum, int | Decimal | float) else None
    if literal.percent:
        is_ratio = isinstance(subject, x.Arithmetic) and subject.op == "/"
        if is_ratio or (column and column.unit != "%" and largest is not None and 0 < largest <= 1):
            number /= 100
    elif column and (century := century_of(column)) and number in _YEARS and not literal.multiplied:
        number -= century
    elif column and literal.unit and (size := column_units(column).get(literal.unit[0])):
        number = number * literal.unit[1] / size / column.scale
    elif column and column.scale > 1:
        # 5 000 000 against a column of thousands whose largest is 9 500 was not meant in thousands.
        ceiling = _FAR_ABOVE * (1 if isinstance(subject, str) else _ROWS_IN_A_TOTAL)
        is_written_out = largest is not None and number >= column.scale and number > ceiling * max(largest, 0)
        if literal.multiplied or literal.in_currency or is_written_out:
            number /= column.scale
    return x.plan_number(number)


def spans(column: Column, number: Decimal | None) -> bool:
    """Whether a number could be a quantity of this column."""
    low, high = column.minimum, column.maximum
    if (
        number is None
        or not isinstance(low, int | float | Decimal)
        or not isinstance(high, int | float | Decimal)
    ):
        return False
    if number in _YEARS and century_of(column):
        return number in years_in(column)
    return column.role in QUANTITY_ROLES and low <= number <= high


def column_units(column: Column) -> dict[str, int]:
    """The size of the column's unit, by what it measures. A lone letter that opens a header is no unit."""
    tokens = read_label(column.unit or column.name)
    named = [token for place, token in enumerate(tokens) if column.unit or place or len(token.key) > 2]
    return dict(filter(None, map(unit_of, reversed(named)))) if column.role not in ("year", "month") else {}


def _defined(subject: x.Expression, plan: s.Plan) -> x.Expression:
    """A result's own expression, when it has one."""
    if not isinstance(subject, x.Result):
        return subject
    made: list[x.Expression] = []
    for step in plan.steps:
        match step.args:
            case s.GroupArgs(measures=measures):
                made += measures
            case s.ComputeArgs(value=value):
                made.append(value)
            case s.ChangeArgs(percent=True) | s.ShareArgs():
                made.append(100)
            case s.ChangeArgs(column=column) | s.RunningTotalArgs(column=column):
                made.append(made[column.result - 1] if isinstance(column, x.Result) else column)
        if len(made) >= subject.result:
            return made[subject.result - 1]
    return subject


def _measured_column(subject: x.Expression, plan: s.Plan, table: Table) -> Column | None:
    match _defined(subject, plan):
        case str(name):
            return next((column for column in table.columns if column.name == name), None)
        case x.Measure(of=of, aggregate=aggregate) if of is not None and aggregate != "count_distinct":
            return _measured_column(of, plan, table)
        case x.Arithmetic(op="+" | "-" | "*", left=left, right=right):
            sides = [_measured_column(side, plan, table) for side in (left, right)]
            return max(
                filter(None, sides), key=lambda column: (column.scale, column.role != "rate"), default=None
            )
        case x.Arithmetic(op="/", left=left, right=right):
            divisor = _measured_column(right, plan, table)
            return None if divisor and divisor.scale > 1 else _measured_column(left, plan, table)
    return None
