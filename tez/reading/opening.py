"""Opens a file as a table."""

from collections.abc import Callable
from datetime import date
from pathlib import Path

import duckdb

from tez.errors import TezError
from tez.table import Findings, Glossary, Table, describe, glossary_beside, load_glossary, quote_name


def sheet_names(path: str | Path) -> list[str]:
    from python_calamine import CalamineWorkbook

    is_workbook = Path(path).suffix.lower() in (".xlsx", ".xls", ".ods")
    return CalamineWorkbook.from_path(path).sheet_names if is_workbook else []


def open_table(
    path: str | Path,
    glossary: str | Path | Glossary | None = None,
    sheet: str | None = None,
    report_date: date | None = None,
    progress: Callable[[float], None] | None = None,
) -> Table:
    """`progress` is called with the share of the work done, from 0 to 1."""
    path = Path(path)
    if glossary is None:
        glossary = glossary_beside(path) if glossary_beside(path).is_file() else Glossary()
    if not isinstance(glossary, Glossary):
        glossary = load_glossary(glossary)
    connection = duckdb.connect()
    try:
        rows = connection.read_csv(str(path), sample_size=-1, header=True)
    except duckdb.Error as error:
        raise TezError(f"Cannot read {path}") from error
    casts = {"DOUBLE": "DECIMAL(38, 8)", "BOOLEAN": "VARCHAR", "TIME": "VARCHAR"}
    cells = [
        f"CAST({quote_name(name)} AS {casts.get(str(kind), kind)}) AS {quote_name(name)}"
        for name, kind in zip(rows.columns, rows.types, strict=True)
    ]
    rows.project(", ".join(cells)).create("t")
    return describe(connection, path.stem, glossary, report_date, Findings(source=path))
