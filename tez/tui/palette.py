"""The command palette and the help, both made from the table of commands."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Protocol, runtime_checkable

from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.screen import Screen

from tez.language.script import fold
from tez.tui.interface import MARK_STYLES, plain, say
from tez.tui.keys import APP_COMMANDS, COMMANDS, action_of, key_label

_KEY_WIDTH = 9


@runtime_checkable
class Commanded(Protocol):
    def offers(self, name: str) -> bool: ...


def _line(key: str, text: str) -> Content:
    return plain(key.ljust(_KEY_WIDTH), "bold $text-accent") + plain(text)


def _available(screen: Screen[Any]) -> Iterator[str]:
    for name in COMMANDS:
        if name in APP_COMMANDS or (isinstance(screen, Commanded) and screen.offers(name)):
            yield name


class Commands(Provider):
    def _hit(self, name: str) -> DiscoveryHit:
        run = partial(self.app.run_action, action_of(name), self.screen)
        return DiscoveryHit(_line(key_label(name), say(f"command.{name}")), run)

    async def discover(self) -> Hits:
        for name in _available(self.screen):
            if name != "command_palette":
                yield self._hit(name)

    async def search(self, query: str) -> Hits:
        """In either script, or by the command's English name. The help is the last resort."""
        words = fold(query).split()
        texts = {name: fold(f"{say(f'command.{name}')} {name}") for name in _available(self.screen)}
        for name in [name for name, text in texts.items() if all(word in text for word in words)] or ["help"]:
            hit = self._hit(name)
            yield Hit(1, hit.display, hit.command)


def help_text() -> Content:
    def heading(key: str) -> Content:
        return plain("\n" + say(key), "bold")

    typing = {"Enter": "enter", "Tab": "tab", "↑ ↓": "arrows", "Esc": "escape"}
    return Content("\n").join(
        [
            plain(say("help.about")),
            heading("help.words"),
            Content("   ").join(
                plain(say(f"help.{mark}"), style) for mark, style in MARK_STYLES.items() if mark != "plain"
            ),
            heading("help.keys"),
            *(_line(key, say(f"help.{name}")) for key, name in typing.items()),
            *(_line(key_label(name), say(f"command.{name}")) for name, key in COMMANDS.items() if key),
            heading("help.palette"),
            *(plain(say(f"command.{name}")) for name, key in COMMANDS.items() if not key),
        ]
    )
