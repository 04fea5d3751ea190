"""Whether a literal of the question is the one that a plan holds."""

from tez.link.links import Literal
from tez.link.units import in_unit_of
from tez.link.years import year_and_part
from tez.plan import expressions as x
from tez.plan.period import Period
from tez.plan.steps import Plan, walk
from tez.table import Table


def supplies(
    literal: Literal, value: x.Scalar, within: x.Comparison | x.Bands | None, plan: Plan, table: Table
) -> bool:
    split = year_and_part(Period(period=literal.period), table) if literal.period and literal.tokens else None
    if split and isinstance(within, x.Comparison) and (within.column, value) == split[1:]:
        return split[0] in walk(plan)  # July alone is not July 2021
    if isinstance(value, Period):
        asked = Period(period=literal.period) if literal.period else None
        return asked == value or bool(
            asked and literal.tokens and value.year and asked.in_year(value.year) == value
        )
    column = within.column if within and isinstance(within.column, str) else ""
    if isinstance(within, x.Comparison) and within.op in x.TEXT_OPERATORS:
        return literal.fragments.get(column, "").lower() == str(value).lower()
    if value in literal.values.get(column, ()):
        return True
    if literal.number is None or isinstance(value, str):
        return False
    if within is None or not literal.tokens:
        return x.plan_number(literal.number) == value
    return in_unit_of(within.column, literal, plan, table) == value


_OPPOSITE: dict[str, x.Operator] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "!=": "="}


def opposite(term: x.Comparison) -> x.Comparison:
    return term.model_copy(update={"op": _OPPOSITE[term.op]})
