"""CSV, TSV and other delimited text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

import duckdb

from tez.errors import TezError
from tez.reading.cells import kind_of
from tez.reading.grid import HEAD_ROWS, Grid, load_csv, load_rows
from tez.reading.limits import MAX_CELL_CHARACTERS
from tez.reading.text_file import TextFile
from tez.reading.workspace import Workspace
from tez.table.sql import quote_text

# In order of preference: a comma is the likeliest to be there for another reason.
DELIMITERS = "\t;|,"
_DELIMITER_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\r?$', re.IGNORECASE | re.MULTILINE)
_PADDING = " \t\r\n\0\x1a\xa0\ufeff"
_SNIFFED_CHARACTERS = 200_000


def load_delimited(workspace: Workspace, file: TextFile) -> Grid:
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    declared = _DELIMITER_LINE.match(file.head)
    skipped = 1 if declared else 0
    delimiter = declared[1] if declared else _find_delimiter(file.head)
    lengths = [len(row) for row in _first_rows(file.head, delimiter)[skipped:]]
    grid = Grid(max(lengths, default=0), delimiter=delimiter, head_lengths=lengths, first_line=1 + skipped)
    if file.is_large and file.encoding == "utf_8" and f'{delimiter} "' not in file.head:
        # DuckDB's reader is many times faster, and gives up on anything irregular.
        with suppress(duckdb.Error):
            compression = "gzip" if file.is_gzipped else "none"
            options = f"delim = {quote_text(delimiter)}, skip = {skipped}, compression = '{compression}'"
            load_csv(workspace, file.path, grid.width, f"{options}, null_padding = {len(set(lengths)) > 1}")
            grid.head_lengths = [length for length in lengths if length]  # it skips empty lines
            return grid
    grid.width = load_rows(workspace, islice(_rows(file.lines(workspace), delimiter), skipped, None))
    return grid


def _reader(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    # Inside a quote that was never closed, the reader would take the end mark too as part of the cell.
    end_mark = "\ufffe"

    def marked() -> Iterator[str]:
        yield from lines
        yield end_mark

    number = 0
    try:
        for number, row in enumerate(_reader(marked(), delimiter), 1):
            if not (row and row[-1].endswith(end_mark)):
                yield [cell.strip(_PADDING) for cell in row]
            elif row != [end_mark]:
                raise TezError(f'row {number} opens a quote (") that is never closed')
    except csv.Error as error:
        raise TezError(
            f"row {number + 1} has a quote that is never closed,"
            f" or a cell of over {MAX_CELL_CHARACTERS:,} characters"
        ) from error


def _first_rows(head: str, delimiter: str) -> list[list[str]]:
    return list(islice(_reader(io.StringIO(head[:_SNIFFED_CHARACTERS], newline=""), delimiter), HEAD_ROWS))


def _find_delimiter(head: str) -> str:
    """The one that cuts most rows, the header among them, into the same number of cells."""

    def evenness(delimiter: str) -> tuple[float, int]:
        rows = [row for row in _first_rows(head, delimiter) if len(row) > 1 or any(row)]
        lengths = Counter(len(row) for row in rows if len(row) > 1)
        if not lengths:
            return 0, 0
        length, count = max(lengths.items(), key=lambda item: item[::-1])
        first = next(row for row in rows if len(row) == length)
        if delimiter == "," and first is not rows[0] and _is_one_column_of_numbers(rows):
            return 0, 0
        # Cut at a decimal comma or inside a name, the cells still hold the true delimiter.
        leftovers = any(
            other in cell for cell in first for other in DELIMITERS[: DELIMITERS.index(delimiter)]
        )
        is_plausible = first is rows[0] or count * 3 >= len(rows)
        return is_plausible * count / (2 if leftovers else 1), length if delimiter != "," else 0

    scores = {delimiter: evenness(delimiter) for delimiter in DELIMITERS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best][0] else "\t"


def _is_one_column_of_numbers(rows: list[list[str]]) -> bool:
    return all(kind_of(",".join(row)) == "number" for row in rows if len(row) > 1)
