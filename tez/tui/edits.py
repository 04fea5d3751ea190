"""Plans made from a plan by a click: one step fewer, or the rows behind a result."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from tez.engine import Field
from tez.plan import steps as s
from tez.plan.expressions import Comparison, DatePart, Result, plan_number
from tez.plan.period import Period
from tez.reply import Reply


def without_step(plan: s.Plan, index: int) -> s.Plan:
    """Steps that use what the step made go with it, and the remaining results are numbered anew."""
    kept: list[s.Step] = []
    numbers: dict[int, int] = {}

    def renumbered(node: Any) -> Any:
        return Result(result=numbers[node.result]) if isinstance(node, Result) else node

    for place, step in enumerate(plan.steps):
        if place == index or any(
            isinstance(node, Result) and node.result not in numbers for node in s.walk(step)
        ):
            continue
        old, new = s.results_made(plan.steps[:place]), s.results_made(kept)
        numbers |= {old + made: new + made for made in range(1, s.results_made([step]) + 1)}
        kept.append(s.rewrite(step, renumbered))
    return s.Plan(steps=tuple(kept))


def rows_behind(reply: Reply, row: Sequence[Any] | None = None) -> s.Plan:
    """The table's rows that went into a result, or into one row of it."""
    steps = reply.plan.steps if reply.plan else ()
    end = next(
        (at for at, step in enumerate(steps) if isinstance(step, s.GroupAndTotal | s.Select)), len(steps)
    )
    tests = _group_tests(reply.outcome.fields, row) if row and reply.outcome and end < len(steps) else ()
    return s.Plan(steps=(*steps[:end], *(s.Filter(args=test) for test in tests)))


def _group_tests(fields: Sequence[Field], row: Sequence[Any]) -> Iterator[Comparison]:
    for field, cell in zip(fields, row, strict=True):
        if not isinstance(field.source, Result):
            yield from _key_tests(field, cell)


def _key_tests(field: Field, cell: Any) -> Iterator[Comparison]:
    key, column = field.source, field.column
    assert column is not None
    if cell is None:
        yield Comparison(column=column, op="empty")
    elif isinstance(key, DatePart) and key.part in ("month", "quarter") and isinstance(cell, str):
        yield Comparison(column=column, op="=", value=Period(period=cell))
    elif isinstance(key, str | DatePart):
        value = plan_number(cell) if isinstance(cell, int | float | Decimal) else str(cell)
        yield Comparison(
            column=column if isinstance(cell, date) and key == column else key, op="=", value=value
        )
