from collections.abc import Iterator

import pytest
import xlsxwriter

from tez.reading import open_table
from tez.table import parse_glossary, quote_name


class Opened:
    """A table, with short ways to look at what was read."""

    def __init__(self, table):
        self.table = table
        self.names = [column.name for column in table.columns]
        self.codes = [notice.code for notice in table.notices]
        self.doubts = {column.name: column.doubt.code for column in table.columns if column.doubt}

    def __getitem__(self, name):
        rows = self.table.connection.execute(f"SELECT {quote_name(name)} FROM t ORDER BY rowid").fetchall()
        return [value for (value,) in rows]

    def notice(self, code):
        return next(notice for notice in self.table.notices if notice.code == code)


@pytest.fixture
def read(tmp_path) -> Iterator:
    """Opens text or bytes as a file, or a file that exists."""
    tables = []

    def read_content(content, name="data.csv", glossary=None, **options):
        path = content
        if isinstance(content, str | bytes):
            path = tmp_path / name
            path.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
        tables.append(open_table(path, glossary and parse_glossary(glossary), **options))
        return Opened(tables[-1])

    yield read_content
    for table in tables:
        table.close()


@pytest.fixture
def workbook(tmp_path):
    """Writes sheets of rows. `merges` are (row, column, last row, last column)."""

    def write(sheets, merges=(), name="book.xlsx"):
        path = tmp_path / name
        with xlsxwriter.Workbook(path, {"default_date_format": "dd.mm.yyyy"}) as book:
            for title, rows in (sheets if isinstance(sheets, dict) else {"Sheet1": sheets}).items():
                sheet = book.add_worksheet(title)
                for span in merges:
                    sheet.merge_range(*span, "")
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return path

    return write
