"""Where a table stands in time: its report date, and whether the same entities repeat on several dates."""

from collections.abc import Sequence
from datetime import MAXYEAR, date, datetime
from decimal import Decimal

from duckdb import DuckDBPyConnection

from tez.table.schema import Column
from tez.table.sql import quote_name
from tez.table.vocabulary import word_list

# Of all the pairs of a date and an entity, a panel has at least this share.
MIN_PANEL_DENSITY = 0.6
MAX_ENTITY_CANDIDATES = 6
SAMPLE_ROWS = 200_000
_ENTITY_ROLES = ("category", "identifier", "code")


def _time_columns(columns: Sequence[Column]) -> list[Column]:
    """Main ones first: dates before years, and both before birthdays and deadlines."""
    timed = [column for column in columns if column.role in ("date", "year") and column.distinct]
    return sorted(timed, key=lambda each: (_is_side_date(each), each.role == "year"))


def _is_side_date(column: Column) -> bool:
    is_event_year = column.role == "year" and word_list("roles", "event").is_all_of(column.name)
    return is_event_year or word_list("roles", "side_date").occurs_in(column.name)


def latest_date(columns: Sequence[Column]) -> date | None:
    for column in _time_columns(columns):
        latest = column.maximum
        if isinstance(latest, date):
            return latest.date() if isinstance(latest, datetime) else latest
        if isinstance(latest, int | Decimal) and 1 <= latest <= MAXYEAR:
            return date(int(latest), 12, 31)
    return None


def find_snapshot_column(
    connection: DuckDBPyConnection, columns: Sequence[Column], row_count: int
) -> str | None:
    times = [each for each in _time_columns(columns) if each.distinct > 1 and not _is_side_date(each)][:2]
    if not times:
        return None
    labels = [column for column in columns if column.role in _ENTITY_ROLES and column.distinct < row_count]
    if not any(column.distinct > 1 for column in columns if column.role in (*_ENTITY_ROLES, "name")):
        # One entity, followed through time.
        return next((time.name for time in times if time.distinct == row_count or time.role == "year"), None)
    finest = sorted(labels, key=lambda column: -column.distinct)[:MAX_ENTITY_CANDIDATES]
    months = [column for column in columns if column.role == "month"][:1]
    candidates = [
        ([time, *(months if time.role == "year" else ())], finest[:size])
        for time in times
        if time.distinct < row_count
        for size in range(1, len(finest) + 1)
        if MIN_PANEL_DENSITY * time.distinct * finest[0].distinct <= row_count
    ]
    if not candidates:
        return None
    tests = ", ".join(_is_panel_sql(when, entity) for when, entity in candidates)
    verdicts = connection.execute(f"SELECT {tests} FROM (FROM t LIMIT {SAMPLE_ROWS})").fetchall()[0]
    return next((when[0].name for (when, _), holds in zip(candidates, verdicts, strict=True) if holds), None)


def _is_panel_sql(when: Sequence[Column], entity: Sequence[Column]) -> str:
    def distinct(*columns: Column) -> str:
        return f"count(DISTINCT hash({', '.join(quote_name(column.name) for column in columns)}))"

    return (
        f"{distinct(*when, *entity)} = count(*)"
        f" AND count(*) >= {MIN_PANEL_DENSITY} * {distinct(*when)} * {distinct(*entity)}"
    )
