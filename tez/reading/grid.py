"""Every format first becomes a grid: DuckDB table `grid`, of text columns c0, c1..., in the file's order."""

import csv
import glob
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tez.errors import TezError
from tez.reading.limits import MAX_ROW_BYTES, check_width
from tez.reading.workspace import Workspace
from tez.table import Notice
from tez.table.sql import quote_text

HEAD_ROWS = 120
LOADED = 0.45  # the share of the work that is done once the grid is there

Row = Sequence[str]
Span = tuple[tuple[int, int], tuple[int, int]]  # the first and last cell, each as (row, column)


@dataclass
class Grid:
    width: int
    names: Sequence[str] | None = (
        None  # where the format names its columns; else the header is among the rows
    )
    delimiter: str | None = None
    head_lengths: Sequence[int] = ()  # how many cells each of a text file's first lines has
    merges: Sequence[Span] = ()
    first_line: int = 1  # what the user's editor calls row 0
    is_sheet: bool = False
    stored_numbers: frozenset[int] = frozenset()  # columns where the format itself holds numbers
    stored_text: frozenset[int] = frozenset()  # columns that the format declares to be text
    hides_formats: bool = False  # a sheet whose 0.16 may be shown as 16%
    notices: list[Notice] = field(default_factory=list)


def path_literal(path: Path) -> str:
    """DuckDB takes a path as a pattern."""
    return quote_text(glob.escape(str(path.absolute())))


def load_csv(workspace: Workspace, path: Path, width: int, options: str) -> None:
    check_width(width)
    columns = ", ".join(f"c{index}: 'VARCHAR'" for index in range(width))
    workspace.run_long(
        f"""CREATE TABLE grid AS FROM read_csv({path_literal(path)}, columns = {{{columns}}}, {options},
            auto_detect = false, header = false, quote = '"', escape = '"', hive_partitioning = false,
            max_line_size = {MAX_ROW_BYTES})""",
        until=LOADED,
    )


def load_rows(workspace: Workspace, rows: Iterable[Sequence[object]]) -> int:
    """Loads rows of any lengths, and returns the greatest."""
    staged = workspace.folder / "rows.staged"
    lengths = set()
    with staged.open("w", encoding="utf-8", errors="replace", newline="") as file:
        write = csv.writer(file).writerow
        for row in rows:
            lengths.add(len(row))
            write(row or [""])  # DuckDB would skip an empty line, and lose count of the rows
    width = max(lengths, default=0)
    if not width:
        raise TezError("it is empty")
    is_ragged = len(lengths) > 1  # DuckDB cannot pad rows in parallel when a cell has a line break
    options = f"null_padding = {is_ragged}, parallel = {not is_ragged}"
    load_csv(workspace, staged, width, rf"delim = ',', new_line = '\r\n', compression = 'none', {options}")
    return width


def fetch_rows(workspace: Workspace, clause: str) -> dict[int, Row]:
    """Rows by their number, with "" for an empty cell."""
    found = workspace.rows(f"SELECT rowid, * FROM grid {clause}")
    return {number: [(cell or "").strip() for cell in cells] for number, *cells in found}


def all_empty(columns: Iterable[int]) -> str:
    return " AND ".join(f"c{index} IS NULL" for index in columns) or "false"


def row_numbers(numbers: Iterable[int]) -> str:
    """SQL to follow IN."""
    return f"(SELECT unnest('{sorted(numbers)}'::BIGINT[]))"
