"""Decides, from all its cells, whether a column holds dates and which way round they are."""

from dataclasses import dataclass

from tez.reading.cells import is_missing
from tez.reading.dates import CENTURY_PIVOT, TIME, Readings, parse_date, parse_date_number
from tez.reading.notices import about, doubt
from tez.reading.typed import RawColumn, TypedColumn, are_slips, missing_notices, stray_cells_doubt
from tez.reading.workspace import Workspace
from tez.table import Notice
from tez.table.roles import names_identifier
from tez.table.sql import quote_text

ISO = "[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[ T][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\\.[0-9]+)?)?)?"
_MAX_DAYS = 200_000


@dataclass(frozen=True)
class DateSurvey:
    column: RawColumn
    dates: dict[str, Readings]  # by the cell without its time of day
    count: int
    missing: dict[str, int]
    strays: dict[str, int]
    has_clock: bool

    def proven_orders(self, separator: str | None = None) -> set[str]:
        return {
            "day first" if found.day_first else "month first"
            for found in self.dates.values()
            if not (found.day_first and found.month_first) and separator in (None, found.separator)
        }


def type_iso_dates(workspace: Workspace, column: RawColumn, has_clock: bool) -> TypedColumn | None:
    """The quick way, for a column of nothing but ISO dates."""
    cell = column.cell
    once_each = "" if has_clock else "DISTINCT"  # days repeat, and moments do not
    is_iso, has_time = workspace.rows(
        f"""SELECT bool_and(moment IS NOT NULL AND regexp_full_match({cell}, '{ISO}')),
                bool_or(moment::TIME > '00:00')
            FROM (SELECT {cell}, TRY_CAST({cell} AS TIMESTAMP) AS moment
                FROM (SELECT {once_each} {cell} FROM body WHERE {cell} IS NOT NULL))"""
    )[0]
    return (
        TypedColumn(column, "date", f"TRY_CAST({cell} AS {'TIMESTAMP' if has_time else 'DATE'})")
        if is_iso
        else None
    )


def _day_sql(cell: str) -> str:
    return (
        f"CASE WHEN contains({cell}, ':') THEN regexp_replace({cell}, {quote_text(TIME)}, '') ELSE {cell} END"
    )


def _time_part_sql(cell: str, group: int) -> str:
    return f"regexp_extract({cell}, {quote_text(TIME)}, {group})"


def survey_dates(workspace: Workspace, column: RawColumn) -> DateSurvey | None:
    cell = column.cell
    found = workspace.rows(
        f"""SELECT {_day_sql(cell)}, count(*), bool_or(contains({cell}, ':')) FROM body
            WHERE {cell} IS NOT NULL GROUP BY 1 ORDER BY 1 LIMIT {_MAX_DAYS}"""
    )
    dates, missing, strays = {}, {}, {}
    total = 0
    for text, count, _ in found:
        if readings := parse_date(text) or parse_date_number(text):
            dates[text] = readings
            total += count
        elif is_missing(text):
            missing[text] = count
        else:
            strays[text] = count
    if not dates or len(found) == _MAX_DAYS:
        return None
    return DateSurvey(column, dates, total, missing, strays, any(has_clock for *_, has_clock in found))


def type_dates(
    workspace: Workspace, survey: DateSurvey, others: list[DateSurvey]
) -> TypedColumn | Notice | None:
    """The column as dates; or, if it stays text, a doubt or None."""
    column, is_forced = survey.column, survey.column.settings.type == "date"
    if not is_forced and _are_labels(survey):
        return None
    if survey.strays and not is_forced:
        is_slip = are_slips(survey.strays, survey.count)
        return stray_cells_doubt(column, "date", survey.strays) if is_slip else None
    typed = TypedColumn(column, "date", "", missing_notices(column, survey.missing | survey.strays))
    separators = sorted({found.separator for found in survey.dates.values()})
    orders = {separator: _order(separator, survey, others, typed) for separator in separators}
    days = {
        text: str(
            (orders[found.separator] == "month first" and found.month_first)
            or found.day_first
            or found.month_first
        )
        for text, found in survey.dates.items()
    }
    typed.sql = f"{workspace.lookup(_day_sql(column.cell), days)}::DATE"
    if survey.has_clock:
        _add_time(workspace, typed)
    assumptions = {
        "has_short_year": (
            "short_years",
            f"two-digit years read as {1900 + CENTURY_PIVOT} to {1999 + CENTURY_PIVOT}",
        ),
        "is_month": ("months_as_dates", "each month read as its first day"),
        "is_serial": ("serial_dates", "numbers read as a spreadsheet's dates"),
    }
    for trait, (code, message) in assumptions.items():
        if any(getattr(found, trait) for found in survey.dates.values()):
            typed.notices.append(about(column.name, code, message))
    return typed


def _are_labels(survey: DateSurvey) -> bool:
    """Codes such as 01.11.12, seasons such as 2010-11, or months among days."""
    readings = survey.dates.values()
    if names_identifier(survey.column.name) and all(
        found.has_short_year or found.is_month for found in readings
    ):
        return True
    if not any(found.is_month for found in readings):
        return False
    are_seasons = all(
        found.day_first and (found.day_first.year + 1) % 100 == found.day_first.month for found in readings
    )
    return are_seasons or not all(found.is_month for found in readings)


def _order(separator: str, survey: DateSurvey, others: list[DateSurvey], typed: TypedColumn) -> str:
    """Which of day and month comes first: by the column's other cells, then by the rest of the file."""
    column = survey.column
    open_cells = [
        text
        for text, found in survey.dates.items()
        if found.separator == separator
        and found.day_first
        and found.month_first not in (None, found.day_first)
    ]
    proven = survey.proven_orders(separator)
    if len(proven) == 1 or not open_cells:
        return min(proven, default="day first")
    if column.settings.dates:
        return column.settings.dates
    example = open_cells[0]
    elsewhere = {order for other in others if not other.strays for order in other.proven_orders(separator)}
    if not proven and len(elsewhere) == 1:
        order = elsewhere.pop()
        message = f"dates such as {example!r} read {order}, as elsewhere in the file"
        typed.notices.append(about(column.name, "date_order_assumed", message, example=example, order=order))
        return order
    if proven or separator != ".":  # with dots, the day comes first wherever they are in use
        cause = f"dates such as {example!r} can be read as day/month or as month/day"
        typed.doubt = doubt(
            column.name, "date_order", cause, "dates", "day first", "month first", example=example
        )
    return "day first"


def _add_time(workspace: Workspace, typed: TypedColumn) -> None:
    cell = typed.raw.cell
    clock = f"coalesce(TRY_CAST({_time_part_sql(cell, 1)} AS TIME), '00:00'::TIME)"
    half = f"lower({_time_part_sql(cell, 2)})"
    shift = f"""CASE {half} WHEN 'pm' THEN (hour({clock}) < 12)::INT
        WHEN 'am' THEN -(hour({clock}) = 12)::INT ELSE 0 END"""
    time = f"({clock} + to_hours(12 * {shift}))"
    has_time, has_zone = workspace.rows(
        f"SELECT bool_or({time} > '00:00'), bool_or({_time_part_sql(cell, 3)} <> '') FROM body"
    )[0]
    if has_time:
        typed.sql = f"({typed.sql} + {time})"
    if has_zone:
        typed.notices.append(about(typed.raw.name, "time_zones", "times kept as written, without their zone"))
