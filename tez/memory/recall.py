"""Answers one question with the help of the cases that are like it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from tez.guards.reasons import Reason
from tez.link import Links
from tez.memory.case import Case, jaccard, schema_of
from tez.memory.choices import AMBIGUOUS, standing_choice
from tez.memory.refill import refill
from tez.memory.shape import shape_of
from tez.memory.store import CaseStore
from tez.plan.steps import Plan
from tez.planner.proposal import Proposal
from tez.reply import Reply
from tez.review import answered, held
from tez.session import Session

_OTHER_DECODES, _DECODES_AFTER_REFUSAL = 4, 20
# These quote words that a question shares with its case, though perhaps in another form.
_ABOUT_SHARED_WORDS = ("unknown_word", "unused_literal", "unused_negation")
# These are about one result, and other literals give another.
_ABOUT_ONE_RESULT = ("empty_result", "filter_kept_all", "no_previous_period")


@dataclass(frozen=True)
class _Match:
    case: Case
    plan: Plan  # with this question's literals
    is_verbatim: bool
    is_in_order: bool
    likeness: float


@dataclass(frozen=True)
class Recollection:
    session: Session
    store: CaseStore
    links: Links
    previous: Plan | None

    def reply(self) -> Reply:
        accepted = [
            each for each in self.matches if each.case.is_accepted and not self._is_rejected(each.plan)
        ]
        accepted.sort(key=lambda each: (each.is_verbatim, each.likeness, each.case.id), reverse=True)
        match = next((each for each in accepted if each.is_in_order and self._suits_conversation(each)), None)
        if match is None:
            planned = self.session.plan_afresh(self.links, self.previous)
            # The same words in another order may ask something else, so the model has to agree.
            match = next((each for each in accepted if each.plan == planned.plan), None)
            if match is None:
                return self._without_rejected(self._with_choices(planned, None))
        return self._without_rejected(
            self._with_choices(self._review(Proposal(plan=match.plan), match), match)
        )

    @cached_property
    def matches(self) -> list[_Match]:
        return list(self._find_matches())

    def _find_matches(self) -> Iterator[_Match]:
        table, shape = self.session.table, shape_of(self.links)
        for stored, is_read_as_then in self.store.similar(schema_of(table), shape):
            case = stored.carried_to(table) if stored.follows in (None, self.previous) else None
            if case is None:
                continue
            then = shape_of(self.session.link(case.question))
            is_verbatim = then.wording == shape.wording
            # Once the glossary changes what its words mean, a case can refuse a plan but not supply one.
            if then.signature != shape.signature or (case.is_accepted and not is_read_as_then):
                continue
            if plan := refill(case.plan, then, shape, table):
                likeness = jaccard(set(then.words), set(shape.words))
                yield _Match(case, plan, is_verbatim, then.reads_like(shape), likeness)
            if is_verbatim and plan != case.plan and not case.is_accepted:
                yield _Match(case, case.plan, True, True, 1.0)

    def _is_rejected(self, plan: Plan | None) -> bool:
        """The latest verdict on this very question counts, or else the latest on one like it."""
        verdicts = [each for each in self.matches if each.plan == plan]
        latest = max(verdicts, key=lambda each: (each.is_verbatim, each.case.id), default=None)
        return latest is not None and not latest.case.is_accepted

    def _suits_conversation(self, match: _Match) -> bool:
        """ "By region" may once have been a whole question, and now be a follow-up."""
        return match.case.follows == self.previous or not self._is_follow_up

    @cached_property
    def _is_follow_up(self) -> bool:
        return self.previous is not None and self.session.leans_on(self.links, self.previous)

    def _review(self, proposal: Proposal, match: _Match | None, settled: Sequence[Reason] = ()) -> Reply:
        reply = self.session.reviewer.review(proposal, self.links, self.previous)
        if reply.outcome is None:
            return reply
        if match:
            reply = replace(reply, confidence=None, proposal=proposal)
        waived = [
            each for each in reply.reasons if each in settled or (match and _is_waived(each, reply, match))
        ]
        if reasons := tuple(each for each in reply.reasons if each not in waived):
            return held(reply, reasons)
        assert reply.outcome
        shown = answered(reply.outcome, reply.language)
        doubts = [each for each in waived if each.guard == "validator" and each.code != "empty_result"]
        notes = (*([_recalled(match.case)] if match else []), *shown.notes, *doubts)
        return replace(
            reply, status="answer", columns=shown.columns, rows=shown.rows, reasons=(), notes=notes
        )

    def _with_choices(self, reply: Reply, match: _Match | None) -> Reply:
        doubts = [reason for reason in reply.reasons if reason.code == AMBIGUOUS]
        cases = self.store.with_choices(schema_of(self.session.table)) if doubts else []
        plan, settled, notes = reply.plan, [], []
        for reason in doubts:
            if plan and (found := standing_choice(plan, reason, cases)):
                plan, case = found
                settled.append(reason)
                notes.append(_recalled(case))
        if settled and reply.proposal:
            reply = self._review(reply.proposal.model_copy(update={"plan": plan}), match, settled)
            if reply.status == "answer":
                reply = replace(reply, notes=tuple(dict.fromkeys((*notes, *reply.notes))))
        return reply

    def _without_rejected(self, reply: Reply) -> Reply:
        if reply.plan and self._is_rejected(reply.plan):
            reply = held(reply, (Reason("rejected_before"), *reply.reasons))
        if reply.status == "answer":
            return reply
        if not reply.options or any(self._is_rejected(option.plan) for option in reply.options):
            decodes = _DECODES_AFTER_REFUSAL if reply.options else _OTHER_DECODES
            others = islice(self.session.propose(self.links, self.previous), decodes)
            reply = self.session.reviewer.with_options(reply, others, self._is_rejected)
        return reply if reply.options else replace(reply, status="ask")


def _recalled(case: Case) -> Reason:
    return Reason("recalled_case", {"question": case.question, "case": str(case.id)})


def _is_waived(reason: Reason, reply: Reply, match: _Match) -> bool:
    if reason.guard == "gate":
        return True
    if reason.code in _ABOUT_SHARED_WORDS:
        now, then = ([each.code for each in found] for found in (reply.reasons, match.case.overridden))
        return now.count(reason.code) <= then.count(reason.code)
    is_comparable = reason.code not in _ABOUT_ONE_RESULT or match.plan == match.case.plan
    return is_comparable and reason in match.case.overridden
