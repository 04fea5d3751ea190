"""Counts a repeated amount once: a branch's plan, not the plan times the branch's loans."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tez.engine import Outcome, run_plan
from tez.guards.evidence import Evidence
from tez.guards.reasons import Reason
from tez.guards.repeats import (
    REPEATED_SUM,
    has_rows_apart,
    hold_repeated_rows,
    period_columns,
    repeated_columns,
    repeated_totals,
)
from tez.language.tokens import Language
from tez.plan import expressions as x
from tez.plan import steps as s
from tez.reply import Reply
from tez.review import answered, held
from tez.session import Session
from tez.table import Table

# How the totals of a group's parts give the group's.
_COMBINED = {"sum": "sum", "count": "sum", "min": "min", "max": "max"}
# What was said of the inflated totals is void.
_ABOUT_THE_NUMBERS = (REPEATED_SUM, "empty_result", "filter_kept_all", "none_found", "tie_at_cut")


def counting_once(plan: s.Plan, table: Table) -> s.Plan | None:
    """The plan with its grouping done in two steps, first by the key. None if no such plan is right."""
    found = list(repeated_totals(plan, table))
    if not found:
        return plan
    key_of, index = repeated_columns(table), found[0].step
    key, step, before = key_of[found[0].column], plan.steps[index], plan.steps[:index]
    once = {each.node for each in found}
    if not isinstance(step, s.GroupAndTotal):
        return None
    measures = list(dict.fromkeys(node for node in s.walk(step) if isinstance(node, x.Measure)))
    for measure in measures:
        is_fixed_by_key = all(key_of.get(name) == key for name in s.columns_used(measure.of))
        is_plain = not measure.weight and not any(isinstance(node, x.Result) for node in s.walk(measure.of))
        if not (is_fixed_by_key and is_plain if measure in once else measure.aggregate in _COMBINED):
            return None
        if sum(isinstance(node, x.Measure) for node in s.walk(measure)) > 1:
            return None
    # A branch's plan cannot be shared out among its products.
    splitting = [each for each in step.args.group_by if each not in period_columns(table)]
    if has_rows_apart(table, before, key, splitting):
        return None
    made = s.results_made(before)

    def combined(node: Any) -> Any:
        if not isinstance(node, x.Measure):
            return node
        aggregate = node.aggregate if node in once else _COMBINED[node.aggregate]
        return x.Measure(aggregate=aggregate, of=x.Result(result=made + measures.index(node) + 1))

    def renumbered(node: Any) -> Any:
        is_later = isinstance(node, x.Result) and node.result > made
        return x.Result(result=node.result + len(measures)) if is_later else node

    parts = tuple(each.model_copy(update={"aggregate": "max"}) if each in once else each for each in measures)
    by_key = s.GroupAndTotal(args=s.GroupArgs(group_by=(*step.args.group_by, *key), measures=parts))
    after = s.rewrite(plan.steps[index + 1 :], renumbered)
    return s.Plan(steps=(*before, by_key, s.rewrite(step, combined), *after))


def run_counting_once(plan: s.Plan, table: Table) -> Outcome:
    """Where no plan is right, the validator will say so of the outcome."""
    return run_plan(counting_once(plan, table) or plan, table)


class CountingSession(Session):
    """A session on a table with repeated amounts. Their totals come out right, or are held."""

    def ask(self, question: str) -> Reply:
        return self._corrected(super().ask(question))

    def run(self, plan: s.Plan | Mapping[str, Any], language: Language | None = None) -> Reply:
        return self._corrected(super().run(plan, language))

    def _corrected(self, reply: Reply) -> Reply:
        if reply.plan is None or reply.outcome is None:
            return reply
        faults = [each for each in hold_repeated_rows(Evidence(reply.outcome)) if each.code == REPEATED_SUM]
        if not faults:
            return reply
        plan = counting_once(reply.plan, self.table)
        if plan is None:
            others = tuple(option for option in reply.options if counting_once(option.plan, self.table))
            reasons = tuple(dict.fromkeys((*faults, *reply.reasons)))
            return replace(held(reply, reasons), status="confirm" if others else "ask", options=others)
        right = answered(run_plan(plan, self.table), reply.language)
        if reasons := tuple(each for each in reply.reasons if each.code not in _ABOUT_THE_NUMBERS):
            return replace(reply, reasons=reasons)
        notes = [each for each in reply.notes if each.code not in _ABOUT_THE_NUMBERS]
        super().run(plan, reply.language)  # so that the conversation takes it as answered
        self.previous = reply.plan
        return replace(
            reply,
            status="answer",
            columns=answered(reply.outcome, reply.language).columns,
            rows=right.rows,
            sql=right.sql,
            outcome=right.outcome,
            reasons=(),
            options=(),
            notes=(*right.notes, *notes, *(Reason("counted_once", each.details) for each in faults)),
        )
