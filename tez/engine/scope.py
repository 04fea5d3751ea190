"""Compiles expressions, measures and conditions over the rows that enter a step."""

from dataclasses import dataclass, field, replace
from typing import Literal

from tez.engine import keys
from tez.engine.comparisons import compare_values, compare_with_literals
from tez.engine.query import Conversion
from tez.engine.units import in_one_scale
from tez.engine.values import (
    Digits,
    Parameters,
    Value,
    as_double,
    as_number,
    calculate,
    literal_value,
    total_of,
)
from tez.errors import TezError
from tez.plan import expressions as x
from tez.plan.steps import columns_used
from tez.table import Table
from tez.table.schema import Role

# Where an expression stands: on a row, among a grouping's measures, or inside an aggregate.
Place = Literal["row", "group", "aggregate"]


@dataclass
class Scope:
    table: Table
    relation: str
    values: tuple[Value, ...]
    result_count: int
    parameters: Parameters
    compared_roles: dict[x.Comparison, Role] = field(default_factory=dict)
    conversions: list[Conversion] = field(default_factory=list)

    def all_named(self, reference: x.Reference) -> list[Value]:
        """Several when a grouping made more than one key from the column."""
        found = [value for value in self.values if reference in (value.column, value.source)]
        if found:
            return found
        if isinstance(reference, x.Result):
            if reference.result > self.result_count:
                raise TezError(f"The plan has not made #{reference.result} yet")
            raise TezError(f"#{reference.result} is gone: an earlier step left it out")
        if any(column.name == reference for column in self.table.columns):
            raise TezError(f"The column {reference!r} is gone: an earlier step left it out")
        raise TezError(f"The table has no column {reference!r}")

    def named(self, reference: x.Reference) -> Value:
        found = self.all_named(reference)
        return found[0] if len(found) == 1 else (keys.time_keys(found) or found)[0]

    def key(self, key: x.Key) -> Value:
        if isinstance(key, str):
            return self.named(key)
        for value in self.values:
            if value.source == key:
                return value
        if isinstance(key, x.DatePart):
            return keys.date_part(key, self.named(key.column))
        return keys.bands(key, self.named(key.column), self.parameters)

    def number(self, expression: x.Expression, action: str, place: Place = "row") -> Value:
        return as_number(self.expression(expression, place), action, self.parameters)

    def expression(self, expression: x.Expression, place: Place = "row") -> Value:
        if isinstance(expression, int | float):
            return literal_value(expression, self.parameters)
        if isinstance(expression, x.Arithmetic):
            return self._arithmetic(expression, place)
        if isinstance(expression, x.Measure):
            if place == "aggregate":
                raise TezError("A measure cannot be taken of another measure: group twice instead")
            value = self._measure(expression)
            if place == "group":
                return value
            return replace(value, sql=f"(SELECT {value.sql} FROM {self.relation})")
        value = self.key(expression) if isinstance(expression, x.DatePart) else self.named(expression)
        if place == "group":
            raise TezError(f"{value.label} stands among the measures without an aggregate such as sum")
        return value

    def condition(self, condition: x.Condition) -> str:
        if isinstance(condition, x.AllOf):
            return f"({' AND '.join(map(self.condition, condition.all))})"
        if isinstance(condition, x.AnyOf):
            return f"({' OR '.join(map(self.condition, condition.any))})"
        subject = self.expression(condition.column)
        self.compared_roles[condition] = "date" if subject.kind == "date" else subject.role
        if isinstance(condition.value, x.Computed):
            left, right = self._in_one_scale(
                condition.op, subject, self.expression(condition.value.expression)
            )
            return compare_values(left, condition.op, right)
        return compare_with_literals(
            subject, condition.op, condition.scalars, self.table.report_date, self.parameters
        )

    def _in_one_scale(self, op: str, left: Value, right: Value) -> tuple[Value, Value]:
        if left.kind == right.kind == "number" and not (left.key or right.key):
            left, right, conversion = in_one_scale(op, left, right)
            self.conversions += [conversion] if conversion else []
        return left, right

    def _arithmetic(self, arithmetic: x.Arithmetic, place: Place) -> Value:
        left, right = self.expression(arithmetic.left, place), self.expression(arithmetic.right, place)
        if (
            is_share(arithmetic)
            and isinstance(arithmetic.left, x.Measure)
            and arithmetic.left.aggregate == "sum"
        ):
            left = replace(left, sql=f"coalesce({left.sql}, 0)")
        value = calculate(arithmetic.op, *self._in_one_scale(arithmetic.op, left, right), self.parameters)
        divisor = arithmetic.right
        if arithmetic.op == "/" and isinstance(divisor, x.Measure) and divisor.aggregate.startswith("count"):
            return replace(value, unit=left.unit, carried_unit=left.carried_unit)
        return value

    def _measure(self, measure: x.Measure) -> Value:
        condition = self.condition(measure.where) if measure.where else None

        def kept(sql: str, otherwise: str = "NULL") -> str:
            return f"CASE WHEN {condition} THEN {sql} ELSE {otherwise} END" if condition else sql

        count = Value("", "number", "amount", "the count", digits=Digits.of(self.table.row_count))
        if measure.of is None:
            return replace(count, sql=f"count({kept('1') if condition else '*'})")
        if measure.aggregate == "count_distinct":
            return replace(count, sql=f"count(DISTINCT {kept(self.expression(measure.of, 'aggregate').sql)})")
        if measure.aggregate in ("min", "max"):
            of = self.expression(measure.of, "aggregate")
            return replace(of, sql=f"{measure.aggregate}({kept(of.sql)})", source=None, is_literal=False)
        of = self.number(measure.of, f"take the {measure.aggregate.replace('_', ' ')} of", "aggregate")
        if measure.aggregate == "sum":
            # No row of a kind adds up to nothing, but a period without rows is unknown.
            otherwise = "NULL" if self._tells_time(measure.where) else "0"
            return total_of(of, f"sum({kept(of.sql, otherwise)})", self.table.row_count)
        if measure.weight is not None:
            weight = self.number(measure.weight, "weigh by", "aggregate")
            weights = kept(f"CASE WHEN {of.sql} IS NOT NULL THEN {weight.sql} END")
            products = kept(calculate("*", of, weight, self.parameters).sql)
            sql = f"(CAST(sum({products}) AS DOUBLE) / nullif(sum({weights}), 0))"
        elif measure.aggregate == "mean":
            sql = f"avg({kept(of.sql)})"
        else:
            sql = f"median({kept(as_double(of))})"  # the median of decimals would be cut to their scale
        role: Role = "year" if of.role == "year" else "rate"
        return Value(
            sql,
            "number",
            role,
            f"the {measure.aggregate} of {of.label}",
            of.unit,
            carried_unit=of.carried_unit,
        )

    def _tells_time(self, condition: x.Condition | None) -> bool:
        return any(self.named(name).tells_time for name in columns_used(condition))


def is_share(arithmetic: x.Arithmetic) -> bool:
    """Whether this is a measure under a condition as a percentage of the same measure without it."""
    part = arithmetic.left
    return (
        arithmetic.op == "percent"
        and isinstance(part, x.Measure)
        and part.where is not None
        and part.model_copy(update={"where": None}) == arithmetic.right
    )
