"""Measures each column of `t`: its range, missing cells and values."""

import re
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any

from duckdb import DuckDBPyConnection

from tez.table.schema import MAX_LISTED_VALUES, Cell, Kind
from tez.table.sql import quote_name
from tez.table.vocabulary import word_list

# Above this many rows, a column with too many values to list has them estimated, not counted.
EXACT_COUNT_ROWS = 500_000
# Nobody reads the values of a column of amounts, and listing them is the slowest part of describing.
_MAX_LISTED_MEASURES = 300
_LABEL_WORDS = ("identifier", "identifier_last", "identifier_alone", "code")
# The time and memory of one query grow with the square of its histograms and distinct counts.
_COLUMNS_PER_QUERY = 12
# DuckDB's estimate of a distinct count can be a third out.
_ESTIMATE_SLACK = 1.5
_NUMBER_TYPE = re.compile(r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|DECIMAL\(.*\)|DOUBLE|FLOAT")


@dataclass(frozen=True)
class Profile:
    name: str
    kind: Kind
    filled: int
    distinct: int
    minimum: Cell | None
    maximum: Cell | None
    values: tuple[Cell, ...]  # commonest first; empty when there are too many
    is_whole: bool
    has_time: bool


def profile_columns(connection: DuckDBPyConnection) -> tuple[int, list[Profile]]:
    """The row count, and a profile of each column."""
    counted = connection.execute("SELECT (SELECT count(*) FROM t), * FROM t LIMIT 1")
    types = {name: str(sql_type) for name, sql_type, *_ in counted.description[1:]}
    row_count = (counted.fetchone() or (0,))[0]
    estimates = dict.fromkeys(types, row_count)
    if row_count > _MAX_LISTED_MEASURES:
        estimated = connection.execute("SELECT approx_count_distinct(COLUMNS(*)) FROM t").fetchall()[0]
        estimates = dict(zip(types, estimated, strict=True))
    measures = [_measure(name, types[name], estimates[name], row_count) for name in types]
    measured: list[Any] = []
    for start in range(0, len(measures), _COLUMNS_PER_QUERY):
        batch = ", ".join(measures[start : start + _COLUMNS_PER_QUERY])
        measured += connection.execute(f"SELECT {batch} FROM t").fetchall()[0]
    return row_count, [
        _profile(name, types[name], figures) for name, figures in zip(types, measured, strict=True)
    ]


def kind_of_type(sql_type: str) -> Kind:
    if sql_type.startswith(("DATE", "TIMESTAMP")):
        return "date"
    return "number" if _NUMBER_TYPE.fullmatch(sql_type) else "text"


def _measure(name: str, sql_type: str, estimate: int, row_count: int) -> str:
    column = quote_name(name)
    is_label = kind_of_type(sql_type) == "text" or any(
        word_list("roles", subject).occurs_in(name) for subject in _LABEL_WORDS
    )
    if estimate <= (MAX_LISTED_VALUES if is_label else _MAX_LISTED_MEASURES) * _ESTIMATE_SLACK:
        return f"histogram({column})"
    distinct = (
        f"count(DISTINCT {column})"
        if row_count <= EXACT_COUNT_ROWS
        else f"least({estimate}, count({column}))"
    )
    is_whole = f"bool_and({column} = trunc({column}))" if kind_of_type(sql_type) == "number" else "false"
    return f"(count({column}), {distinct}, min({column}), max({column}), {is_whole})"


def _cell(value: Any) -> Any:
    return Decimal(repr(value)) if isinstance(value, float) else value


def _profile(name: str, sql_type: str, figures: dict[Any, int] | tuple[Any, ...] | None) -> Profile:
    kind = kind_of_type(sql_type)
    values: list[Any] = []
    if isinstance(figures, tuple):
        filled, distinct, minimum, maximum, is_whole = figures
    else:
        counts = figures or {}
        values = sorted(counts, key=counts.__getitem__, reverse=True)
        filled, distinct = sum(counts.values()), len(counts)
        minimum, maximum = min(counts, default=None), max(counts, default=None)
        is_whole = kind == "number" and all(value == round(value, 0) for value in map(float, values))
    listed = tuple(map(_cell, values)) if distinct <= MAX_LISTED_VALUES else ()
    has_time = isinstance(minimum, datetime)
    return Profile(name, kind, filled, distinct, _cell(minimum), _cell(maximum), listed, is_whole, has_time)
