"""A session with the turns that undo and redo move between. Nothing here knows about widgets."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from copy import copy
from dataclasses import dataclass, replace

from tez.errors import TezError
from tez.language.tokens import Language
from tez.plan.steps import Plan
from tez.planner.store import Adapter
from tez.reading import sheet_names
from tez.reply import Reply
from tez.review import numbered_explanation
from tez.session import Session
from tez.tui.interface import current_language
from tez.tui.jobs import in_turn, loading
from tez.tui.sheet import Sheet
from tez.tui.source import Source

WHOLE_TABLE = Plan(steps=())
_KEPT_TURNS = 50


@dataclass(frozen=True, eq=False)
class Turn:
    reply: Reply
    sheet: Sheet | None  # None when the reply is held
    in_force: Plan | None  # what the next question may build on

    @property
    def is_opening(self) -> bool:
        return self.reply.plan == WHOLE_TABLE and self.sheet is not None and not self.reply.question


class Conversation:
    """Methods that make a turn are slow, and belong in the `in_turn` lane. `add` then makes it current."""

    def __init__(self, source: Source, session: Session) -> None:
        self.source, self.session = source, session
        self.sheets = sheet_names(source.path) if source.path.is_file() else []
        self.questions: list[str] = []
        self.suggestions: dict[Language, list[str]] = {}
        self.pack: str | None = None  # the file that an answer was last saved to
        self.built_share: float | None = None  # while the model is built for the first time
        session.language = current_language()
        self._turns = [self.opening()]
        self._place = 0
        self._followed: Turn | None = None  # the turn that the session's own state comes from
        self._is_closed = False
        self._model: Future[None] = loading.submit(self._load_model)

    @property
    def turn(self) -> Turn:
        return self._turns[self._place]

    def add(self, turn: Turn) -> None:
        self._turns = [*self._turns[: self._place + 1], turn][-_KEPT_TURNS:]
        self._place = len(self._turns) - 1

    def can_move(self, by: int) -> bool:
        return 0 <= self._place + by < len(self._turns)

    def move(self, by: int) -> None:
        self._place += by

    def opening(self) -> Turn:
        sheet = self.preview(WHOLE_TABLE, current_language())
        return Turn(sheet.reply, sheet, None)

    def ask(self, question: str) -> Turn:
        return self.take(lambda: self.session.ask(question))

    def ask_again(self, reply: Reply) -> Turn:
        """After the same plan as the first time."""

        def ask() -> Reply:
            self.session.reset()
            self.session.previous = reply.previous
            return self.session.ask(reply.question)

        return self.take(ask)

    def run(self, plan: Plan) -> Turn:
        return self.take(lambda: self.session.run(plan, self.turn.reply.language))

    def take(self, act: Callable[[], Reply]) -> Turn:
        """After an undo or a cancelled question, the session is first put back to what the screen shows."""
        if self._followed is not self.turn:
            self.session.reset()
            self.session.previous = self.turn.in_force
        self._followed = None
        reply = act()
        self._followed = Turn(
            reply, Sheet.of(reply) if reply.status == "answer" else None, self.session.previous
        )
        return self._followed

    def preview(self, plan: Plan, language: Language) -> Sheet:
        """A plan's result, which does not become part of the conversation."""
        reply = self.detached_session().run(plan, language)
        if reply.status != "answer":
            raise TezError(" ".join(reply.messages))
        return Sheet.of(reply)

    def detached_session(self) -> Session:
        """Runs plans as the session does, without changing what a follow-up builds on."""
        return copy(self.session)

    def beside_conversation(self, reply: Reply) -> Turn:
        """A result that no plan made, on which nothing can build."""
        return Turn(reply, Sheet.of(reply), None)

    def reword(self, language: Language) -> None:
        """Puts the current turn into another language."""
        turn, table = self.turn, self.session.table
        options = [
            replace(option, explanation=numbered_explanation(option.plan, table, language))
            for option in turn.reply.options
        ]
        reply = replace(turn.reply, language=language, options=tuple(options))
        if turn.sheet and reply.plan:
            worded = self.preview(reply.plan, language).reply
            reply = replace(reply, columns=worded.columns, explanation=worded.explanation)
        self._turns[self._place] = replace(turn, reply=reply, sheet=turn.sheet and Sheet.of(reply))
        self.session.language = language

    @property
    def is_model_loading(self) -> bool:
        return not self._model.done()

    async def model_loaded(self) -> None:
        """Tries again if the last attempt failed."""
        if self._model.done() and self._model.exception():
            self._model = loading.submit(self._load_model)
        await asyncio.shield(asyncio.wrap_future(self._model))

    def _load_model(self) -> None:
        def progress(done: int, total: int) -> None:
            self.built_share = done / total
            if self._is_closed:
                raise TezError("The table was closed")

        try:
            if isinstance(model := self.session.model, Adapter) and not model.is_built:
                self.built_share = 0
                model.build(progress)
        finally:
            self.built_share = None
        self.session.prepare()

    def close(self) -> None:
        self._is_closed = True
        self.session.cancel()
        in_turn.submit(self.session.close)
