"""Plans made from a plan by a click: one step fewer, or the rows behind a result."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import takewhile
from typing import Any

from tez.engine import Field
from tez.plan import steps as s
from tez.plan.expressions import Bands, Comparison, DatePart, Result, plan_number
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
    before = list(takewhile(lambda step: not _combines_rows(step), steps))
    tests = (
        _group_tests(reply.outcome.fields, row) if row and reply.outcome and len(before) < len(steps) else ()
    )
    kept = (step for step in before if not isinstance(step, s.Select))
    return s.Plan(steps=(*kept, *(s.Filter(args=test) for test in tests)))


def _combines_rows(step: s.Step) -> bool:
    return isinstance(step, s.GroupAndTotal) or (isinstance(step, s.Select) and step.args.distinct)


def _group_tests(fields: Sequence[Field], row: Sequence[Any]) -> Iterator[Comparison]:
    for field, cell in zip(fields, row, strict=True):
        yield from _key_tests(field, cell)


def _key_tests(field: Field, cell: Any) -> Iterator[Comparison]:
    key, column = field.source, field.column
    if isinstance(key, Result) or column is None:
        return
    if cell is None:
        yield Comparison(column=column, op="empty")
    elif isinstance(key, DatePart) and key.part in ("month", "quarter") and isinstance(cell, str):
        yield Comparison(column=column, op="=", value=Period(period=cell))
    elif isinstance(key, Bands):
        for op, end in zip((">=", "<"), _band_ends(key, cell), strict=True):
            if end is not None:
                yield Comparison.model_validate({"column": column, "op": op, "value": plan_number(end)})
    else:
        value = plan_number(cell) if isinstance(cell, int | float | Decimal) else str(cell)
        yield Comparison(column=key, op="=", value=value)


def _band_ends(bands: Bands, label: str) -> tuple[Decimal | None, Decimal | None]:
    """A band is labelled by the glossary, or else as <30, 30–49 or ≥50."""
    ends = [None, *(Decimal(str(edge)) for edge in bands.edges), None]
    if bands.labels or label.startswith("<"):
        place = bands.labels.index(label) if bands.labels else 0
        return ends[place], ends[place + 1]
    low = Decimal(label.removeprefix("≥").partition("–")[0])
    return low, ends[ends.index(low) + 1] if bands.width is None else low + Decimal(str(bands.width))
