"""A conversation about one table: link, plan, run, guard, explain."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, Self

from tez.choosing import choose
from tez.engine import cancel, run_plan
from tez.errors import TezError
from tez.guards.evidence import Evidence
from tez.guards.gate import CALIBRATION, load_calibration
from tez.guards.reasons import GUARDS, Guard, Reason
from tez.guards.validator import validate
from tez.language.tokens import LANGUAGES, Language
from tez.link import Linker, Links
from tez.plan.expressions import Measure
from tez.plan.steps import GroupAndTotal, GroupArgs, Plan
from tez.planner.models import Model, find_model
from tez.planner.proposal import Proposal
from tez.reply import Reply
from tez.review import Reviewer, answered, held
from tez.table import Glossary, Table
lazy from tez.planner.planner import Planner, load_planner
lazy from tez.planner.pull import pull

LONGEST_QUESTION = 600
_ANY_PLAN = Plan(steps=(GroupAndTotal(args=GroupArgs(measures=(Measure(aggregate="count"),))),))


class Recall(Protocol):
    """Stands before the planner, to use what the analyst has confirmed and rejected."""

    def reply_to(self, session: Session, links: Links, previous: Plan | None) -> Reply: ...


class Session:
    def __init__(
        self,
        table: Table,
        model: str | Path | None = None,
        guards: Collection[Guard] = GUARDS,
        memory: Recall | None = None,
    ) -> None:
        self.table = table
        self.memory = memory
        self.language: Language = "en"  # of the last question
        self.previous: Plan | None = None  # what a follow-up builds on
        self._model, self._guards = model, guards
        self._pending: Reply | None = None  # the last question, if it was held

    def ask(self, question: str) -> Reply:
        links = self.link(question)
        self.language = links.phrase.language
        reply = self._after_held(self._pending, links) if self._pending else None
        reply = reply or self._reply_to(links, self.previous)
        self._pending = None if reply.status == "answer" else reply
        self.previous = reply.plan if reply.status == "answer" else self.previous
        return reply

    def run(self, plan: Plan | Mapping[str, Any], language: Language | None = None) -> Reply:
        """Runs a plan without the model. The analyst chose it, so the validator's doubts are notes."""
        if language not in (None, *LANGUAGES):
            raise TezError(f"The language must be one of {', '.join(LANGUAGES)}")
        outcome = run_plan(Plan.of(plan), self.table)
        reply = answered(outcome, language or self.language)
        doubts = [reason for reason in validate(Evidence(outcome)) if reason.code != "empty_result"]
        if unreadable := tuple(reason for reason in doubts if reason.code == "doubtful_column"):
            return replace(held(reply, unreadable), status="ask")
        self.previous, self._pending = outcome.plan if outcome.plan.steps else None, None
        return replace(reply, notes=(*reply.notes, *doubts))

    def reset(self) -> None:
        """Forgets the conversation."""
        self.previous = self._pending = None

    def link(self, question: str) -> Links:
        """How the question's words are understood, without the model."""
        if not any(letter.isalnum() for letter in question):
            raise TezError("The question is empty")
        if len(question) > LONGEST_QUESTION:
            raise TezError(
                f"The question is longer than {LONGEST_QUESTION} characters: ask one thing at a time"
            )
        return self._linker.link(question.encode("utf-8", "replace").decode())

    def use_glossary(self, glossary: Glossary) -> None:
        self.table = self.table.with_glossary(glossary)
        for stale in ("_linker", "reviewer"):
            self.__dict__.pop(stale, None)

    def prepare(self) -> None:
        """Does now the loading that the first question would wait for."""
        _ = self._planner, self.reviewer

    def cancel(self) -> None:
        """Stops a running query, from any thread."""
        cancel(self.table)

    def close(self) -> None:
        self.table.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self.close()

    @cached_property
    def model(self) -> Model:
        return find_model(self._model)

    @cached_property
    def reviewer(self) -> Reviewer:
        calibration = load_calibration(self.model.calibration_folder / CALIBRATION, self.model.sha256)
        return Reviewer(self._linker, calibration, self._guards)

    @cached_property
    def _linker(self) -> Linker:
        return Linker(self.table)

    @cached_property
    def _planner(self) -> Planner:
        return load_planner(self.model, pull)

    def propose(self, links: Links, previous: Plan | None) -> Iterator[Proposal]:
        return self._planner.propose(self.table, links, previous)

    def plan_afresh(self, links: Links, previous: Plan | None) -> Reply:
        return choose(self.reviewer, self.propose(links, previous), links, previous)

    def leans_on(self, links: Links, plan: Plan) -> bool:
        """Whether the model reads the message differently after this plan than by itself."""
        return next(self.propose(links, plan)).plan != next(self.propose(links, None)).plan

    def _reply_to(self, links: Links, previous: Plan | None) -> Reply:
        return (
            self.memory.reply_to(self, links, previous) if self.memory else self.plan_afresh(links, previous)
        )

    def _after_held(self, pending: Reply, links: Links) -> Reply | None:
        """A message that leans on a held question is its missing piece, or else a follow-up to confirm."""
        unconfirmed = pending.plan or next((option.plan for option in pending.options), _ANY_PLAN)
        if not self.leans_on(links, unconfirmed):
            return None
        joined = f"{pending.question} {links.question}"
        if len(joined) <= LONGEST_QUESTION and not (pending.links and _replaces(links, pending.links)):
            completed = self._reply_to(self.link(joined), self.previous)
            if completed.status == "answer" or unconfirmed is _ANY_PLAN:
                return completed
        reply = self._reply_to(links, unconfirmed)
        if reply.status != "answer":
            return reply
        return self.reviewer.with_options(held(reply, (Reason("follows_held", {}, "accounting"),)), ())


def _replaces(message: Links, question: Links) -> bool:
    """After "in Bukhara", "and in Navoi?" is another question, not a piece that was missing."""

    def subjects(links: Links) -> set[str]:
        return {name for literal in links.literals for name in literal.values or [literal.kind]}

    return bool(subjects(message) & subjects(question))
