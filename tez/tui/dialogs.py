"""The few dialogs that every flow is made of. Escape gives None."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar

from textual import events, on
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Input, OptionList, Static

from tez.language.script import fold
from tez.tui.interface import clickable, plain, say
lazy from tez.tui.picker import Picker

_SHORT_LIST, _LISTED = 9, 200


class Dialog[Value](ModalScreen[Value | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss(None)")]

    def __init__(self, title: str, body: str | Content = "") -> None:
        super().__init__(classes="dialog")
        self._title, self._body = title, plain(body) if isinstance(body, str) else body

    def compose(self) -> ComposeResult:
        with Vertical(id="box") as box:
            box.border_title = plain(self._title)
            box.border_subtitle = clickable(plain(say("dialog.close")), "screen.dismiss(None)")
            if self._body:
                with VerticalScroll(id="body"):
                    yield Static(self._body)
            yield from self.controls()

    def controls(self) -> Iterable[Widget]:
        return ()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.dismiss(None)


class Choice[Value](Dialog[Value]):
    """A long list has a box that narrows it."""

    AUTO_FOCUS = "Input, OptionList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move('cursor_up')"),
        Binding("down", "move('cursor_down')"),
    ]

    def __init__(
        self, title: str, choices: Sequence[tuple[str | Content, Value]], body: str | Content
    ) -> None:
        super().__init__(title, body)
        self._choices = [
            (plain(label) if isinstance(label, str) else label, value) for label, value in choices
        ]
        self._listed = self._choices[:_LISTED]

    def controls(self) -> Iterable[Widget]:
        if len(self._choices) > _SHORT_LIST:
            yield Input(placeholder=say("dialog.search"), compact=True)
        spaced = "after-body" if self._body and len(self._choices) <= _SHORT_LIST else ""
        yield OptionList(*(label for label, _ in self._listed), compact=True, classes=spaced)

    async def action_move(self, action: str) -> None:
        await self.query_one(OptionList).run_action(action)

    @on(Input.Changed)
    def _narrow(self, event: Input.Changed) -> None:
        wanted = fold(event.value)
        self._listed = [choice for choice in self._choices if wanted in fold(choice[0].plain)][:_LISTED]
        self.query_one(OptionList).set_options(label for label, _ in self._listed).action_first()

    @on(Input.Submitted)
    def _take_highlighted(self) -> None:
        self.query_one(OptionList).action_select()

    @on(OptionList.OptionSelected)
    def _take(self, event: OptionList.OptionSelected) -> None:
        if self.is_active:  # a double click selects twice
            self.dismiss(self._listed[event.option_index][1])


class Prompt(Dialog[str]):
    AUTO_FOCUS = "Input"

    def __init__(self, title: str, body: str, value: str) -> None:
        super().__init__(title, body)
        self._value = value

    def controls(self) -> Iterable[Widget]:
        yield Input(self._value, compact=True)
        yield Button(say("dialog.ok"), "primary", compact=True)

    @on(Input.Submitted)
    @on(Button.Pressed)
    def _take(self) -> None:
        if (typed := self.query_one(Input).value.strip()) and self.is_active:
            self.dismiss(typed)


async def choose[Value](
    app: App[Any], title: str, choices: Sequence[tuple[str | Content, Value]], body: str | Content = ""
) -> Value | None:
    return await app.push_screen_wait(Choice(title, choices, body))


async def confirm(app: App[Any], title: str, body: str, yes: str) -> bool:
    return bool(await choose(app, title, [(say("dialog.cancel"), False), (yes, True)], body))


async def prompt(app: App[Any], title: str, body: str = "", value: str = "") -> str | None:
    return await app.push_screen_wait(Prompt(title, body, value))


async def inform(app: App[Any], title: str, body: str | Content) -> None:
    await app.push_screen_wait(Dialog[None](title, body))


async def choose_key(app: App[Any], candidates: Sequence[str]) -> tuple[str, ...]:
    """The columns that match the rows of two tables; none if the analyst gives up."""
    title, choices = say("month.key"), [*((name, name) for name in candidates), (say("month.other_key"), "")]
    if chosen := await choose(app, title, choices) if candidates else "":
        return (chosen,)
    typed = None if chosen is None else await prompt(app, title, say("month.type_key"))
    return tuple(filter(None, map(str.strip, (typed or "").split(";"))))


async def pick_file(app: App[Any], title: str, folder: Path) -> Path | None:
    return await app.push_screen_wait(Picker(title, folder))
