"""A chart chosen from a result's shape: a line for time, and bars for other groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from math import ceil, floor, isfinite
from typing import Any, Self

from rich.cells import cell_len, set_cell_size
from textual.app import RenderResult
from textual.color import Color
from textual_plotext import PlotextPlot

from tez.engine import Field
from tez.explain import format_cell
from tez.export.cells import tells_time
from tez.plan.expressions import Result
from tez.table.schema import QUANTITY_ROLES
from tez.tui.interface import plain, say
from tez.tui.sheet import Sheet
from tez.visible import visible

_MOST_POINTS, _MOST_LINES, _TICKS = 2000, 6, 6
_PALETTE = ("primary", "warning", "success", "error", "foreground", "secondary")
_MARKERS = "•+x*o#"  # for screens without colour


@dataclass(frozen=True)
class Shape:
    sheet: Sheet
    fields: Sequence[Field]
    value: int  # the columns of the result
    time: int | None
    groups: list[int]

    @classmethod
    def of(cls, sheet: Sheet) -> Self | None:
        fields = [field for field in sheet.fields if field]
        if not 1 < sheet.count <= _MOST_POINTS or not 1 < len(fields) <= 5:
            return None
        values = [
            at
            for at, field in enumerate(fields)
            if field.kind == "number" and (isinstance(field.source, Result) or field.role in QUANTITY_ROLES)
        ]
        made = [at for at in values if isinstance(fields[at].source, Result)] or values
        keys = [at for at in range(len(fields)) if at not in made]
        if not made or not 1 <= len(keys) <= 2:
            return None
        rows = sheet.reply.rows
        if len({tuple(row[at] for at in keys) for row in rows}) < sheet.count:
            return None
        time = next((at for at in keys if tells_time(fields[at])), None)
        groups = [at for at in keys if at != time]
        is_line = (
            time is not None
            and len({row[time] for row in rows}) > 2
            and len({tuple(row[at] for at in groups) for row in rows}) <= _MOST_LINES
        )
        return (
            cls(sheet, fields, made[-1], time, groups)
            if is_line
            else cls(sheet, fields, made[-1], None, keys)
        )

    @property
    def rows(self) -> list[tuple[Any, ...]]:
        rows = self.sheet.reply.rows
        return [row for row in rows if row[self.value] is not None and isfinite(row[self.value])]

    def spelled(self, cell: object, column: int) -> str:
        return visible(format_cell(cell, self.sheet.reply.language, self.fields[column])) or "—"

    def label(self, row: Sequence[Any]) -> str:
        return " · ".join(self.spelled(row[at], at) for at in self.groups)


class Chart(PlotextPlot):
    shape: Shape | None = None

    def show(self, shape: Shape | None) -> None:
        self.shape = shape
        self.styles.max_height = max(shape.sheet.count, 4) + 2 if shape and shape.time is None else None
        self.on_resize()
        self.refresh()

    def on_resize(self) -> None:
        if shape := self.shape:
            title, total = shape.sheet.reply.columns[shape.value], len(shape.rows)
            if shape.time is None and total > self.size.height:
                title = say("result.first_bars", title=title, shown=self.size.height, total=total)
            self.border_title = plain(title)

    def render(self) -> RenderResult:
        if self.shape is None or not self.shape.rows or self.size.height < 3 or self.size.width < 24:
            return ""
        self.plt.clear_figure()
        self.plt.frame(False)
        if self.shape.time is None:
            self._bars(self.shape)
        else:
            self._lines(self.shape, self.shape.time)
        return super().render()

    def _colour(self, number: int) -> tuple[int, int, int]:
        return Color.parse(self.app.theme_variables[_PALETTE[number]]).rgb

    def _bars(self, shape: Shape) -> None:
        """A line of text for each bar, so that every label and figure is shown."""
        rows = shape.rows[: self.size.height]
        widest = min(max(cell_len(shape.label(row)) for row in rows), self.size.width // 3)
        figures = [
            shape.sheet.aligned(shape.spelled(row[shape.value], shape.value), shape.value) for row in rows
        ]
        labels = [
            f"{set_cell_size(shape.label(row), widest)} {figure.rjust(max(map(len, figures)))} "
            for row, figure in zip(rows, figures, strict=True)
        ]
        places = [float(self.size.height - place) for place in range(len(rows))]
        values = [float(row[shape.value]) for row in rows]
        self.plt.scatter([0], [1], marker=" ")  # plotext draws no labels on an empty plot
        for place, value in zip(places, values, strict=True):
            if value:
                self.plt.plot(
                    [0, value], [place, place], marker="▇", color=self._colour(0 if value > 0 else 3)
                )
        self.plt.xlim(min(0, *values), max(0, *values) or (0 if min(values) else 1))
        self.plt.ylim(1, self.size.height)
        self.plt.yticks(places, labels)
        self.plt.xticks([])

    def _lines(self, shape: Shape, time: int) -> None:
        rows = sorted((row for row in shape.rows if row[time] is not None), key=lambda row: row[time])
        moments = list(dict.fromkeys(row[time] for row in rows))
        places = {moment: _position(moment, at) for at, moment in enumerate(moments)}
        for number, name in enumerate(dict.fromkeys(map(shape.label, rows))):
            points = [
                (places[row[time]], float(row[shape.value])) for row in rows if shape.label(row) == name
            ]
            marker = _MARKERS[number] if self.app.no_color else "braille"
            xs, ys = zip(*points, strict=True)
            self.plt.plot(xs, ys, marker=marker, color=self._colour(number), label=name[:20] or None)
        step = -(-len(moments) * 16 // self.size.width)
        self.plt.xticks(
            [places[each] for each in moments[::step]],
            [shape.spelled(each, time) for each in moments[::step]],
        )
        values = [float(row[shape.value]) for row in rows]
        levels = _round_levels(min(values), max(values))
        self.plt.ylim(float(levels[0]), float(levels[-1]))
        self.plt.yticks(list(map(float, levels)), [shape.spelled(level, shape.value) for level in levels])
        self.plt.xaxes(True, False)
        self.plt.yaxes(True, False)


def _round_levels(low: float, high: float) -> list[Decimal]:
    """Marks for the axis, at 1, 2 or 5 times a power of ten."""
    rough = Decimal(str((high - low or abs(high) or 1) / _TICKS))
    steps = (Decimal(digit).scaleb(rough.adjusted()) for digit in (1, 2, 5, 10))
    step = next(step for step in steps if step >= rough)
    first, last = floor(low / float(step)), ceil(high / float(step))
    return [step * number for number in range(first, max(last, first + 1) + 1)]


def _position(moment: object, rank: int) -> float:
    """Where a moment lies on the axis, so that a missing period leaves a gap."""
    if isinstance(moment, date):
        return moment.toordinal()
    if isinstance(moment, int | float | Decimal):
        return float(moment)
    year, _, part = str(moment).partition("-")
    number = part.lstrip("Q")
    return (
        int(year) + int(number) / (12 if number == part else 4)
        if (year + number).isdigit() and number
        else rank
    )
