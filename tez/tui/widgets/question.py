"""The question box, with history and completion."""

from bisect import bisect_left
from itertools import islice, takewhile
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widgets import Input
from textual_autocomplete import AutoComplete, DropdownItem, TargetState

from tez.language import fold
from tez.table import Table
from tez.tui.interface import plain, say
from tez.visible import visible

_SHORTEST_PREFIX, _OFFERED, _LONGEST_NAME_WORDS, _MOST_NAMES = 2, 6, 4, 30_000


class Names:
    """A table's column names, glossary words and values, found by their start in either script."""

    def __init__(self, table: Table) -> None:
        glossary = table.glossary
        words = [(column.name, "") for column in table.columns]
        words += [(alias, name) for name, aliases in glossary.columns.items() for alias in aliases]
        words += [(word, entry.column) for entry in glossary.terms for word in entry.words]
        words += [(word, "") for entry in glossary.measures for word in entry.words]
        words += [(word, entry.column) for entry in glossary.bands for word in entry.words]
        texts = sorted(
            (column for column in table.columns if column.kind == "text"), key=lambda each: each.distinct
        )
        words += islice(
            ((str(value), column.name) for column in texts for value in column.values), _MOST_NAMES
        )
        self._entries = sorted(
            (fold(name), rank, visible(name), owner) for rank, (name, owner) in enumerate(words)
        )

    def completing(self, typed: str) -> tuple[int, list[tuple[str, str]]]:
        """Where the unfinished name starts, and what it may be, each with the column that it belongs to."""
        starts = [at for at, sign in enumerate(typed) if sign != " " and (at == 0 or typed[at - 1] == " ")]
        for start in [] if typed.endswith(" ") else starts[-_LONGEST_NAME_WORDS:]:
            prefix = fold(typed[start:])
            if len(prefix) >= _SHORTEST_PREFIX and (found := self._starting(prefix)):
                return start, found
        return len(typed), []

    def _starting(self, prefix: str) -> list[tuple[str, str]]:
        first = bisect_left(self._entries, (prefix,))
        fitting = takewhile(lambda entry: entry[0].startswith(prefix), self._entries[first : first + 500])
        longer = sorted((entry for entry in fitting if entry[0] != prefix), key=lambda entry: entry[1])
        return [(name, owner) for _, _, name, owner in longer[:_OFFERED]]


class QuestionBox(Input):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("up", "recall(-1)"), Binding("down", "recall(1)")]

    class Left(Message):
        """Down was pressed with no later question to recall."""

    def __init__(self, history: list[str]) -> None:
        super().__init__(placeholder=say("question.placeholder"), id="question", select_on_focus=False)
        self._history = history
        self._back = 0  # how many questions ago
        self._draft = ""
        self.completion = Completion(self)

    def on_key(self, event: events.Key) -> None:
        if self.completion.take_key(event):
            event.prevent_default()
            event.stop()

    @property
    def is_recalled(self) -> bool:
        return self._back > 0 and self.value == self._history[-self._back]

    def remember(self, question: str) -> None:
        self._history[:] = [*(each for each in self._history if each != question), question]
        self._back, self._draft = 0, ""

    def action_recall(self, by: int) -> None:
        if self._back - by < 0:
            self.post_message(self.Left())
        elif self._back - by <= len(self._history):
            self._draft = self._draft if self._back else self.value
            self._back -= by
            self.value = self._history[-self._back] if self._back else self._draft
            self.cursor_position = len(self.value)


class Completion(AutoComplete):
    """Tab completes. Enter asks the question as typed, unless the arrows have picked a name."""

    def __init__(self, box: QuestionBox) -> None:
        super().__init__(box)
        self._box = box
        self.names: Names | None = None
        self._is_picked = False

    def take_key(self, event: events.Key) -> bool:
        """Whether the key was meant for the list."""
        if not self.display:
            return False
        if event.key in ("up", "down"):
            self._is_picked = True
            (
                self.option_list.action_cursor_up
                if event.key == "up"
                else self.option_list.action_cursor_down
            )()
        elif event.key == "tab" or (event.key == "enter" and self._is_picked):
            self._complete(self.option_list.highlighted or 0)
        elif event.key == "escape":
            self.action_hide()
        else:
            return False
        return True

    def action_show(self) -> None:
        super().action_show()
        self._box.border_title = say("question.completing")

    def action_hide(self) -> None:
        super().action_hide()
        self._box.border_title = None

    def _listen_to_messages(self, event: events.Event) -> None:
        """The library hears a key only after the box has acted on it, so keys come through `take_key`."""
        if isinstance(event, Input.Changed):
            self._is_picked = False
            super()._listen_to_messages(event)

    def get_candidates(self, target_state: TargetState) -> list[DropdownItem]:
        if self.names is None or self._box.is_recalled:
            return []
        _, found = self.names.completing(self.get_search_string(target_state))
        return [
            DropdownItem(plain(name), plain(f"{owner}: " if owner else "", "$foreground-muted"))
            for name, owner in found
        ]

    def get_matches(
        self, target_state: TargetState, candidates: list[DropdownItem], search_string: str
    ) -> list[DropdownItem]:
        return candidates

    def apply_completion(self, value: str, state: TargetState) -> None:
        if self.names:
            start, _ = self.names.completing(self.get_search_string(state))
            self._box.replace(f"{value} ", start, state.cursor_position)

    def post_completion(self) -> None:
        super().post_completion()
        self._box.post_message(Input.Changed(self._box, self._box.value))
