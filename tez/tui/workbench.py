"""The main screen: the question, how it was understood, and the answer."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Input, Static

from tez.errors import TezError
from tez.explain import format_cell, text
from tez.link import Links
from tez.reply import Option
from tez.tui import flows
from tez.tui.conversation import Conversation, Turn
from tez.tui.interface import clickable, current_language, plain, say
from tez.tui.jobs import aside, in_turn, start, tell
from tez.tui.keys import TABLE_COMMANDS, bindings
from tez.tui.marks import marked
from tez.tui.start import Waiting
from tez.tui.suggestions import candidates, works
from tez.tui.views import Views
from tez.tui.widgets.account import Account
from tez.tui.widgets.bars import KeyBar, Line
from tez.tui.widgets.columns import ColumnPanel
from tez.tui.widgets.grid import Grid
from tez.tui.widgets.question import Names, QuestionBox
from tez.tui.widgets.result import Result, View

_ROOM_FOR_PANEL, _SUGGESTIONS, _PAUSE_SECONDS = 120, 3, 0.15
_VIEWS: dict[str, View] = {"chart": "chart", "rows": "rows", "plan": "plan", "crosstab": "crosstab"}
# What the key bar offers, most wanted first.
_OPENING_KEYS = ("help", "command_palette", "language", "columns", "open", "quit")
_HELD_KEYS = ("help", "command_palette", "teach", "wrong", "new_topic", "undo", "columns", "quit")
_ANSWER_KEYS = ("help", "command_palette", "new_topic", "export", "undo", "right", "wrong", "columns", "quit")


class Workbench(Screen[None]):
    AUTO_FOCUS = "#question"
    BINDINGS: ClassVar[list[BindingType]] = [*bindings(TABLE_COMMANDS), Binding("escape", "back")]

    def __init__(self, conversation: Conversation, waiting: Waiting | None = None) -> None:
        super().__init__()
        self.conversation, self._waiting = conversation, waiting
        self.box, self.account, self.result = QuestionBox(conversation.questions), Account(), Result()
        self.views = Views(conversation, self.result)
        self.panel = ColumnPanel(conversation.session.table)
        self._marks, self._status, self._keys = Static(id="marks"), Line(id="status"), KeyBar()
        self._queue = asyncio.Lock()  # turns are taken in the order in which they were asked for
        self._working: list[str] = []  # the status line of each turn that is under way or waiting
        self._wants_panel: bool | None = None

    def compose(self) -> ComposeResult:
        table, language = self.conversation.session.table, current_language()
        facts = [text("row_count", language, count=table.row_count)]
        facts += [say("top.date", date=format_cell(table.report_date, language))] if table.report_date else []
        title = plain(" Tez ", "bold reverse") + plain(f" {self.conversation.source.title}", "bold")
        with Horizontal(id="top"):
            yield Static(
                title + plain("".join(f" · {fact}" for fact in facts), "$foreground-muted"), id="title"
            )
            yield self._status
        with Horizontal():
            yield Vertical(self.box, self._marks, self.account, self.result, id="main")
            yield self.panel
        yield self._keys
        yield self.box.completion

    def on_mount(self) -> None:
        self._show_turn()
        self._show_status()
        self.set_interval(0.25, self._show_status)
        start(self, self._prepare, "prepare")
        if self._waiting:
            for question in self._waiting.questions:
                self.ask(question)
            self.box.insert_text_at_cursor(self._waiting.draft)

    def on_resize(self) -> None:
        is_roomy = self.size.width >= _ROOM_FOR_PANEL
        self.panel.display = is_roomy if self._wants_panel is None else self._wants_panel

    async def _prepare(self) -> None:
        conversation, language = self.conversation, current_language()
        await self.learn_names()
        await conversation.model_loaded()
        if language in conversation.suggestions:
            return
        session, found = conversation.session, list[str]()
        trial = conversation.detached_session()
        for wordings in candidates(session.table):
            for question, plan in wordings:
                if conversation.questions:  # the analyst needs no more prompting, and the model is wanted
                    return
                if len(found) < _SUGGESTIONS and await in_turn(works, trial, question, plan):
                    found.append(question)
                    conversation.suggestions[language] = found
                    if conversation.turn.is_opening:
                        self.account.show(conversation.turn, session.table, found)
                    break

    async def learn_names(self) -> None:
        self.box.completion.names = await aside(Names, self.conversation.session.table)

    def ask(self, question: str) -> None:
        self.box.remember(question)
        self.take_turn(lambda: self.conversation.ask(question), question)

    def take_turn(self, make: Callable[[], Turn], question: str = "") -> None:
        """A turn with a question needs the model."""

        async def take() -> None:
            if question:
                await self.conversation.model_loaded()
            self.conversation.add(await in_turn(make))
            self._show_turn()

        self.work(take, say("question.waiting", question=question) if question else say("top.working"))

    def work(self, job: Callable[[], Awaitable[object]], label: str) -> None:
        """Runs a job that Escape can cancel, after the jobs before it."""

        async def run() -> None:
            self._working.append(label)
            self._show_status()
            try:
                async with self._queue:
                    await job()
            finally:
                self._working.remove(label)
                if self.is_attached:
                    self._show_status()
                    self._show_marks(self.conversation.turn.reply.links if not self.box.value else None)

        start(self, run, "turn")

    def _show_turn(self) -> None:
        conversation = self.conversation
        turn = conversation.turn
        self.account.show(
            turn, conversation.session.table, conversation.suggestions.get(current_language(), [])
        )
        self.views.show()
        self.box.placeholder = say("question.follow_up" if turn.in_force else "question.placeholder")
        if not self.box.value:
            self._show_marks(turn.reply.links)
        names = _OPENING_KEYS if turn.is_opening else _ANSWER_KEYS if turn.sheet else _HELD_KEYS
        self._keys.show([name for name in names if name not in TABLE_COMMANDS or self.offers(name)])
        self.box.focus()

    def _show_marks(self, links: Links | None) -> None:
        if self._working and not self.box.value:
            self._marks.update(plain(self._working[-1], "$foreground-muted"))
        elif links or not self.box.value:
            self._marks.update(marked(links) if links else "")

    def _show_status(self) -> None:
        conversation = self.conversation
        if conversation.built_share is not None:
            status = plain(
                say("top.building", percent=round(100 * conversation.built_share)), "$text-warning"
            )
        elif self._working:
            status = clickable(plain(say("top.cancel"), "$text-warning"), "screen.back")
        else:
            status = plain(say("top.loading") if conversation.is_model_loading else "", "$foreground-muted")
        if status != self._status.content:
            self._status.update(status)
            self._show_marks(None if self.box.value else conversation.turn.reply.links)

    def _numbered_option(self) -> Option | None:
        options = self.conversation.turn.reply.options
        return {str(number): option for number, option in enumerate(options, 1)}.get(self.box.value.strip())

    @on(Input.Changed, "#question")
    def _mark_words(self) -> None:
        async def mark() -> None:
            await asyncio.sleep(_PAUSE_SECONDS)
            with suppress(TezError):  # not a question yet
                self._show_marks(await in_turn(self.conversation.session.link, self.box.value))

        if option := self._numbered_option():
            self.account.choices.highlighted = self.conversation.turn.reply.options.index(option)
        elif self.box.value:
            start(self, mark, "marks", only=True)
        else:
            self.workers.cancel_group(self, "marks")
            self._show_marks(self.conversation.turn.reply.links)

    @on(Input.Submitted, "#question")
    def _submit(self) -> None:
        question, option = self.box.value.strip(), self._numbered_option()
        self.box.clear()
        if option:
            self.post_message(Account.Confirmed(option))
        elif question:
            self.ask(question)

    @on(QuestionBox.Left)
    def _leave_box(self) -> None:
        if self.account.choices.display:
            self.set_focus(self.account.choices)
            self.account.choices.action_first()
        else:
            self.focus_next()

    @on(Account.Suggested)
    def _ask_suggested(self, event: Account.Suggested) -> None:
        self.ask(event.question)

    @on(Account.Previewed)
    def _preview(self, event: Account.Previewed) -> None:
        self.views.preview(event.option)

    @on(Account.Confirmed)
    def _confirm(self, event: Account.Confirmed) -> None:
        start(self, lambda: flows.confirm_reading(self, event.option), "dialog")

    @on(Grid.RowChosen)
    def _drill(self) -> None:
        self.views.show_rows_of_cursor()

    @on(ColumnPanel.ColumnChosen)
    def _insert_name(self, event: ColumnPanel.ColumnChosen) -> None:
        self._type(f"{event.column.name} ")

    def on_key(self, event: events.Key) -> None:
        """Typing goes to the question, wherever the focus is."""
        if event.is_printable and event.character and not self.box.has_focus:
            event.stop()
            self._type(event.character)

    def _type(self, letters: str) -> None:
        self.set_focus(self.box)
        self.box.insert_text_at_cursor(letters)

    def offers(self, name: str) -> bool:
        if name in _VIEWS:
            return _VIEWS[name] in self.views.available
        if name in ("undo", "redo"):
            return self.conversation.can_move(1 if name == "redo" else -1)
        if name == "new_topic":
            return not self.conversation.turn.is_opening
        return name == "columns" or flows.is_offered(name, self.conversation)

    def action_command(self, name: str) -> None:
        if not self.offers(name):
            tell(self.app, say("app.not_now", command=say(f"command.{name}")))
        elif name in _VIEWS:
            self.action_view("result" if self.result.view == name else _VIEWS[name])
        elif name in ("undo", "redo"):
            self._cancel()
            self.conversation.move(1 if name == "redo" else -1)
            self._show_turn()
        elif name == "new_topic":
            self.take_turn(self.conversation.opening)
        elif name == "columns":
            self._wants_panel = not self.panel.display
            self.on_resize()
        else:
            start(self, lambda: flows.FLOWS[name].run(self), "dialog")

    def action_view(self, view: View) -> None:
        self.views.show(view)

    def action_drop_step(self, index: int) -> None:
        flows.drop_step(self, index)

    def action_back(self) -> None:
        """Escape undoes the nearest thing: running work, another view, the focus, a half-typed question."""
        if self._working:
            self._cancel()
            tell(self.app, say("app.cancelled"))
        elif self.result.view != "result":
            self.account.choices.highlighted = None
            self.views.show()
            self.set_focus(self.focused if self.result.grid.has_focus else self.box)
        elif not self.box.has_focus:
            self.box.focus()
        else:
            self.box.clear()

    def _cancel(self) -> None:
        if self.workers.cancel_group(self, "turn"):
            self.conversation.session.cancel()
