"""Carries a saved plan to a table whose columns may be in other units than when it was saved."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from tez.engine.compiler import compile_plan
from tez.engine.query import Definition, Field
from tez.engine.units import coarser, factor_between, factor_into, is_same_quantity, own_unit
from tez.errors import TezError
from tez.plan import expressions as x
from tez.plan import steps as s
from tez.table import Table


class UnitChange(NamedTuple):
    """A column's unit then and now; "" where it has none."""

    column: str
    old: str
    new: str

    @property
    def is_change(self) -> bool:
        return self.old != self.new and factor_between(self.old, self.new) != 1


class Inconvertible(TezError):
    def __init__(self, change: UnitChange) -> None:
        super().__init__(f"The unit of {change.column!r} was {change.old!r} and is now {change.new!r}")
        self.change = change


_NO_UNIT = UnitChange("", "", "")


def units_used(plan: s.Plan, table: Table) -> dict[str, str]:
    """What to keep beside a plan."""
    columns = map(table.column, s.columns_used(plan))
    return {
        each.name: own_unit(each, table)
        for each in columns
        if each.unit or each.role in ("amount", "balance")
    }


def unit_changes(units: Mapping[str, str], table: Table) -> list[UnitChange]:
    found = (UnitChange(c.name, units[c.name], own_unit(c, table)) for c in table.columns if c.name in units)
    return [each for each in found if each.is_change]


def rescaled(number: int | float, factor: Decimal) -> int | float:
    return x.plan_number(Decimal(str(number)) * factor)


def in_units_of(table: Table, plan: s.Plan, units: Mapping[str, str]) -> s.Plan:
    """The plan with its thresholds and bands meaning what they meant in `units`; or raises Inconvertible."""
    changes = unit_changes(units, table)
    if not changes:
        return plan
    for change in changes:
        if change.old and change.new and not factor_into(change.old, table.column(change.column), table):
            raise Inconvertible(change)
    carrier = _Carrier(table, units, compile_plan(plan, table).results)
    carried: s.Plan = s.rewrite(plan, carrier.carried)
    return carried


def _factor(change: UnitChange) -> Decimal:
    if factor := factor_between(change.old, change.new):
        return factor
    raise Inconvertible(change)


@dataclass(frozen=True)
class _Carrier:
    table: Table
    units: Mapping[str, str]
    results: tuple[Field, ...]

    def carried(self, node: Any) -> Any:
        match node:
            case x.Arithmetic():
                self._unit(node)
            case x.Comparison(value=x.Computed(expression=other)):
                self._unit(x.Arithmetic(op="-", left=node.column, right=other))
            case x.Comparison() if node.scalars:
                return self._converted(node, "value")
            case x.Bands():
                return self._converted(node, "edges" if node.edges else "width")
        return node

    def _converted(self, node: x.Comparison | x.Bands, field: str) -> x.Node:
        unit, held = self._unit(node.column), getattr(node, field)
        numbers = held if isinstance(held, tuple) else (held,)
        if not unit.is_change or all(each == 0 for each in numbers):
            return node
        if not all(isinstance(each, int | float) for each in numbers):
            raise Inconvertible(unit)
        numbers = tuple(rescaled(each, _factor(unit)) for each in numbers)
        return node.model_copy(update={field: numbers if isinstance(held, tuple) else numbers[0]})

    def _unit(self, node: Definition | None) -> UnitChange:
        match node:
            case str():
                now = own_unit(self.table.column(node), self.table)
                return UnitChange(node, self.units.get(node, now), now)
            case x.Result():
                return self._unit(self.results[node.result - 1].definition)
            case x.Measure() if node.aggregate != "count_distinct":
                return self._unit(node.of)
            case s.RunningTotal() | s.Change(args=s.ChangeArgs(percent=False)):
                return self._unit(node.args.column)
            case x.Arithmetic():
                return self._combined(node)
        return _NO_UNIT

    def _combined(self, node: x.Arithmetic) -> UnitChange:
        """A formula outlives a change of scale only where the engine brings its sides to one scale."""
        left, right = self._unit(node.left), self._unit(node.right)
        if node.op == "/" and isinstance(node.right, x.Measure) and node.right.aggregate.startswith("count"):
            return left
        meet = is_same_quantity if node.op == "/" else factor_between
        is_aligned = node.op != "*" and meet(left.old, right.old) and meet(left.new, right.new)
        changed = next((side for side in (left, right) if side.is_change), None)
        if changed and not is_aligned:
            raise Inconvertible(changed)
        if is_aligned and node.op in ("+", "-"):
            return UnitChange(
                (changed or left).column, coarser(left.old, right.old), coarser(left.new, right.new)
            )
        return _NO_UNIT
