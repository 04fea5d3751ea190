"""Gives every column its type. A sample says which type to try, and the whole column decides."""

import re
from collections import Counter
from collections.abc import Sequence

from tez.reading.cells import kind_of
from tez.reading.date_columns import ISO, DateSurvey, survey_dates, type_dates, type_iso_dates
from tez.reading.dates import parse_date_number
from tez.reading.number_columns import NumberSurvey, survey_integers, survey_numbers, type_numbers
from tez.reading.text_columns import type_text
from tez.reading.typed import RawColumn, TypedColumn
from tez.reading.workspace import Workspace
from tez.table import Kind, Notice
from tez.table.vocabulary import word_list

_SAMPLE_ROWS = 60
_ENOUGH_CELLS = 10
TYPED = 0.75  # the share of the work that is done once the types are known


def type_columns(
    workspace: Workspace, columns: Sequence[RawColumn], delimiter: str | None
) -> list[TypedColumn]:
    """Reads the view `body`."""
    first_rows = workspace.rows(f"FROM body LIMIT {_SAMPLE_ROWS}")
    surveys = [_survey(workspace, column, [row[column.index] for row in first_rows]) for column in columns]
    file_marks = {
        mark for each in surveys if isinstance(each, NumberSurvey) for mark in each.proven_decimal_marks
    }
    dated = [survey for survey in surveys if isinstance(survey, DateSurvey)]
    typed = []
    for position, (column, survey) in enumerate(zip(columns, surveys, strict=True), 1):
        outcome: TypedColumn | Notice | None
        if isinstance(survey, NumberSurvey):
            outcome = type_numbers(workspace, survey, file_marks, delimiter)
        elif isinstance(survey, DateSurvey):
            outcome = type_dates(workspace, survey, dated)
        else:
            outcome = survey
        if not isinstance(outcome, TypedColumn):
            doubt, outcome = outcome, type_text(workspace, column)
            outcome.doubt = doubt
        typed.append(outcome)
        workspace.report(TYPED - 0.2 * (1 - position / len(columns)))
    return typed


def _survey(
    workspace: Workspace, column: RawColumn, sample: Sequence[str | None]
) -> NumberSurvey | DateSurvey | TypedColumn | None:
    cells = _values(sample)
    if len(cells) < _ENOUGH_CELLS and len(cells) < len(sample):
        commonest = workspace.rows(
            f"SELECT {column.cell} FROM body GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 50"
        )
        cells = _values([cell for (cell,) in commonest])
    kind = column.settings.type or _likely_kind(column, cells)
    if kind == "date":
        looks_iso = all(re.fullmatch(ISO, cell) for cell in cells)
        has_clock = any(":" in cell for cell in cells)
        quick = type_iso_dates(workspace, column, has_clock) if looks_iso else None
        return quick or survey_dates(workspace, column)
    if kind == "text":
        return None
    looks_whole = all(cell.lstrip("-").isdigit() for cell in cells)
    return (survey_integers(workspace, column) if looks_whole else None) or survey_numbers(workspace, column)


def _values(cells: Sequence[str | None]) -> list[str]:
    return [cell.strip() for cell in cells if cell and kind_of(cell.strip()) not in ("empty", "missing")]


def _likely_kind(column: RawColumn, cells: Sequence[str]) -> Kind:
    kinds = Counter(map(kind_of, cells))
    if kinds["text"] * 2 > len(cells) or not cells:
        return "text"
    if kinds["date"] >= kinds["number"]:
        return "date"
    if column.stores_text:
        return "text"
    numbers = [cell for cell in cells if kind_of(cell) == "number"]
    names_date = word_list("dates", "header").ends(column.name) or word_list("dates", "header").starts(
        column.name
    )
    is_amount = word_list("roles", "amount").occurs_in(column.name) or word_list(
        "dates", "not_header"
    ).occurs_in(column.name)
    return (
        "date"
        if (kinds["date"] or (names_date and not is_amount)) and all(map(parse_date_number, numbers))
        else "number"
    )
