"""Runs a plan, puts it before the guards, and words the reply."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from tez.engine import Cancelled, Outcome, run_plan
from tez.errors import TezError
from tez.explain import column_labels, explain_plan
from tez.guards.accounting import account
from tez.guards.evidence import Evidence, unlinked_words
from tez.guards.gate import Calibration, gate
from tez.guards.readings import suggested_plans
from tez.guards.reasons import GUARDS, Guard, Reason
from tez.guards.signals import signals_of
from tez.guards.validator import found_nothing, validate
from tez.language.tokens import Language
from tez.link import Linker, Links
from tez.plan.steps import AskBack, Plan
from tez.planner.proposal import Proposal
from tez.reply import Option, Reply
from tez.table import Table

_OPTIONS = 3


def numbered_explanation(plan: Plan, table: Table, language: Language) -> str:
    return "\n".join(
        f"{number}. {line}" for number, line in enumerate(explain_plan(plan, table, language), 1)
    )


def answered(outcome: Outcome, language: Language) -> Reply:
    """The reply that shows a result."""
    notes = [Reason("tie_at_cut", {"count": str(outcome.ties)})] if outcome.ties else []
    notes += [Reason("none_found")] if found_nothing(Evidence(outcome)) else []
    return Reply(
        "answer",
        language,
        columns=column_labels(outcome, outcome.table, language),
        rows=outcome.rows,
        plan=outcome.plan,
        sql=outcome.sql,
        explanation=numbered_explanation(outcome.plan, outcome.table, language),
        notes=tuple(notes),
        outcome=outcome,
    )


@dataclass(frozen=True)
class Reviewer:
    linker: Linker
    calibration: Calibration | None
    guards: Collection[Guard] = GUARDS

    def review(self, proposal: Proposal, links: Links, previous: Plan | None) -> Reply:
        """The verdict on one proposal, without other readings."""
        language, plan = links.phrase.language, proposal.plan
        asking = Reply("ask", language, links.question, links=links, proposal=proposal, previous=previous)
        if isinstance(plan, AskBack):
            return replace(asking, reasons=(self._asked_back(plan, links),))
        try:
            if plan is None:
                raise TezError(proposal.failure)
            outcome = run_plan(plan, self.linker.table)
        except Cancelled:
            raise
        except TezError as error:
            return replace(asking, reasons=(Reason("plan_failed", {"cause": str(error)}),))
        evidence = Evidence(outcome, links, previous)
        signals = signals_of(proposal, evidence)
        confidence = self.calibration.confidence(signals) if self.calibration else proposal.probability
        found = [*validate(evidence), *account(evidence), *gate(confidence, self.calibration)]
        reasons = tuple(dict.fromkeys(reason for reason in found if reason.guard in self.guards))
        reply = replace(
            answered(outcome, language),
            question=links.question,
            confidence=confidence,
            links=links,
            proposal=proposal,
            previous=previous,
            signals=signals,
        )
        return held(reply, reasons) if reasons else reply

    def with_options(
        self, reply: Reply, others: Iterable[Proposal], is_barred: Callable[[Plan], bool] = lambda plan: False
    ) -> Reply:
        """Adds up to three readings that run and that differ in their result."""
        suggested = suggested_plans(reply.plan, reply.reasons) if reply.plan else ()
        decoded = (proposal.plan for proposal in others)
        offered = chain(suggested, [reply.plan], decoded)
        plans = (plan for plan in offered if isinstance(plan, Plan))
        options = tuple(
            Option(plan, numbered_explanation(plan, self.linker.table, reply.language))
            for plan in islice(self._distinct(plans, is_barred), _OPTIONS)
        )
        return replace(reply, options=options)

    def _distinct(self, plans: Iterable[Plan], is_barred: Callable[[Plan], bool]) -> Iterator[Plan]:
        """Another way to a barred plan's result is left out with it."""
        seen = []
        for plan in plans:
            try:
                rows = run_plan(plan, self.linker.table).rows
            except Cancelled:
                raise
            except TezError:
                continue
            if (glimpse := (len(rows), rows[:20])) not in seen:
                seen.append(glimpse)
                yield from () if is_barred(plan) else (plan,)

    def _asked_back(self, asked: AskBack, links: Links) -> Reason:
        if asked.ask != "missing":
            return Reason(f"ask_{asked.ask}")
        words = [links.phrase.tokens[index] for index in unlinked_words(links)]
        nearest = self.linker.nearest_columns(words) if words else []
        return Reason(
            "ask_missing", {"words": "\n".join(word.text for word in words), "nearest": "\n".join(nearest)}
        )


def held(reply: Reply, reasons: tuple[Reason, ...]) -> Reply:
    return replace(reply, status="confirm", columns=[], rows=(), notes=(), reasons=reasons)
