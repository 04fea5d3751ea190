"""Decides, from all its cells, whether a column holds numbers and how they are written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tez.reading.cells import is_missing
from tez.reading.notices import about, doubt, listed
from tez.reading.numbers import DIGITS, NEGATIVE, Spelling, parse_number
from tez.reading.typed import RawColumn, TypedColumn, are_slips, missing_notices, stray_cells_doubt
from tez.reading.workspace import Workspace, text_list
from tez.table import Notice
from tez.table.roles import names_account, names_identifier
from tez.table.sql import quote_text
from tez.table.units import currency_named, scale_of, unit_in
from tez.table.vocabulary import word_list, words_of

_PLAIN = "-?(?:0|[1-9][0-9]*)(?:[.,][0-9]+)?"
_OTHER_MARK = {".": ",", ",": "."}
_CODE = re.compile(r"(?=.*\d)\w[\w./-]*")
# Excel saves a number of 12 digits or more to a CSV file as it shows it, with at most six of them.
_SHORTENED = re.compile(r"-?\d(?:[.,]\d{1,5})?E\+(?:1[1-9]|[2-9]\d)")
_EXCEL_DIGITS = 15
_MAX_SHAPES = 5_000
_CARD_DIGITS = 16
_BIGINT_DIGITS = 18
_DECIMAL_DIGITS = 38


@dataclass(frozen=True)
class _Shape:
    """Cells that differ only in their digits, so that one of them speaks for all."""

    pattern: str | None  # None for plain numbers
    count: int
    example: str
    spelling: Spelling | None


def _pattern_sql(cell: str) -> str:
    return f"translate({cell}, '012345678', '999999999')"


@dataclass(frozen=True)
class NumberSurvey:
    column: RawColumn
    numbers: list[tuple[_Shape, Spelling]]
    missing: list[_Shape]
    strays: list[_Shape]

    def marks(self, role: str) -> set[str]:
        return {getattr(spelling, role) for _, spelling in self.numbers} - {""}

    @property
    def proven_decimal_marks(self) -> set[str]:
        """What the cells prove about the way the file was typed. A stored number has a point anywhere."""
        marks = self.marks("decimal_mark") | {_OTHER_MARK[mark] for mark in self.marks("thousands_mark")}
        return set() if self.strays else marks - ({"."} if self.column.stores_numbers else set())


def survey_integers(workspace: Workspace, column: RawColumn) -> NumberSurvey | None:
    """The quick way, for a column of nothing but plain whole numbers: its extremes speak for the rest."""
    is_plain, *extremes = workspace.rows(
        f"""SELECT bool_and(number::VARCHAR IS NOT DISTINCT FROM cell), min(number), max(number)
            FROM (SELECT {column.cell} AS cell, TRY_CAST(cell AS BIGINT) AS number FROM body)"""
    )[0]
    shapes = [_Shape(None, 1, str(number), parse_number(str(number))) for number in extremes]
    numbers = [(shape, shape.spelling) for shape in shapes if shape.spelling]
    return NumberSurvey(column, numbers, [], []) if is_plain and numbers else None


def survey_numbers(workspace: Workspace, column: RawColumn) -> NumberSurvey | None:
    cell = column.cell
    found = workspace.rows(
        f"""SELECT pattern, count(*), min({cell}) FROM (
                SELECT {cell}, CASE WHEN NOT regexp_full_match({cell}, '{_PLAIN}')
                    THEN {_pattern_sql(cell)} END AS pattern
                FROM body WHERE {cell} IS NOT NULL)
            GROUP BY pattern, strlen({cell}), strpos({cell}, '.'), strpos({cell}, ','), CASE
                WHEN pattern IS NOT NULL THEN regexp_extract({cell}, '^[^0-9]*0|[eE][-+]?[0-9]+')
                WHEN {cell} ^@ '0' OR {cell} ^@ '-0' THEN '0' END
            ORDER BY 2 DESC, 3 LIMIT {_MAX_SHAPES}"""
    )
    shapes = [_Shape(pattern, count, example, parse_number(example)) for pattern, count, example in found]
    numbers = [(shape, shape.spelling) for shape in shapes if shape.spelling]
    if not numbers or len(shapes) == _MAX_SHAPES:
        return None
    others = [shape for shape in shapes if not shape.spelling]
    missing = [shape for shape in others if is_missing(shape.example)]
    return NumberSurvey(
        column, numbers, missing, [shape for shape in others if not is_missing(shape.example)]
    )


def _examples(shapes: Sequence[_Shape]) -> dict[str, int]:
    return {shape.example: shape.count for shape in shapes}


def _are_labels(survey: NumberSurvey) -> bool:
    """Codes with leading zeros, and account or card numbers."""
    spellings = [spelling for _, spelling in survey.numbers]
    if any(spelling.is_label for spelling in spellings):
        return True
    lengths = {len(spelling.whole) for spelling in spellings}
    is_bare = all(shape.example.isdigit() for shape, _ in survey.numbers) and not survey.column.stores_numbers
    return is_bare and (max(lengths) > _BIGINT_DIGITS or min(lengths) >= _CARD_DIGITS == max(lengths))


def type_numbers(
    workspace: Workspace, survey: NumberSurvey, file_marks: set[str], delimiter: str | None
) -> TypedColumn | Notice | None:
    """The column as numbers; or, if it stays text, a doubt or None."""
    column, is_forced = survey.column, survey.column.settings.type == "number"
    lost_digits = None if is_forced else _lost_digits_doubt(survey)
    if not is_forced and (_are_labels(survey) or (lost_digits and names_account(column.name))):
        return lost_digits
    if survey.strays and not is_forced:
        count, strays = sum(shape.count for shape, _ in survey.numbers), _examples(survey.strays)
        are_codes = names_identifier(column.name) or all(_CODE.fullmatch(cell) for cell in strays)
        is_slip = are_slips(strays, count) and not are_codes
        return stray_cells_doubt(column, "number", strays) if is_slip else None
    if clash := survey.marks("decimal_mark") & survey.marks("thousands_mark"):
        cause = f"{clash.pop()!r} is the decimal mark in some cells and separates thousands in others"
        return about(column.name, "mixed_marks", f"{cause}, so it was kept as text; correct the file")
    typed = TypedColumn(
        column, "number", "", missing_notices(column, _examples(survey.missing + survey.strays))
    )
    dropped = survey.marks("thousands_mark")
    for mark in sorted(survey.marks("open_mark") - dropped):
        if not _is_decimal(mark, survey, file_marks, delimiter, typed):
            dropped.add(mark)
    _settle_units(workspace, survey, typed)
    _write_sql(survey, dropped, typed)
    typed.doubt = lost_digits or typed.doubt or _fractions_doubt(workspace, typed)
    return typed


def _lost_digits_doubt(survey: NumberSurvey) -> Notice | None:
    column = survey.column
    is_stored_key = column.stores_numbers and names_account(column.name)
    damaged = [
        shape.example
        for shape, spelling in survey.numbers
        if _SHORTENED.fullmatch(shape.example) or (is_stored_key and spelling.exponent >= _EXCEL_DIGITS)
    ]
    if not damaged:
        return None
    cause = (
        f"numbers such as {listed(damaged, 1)} have lost their last digits, as long numbers do in Excel;"
        " only a new export can bring them back"
    )
    return doubt(column.name, "lost_digits", cause, "type", "number", "text", examples=listed(damaged))


def _fractions_doubt(workspace: Workspace, typed: TypedColumn) -> Notice | None:
    column = typed.raw
    is_open = column.hides_format and column.stores_numbers and not (typed.unit or column.settings.percent)
    if not is_open or unit_in(column.name) != "%":
        return None
    largest = workspace.rows(f"SELECT max(abs({typed.sql}))::DOUBLE FROM body")[0][0]
    if not largest or largest > 1:
        return None
    cause = f"{largest:g} can be {largest:g}% or, in a cell formatted as a percentage, {largest * 100:g}%"
    return doubt(
        column.name, "percent_scale", cause, "percent", "fractions", "as written", example=f"{largest:g}"
    )


def _is_decimal(
    mark: str, survey: NumberSurvey, file_marks: set[str], delimiter: str | None, typed: TypedColumn
) -> bool:
    """Decides 1,234 or 1.234 by the column's other cells, then by the rest of the file."""
    column = survey.column
    if mark == "." and column.stores_numbers:
        return True
    if mark in survey.marks("decimal_mark"):
        return True
    if survey.proven_decimal_marks:
        return mark in survey.proven_decimal_marks
    if column.settings.decimal:
        return mark == column.settings.decimal
    if mark == "." and delimiter == "," and "," not in file_marks | survey.marks("open_mark"):
        return True  # an ordinary CSV
    example = next(shape.example for shape, spelling in survey.numbers if spelling.open_mark == mark)
    is_decimal = mark in file_marks if len(file_marks) == 1 else (mark == ",") == (delimiter == ";")
    # Semicolons are written where the comma is the decimal mark, and counts and dollars have no thousandths.
    is_whole = word_list("roles", "count").occurs_in(column.name) or "$" in example
    is_customary = mark == "," and not file_marks and (delimiter == ";" or (delimiter == "," and is_whole))
    if len(file_marks) == 1 or is_customary:
        role = "the decimal" if is_decimal else "a thousands"
        message = f"{mark!r} in {example!r} read as {role} mark, going by the rest of the file"
        typed.notices.append(about(column.name, "decimal_mark_assumed", message, example=example))
    else:
        cause = f"{mark!r} in {example!r} can be a decimal mark or a thousands separator"
        typed.doubt = doubt(column.name, "decimal_mark", cause, "decimal", ".", ",", example=example)
    return is_decimal


def _settle_units(workspace: Workspace, survey: NumberSurvey, typed: TypedColumn) -> None:
    def meaning(unit: str) -> str:
        return currency_named(unit) or words_of(unit)

    column = survey.column
    units = {
        meaning(spelling.unit): spelling.unit for _, spelling in reversed(survey.numbers) if spelling.unit
    }
    has_bare = any(not spelling.unit and shape.example.strip("0.,") for shape, spelling in survey.numbers)
    spelled = list(units.values())[::-1]
    if len(units) > 1 and all(map(currency_named, spelled)):
        if column.settings.currencies:
            codes = {
                shape.pattern: meaning(each.unit)
                for shape, each in survey.numbers
                if shape.pattern and each.unit
            }
            typed.currency_sql = workspace.lookup(_pattern_sql(column.cell), codes)
        else:
            cause = f"it mixes currencies ({listed(spelled)}), so it has no single total"
            typed.doubt = doubt(
                column.name, "mixed_currencies", cause, "currencies", "split", examples=listed(spelled)
            )
    elif len(units) > 1 or (has_bare and any(unit == "%" or scale_of(unit) > 1 for unit in spelled)):
        if column.settings.type != "number":
            cause = f"it mixes units ({listed(spelled)}{' and none' if has_bare else ''})"
            typed.doubt = doubt(
                column.name, "mixed_units", cause, "type", "number", "text", examples=listed(spelled)
            )
    elif units:
        typed.unit = spelled[0]


def _write_sql(survey: NumberSurvey, dropped: set[str], typed: TypedColumn) -> None:
    cell = text = survey.column.cell
    whole = decimals = 0
    for _, spelling in survey.numbers:
        moved = spelling.fraction if spelling.open_mark in dropped else spelling.exponent
        whole = max(whole, len(spelling.whole) + moved)
        decimals = max(decimals, spelling.fraction - moved)
    if any(shape.pattern for shape, _ in survey.numbers):
        digits = f"regexp_replace(regexp_extract({cell}, {quote_text(DIGITS)}), '[^-0-9.,eE]', '', 'g')"
        text = f"CASE WHEN regexp_matches({cell}, {quote_text(NEGATIVE)}) THEN '-' ELSE '' END || {digits}"
    for mark in dropped:
        text = f"replace({text}, '{mark}', '')"
    if "," in survey.marks("decimal_mark") | survey.marks("open_mark") and "," not in dropped:
        text = f"replace({text}, ',', '.')"
    if blanks := [shape.pattern for shape in survey.missing + survey.strays]:
        text = f"CASE WHEN NOT list_contains({text_list(blanks)}, {_pattern_sql(cell)}) THEN {text} END"
    typed.sql = f"TRY_CAST({text} AS {_sql_type(whole, decimals)})"
    if survey.column.settings.percent == "fractions" and "%" not in survey.marks("unit"):
        widened = f"TRY_CAST({text} AS {_sql_type(whole + 3, decimals)})"
        whole, decimals, typed.unit = whole + 2, max(decimals - 2, 0), "%"
        typed.sql = f"({widened} * 100)::{_sql_type(whole, decimals)}"
    typed.decimals, typed.thousands_marks = decimals, dropped
    if _sql_type(whole, decimals) == "DOUBLE":
        message = "its numbers span too many digits to be held exactly, and are kept to 15"
        typed.notices.append(about(survey.column.name, "inexact_numbers", message))


def _sql_type(whole: int, decimals: int) -> str:
    if whole + decimals <= _BIGINT_DIGITS:
        return f"DECIMAL({_BIGINT_DIGITS}, {decimals})" if decimals else "BIGINT"
    # A sum of many rows needs some digits to spare.
    return f"DECIMAL({_DECIMAL_DIGITS}, {decimals})" if whole + decimals <= _DECIMAL_DIGITS - 6 else "DOUBLE"
