"""The commands and their keys: one table for the bindings, the palette, the key bar and the help."""

import tomllib
from functools import cache

from textual.binding import Binding, BindingType

from tez.resources import resource

# Each name has its texts under [command] and [hint]. No key is a bare letter, and none
# is one that a text box takes.
APP_COMMANDS = {
    "open": "ctrl+o",
    "language": "ctrl+l",
    "theme": "",
    "command_palette": "ctrl+p",
    "help": "f1",
    "quit": "ctrl+q",
}
TABLE_COMMANDS = {
    "new_topic": "ctrl+n",
    "undo": "ctrl+z",
    "redo": "ctrl+y",
    "remove_step": "ctrl+r",
    "columns": "f2",
    "chart": "f3",
    "rows": "f4",
    "plan": "f5",
    "crosstab": "f6",
    "right": "f7",
    "wrong": "f8",
    "notices": "f9",
    "teach": "ctrl+t",
    "export": "ctrl+s",
    "copy": "ctrl+c",
    "cases": "",
    "sheet": "",
    "stack": "",
    "look_up": "",
    "unpivot": "",
    "compare": "",
    "save_to_pack": "",
    "run_pack": "",
}
COMMANDS = TABLE_COMMANDS | APP_COMMANDS


def action_of(name: str) -> str:
    return f"app.{name}" if name in APP_COMMANDS else f"screen.command('{name}')"


def bindings(commands: dict[str, str]) -> list[BindingType]:
    return [Binding(key, action_of(name), show=False) for name, key in commands.items() if key]


def key_label(name: str) -> str:
    return COMMANDS[name].title()


@cache
def _latin_keys() -> dict[str, str]:
    rows = tomllib.loads(resource("domains/interface/keyboard.toml").read_text(encoding="utf-8"))["rows"]
    return {letter: key for letters, keys in rows for letter, key in zip(letters, keys, strict=True)}


def on_latin_layout(key: str) -> str:
    """Some terminals report Ctrl+Q as ctrl+й while the keyboard is Cyrillic."""
    modifiers, _, letter = key.rpartition("+")
    return f"{modifiers}+{_latin_keys().get(letter, letter)}" if "ctrl" in modifiers else key
