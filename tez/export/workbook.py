"""Excel workbooks: a sheet for each answer, and one that says where they came from."""

import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

import xlsxwriter

from tez.engine import Field
from tez.errors import TezError
from tez.explain import format_cell, text
from tez.explain.cells import LABEL_ROLES, is_weekday
from tez.export.cells import exact, fields_of, shown_rows
from tez.export.chart import add_chart
from tez.export.sources import file_hash, source_files
from tez.reply import Reply

MAX_ROWS, MAX_CELL_LENGTH, MAX_NAME_LENGTH = 1_048_575, 32_767, 31
_EXCEL_DIGITS = 15
_FIRST_EXCEL_DAY = date(1900, 3, 1)
_WIDTH_SAMPLE, _NARROWEST, _WIDEST, _WIDEST_HEADER = 500, 8, 60, 30
# Past this, rows go to disk as they are written, and charts carry no preview of their data.
_ROWS_IN_MEMORY = 20_000
_NOT_IN_NAMES = re.compile(r"[\[\]:*?/\\'\x00-\x1f]")


def write_workbook(replies: Mapping[str, Reply], path: Path) -> None:
    """A held reply gets no sheet, and is listed with its reasons."""
    answers = {name: reply for name, reply in replies.items() if reply.status == "answer"}
    longest = max((len(reply.rows) for reply in answers.values()), default=0)
    if longest > MAX_ROWS:
        raise TezError(f"{longest:,} rows do not fit an Excel sheet: export to csv or parquet")
    book = _Book(path, is_large=longest > _ROWS_IN_MEMORY)
    for name, reply in answers.items():
        book.add_answer(name or text("result", reply.language), reply)
    about = book.add_about(text("about", next(iter(replies.values())).language), _about(replies))
    if len(answers) < len(replies):
        about.activate()
    book.close()


class _Book:
    def __init__(self, path: Path, is_large: bool) -> None:
        self._book = xlsxwriter.Workbook(path, {"constant_memory": is_large, "tmpdir": path.parent})
        self._style = cache(lambda **traits: self._book.add_format(traits))

    def close(self) -> None:
        try:
            self._book.close()
        except xlsxwriter.exceptions.XlsxFileError as error:
            raise TezError(f"Cannot write the workbook: {error}") from error

    def add_answer(self, name: str, reply: Reply) -> None:
        sheet = self._sheet(name)
        widths = _widths(reply)
        header = self._style(bold=True, bottom=1, bg_color="#E8EEF4", text_wrap=True, valign="top")
        for place, label in enumerate(reply.columns):
            sheet.set_column(place, place, widths[place])
            self._write_text(sheet, 0, place, label, header)
        fields = fields_of(reply)
        for line, row in enumerate(reply.rows, 1):
            for place, cell in enumerate(row):
                self._write(sheet, line, place, _for_excel(cell, fields[place], reply), fields[place])
        sheet.freeze_panes(1, 0)
        add_chart(self._book, sheet, reply)

    def add_about(self, name: str, lines: Iterator[tuple[str, str]]) -> Any:
        sheet = self._sheet(name)
        sheet.set_column(0, 0, 26)
        sheet.set_column(1, 1, 110)
        label_style, style = (self._style(bold=bold, text_wrap=True, valign="top") for bold in (True, False))
        for line, (label, said) in enumerate(lines):
            self._write_text(sheet, line, 0, label, label_style)
            self._write_text(sheet, line, 1, said[:MAX_CELL_LENGTH], style)
        return sheet

    def _sheet(self, name: str) -> Any:
        taken = [sheet.name.casefold() for sheet in self._book.worksheets()]
        return self._book.add_worksheet(_sheet_name(name, taken))

    def _write(self, sheet: Any, line: int, place: int, cell: object, field: Field | None) -> None:
        if isinstance(cell, date):
            pattern = "yyyy-mm-dd hh:mm:ss" if isinstance(cell, datetime) else "yyyy-mm-dd"
            sheet.write_datetime(line, place, cell, self._style(num_format=pattern))
        elif isinstance(cell, int | float | Decimal):
            if math.isfinite(cell):
                sheet.write_number(line, place, cell, self._style(num_format=_number_pattern(cell, field)))
        elif cell is not None:
            # The text format keeps an account number text even after the analyst edits it.
            self._write_text(sheet, line, place, str(cell), self._style(num_format="@"))

    def _write_text(self, sheet: Any, line: int, place: int, said: str, style: Any) -> None:
        if len(said) > MAX_CELL_LENGTH:
            raise TezError(f"A cell in row {line} is too long for Excel: export to csv or parquet")
        if said.startswith("<r>") and said.endswith("</r>"):  # XlsxWriter would take it for its own markup
            sheet.write_rich_string(line, place, said[0], said[1], said[2:], style)
        elif said:
            sheet.write_string(line, place, said, style)


def _sheet_name(wanted: str, taken: Collection[str]) -> str:
    base = _NOT_IN_NAMES.sub(lambda found: "’" if found[0] == "'" else " ", wanted).strip() or "_"
    name, repeat = base[:MAX_NAME_LENGTH], 1
    while name.casefold() in (*taken, "history"):  # Excel keeps that name for itself
        repeat += 1
        name = f"{base[: MAX_NAME_LENGTH - len(f' ({repeat})')]} ({repeat})"
    return name


def _for_excel(cell: object, field: Field | None, reply: Reply) -> object:
    """As text, what Excel would spoil."""
    if isinstance(cell, date):
        return exact(cell) if cell.toordinal() < _FIRST_EXCEL_DAY.toordinal() else cell
    if is_weekday(field):
        return format_cell(cell, reply.language, field)
    is_long_label = field and field.role in LABEL_ROLES and len(exact(cell)) > _EXCEL_DIGITS
    return exact(cell) if is_long_label else cell


def _number_pattern(number: int | float | Decimal, field: Field | None) -> str:
    if field and field.role in LABEL_ROLES and isinstance(number, int):
        return "0"
    if isinstance(number, float):
        return "General" if 0 < abs(number) < 0.1 else "#,##0.00"
    places = max(0, -int(Decimal(number).as_tuple().exponent))
    return f"#,##0.{'0' * places}".rstrip(".")


def _widths(reply: Reply) -> list[int]:
    sample = [*reply.rows[:_WIDTH_SAMPLE], *reply.rows[-1:]]
    cells = [[label[:_WIDEST_HEADER] for label in reply.columns], *shown_rows(reply, sample)]
    # Three more leave room for decimals that the screen drops, without which Excel shows ####.
    return [min(max(*map(len, column), _NARROWEST) + 3, _WIDEST) for column in zip(*cells, strict=True)]


def _about(replies: Mapping[str, Reply]) -> Iterator[tuple[str, str]]:
    for name, reply in replies.items():
        language = reply.language
        yield from _labelled(name, [""] if name else [])
        yield from _labelled(text("question", language), [reply.question] if reply.question else [])
        yield from _labelled(text("how_worked_out", language), reply.explanation.splitlines())
        yield from _labelled(
            text("note" if reply.status == "answer" else "not_run", language), reply.messages
        )
        yield "", ""
    ran = next((reply for reply in replies.values() if reply.outcome), None)
    if ran and ran.outcome:
        table = ran.outcome.table
        for source in source_files(ran):
            yield text("source_file", ran.language), source.name
            yield "SHA-256", file_hash(source)
        if table.report_date:
            yield text("report_date", ran.language), format_cell(table.report_date, ran.language)
        yield from _labelled(text("note", ran.language), [notice.message for notice in table.notices])


def _labelled(label: str, lines: Sequence[str]) -> Iterator[tuple[str, str]]:
    return ((label if number == 0 else "", line) for number, line in enumerate(lines))
