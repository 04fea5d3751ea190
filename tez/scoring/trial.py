"""Puts one case to Tez, live or from a stored model output, and judges the reply."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from tez.engine import run_plan
from tez.errors import TezError
from tez.guards.reasons import Reason
from tez.planner.proposal import UNFINISHED, Proposal
from tez.reply import Reply
from tez.review import held
from tez.scoring.cases import Case
from tez.scoring.judge import Rows, matches
from tez.scoring.records import CORRECT, Objection, Record, Result
from tez.session import Session

_FOLLOWS_HELD = Reason("follows_held", {}, "accounting")


@dataclass(frozen=True)
class Attempt:
    reply: Reply | None  # None when asking raised an error
    seconds: float = 0.0
    joined: int = 0
    follows_held: bool = False
    error: str = ""


@dataclass(frozen=True)
class Origin:
    """The fields that every record of a table shares."""

    model: str
    suite: str
    table: str
    table_hash: str
    frozen: str | None
    spent: bool
    replayed: bool


def ask(session: Session, case: Case) -> Attempt:
    session.reset()
    for question in case.earlier:
        with suppress(TezError):  # an analyst would see the error and go on
            session.ask(question)
    confirmed, start = session.previous, time.perf_counter()
    reply = session.ask(case.text)
    seconds = time.perf_counter() - start
    joins = range(1, len(case.earlier) + 1)
    joined = next((count for count in joins if case.joined(count).split() == reply.question.split()), 0)
    return Attempt(reply, seconds, joined, reply.previous is not confirmed)


def replay(session: Session, case: Case, stored: Record) -> Attempt:
    """The time stays that of the live run, since the model is not run."""
    if stored.proposal is None:
        return Attempt(None, stored.seconds, error="the stored run has no model output for it")
    reply = session.reviewer.review(
        stored.proposal, session.link(case.joined(stored.joined)), stored.previous
    )
    if stored.follows_held and reply.status == "answer":
        reply = held(reply, (_FOLLOWS_HELD,))
    if reply.status != "answer":
        reply = session.reviewer.with_options(reply, (Proposal(plan=plan) for plan in stored.options))
    return Attempt(reply, stored.seconds, stored.joined, stored.follows_held)


def judged(case: Case, attempt: Attempt, gold: Sequence[Rows], session: Session, origin: Origin) -> Record:
    """The whole record; `without_words` makes it fit for a frozen suite."""
    record = Record(
        **case.model_dump(include={"id", "slice", "language", "noisy", "expect", "text"}),
        **vars(origin),
        correct=False,
        outcome="not_finished",
        status="error",
        seconds=round(attempt.seconds, 3),
        messages=[attempt.error],
    )
    reply = attempt.reply
    if reply is None or reply.proposal is None:
        return record

    def is_right(rows: Rows) -> bool:
        return any(matches(rows, answer, case.ordered) for answer in gold)

    plan_right = reply.outcome is not None and is_right(reply.outcome.rows)
    options = [option.plan for option in reply.options]
    is_offered = bool(gold) and any(is_right(run_plan(plan, session.table).rows) for plan in options)
    # A session adds this reason only when there is no other, but each guard is also scored alone.
    reasons = dict.fromkeys(
        [*reply.reasons, *[_FOLLOWS_HELD] * (attempt.follows_held and bool(reply.outcome))]
    )
    outcome = _outcome(case, reply, reply.proposal, plan_right)
    return record.model_copy(
        update={
            "correct": outcome in CORRECT,
            "outcome": outcome,
            "status": reply.status,
            "plan_right": plan_right,
            "right_or_offered": outcome == "right" or is_offered,
            "reasons": [Objection(code=reason.code, guard=reason.guard) for reason in reasons],
            "mean_probability": reply.proposal.mean_probability,
            "lowest_probability": reply.proposal.lowest_probability,
            "confidence": reply.confidence,
            "signals": {name: float(value) for name, value in reply.signals.items()},
            "proposal": reply.proposal,
            "previous": reply.previous,
            "joined": attempt.joined,
            "follows_held": attempt.follows_held,
            "options": options,
            "explanation": reply.explanation,
            "messages": reply.messages,
        }
    )


def without_words(record: Record) -> Record:
    return record.model_copy(update={"text": "", "explanation": "", "messages": []})


def _outcome(case: Case, reply: Reply, proposal: Proposal, plan_right: bool) -> Result:
    if case.expect == "ask":
        return "guessed" if reply.status == "answer" else "asked"
    if reply.status == "answer":
        return "right" if plan_right else "wrong_result"
    if proposal.failure == UNFINISHED:
        return "not_finished"
    return (
        "plan_failed" if any(reason.code == "plan_failed" for reason in reply.reasons) else "asked_on_clear"
    )
