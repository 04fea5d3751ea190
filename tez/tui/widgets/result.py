"""The result, and the other ways to look at it."""

import json
from collections.abc import Sequence
from typing import Literal

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.highlight import highlight
from textual.widgets import Digits, Static

from tez.explain import format_cell, text
from tez.reply import Reply
from tez.tui.interface import clickable, current_language, plain, say
from tez.tui.keys import key_label
from tez.tui.sheet import Sheet
from tez.tui.widgets.bars import Line
from tez.tui.widgets.chart import Chart, Shape
from tez.tui.widgets.grid import Grid
from tez.visible import visible

View = Literal["result", "chart", "rows", "plan", "crosstab", "preview"]
_NARROWEST_CHART = 44


class Result(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self.grid, self._chart = Grid(), Chart()
        self._tabs, self._count, self._caption = Line(id="tabs"), Static(id="count"), Static(id="caption")
        self._digits, self._label = Digits(), Static(id="label")
        self._code = Static()
        self._figure = Vertical(self._digits, self._label, id="figure")
        self._plan = VerticalScroll(self._code, id="plan")
        self.view: View = "result"

    def compose(self) -> ComposeResult:
        yield Horizontal(self._tabs, self._count, id="views")
        yield self._caption
        yield Horizontal(self.grid, self._chart, self._figure, self._plan, id="panes")

    def show(
        self, sheet: Sheet | None, views: Sequence[View] = (), view: View = "result", caption: str = ""
    ) -> None:
        self.view = view
        self.set_class(view == "preview", "preview")
        tabs = [self._tab(each) for each in views] if len(views) > 1 else []
        is_preview = view == "preview"
        self._tabs.update(
            plain(f" {caption}", "bold $text-warning") if is_preview else Content(" ").join(tabs)
        )
        self._caption.update(plain(caption))
        self._caption.display = bool(caption) and not is_preview
        self.grid.show(sheet)
        self._chart.show(
            Shape.of(sheet) if sheet and "chart" in views and view in ("result", "chart") else None
        )
        if sheet and view == "plan":
            self._code.update(_plan_and_sql(sheet.reply))
        self.on_resize()
        self._show_place()

    def on_resize(self) -> None:
        sheet, view = self.grid.sheet, self.view
        figure = self._single_number(sheet) if sheet and view == "result" else None
        width = self._width_beside_chart(sheet) if sheet and self._chart.shape and view == "result" else None
        if sheet and figure:
            self._digits.update(figure)
            self._label.update(plain(f"{sheet.reply.columns[0]}: {figure}"))
        self.grid.styles.width = width or "1fr"
        self.grid.display = sheet is not None and not figure and view not in ("chart", "plan")
        self._chart.display = bool(width) or view == "chart"
        self._figure.display = bool(figure)
        self._plan.display = view == "plan"

    def _width_beside_chart(self, sheet: Sheet) -> int | None:
        widths = (Grid.width_needed(sheet, wraps) + 2 for wraps in (False, True))
        return next((width for width in widths if width + _NARROWEST_CHART <= self.size.width), None)

    def _single_number(self, sheet: Sheet) -> str | None:
        row = sheet.row(0)
        if sheet.count == 1 and row and len(row) == 1 and sheet.widths[0].is_number:
            return " ".join(row[0].split()) if 3 * len(row[0]) <= self.size.width else None
        return None

    def _tab(self, view: View) -> Content:
        key = "" if view == "result" else f"{key_label(view)} "
        name = say(f"hint.{view}")
        if view == self.view:
            return plain(f" {key}{name} ", "bold reverse $text-primary")
        return clickable(plain(f" {key}", "bold $text-accent") + plain(f"{name} "), f"screen.view('{view}')")

    @on(Grid.CursorMoved)
    def _show_place(self) -> None:
        """The count of rows; and the cell under the cursor in full, if its column cuts it."""
        sheet, language = self.grid.sheet, current_language()
        place = text("row_count", language, count=sheet.count) if sheet else ""
        if sheet and sheet.count and self.grid.has_focus:
            place = f"{format_cell(self.grid.row + 1, language)} / {place}"
        self._count.update(plain(place), layout=len(place) != self._count.size.width)
        row = sheet.row(self.grid.row) if sheet and sheet.count and self.grid.has_focus else None
        cell = row[self.grid.column] if row else ""
        is_cut = (
            bool(sheet and cell) and sheet is not None and len(cell) > sheet.widths[self.grid.column].total
        )
        self.grid.set_class(is_cut, "cut")
        self.grid.border_subtitle = plain(cell if is_cut else "")


def _plan_and_sql(reply: Reply) -> Content:
    def code(lines: Sequence[str], language: str) -> Content:
        return highlight("\n".join(map(visible, lines)), language=language)

    steps = reply.plan.to_dict()["steps"] if reply.plan else []
    plan = code([json.dumps(step, ensure_ascii=False) for step in steps], "json")
    return Content("\n").join(
        [plain(say("result.plan"), "bold"), plan, plain("\nSQL", "bold"), code(sql_lines(reply), "sql")]
    )


def sql_lines(reply: Reply) -> list[str]:
    parameters = reply.outcome.parameters if reply.outcome else ()
    values = [visible(f"-- ${place} = {value}") for place, value in enumerate(parameters, 1)]
    return [*(reply.sql or "").split("\n"), *values]
