"""What calamine does not tell about a zipped workbook: how large it is, and an ods file's merged cells."""

import re
import zipfile
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import iterparse

from tez.errors import TezError
from tez.reading.grid import Span
from tez.reading.limits import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES

_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="(?:[A-Z]+\d+:)?([A-Z]+)(\d+)"')
_CELL_WITH_VALUE = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>/]*><(?:\w+:)?[vfi]')
_BLOCK_BYTES = 1 << 22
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


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _check_area(sheet: IO[bytes]) -> None:
    block = sheet.read(4096)
    declared = _DIMENSION.search(block)
    if declared and _column_number(declared[1]) * int(declared[2]) <= MAX_SHEET_CELLS:
        return
    # The declared area also counts cells that are only formatted, so see where the values are.
    rows = columns = 0
    while block:
        if cells := _CELL_WITH_VALUE.findall(block):
            rows = max(rows, int(cells[-1][1]))
            columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
        if rows * columns > MAX_SHEET_CELLS:
            raise TezError(
                f"a sheet's values span {rows:,} rows by {columns:,} columns, and the limit is"
                f" {MAX_SHEET_CELLS:,} cells; clear any stray cells far from the table"
            )
        more = sheet.read(_BLOCK_BYTES)
        block = more and block[-200:] + more


def open_document_merges(path: Path, sheet_name: str) -> list[Span]:
    merges: list[Span] = []
    row = column = 0
    is_wanted = False
    with zipfile.ZipFile(path) as archive, archive.open("content.xml") as content:
        for event, element in iterparse(content, events=("start", "end")):
            tag = element.tag.removeprefix(_TABLE)
            if event == "start":
                if tag == "table":
                    row, is_wanted = 0, element.get(f"{_TABLE}name") == sheet_name
            elif tag == "table-row":
                row, column = row + int(element.get(f"{_TABLE}number-rows-repeated", 1)), 0
                element.clear()
            elif tag in ("table-cell", "covered-table-cell"):
                height, width = (
                    int(element.get(f"{_TABLE}number-{way}-spanned", 1)) for way in ("rows", "columns")
                )
                if is_wanted and height * width > 1:
                    merges.append(((row, column), (row + height - 1, column + width - 1)))
                column += int(element.get(f"{_TABLE}number-columns-repeated", 1))
    return merges
