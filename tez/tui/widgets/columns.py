"""The side panel: what each column holds."""

from textual import on
from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList

from tez.engine import Field
from tez.explain import format_cell
from tez.explain.texts import texts_for
from tez.table import Column, Table
from tez.tui.interface import current_language, plain, say
from tez.visible import visible

_COMMONEST, _LINE, _TWO_LINES = 30, 28, 50


def _described(column: Column) -> Content:
    def spelled(cell: object) -> str:
        return visible(
            format_cell(cell, current_language(), Field(column.name, column.kind, None, column.role))
        )

    def counted(key: str, count: int) -> str:
        return say(key, count=texts_for(current_language()).figure(f"{count:,}"))

    facts = [say(f"role.{column.role}")]
    if column.unit and column.unit not in column.name:
        facts.append(column.unit)
    if column.values or column.kind == "text":
        facts.append(counted("columns.distinct", column.distinct))
    if column.missing:
        facts.append(counted("columns.missing", column.missing))
    lines = [plain(visible(column.name), "bold $text-primary"), plain(" · ".join(facts), "$foreground-muted")]
    if column.values:
        commonest = plain(", ".join(map(spelled, column.values[:_COMMONEST])))
        lines.append(commonest.truncate(_TWO_LINES if column.role == "category" else _LINE, ellipsis=True))
    elif column.minimum is not None and column.kind != "text":
        lines.append(plain(f"{spelled(column.minimum)} – {spelled(column.maximum)}"))
    if column.doubt:
        lines.append(plain(say("columns.doubtful"), "$text-warning"))
    return Content("\n").join(lines)


class ColumnPanel(OptionList):
    class ColumnChosen(Message):
        def __init__(self, column: Column) -> None:
            super().__init__()
            self.column = column

    def __init__(self, table: Table) -> None:
        super().__init__(*map(_described, table.columns))
        self._table = table
        self.border_title = say("columns.title", count=len(table.columns))

    def on_mount(self) -> None:
        self.highlighted = None

    @on(OptionList.OptionSelected)
    def _choose(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        self.post_message(self.ColumnChosen(self._table.columns[event.option_index]))
