"""Finds out whether a total runs over several values of a column, such as dates or currencies."""

from collections.abc import Iterator

from tez.engine import run_plan
from tez.guards.evidence import Evidence
from tez.plan import expressions as x
from tez.plan import steps as s
from tez.table import Column


def _columns_behind(expression: x.Expression | None, evidence: Evidence) -> list[str]:
    results = [node for node in s.walk(expression) if isinstance(node, x.Result)]
    made_from = [evidence.outcome.query.results[node.result - 1].definition for node in results]
    return [name for part in (expression, *made_from) for name in s.columns_used(part)]


def totalled(evidence: Evidence, aggregates: tuple[str, ...]) -> Iterator[tuple[int, x.Measure, Column]]:
    """The first grouping's measures, each with the columns that it adds up."""
    for index, step in enumerate(evidence.plan.steps):
        if isinstance(step, s.GroupAndTotal):
            for measure in s.walk(step):
                if isinstance(measure, x.Measure) and measure.aggregate in aggregates:
                    for name in _columns_behind(measure.of, evidence):
                        yield index, measure, evidence.table.column(name)
        if isinstance(step, s.GroupAndTotal | s.Select):
            return


def mixes(evidence: Evidence, index: int, measure: x.Measure, column: str) -> bool:
    step = evidence.plan.steps[index]
    keys = step.args.group_by if isinstance(step, s.GroupAndTotal) else ()
    return most_values(evidence, evidence.plan.steps[:index], keys, column, measure.where) > 1


def most_values(
    evidence: Evidence,
    before: tuple[s.Step, ...],
    keys: tuple[x.Key, ...],
    column: str,
    where: x.Condition | None,
) -> int:
    """The most different values of a column that any one group holds."""
    counting = s.GroupArgs(
        group_by=keys, measures=(x.Measure(aggregate="count_distinct", of=column, where=where),)
    )
    most = s.GroupArgs(measures=(x.Measure(aggregate="max", of=x.Result(result=s.results_made(before) + 1)),))
    plan = s.Plan(steps=(*before, s.GroupAndTotal(args=counting), s.GroupAndTotal(args=most)))
    return int(run_plan(plan, evidence.table).rows[0][0] or 0)
