"""The app: opening tables, and the commands that need none. Nothing heavy loads before its first paint."""

import threading
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar

from textual import events, on
from textual.actions import SkipAction
from textual.app import App
from textual.binding import BindingType
from textual.command import CommandPalette, Provider
from textual.dom import DOMNode
from textual.screen import ModalScreen, Screen
from textual.theme import Theme

from tez.errors import TezError
from tez.language.tokens import LANGUAGES, Language
from tez.samples import names_sample
from tez.tui import dialogs
from tez.tui.interface import say, templates, use_language
from tez.tui.jobs import described, in_turn, report, start
from tez.tui.keys import APP_COMMANDS, bindings, on_latin_layout
from tez.tui.palette import Commands, help_text
from tez.tui.preferences import Preferences
from tez.tui.source import Source, dropped_file
from tez.tui.start import SourceChosen, Start, Waiting, file_choices
lazy from tez.monthend import KeyNeeded
lazy from tez.tui.conversation import Conversation
lazy from tez.tui.workbench import Workbench

_MOST_FAULTS = 10
_THEME = Theme(
    "tez",
    primary="#3d9bd9",
    secondary="#5f7e97",
    accent="#4fc1c9",
    success="#6cc08b",
    warning="#e5b054",
    error="#e5707a",
    foreground="#dde3ea",
    background="#14181e",
    surface="#1b2129",
    panel="#262f3a",
    variables={"block-cursor-background": "#245273", "block-cursor-foreground": "#ffffff"},
)


class TezApp(App[None]):
    TITLE = "Tez"
    CSS_PATH = "tez.tcss"
    BINDINGS: ClassVar[list[BindingType]] = bindings(APP_COMMANDS)
    COMMANDS: ClassVar[set[type[Provider] | Callable[[], type[Provider]]]] = {Commands}

    def __init__(self, source: Source | None = None, language: Language | None = None) -> None:
        super().__init__()
        self.preferences = Preferences.load()
        use_language(language or self.preferences.language)
        self.register_theme(_THEME)
        self.theme = (
            self.preferences.theme if self.preferences.theme in self.available_themes else _THEME.name
        )
        self.conversation: Conversation | None = None
        self._first = source or Source(())
        self._stop_reading = threading.Event()
        self._faults, self._is_recovering = 0, False

    async def on_mount(self) -> None:
        await self.push_screen(Start(self.preferences.recent))
        if self._first.files:
            self.open(self._first)

    def on_unmount(self) -> None:
        self._stop_reading.set()
        if self.conversation:
            self.conversation.close()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            event.key = on_latin_layout(event.key)
        if isinstance(event, events.Paste) and not self._is_in_dialog and (path := dropped_file(event.text)):
            self._open_file(path)
        else:
            await super().on_event(event)

    async def run_action(
        self,
        action: str | tuple[str, str, tuple[object, ...]],
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        """Textual would close the app on an error."""
        try:
            return await super().run_action(action, default_namespace, namespaces)
        except SkipAction:
            raise
        except Exception as error:
            report(self, error)
            return True

    def _handle_exception(self, error: Exception) -> None:
        """A widget that raised is dead, so the screen is built anew. The turns are kept for undo."""
        if self._is_recovering:
            return
        self._faults += 1
        if self._faults > _MOST_FAULTS or self.conversation is None or not self.is_running:
            super()._handle_exception(error)
            return
        self._is_recovering, conversation = True, self.conversation

        async def recover() -> None:
            try:
                conversation.add(await in_turn(conversation.opening))
                while len(self.screen_stack) > 1:
                    self.pop_screen()
                await self.push_screen(self._main_screen())
            finally:
                self._is_recovering = False
                report(self, error)

        start(self, recover, "recover")

    @property
    def _is_in_dialog(self) -> bool:
        return isinstance(self.screen, ModalScreen)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_waiting = isinstance(self.screen, Waiting) or self._is_in_dialog
        return not (is_waiting and action in APP_COMMANDS and action != "quit")

    @on(SourceChosen)
    def _open_chosen(self, event: SourceChosen) -> None:
        self.open(event.source)

    def _open_file(self, path: str | Path) -> None:
        self.open(Source((str(path),)))

    def open(self, source: Source) -> None:
        """The table that is open stays so unless the new one can be read."""
        if not isinstance(self.screen, Waiting):
            lasting = {
                name: self._first.options[name] for name in ("model", "guards") if name in self._first.options
            }
            options = lasting if self._first.files else self._first.options
            waiting = Waiting(source)
            self.push_screen(waiting)
            start(
                self, lambda: self._open(Source(source.files, {**options, **source.options}), waiting), "open"
            )

    async def _open(self, source: Source, waiting: Waiting) -> None:
        stop = self._stop_reading = threading.Event()

        def progress(share: float) -> None:
            waiting.share = share
            if stop.is_set():
                raise TezError("Opening was cancelled")

        def read() -> Conversation:
            import_module("tez.tui.workbench")
            return Conversation(source, source.open(progress))

        await waiting.painted.wait()  # imports in another thread would slow the paint
        try:
            conversation = await in_turn(read)
        except Exception as error:
            await self.pop_screen()
            if not stop.is_set():
                await self._opening_failed(source, error)
            return
        former, self.conversation = self.conversation, conversation
        if former and former.source.files[0] == source.files[0]:
            conversation.questions, conversation.pack = former.questions, former.pack
        with self.batch_update():
            self.pop_screen()
            await self.switch_screen(self._main_screen(waiting))
        if former:
            former.close()
        if not names_sample(source.files[0]) and source.path.is_file():
            self.preferences.remember(source.path)

    async def _opening_failed(self, source: Source, error: Exception) -> None:
        if isinstance(error, KeyNeeded):
            if key := await dialogs.choose_key(self, error.candidates):
                self.open(source.changed(key=key))
        elif isinstance(self.screen, Start):
            self.screen.show_failure(described(error))
        else:
            report(self, error)

    def _main_screen(self, waiting: Waiting | None = None) -> Screen[Any]:
        if self.conversation is None:
            return Start(self.preferences.recent)
        return Workbench(self.conversation, waiting)

    def action_stop_opening(self) -> None:
        self._stop_reading.set()

    def action_open(self) -> None:
        async def choose() -> None:
            path = await dialogs.choose(self, say("command.open"), file_choices(self.preferences.recent))
            if path:
                self._open_file(path)
            elif path is not None:
                self.action_browse()

        start(self, choose, "dialog")

    def action_browse(self) -> None:
        async def browse() -> None:
            folder = self.conversation.source.folder if self.conversation else Path.cwd()
            if path := await dialogs.pick_file(self, say("command.open"), folder):
                self._open_file(path)

        start(self, browse, "dialog")

    def action_language(self) -> None:
        async def choose() -> None:
            names = [(templates(language)["language.name"], language) for language in LANGUAGES]
            if language := await dialogs.choose(self, say("command.language"), names):
                use_language(language)
                self.preferences.language = language
                self.preferences.save()
                if self.conversation:
                    await in_turn(self.conversation.reword, language)
                await self.switch_screen(self._main_screen())

        start(self, choose, "dialog")

    def action_theme(self) -> None:
        async def choose() -> None:
            names = [(name, name) for name in sorted(self.available_themes, key=lambda name: name != "tez")]
            if theme := await dialogs.choose(self, say("command.theme"), names):
                self.theme = self.preferences.theme = theme
                self.preferences.save()

        start(self, choose, "dialog")

    def action_help(self) -> None:
        start(self, lambda: dialogs.inform(self, say("command.help"), help_text()), "dialog")

    def action_command_palette(self) -> None:
        self.push_screen(CommandPalette(placeholder=say("dialog.search")))

    def action_help_quit(self) -> None:
        self.notify(say("app.how_to_quit"))
