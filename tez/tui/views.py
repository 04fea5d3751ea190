"""Chooses what the result pane shows, and reads it off the interface's thread."""

from collections.abc import Callable

from tez.monthend import can_crosstab, crosstab
from tez.plan.steps import GroupAndTotal, Plan, Select
from tez.reply import Option
from tez.tui.conversation import Conversation
from tez.tui.edits import rows_behind
from tez.tui.interface import say
from tez.tui.jobs import aside, start
from tez.tui.sheet import Sheet
from tez.tui.widgets.account import sentences
from tez.tui.widgets.chart import Shape
from tez.tui.widgets.result import Result, View


class Views:
    def __init__(self, conversation: Conversation, pane: Result) -> None:
        self._conversation, self._pane = conversation, pane

    @property
    def available(self) -> list[View]:
        turn = self._conversation.turn
        if turn.sheet is None:
            return []
        steps = turn.reply.plan.steps if turn.reply.plan else ()
        views: dict[View, object] = {
            "result": True,
            "chart": steps and Shape.of(turn.sheet),
            "rows": any(isinstance(step, GroupAndTotal | Select) for step in steps),
            "plan": steps,
            "crosstab": can_crosstab(turn.reply),
        }
        return [view for view, applies in views.items() if applies]

    def show(self, view: View = "result") -> None:
        self._pane.workers.cancel_group(self._pane, "view")
        turn = self._conversation.turn
        if view == "rows":
            self._load(lambda: self._rows(rows_behind(turn.reply)), view, _steps)
        elif view == "crosstab":
            self._load(lambda: Sheet.of(crosstab(turn.reply)), view, _layout)
        else:
            self._pane.show(turn.sheet, self.available, view)

    def show_rows_of_cursor(self) -> None:
        reply = self._conversation.turn.reply
        if self._pane.view == "result" and "rows" in self.available:
            row = self._pane.grid.row
            self._load(lambda: self._rows(rows_behind(reply, reply.rows[row])), "rows", _steps)

    def preview(self, option: Option) -> None:
        reply = self._conversation.turn.reply
        if option in reply.options:
            caption = say("result.preview", number=reply.options.index(option) + 1)
            self._load(lambda: self._rows(option.plan), "preview", lambda _: caption)

    def _rows(self, plan: Plan) -> Sheet:
        return self._conversation.preview(plan, self._conversation.turn.reply.language)

    def _load(self, read: Callable[[], Sheet], view: View, caption: Callable[[Sheet], str]) -> None:
        async def load() -> None:
            sheet = await aside(read)
            self._pane.show(sheet, self.available, view, caption(sheet))

        start(self._pane, load, "view", only=True)


def _layout(sheet: Sheet) -> str:
    return " ".join([sentences(sheet.reply.explanation)[-1], *sheet.reply.messages])


def _steps(sheet: Sheet) -> str:
    return " ".join(sentences(sheet.reply.explanation))
