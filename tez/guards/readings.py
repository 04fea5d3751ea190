"""Other readings that a guard's own reason suggests."""

from collections.abc import Iterator, Sequence
from typing import Any

from tez.guards.reasons import Reason
from tez.plan import expressions as x
from tez.plan import steps as s


def suggested_plans(plan: s.Plan, reasons: Sequence[Reason]) -> Iterator[s.Plan]:
    for reason in reasons:
        details = reason.details
        if reason.code in ("balance_across_dates", "rows_across_dates"):
            dated = details["date_column"]
            latest = x.Computed(expression=x.Measure(aggregate="max", of=dated))
            # After the filters on time, so that "in 2025" becomes the last date of 2025.
            timed = [
                step for step in plan.steps if isinstance(step, s.Filter) and s.columns_used(step) == [dated]
            ]
            rest = [step for step in plan.steps if step not in timed]
            yield s.Plan(
                steps=(*timed, s.Filter(args=x.Comparison(column=dated, op="=", value=latest)), *rest)
            )
            yield _also_by(plan, dated)
        elif reason.code == "mixed_currencies":
            yield _also_by(plan, details["currency_column"])
        elif reason.code == "across_sources":
            yield _also_by(plan, details["column"])
        elif reason.code == "ambiguous_value":
            values = details["values"].splitlines()
            for chosen in [*((value,) for value in values), tuple(values)]:
                yield _with_values(plan, values[0], chosen)


def _also_by(plan: s.Plan, column: str) -> s.Plan:
    first = next((step for step in plan.steps if isinstance(step, s.GroupAndTotal)), None)
    if first is None:
        return plan
    split = s.GroupAndTotal(
        args=s.GroupArgs(group_by=(*first.args.group_by, column), measures=first.args.measures)
    )
    return s.Plan(steps=tuple(split if step is first else step for step in plan.steps))


def _with_values(plan: s.Plan, guess: str, chosen: tuple[str, ...]) -> s.Plan:
    def swapped(node: Any) -> Any:
        if not isinstance(node, x.Comparison) or guess not in node.scalars or node.op in x.TEXT_OPERATORS:
            return node
        values = (*(value for value in node.scalars if value != guess), *chosen)
        is_negated = node.op in ("!=", "not_in")
        if len(values) == 1:
            return x.Comparison(column=node.column, op="!=" if is_negated else "=", value=values[0])
        return x.Comparison(column=node.column, op="not_in" if is_negated else "in", value=values)

    return s.Plan.of(s.rewrite(plan, swapped))
