"""The text formats."""

import csv
import io
import json
import locale
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from typing import Literal, TextIO

from tez.errors import TezError
from tez.export.cells import exact, is_number, number_columns, shown_rows
from tez.guards.reasons import Reason
from tez.reply import Reply
from tez.visible import visible

TextFormat = Literal["csv", "json", "markdown", "tsv"]

_FORMULA = re.compile(r"\s*[=+\-@]")
# Text that Excel would turn into a number or a date: 00418, 1-5, 2024-03, 12E3.
_NUMBER_LIKE = re.compile(r"\d[\d .,:/eE+-]{0,250}")
_MARKDOWN = re.compile(r"[\\`*\[\]<>|~&]|(?<!\w)_|_(?!\w)")


def render(reply: Reply, format: TextFormat) -> str:
    """csv and json are for programs, markdown for people, and tsv for pasting into a spreadsheet."""
    text = io.StringIO()
    write_text(reply, format, text)
    return text.getvalue()


def write_text(reply: Reply, format: TextFormat, stream: TextIO) -> None:
    if format not in _WRITERS:
        raise TezError(f"There is no format {format!r}; choose from {', '.join(_WRITERS)}")
    if reply.status == "answer" or format == "json":
        _WRITERS[format](reply, stream)


def _write_csv(reply: Reply, stream: TextIO) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(reply.columns)
    writer.writerows(map(exact, row) for row in reply.rows)


def _write_tsv(reply: Reply, stream: TextIO) -> None:
    csv.writer(stream, "excel-tab", lineterminator="\n").writerows(_for_spreadsheet(reply, decimal_mark()))


def write_excel_csv(reply: Reply, stream: TextIO) -> None:
    """Excel needs the byte order mark, and splits at semicolons where the decimal mark is a comma."""
    mark = decimal_mark()
    stream.write("\ufeff")
    csv.writer(stream, delimiter=";" if mark == "," else ",").writerows(_for_spreadsheet(reply, mark))


def decimal_mark() -> str:
    """As this computer's regional settings have it, which its spreadsheets follow."""
    current = locale.setlocale(locale.LC_NUMERIC)
    try:
        locale.setlocale(locale.LC_NUMERIC, "")
        return str(locale.localeconv()["decimal_point"])
    except locale.Error:  # the environment names a locale that is not installed
        return "."
    finally:
        locale.setlocale(locale.LC_NUMERIC, current)


def _for_spreadsheet(reply: Reply, mark: str) -> Iterator[list[str]]:
    def spelled(cell: object) -> str:
        if not isinstance(cell, str):
            return exact(cell).replace(".", mark) if is_number(cell) else exact(cell)
        if _NUMBER_LIKE.fullmatch(cell):
            return f'="{cell}"'
        return f"'{cell}" if _FORMULA.match(cell) else cell

    yield list(map(spelled, reply.columns))
    yield from (list(map(spelled, row)) for row in reply.rows)


def _write_markdown(reply: Reply, stream: TextIO) -> None:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(_MARKDOWN.sub(r"\\\g<0>", visible(cell)) for cell in cells) + " |\n"

    stream.write(line(reply.columns))
    stream.write(line(["---:" if is_right else "---" for is_right in number_columns(reply)]))
    stream.writelines(map(line, shown_rows(reply, reply.rows)))


def _write_json(reply: Reply, stream: TextIO) -> None:
    stream.writelines(json_pieces(reply_fields(reply)))
    stream.write("\n")


def reply_fields(reply: Reply) -> dict[str, object]:
    def described(reasons: Sequence[Reason]) -> list[dict[str, object]]:
        return [vars(each) | {"message": reply.message_for(each)} for each in reasons]

    return {
        "status": reply.status,
        "language": reply.language,
        "question": reply.question,
        "columns": reply.columns,
        "rows": reply.rows,
        "plan": reply.plan.to_dict() if reply.plan else None,
        "sql": reply.sql,
        "parameters": reply.outcome.parameters if reply.outcome and reply.sql else (),
        "explanation": reply.explanation,
        "confidence": reply.confidence,
        "reasons": described(reply.reasons),
        "notes": described(reply.notes),
        "options": [{"plan": each.plan.to_dict(), "explanation": each.explanation} for each in reply.options],
    }


def json_pieces(value: object) -> Iterator[str]:
    """The json module can write a decimal only as text or through a float, and cannot stream rows."""
    if is_number(value):
        yield exact(value) or "null"
    elif isinstance(value, Mapping):
        yield "{"
        for place, (name, item) in enumerate(value.items()):
            yield f"{', ' if place else ''}{json.dumps(name, ensure_ascii=False)}: "
            yield from json_pieces(item)
        yield "}"
    elif isinstance(value, Sequence) and not isinstance(value, str):
        yield "["
        for place, item in enumerate(value):
            yield ", " if place else ""
            yield from json_pieces(item)
        yield "]"
    else:
        yield json.dumps(value.isoformat() if isinstance(value, date) else value, ensure_ascii=False)


_WRITERS: dict[str, Callable[[Reply, TextIO], None]] = {
    "csv": _write_csv,
    "json": _write_json,
    "markdown": _write_markdown,
    "tsv": _write_tsv,
}
