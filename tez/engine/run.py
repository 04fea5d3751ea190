"""Runs compiled plans. A large result stays in DuckDB and is read a page at a time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, overload

import duckdb

from tez.engine.compiler import compile_plan
from tez.engine.query import Field, Query, Statement
from tez.errors import TezError
from tez.plan.steps import Plan
from tez.table import Table

Row = tuple[Any, ...]
PAGE_ROWS = 2000

# interrupt() reaches only the cursor that it is called on, so each open one is listed with its table.
_open_cursors: dict[duckdb.DuckDBPyConnection, Table] = {}


class Cancelled(TezError):
    """The query was stopped by `cancel`."""


def cancel(table: Table) -> None:
    """Stops whatever is running on the table. Safe to call from any thread."""
    for cursor, owner in _open_cursors.copy().items():
        if owner is table:
            with suppress(duckdb.ConnectionException):  # it has just finished
                cursor.interrupt()


@contextmanager
def _executed(table: Table, statement: Statement) -> Iterator[duckdb.DuckDBPyConnection]:
    cursor = table.connection.cursor()
    _open_cursors[cursor] = table
    try:
        yield cursor.execute(statement.sql, statement.parameters)
    except duckdb.InterruptException as error:
        raise Cancelled("The query was cancelled") from error
    except duckdb.Error as error:
        raise TezError(f"The plan could not run: {str(error).splitlines()[0]}") from error
    finally:
        del _open_cursors[cursor]
        cursor.close()


def _fetch(table: Table, statement: Statement) -> list[Row]:
    with _executed(table, statement) as cursor:
        return cursor.fetchall()


def _page(table: Table, query: Query, start: int, size: int) -> list[Row]:
    return _fetch(table, Statement(f"{query.sql} LIMIT {size} OFFSET {start}", query.parameters))


class PagedRows(Sequence[Row]):
    """Rows beyond the first page are fetched when asked for. A query's order is total, so pages agree."""

    def __init__(self, table: Table, query: Query, head: list[Row]) -> None:
        self._table = table
        self._query = query
        self._head = head

    @cached_property
    def _length(self) -> int:
        return int(_fetch(self._table, self._query.count)[0][0])

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        wanted = range(len(self))[index]
        if isinstance(wanted, int):
            return self[wanted : wanted + 1][0]
        if not wanted:
            return []
        first, last = sorted((wanted[0], wanted[-1]))
        if last < len(self._head):
            return self._head[first : last + 1][:: wanted.step]
        return _page(self._table, self._query, first, last + 1 - first)[:: wanted.step]

    def __iter__(self) -> Iterator[Row]:
        with _executed(self._table, Statement(self._query.sql, self._query.parameters)) as cursor:
            while rows := cursor.fetchmany(PAGE_ROWS):
                yield from rows


@dataclass(frozen=True, eq=False)
class Outcome:
    plan: Plan
    table: Table
    query: Query
    rows: Sequence[Row]  # the whole result, unrounded

    @property
    def fields(self) -> tuple[Field, ...]:
        return self.query.fields

    @property
    def sql(self) -> str:
        return self.query.sql

    @property
    def parameters(self) -> tuple[object, ...]:
        return self.query.parameters

    @cached_property
    def step_rows(self) -> tuple[int, ...]:
        """How many rows each step leaves."""
        counts = [stage.count for stage in self.query.stages]
        known = {self.query.count: len(self.rows)}
        for count in counts:
            if count not in known:
                known[count] = _fetch(self.table, count)[0][0]
        return tuple(known[count] for count in counts)

    @cached_property
    def ties(self) -> int:
        """How many rows share a value of which a top kept only some; 0 when no cut runs through a tie."""
        return sum(_fetch(self.table, stage.ties)[0][0] for stage in self.query.stages if stage.ties)


def run_plan(plan: Plan, table: Table) -> Outcome:
    query = compile_plan(plan, table)
    head = _page(table, query, 0, PAGE_ROWS + 1)
    return Outcome(plan, table, query, head if len(head) <= PAGE_ROWS else PagedRows(table, query, head))
