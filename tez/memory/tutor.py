"""What the analyst can tell Tez in a session: the meaning of a word, and a verdict on a reply."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from tez.engine import run_plan
from tez.engine.rescaling import units_used
from tez.errors import TezError
from tez.guards.accounting import account
from tez.guards.evidence import Evidence
from tez.guards.validator import validate
from tez.link import Linker, Links
from tez.memory.case import Case, Verdict, schema_of
from tez.memory.choices import AMBIGUOUS, choices_made
from tez.memory.export import Exported, export_suite
from tez.memory.glossaries import Glossaries
from tez.memory.lessons import Lesson, checked, with_lesson
from tez.memory.memory import Memory
from tez.memory.refiling import refile_cases
from tez.memory.shape import shape_of
from tez.memory.stats import Stats, stats_of
from tez.memory.suggestions import UnknownWord, unknown_words
from tez.memory.thresholds import in_table_units
from tez.plan.steps import Plan, columns_used
from tez.reply import Option, Reply
from tez.session import Session
from tez.table import parse_glossary

_NEVER_OVERRIDDEN = (AMBIGUOUS, "doubtful_column")


@dataclass(frozen=True)
class Taught:
    lesson: Lesson  # as it was written
    path: Path  # the glossary that took it
    reply: Reply | None  # the question, asked again


class Tutor:
    """Keeps no state of its own. With memory off it still teaches and confirms, and stores no case."""

    def __init__(self, session: Session) -> None:
        self.session = session
        if isinstance(session.memory, Memory):
            self._glossaries, self._store = session.memory.glossaries, session.memory.store
        else:
            self._glossaries, self._store = Glossaries.of(session.table, session.table.glossary, False), None

    @property
    def remembers(self) -> bool:
        return self._store is not None

    def suggest(self, reply: Reply) -> list[UnknownWord]:
        """Likely columns and values for each word of a held question that matches nothing."""
        return unknown_words(reply, self.session.reviewer.linker)

    def teach(self, lesson: Lesson, reply: Reply | None = None) -> Taught:
        """Writes the lesson to the glossary, and asks the question of `reply` again."""
        lesson = checked(lesson, self.session.table)
        self._refuse_if_never_found(lesson)
        before, path = self.session.table, self._glossaries.write(lesson)
        self.session.use_glossary(in_table_units(self._glossaries.load(), before)[0])
        if self._store:
            refile_cases(self._store, before, self.session.table)
        if reply is None or not reply.question:
            return Taught(lesson, path, None)
        self.session.reset()
        self.session.previous = reply.previous
        return Taught(lesson, path, self.session.ask(reply.question))

    def is_choice(self, reply: Reply) -> bool:
        """Whether the options are values that one name fits, so that "always" can be offered."""
        return any(reason.code == AMBIGUOUS for reason in reply.reasons)

    def confirm(self, reply: Reply, option: Option, always: bool = False) -> Reply:
        """Runs a reading of a held question and remembers it; a choice between values only if `always`."""
        shown = self.session.run(option.plan, reply.language)
        shown = replace(shown, question=reply.question, links=reply.links, previous=reply.previous)
        if shown.status == "answer":
            self._record(shown, option.plan, "confirmed", always)
        return shown

    def mark(self, reply: Reply, right: bool) -> Case | None:
        """None when nothing was stored: memory is off, or the reply has no question or no plan."""
        if reply.plan is None:
            return None
        if not right and self.session.previous == reply.plan:
            self.session.previous = reply.previous
        # Tez gave the answer if it proposed the plan and showed it; else the analyst picked it.
        if reply.status == "answer" and reply.proposal is not None:
            return self._record(reply, reply.plan, "right" if right else "wrong")
        return self._record(reply, reply.plan, "confirmed" if right else "rejected")

    def refuse(self, reply: Reply) -> list[Case]:
        """None of a held question's readings is right. Asked again, it is offered the next likeliest."""
        recorded = (self._record(reply, option.plan, "rejected") for option in reply.options)
        return [case for case in recorded if case]

    def cases(self, limit: int | None = None) -> list[Case]:
        """This table's, newest first."""
        return self._store.cases(schema_of(self.session.table), limit) if self._store else []

    def forget(self, ids: Collection[int] | None) -> int:
        """Erases these cases, or for None all of this table's."""
        return self._store.forget(ids, schema_of(self.session.table)) if self._store else 0

    def stats(self) -> Stats:
        return self._store.stats(schema_of(self.session.table)) if self._store else stats_of([])

    def export(self, folder: str | Path) -> Exported:
        return export_suite(self.cases(), self.session.table, Path(folder))

    def _refuse_if_never_found(self, lesson: Lesson) -> None:
        table = self.session.table.with_glossary(parse_glossary(with_lesson("", replace(lesson, unit=None))))
        links = Linker(table).link(lesson.word)
        if not links.mentions and not any(literal.kind == "value" for literal in links.literals):
            raise TezError(
                f"{lesson.word!r} is too common a word to teach: give the phrase that it is part of"
            )

    def _record(self, reply: Reply, plan: Plan, verdict: Verdict, always: bool = False) -> Case | None:
        if self._store is None or not reply.question:
            return None
        table, links = self.session.table, self.session.link(reply.question)
        previous = reply.previous
        evidence = Evidence(run_plan(plan, table), links, previous)
        reasons = list(dict.fromkeys((*validate(evidence), *account(evidence))))
        case = Case(
            recorded=datetime.now().astimezone(),
            table=table.name,
            columns=schema_of(table),
            question=links.question,
            language=reply.language,
            plan=plan,
            units=units_used(plan, table),
            verdict=verdict,
            follows=previous if previous and self._is_follow_up(plan, links, previous) else None,
            overridden=tuple(reason for reason in reasons if reason.code not in _NEVER_OVERRIDDEN),
            choices=tuple(choices_made(plan, reasons)) if always else (),
        )
        return self._store.add(case, shape_of(links))

    def _is_follow_up(self, plan: Plan, links: Links, previous: Plan) -> bool:
        """Whether the plan keeps a column that only the last plan named, or the model reads the words so."""
        named = {mention.column for mention in links.mentions}
        named |= {name for each in links.literals for name in (*each.values, *each.terms, *each.fragments)}
        if any(literal.period for literal in links.literals):
            named |= {each.name for each in self.session.table.columns if each.role in ("date", "year")}
        kept = set(columns_used(plan)) & set(columns_used(previous))
        return bool(kept - named) or self.session.leans_on(links, previous)
