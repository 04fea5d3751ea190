"""A table of any length: only the cells on screen are drawn, and only their pages are read."""

import textwrap
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate
from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size, Spacing
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from tez.tui.jobs import aside, start
from tez.tui.sheet import PAGE_ROWS, Sheet
from tez.visible import visible

_WIDEST_HEADER, _FAR = 48, 10**12


def _fitted(text: str, width: int, to_right: bool) -> str:
    if cell_len(text) > width:
        return f" {set_cell_size(text, width - 1)}… "
    gap = " " * (width - cell_len(text))
    return f" {gap}{text} " if to_right else f" {text}{gap} "


class Grid(ScrollView, can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"grid--header", "grid--cursor", "grid--stripe", "grid--number"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1, 0)"),
        Binding("down", "move(1, 0)"),
        Binding("left", "move(0, -1)"),
        Binding("right", "move(0, 1)"),
        Binding("pageup", "page(-1)"),
        Binding("pagedown", "page(1)"),
        Binding("home,ctrl+left", f"move(0, -{_FAR})"),
        Binding("end,ctrl+right", f"move(0, {_FAR})"),
        Binding("ctrl+home,ctrl+up", f"move(-{_FAR}, 0)"),
        Binding("ctrl+end,ctrl+down", f"move({_FAR}, 0)"),
        Binding("enter", "choose"),
    ]

    class CursorMoved(Message):
        pass

    class RowChosen(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.sheet: Sheet | None = None
        self.row = self.column = 0
        self._headers: list[list[str]] = []
        self._edges = [0]  # where each column starts, after the rows' numbers
        self._gutter = self._header_height = 0
        self._is_fetching = False

    def show(self, sheet: Sheet | None) -> None:
        self.sheet, self.row, self.column = sheet, 0, 0
        self._measure()
        self.scroll_to(0, 0, animate=False, immediate=True)

    def on_resize(self) -> None:
        self._measure()

    def on_focus(self) -> None:
        self.post_message(self.CursorMoved())

    def on_blur(self) -> None:
        self.post_message(self.CursorMoved())

    @staticmethod
    def width_needed(sheet: Sheet, wraps_headers: bool) -> int:
        return _gutter(sheet) + sum(_columns(sheet, wraps_headers)[1])

    def _measure(self) -> None:
        if sheet := self.sheet:
            self._headers, widths = _columns(sheet, self.width_needed(sheet, False) >= self.size.width)
            self._edges = [0, *accumulate(widths)]
            self._gutter = _gutter(sheet)
            self._header_height = max(map(len, self._headers), default=1)
        self.virtual_size = (
            Size(self._gutter + self._edges[-1], sheet.count + self._header_height) if sheet else Size()
        )
        self.refresh()

    def render_line(self, y: int) -> Strip:
        width, (left, top) = self.size.width, self.scroll_offset
        sheet, index = self.sheet, top + y - self._header_height
        is_header = y < self._header_height
        if sheet is None or (index >= sheet.count and not is_header):
            return Strip.blank(width, self.rich_style)
        if is_header:
            style = self.get_component_rich_style("grid--header")
            cells = [[""] * (self._header_height - len(lines)) + lines for lines in self._headers]
            row: list[str] | None = [lines[y] for lines in cells]
        else:
            style = self.get_component_rich_style("grid--stripe") if index % 2 else self.rich_style
            row = sheet.row(index)
            if row is None:
                self._fetch(sheet, index // PAGE_ROWS)
        first = max(bisect_right(self._edges, left) - 1, 0)
        segments = []
        for column in range(first, min(bisect_right(self._edges, left + width), len(sheet.widths))):
            text = "…" if row is None else row[column] if is_header else sheet.aligned(row[column], column)
            room = self._edges[column + 1] - self._edges[column] - 2
            is_cursor = self.has_focus and not is_header and (index, column) == (self.row, self.column)
            cell_style = self.get_component_rich_style("grid--cursor") if is_cursor else style
            segments.append(Segment(_fitted(text, room, sheet.widths[column].is_number), cell_style))
        skipped = left - self._edges[first]
        body = Strip(segments).crop(skipped, skipped + width - self._gutter)
        muted = style + Style(color=self.get_component_rich_style("grid--number").color)
        number = Segment(_fitted("" if is_header else str(index + 1), self._gutter - 2, True), muted)
        line = Strip([number, *body])
        if left + width - self._gutter < self._edges[-1]:  # a number cut at the edge must not look whole
            shown = self.scrollable_content_region.width
            line = Strip([*line.crop(0, shown - 1), Segment("…", muted)])
        return line.adjust_cell_length(width, self.rich_style)

    def _fetch(self, sheet: Sheet, page: int) -> None:
        """One page at a time, so that pages which were scrolled past are never read."""

        async def fetch() -> None:
            try:
                await aside(sheet.load, page)
            finally:
                self._is_fetching = False
            self._measure()
            self.post_message(self.CursorMoved())

        if not self._is_fetching:
            self._is_fetching = True
            start(self, fetch, "page")

    def action_move(self, down: int, right: int) -> None:
        if not self.sheet or not self.sheet.count:
            return
        self.row = max(0, min(self.row + down, self.sheet.count - 1))
        self.column = max(0, min(self.column + right, len(self.sheet.widths) - 1))
        left, end = self._edges[self.column : self.column + 2]
        self.scroll_to_region(
            Region(self._gutter + left, self._header_height + self.row, end - left, 1),
            spacing=Spacing(self._header_height, 0, 0, self._gutter),
            animate=False,
            immediate=True,
        )
        self.refresh()
        self.post_message(self.CursorMoved())

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(self.scrollable_content_region.height - self._header_height, 1), 0)

    def action_choose(self) -> None:
        if self.sheet and self.sheet.count:
            self.post_message(self.RowChosen())

    def on_click(self, event: events.Click) -> None:
        point = event.get_content_offset(self)
        if point and point.y >= self._header_height:
            x, y = point + self.scroll_offset
            column = bisect_right(self._edges, x - self._gutter) - 1
            self.action_move(y - self._header_height - self.row, column - self.column)
            if event.chain == 2:
                self.action_choose()


def _gutter(sheet: Sheet) -> int:
    return len(str(sheet.count)) + 2


def _columns(sheet: Sheet, wraps_headers: bool) -> tuple[list[list[str]], list[int]]:
    """Each column's header as lines, and its width."""
    cells = [width.total for width in sheet.widths]
    names = zip(map(visible, sheet.reply.columns), cells, strict=True)
    headers = [_header_lines(name, width) if wraps_headers else [name] for name, width in names]
    return headers, [
        max(width, *map(cell_len, lines)) + 2 for width, lines in zip(cells, headers, strict=True)
    ]


@lru_cache(maxsize=4096)
def _header_lines(name: str, cell_width: int) -> list[str]:
    """In two lines, as narrow as its words allow."""
    for width in range(max(cell_width, len(name) // 2, 1), _WIDEST_HEADER):
        lines = textwrap.wrap(name, width, break_long_words=False)
        if len(lines) <= 2 and max(map(len, lines), default=0) <= _WIDEST_HEADER:
            return lines or [""]
    return textwrap.wrap(name, _WIDEST_HEADER, max_lines=2, placeholder="…") or [""]
