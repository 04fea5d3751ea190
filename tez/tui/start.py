"""The screens before there is a table: choosing a file, and waiting for it."""

import asyncio
from pathlib import Path
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Input, OptionList, ProgressBar, Static

from tez.tui.interface import plain, say
from tez.tui.source import Source, dropped_file
from tez.tui.widgets.bars import KeyBar


class SourceChosen(Message):
    def __init__(self, source: Source) -> None:
        super().__init__()
        self.source = source


def file_choices(recent: list[str]) -> list[tuple[Content, str]]:
    """Each with its path; the picker's is empty."""
    paths = [path for path in map(Path, recent) if path.is_file()]
    return [
        *(
            (plain(path.name, "bold") + plain(f"  {path.parent}", "$foreground-muted"), str(path))
            for path in paths
        ),
        (plain(say("start.browse")), ""),
        (plain(say("start.sample")), "sample"),
    ]


class Start(Screen[None]):
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move('cursor_up')"),
        Binding("down", "move('cursor_down')"),
    ]

    def __init__(self, recent: list[str]) -> None:
        super().__init__()
        self._choices = file_choices(recent)

    def compose(self) -> ComposeResult:
        with Vertical(id="welcome"):
            yield Static("Tez", id="name")
            yield Static(plain(say("start.about")))
            yield OptionList(*(label for label, _ in self._choices), compact=True)
            yield Input(placeholder=say("start.path"))
            yield Static(id="failure")
        yield KeyBar(["help", "language", "open", "quit"])

    def show_failure(self, message: str) -> None:
        self.query_one("#failure", Static).update(plain(message))

    async def action_move(self, action: str) -> None:
        await self.query_one(OptionList).run_action(action)

    @on(Input.Submitted)
    def _open_typed(self, event: Input.Submitted) -> None:
        if event.value.strip():
            self.post_message(SourceChosen(Source((str(dropped_file(event.value) or event.value.strip()),))))
        else:
            self.query_one(OptionList).action_select()

    @on(OptionList.OptionSelected)
    async def _open_listed(self, event: OptionList.OptionSelected) -> None:
        if path := self._choices[event.option_index][1]:
            self.post_message(SourceChosen(Source((path,))))
        else:
            await self.run_action("app.browse")


class Waiting(Screen[None]):
    """Shown while a file is read. What is typed here is asked once the table is open."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "app.stop_opening")]

    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source = source
        self._box = Input(placeholder=say("question.placeholder"), id="question")
        self.painted = asyncio.Event()
        self.questions: list[str] = []
        self.share = 0.0  # set by the reading thread

    @property
    def draft(self) -> str:
        return self._box.value

    def compose(self) -> ComposeResult:
        yield Static(plain(" Tez ", "bold reverse") + plain(f" {self._source.title}", "bold"), id="top")
        yield self._box
        with Vertical(id="progress"):
            yield Static(plain(say("start.reading", file=self._source.title)))
            yield ProgressBar(total=1, show_eta=False)
            yield Static(id="queued")

    def on_mount(self) -> None:
        self.call_after_refresh(self.painted.set)
        self.set_interval(0.2, lambda: self.query_one(ProgressBar).update(progress=self.share))

    @on(Input.Submitted)
    def _queue(self, event: Input.Submitted) -> None:
        if event.value.strip():
            self.questions.append(event.value.strip())
            self._box.clear()
            lines = [say("question.waiting", question=question) for question in self.questions]
            self.query_one("#queued", Static).update(plain("\n".join(lines)))
