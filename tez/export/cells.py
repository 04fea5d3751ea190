"""Cells as text."""

import math
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any

from tez.engine import Field
from tez.explain import format_cell
from tez.plan.expressions import Bands, DatePart
from tez.reply import Reply


def is_number(cell: object) -> bool:
    return isinstance(cell, int | float | Decimal) and not isinstance(cell, bool)


def exact(cell: object) -> str:
    """Unrounded and for programs to read: a point, no grouping, ISO dates."""
    if cell is None or (isinstance(cell, float) and not math.isfinite(cell)):
        return ""
    if isinstance(cell, datetime):
        return cell.isoformat(" ")
    return f"{cell:f}" if isinstance(cell, Decimal) else str(cell)


def fields_of(reply: Reply) -> Sequence[Field | None]:
    return reply.outcome.fields if reply.outcome and reply.columns else [None] * len(reply.columns)


def tells_time(field: Field) -> bool:
    """Whether a chart may draw a line along it."""
    if isinstance(field.source, Bands):
        return False
    return isinstance(field.source, DatePart) or field.role in ("date", "year", "month")


def shown_rows(reply: Reply, rows: Iterable[tuple[Any, ...]]) -> Iterator[list[str]]:
    """For people to read, in the reply's language."""
    fields = fields_of(reply)
    for row in rows:
        yield [format_cell(cell, reply.language, field) for cell, field in zip(row, fields, strict=True)]


def number_columns(reply: Reply) -> list[bool]:
    head = reply.rows[:100]
    return [any(is_number(row[place]) for row in head) for place in range(len(reply.columns))]
