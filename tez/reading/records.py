"""Formats that name their own columns: JSON Lines and Parquet."""

import json
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from tez.errors import TezError
from tez.reading.grid import LOADED, Grid, load_rows, path_literal
from tez.reading.limits import check_width
from tez.reading.text_file import TextFile
from tez.reading.workspace import Workspace
from tez.table import quote_name
from tez.table.profile import kind_of_type


def load_parquet(workspace: Workspace, path: Path) -> Grid:
    source = f"read_parquet({path_literal(path)}, hive_partitioning = false)"
    types = {name: sql_type for name, sql_type, *_ in workspace.rows(f"DESCRIBE FROM {source}")}
    check_width(len(types))
    cells = ", ".join(
        f"nullif({quote_name(name)}::VARCHAR, '') AS c{index}" for index, name in enumerate(types)
    )
    workspace.run_long(f"CREATE TABLE grid AS SELECT {cells} FROM {source}", until=LOADED)
    kinds = [kind_of_type(sql_type) for sql_type in types.values()]
    return Grid(
        len(types),
        names=list(types),
        stored_numbers=frozenset(index for index, kind in enumerate(kinds) if kind == "number"),
        stored_text=frozenset(index for index, kind in enumerate(kinds) if kind == "text"),
    )


def load_json(workspace: Workspace, file: TextFile) -> Grid:
    """An object a line, or one array of objects. A nested object's fields become columns "outer.inner"."""
    positions: dict[str, int] = {}
    numbers: set[int] = set()

    def rows() -> Iterator[list[object]]:
        for number, record in _records(workspace, file):
            if not isinstance(record, dict):
                raise TezError(f"record {number} is not a JSON object")
            cells = {positions.setdefault(key, len(positions)): value for key, value in _fields(record, "")}
            check_width(len(positions))
            numbers.update(index for index, value in cells.items() if isinstance(value, Decimal))
            yield [cells.get(index) for index in range(len(positions))]

    width = load_rows(workspace, rows())
    return Grid(width, names=list(positions), stored_numbers=frozenset(numbers))


def _records(workspace: Workspace, file: TextFile) -> Iterator[tuple[int, Any]]:
    decode = json.JSONDecoder(parse_float=Decimal, parse_int=Decimal, parse_constant=str).decode
    number = 0
    try:
        if file.head.lstrip().startswith("["):
            yield from enumerate(decode("".join(file.lines(workspace))), 1)
            return
        for number, line in enumerate(file.lines(workspace), 1):
            if line.strip():
                yield number, decode(line)
    except json.JSONDecodeError as error:
        raise TezError(f"line {number or error.lineno} is not a whole JSON record: {error.msg}") from error
    except RecursionError as error:
        raise TezError("its JSON is nested too deeply") from error


def _fields(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, object]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{key}.")
        elif isinstance(value, list | bool):
            yield prefix + key, json.dumps(value, ensure_ascii=False, default=str)
        else:
            yield prefix + key, value
