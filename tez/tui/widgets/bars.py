"""One-line bars that the mouse can press."""

from collections.abc import Sequence

from textual.content import Content
from textual.widgets import Static

from tez.tui.interface import clickable, plain, say
from tez.tui.keys import action_of, key_label


class Line(Static):
    """Text whose clickable parts keep their own colours."""

    def on_mount(self) -> None:
        self.auto_links = False


def key_hint(name: str) -> Content:
    hint = plain(key_label(name), "bold $text-accent") + plain(f" {say(f'hint.{name}')}")
    return clickable(hint, action_of(name))


class KeyBar(Line):
    """As many commands as fit, in the order given."""

    def __init__(self, names: Sequence[str] = ()) -> None:
        super().__init__()
        self._names = names

    def show(self, names: Sequence[str]) -> None:
        self._names = names
        self.refresh()

    def render(self) -> Content:
        hints = [key_hint(name) for name in self._names]
        while Content("  ").join(hints).cell_length > self.size.width and hints:
            hints.pop()
        return Content("  ").join(hints)
