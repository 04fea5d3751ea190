"""Parquet files, with exact decimals."""

import json
from datetime import date, datetime
from decimal import Decimal
from itertools import islice
from pathlib import Path

import duckdb

from tez.engine import Field
from tez.errors import TezError
from tez.export.cells import exact, fields_of
from tez.reading.header import unique_names
from tez.reading.workspace import Workspace
from tez.reply import Reply
from tez.table.sql import quote_name, quote_text

_BATCH_ROWS = 20_000
_WIDEST_DECIMAL = 38
_EMPTY_TYPES = {"number": "DOUBLE", "date": "DATE", "text": "VARCHAR"}


def write_parquet(reply: Reply, path: Path) -> None:
    """Through a database of its own, since a table's can reach no file."""
    workspace = Workspace()
    try:
        seen = _stage(workspace, reply)
        cells = ", ".join(
            f"nullif(cells[{place}], '')::{_sql_type(workspace, place, types, field)} AS {quote_name(name)}"
            for place, (name, types, field) in enumerate(
                zip(unique_names(reply.columns), seen, fields_of(reply), strict=True), 1
            )
        )
        target = quote_text(str(path.absolute()))
        workspace.connection.execute(f"COPY (SELECT {cells} FROM staged) TO {target} (FORMAT parquet)")
    except duckdb.Error as error:
        raise TezError(f"Cannot write the Parquet file: {str(error).splitlines()[0]}") from error
    finally:
        workspace.close()


def _stage(workspace: Workspace, reply: Reply) -> list[set[type]]:
    """Loads the rows as text, and returns the types that each column held."""
    workspace.connection.execute("CREATE TABLE staged (cells VARCHAR[])")
    seen: list[set[type]] = [set() for _ in reply.columns]
    rows = iter(reply.rows)
    while batch := list(islice(rows, _BATCH_ROWS)):
        for types, column in zip(seen, zip(*batch, strict=True), strict=True):
            types.update(map(type, column))
        texts = json.dumps([list(map(exact, row)) for row in batch])
        workspace.connection.execute(
            """INSERT INTO staged SELECT unnest(from_json(?, '[["VARCHAR"]]'))""", [texts]
        )
    return [types - {type(None)} for types in seen]


def _sql_type(workspace: Workspace, place: int, types: set[type], field: Field | None) -> str:
    if not types:
        return _EMPTY_TYPES[field.kind if field else "text"]
    if types <= {date, datetime}:
        return "TIMESTAMP" if datetime in types else "DATE"
    if not types <= {int, Decimal, float}:
        return "VARCHAR"
    if float in types:
        return "DOUBLE"
    lengths = (f"max(length(split_part(cells[{place}], '.', {side})))" for side in (1, 2))
    whole, places = workspace.rows(f"SELECT {', '.join(lengths)} FROM staged")[0]
    if types == {int} and whole <= 18:
        return "BIGINT"
    return f"DECIMAL({_WIDEST_DECIMAL}, {places})" if whole + places <= _WIDEST_DECIMAL else "VARCHAR"
