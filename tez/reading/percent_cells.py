"""Which cells of a sheet are shown as percentages: calamine gives 0.16 where Excel shows 16%."""

import re
import zipfile
from collections import defaultdict
from pathlib import Path
from posixpath import join
from xml.etree.ElementTree import ParseError, fromstring

from tez.reading.archive import BLOCK_BYTES, column_number, open_document_cells

RowsByColumn = dict[int, list[int]]

_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
# In 0"%" the sign is only a label, and the number is not multiplied.
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def open_document_percents(path: Path, sheet_name: str) -> RowsByColumn:
    found: RowsByColumn = defaultdict(list)
    for rows, columns, cell in open_document_cells(path, sheet_name):
        if cell.get(_VALUE_TYPE) == "percentage":
            for column in columns:
                found[column] += rows
    return found


def excel_percents(path: Path, sheet_name: str) -> RowsByColumn | None:
    """None where the formats cannot be read, as in the binary xls and xlsb."""
    if not zipfile.is_zipfile(path):
        return None
    with zipfile.ZipFile(path) as archive:
        try:
            styles = _percent_styles(archive)
            if 0 in styles:  # the default style, which cells do not name
                return None
            return _styled_cells(archive, _sheet_member(archive, sheet_name), styles) if styles else {}
        except KeyError, ParseError:
            return None


def _percent_styles(archive: zipfile.ZipFile) -> list[int]:
    styles = fromstring(archive.read("xl/styles.xml"))
    codes = _BUILT_IN_FORMATS | {
        each.attrib["numFmtId"]: each.attrib["formatCode"] for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    return [
        index
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if "%" in _LITERALS.sub("", codes.get(style.get("numFmtId", ""), ""))
    ]


def _sheet_member(archive: zipfile.ZipFile, sheet_name: str) -> str:
    links = {
        sheet.get("name"): value
        for sheet in fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    }
    relations = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {each.attrib["Id"]: each.attrib["Target"] for each in relations}
    return join("xl", targets[links[sheet_name]]).lstrip("/")


def _styled_cells(archive: zipfile.ZipFile, member: str, styles: list[int]) -> RowsByColumn | None:
    """A pattern over the bytes, since parsing a large sheet's XML would take longer than all the rest."""
    wanted = "|".join(map(str, styles))
    styled = re.compile(
        rf"""<(?:\w+:)?c\s(?=[^>]*?\bs=["'](?:{wanted})["'])(?:[^>]*?\br=["']([A-Z]+)(\d+))?""".encode()
    )
    found: dict[bytes, list[int]] = defaultdict(list)
    with archive.open(member) as sheet:
        rest = b""
        while block := sheet.read(BLOCK_BYTES):
            whole, _, rest = (rest + block).rpartition(b">")
            for letters, row in styled.findall(whole):
                if not row:  # a cell need not give its address
                    return None
                found[letters].append(int(row) - 1)
    return {column_number(letters) - 1: rows for letters, rows in found.items()}
