"""Rows spelled for the screen, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from rich.cells import cell_len

from tez.engine import Field
from tez.explain import format_cell
from tez.explain.texts import texts_for
from tez.export.cells import fields_of, number_columns
from tez.reply import Reply
from tez.visible import visible

PAGE_ROWS = 100
_KEPT_PAGES, _WIDEST_TEXT = 40, 40


@dataclass
class Width:
    """Of the widest cell so far, on each side of the decimal mark."""

    is_number: bool
    whole: int = 1
    fraction: int = 0

    @property
    def total(self) -> int:
        return self.whole + self.fraction


@dataclass(eq=False)
class Sheet:
    reply: Reply
    count: int
    widths: list[Width]
    pages: dict[int, list[list[str]]] = field(default_factory=dict)

    @classmethod
    def of(cls, reply: Reply) -> Self:
        """Counts the rows and reads the first page, which can be slow."""
        sheet = cls(reply, len(reply.rows), [Width(is_number) for is_number in number_columns(reply)])
        sheet.load(0)
        return sheet

    @property
    def fields(self) -> Sequence[Field | None]:
        return fields_of(self.reply)

    def row(self, index: int) -> list[str] | None:
        page = self.pages.get(index // PAGE_ROWS)
        return page[index % PAGE_ROWS] if page else None

    def load(self, page: int) -> None:
        rows = [self._spelled(row) for row in self.reply.rows[page * PAGE_ROWS : (page + 1) * PAGE_ROWS]]
        for width, cells in zip(self.widths, zip(*rows, strict=True), strict=False):
            sides = [self._sides(cell, width) for cell in cells]
            whole = max(cell_len(whole) for whole, _ in sides)
            width.whole = max(width.whole, whole if width.is_number else min(whole, _WIDEST_TEXT))
            width.fraction = max(width.fraction, *(len(fraction) for _, fraction in sides))
        self.pages[page] = rows
        if len(self.pages) > _KEPT_PAGES:
            del self.pages[next(each for each in self.pages if each)]

    def aligned(self, cell: str, column: int) -> str:
        """Pads a number so that the column's decimal marks line up once it is set to the right."""
        width = self.widths[column]
        whole, fraction = self._sides(cell, width)
        return whole + fraction.ljust(width.fraction)

    def _sides(self, cell: str, width: Width) -> tuple[str, str]:
        if not width.is_number:
            return cell, ""
        whole, mark, fraction = cell.partition(texts_for(self.reply.language).figure("."))
        return (whole, mark + fraction) if fraction.isdigit() else (cell, "")

    def _spelled(self, row: tuple[Any, ...]) -> list[str]:
        cells = zip(row, self.fields, strict=True)
        return [visible(format_cell(cell, self.reply.language, field)[:500]) for cell, field in cells]
