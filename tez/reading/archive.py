"""What calamine does not tell about a zipped workbook: how large it is, and an ods file's merged cells."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element, iterparse

from tez.errors import TezError
from tez.reading.grid import Span
from tez.reading.limits import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES

_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="(?:[A-Z]+\d+:)?([A-Z]+)(\d+)"')
_CELL_WITH_VALUE = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>/]*><(?:\w+:)?[vfi]')
BLOCK_BYTES = 1 << 22
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def is_open_document(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return "content.xml" in archive.namelist()


def check_archive(path: Path) -> None:
    """Refuses a workbook that would exhaust the memory: calamine would take the process down with it."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES / 1e9
            raise TezError(
                f"it unpacks to {unpacked / 1e9:.1f} GB, and the limit is {limit:g} GB; save it as CSV"
            )
        for name in archive.namelist():
            if "worksheets/" in name.lower() and name.lower().endswith(".xml"):
                with archive.open(name) as sheet:
                    _check_area(sheet)


def column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _check_area(sheet: IO[bytes]) -> None:
    block = sheet.read(4096)
    declared = _DIMENSION.search(block)
    if declared and column_number(declared[1]) * int(declared[2]) <= MAX_SHEET_CELLS:
        return
    # The declared area also counts cells that are only formatted, so see where the values are.
    rows = columns = 0
    while block:
        if cells := _CELL_WITH_VALUE.findall(block):
            rows = max(rows, int(cells[-1][1]))
            columns = max(columns, *map(column_number, {letters for letters, _ in cells}))
        if rows * columns > MAX_SHEET_CELLS:
            raise TezError(
                f"a sheet's values span {rows:,} rows by {columns:,} columns, and the limit is"
                f" {MAX_SHEET_CELLS:,} cells; clear any stray cells far from the table"
            )
        more = sheet.read(BLOCK_BYTES)
        block = more and block[-200:] + more


def open_document_cells(path: Path, sheet_name: str) -> Iterator[tuple[range, range, Element]]:
    """Each cell of a sheet, with the rows and the columns over which it is repeated."""
    rows = columns = range(0)
    is_wanted = False
    with zipfile.ZipFile(path) as archive, archive.open("content.xml") as content:
        for event, element in iterparse(content, events=("start", "end")):
            tag = element.tag.removeprefix(_TABLE)
            if event == "end":
                if tag == "table-row":
                    element.clear()
            elif tag == "table":
                rows, is_wanted = range(0), element.get(f"{_TABLE}name") == sheet_name
            elif tag == "table-row":
                rows, columns = range(rows.stop, rows.stop + _count(element, "rows-repeated")), range(0)
            elif is_wanted and tag in ("table-cell", "covered-table-cell"):
                columns = range(columns.stop, columns.stop + _count(element, "columns-repeated"))
                yield rows, columns, element


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def open_document_merges(path: Path, sheet_name: str) -> list[Span]:
    merges: list[Span] = []
    for rows, columns, cell in open_document_cells(path, sheet_name):
        height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if height * width > 1:
            merges.append(((rows.start, columns.start), (rows.start + height - 1, columns.start + width - 1)))
    return merges
