"""A described table made straight from Python rows."""

import json
from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal

import duckdb

from tez.table import Glossary, Table, describe, quote_name

Row = Sequence[str | int | Decimal | date | None]
_SQL_TYPES = ((str, "VARCHAR"), (datetime, "TIMESTAMP"), (date, "DATE"), (Decimal, "DECIMAL(18, 4)"))


def table_from_rows(
    name: str, headers: list[str], rows: Sequence[Row], glossary: Glossary | None = None
) -> Table:
    connection = duckdb.connect(config={"threads": 1})
    selected = []
    for index, header in enumerate(headers):
        matches = (sql for kind, sql in _SQL_TYPES if any(isinstance(row[index], kind) for row in rows))
        selected.append(f"cells[{index + 1}]::{next(matches, 'BIGINT')} AS {quote_name(header)}")
    # One JSON parameter binds far faster than a parameter for each cell.
    connection.execute(
        f"CREATE TABLE t AS SELECT {', '.join(selected)} "
        """FROM (SELECT unnest(from_json(?, '[["VARCHAR"]]')) AS cells)""",
        [json.dumps(rows, default=str)],
    )
    return describe(connection, name, glossary or Glossary())
