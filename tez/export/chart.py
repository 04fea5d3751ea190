"""A native chart, for a result that is numbers against one key."""

from typing import Any

from tez.engine import Field
from tez.export.cells import fields_of, tells_time
from tez.plan.expressions import Result
from tez.plan.steps import GroupAndTotal, Sort, Top
from tez.reply import Reply

_MOST_BARS, _MOST_POINTS, _MOST_SERIES = 40, 1000, 4


def add_chart(book: Any, sheet: Any, reply: Reply) -> None:
    fields = [field for field in fields_of(reply) if field]
    steps = reply.plan.steps if reply.plan else ()
    if not any(isinstance(step, GroupAndTotal | Top) for step in steps) or not (series := _series(fields)):
        return
    is_line = tells_time(fields[0]) and not any(isinstance(step, Sort | Top) for step in steps)
    count = len(reply.rows)
    if not 2 <= count <= (_MOST_POINTS if is_line else _MOST_BARS):
        return
    chart = book.add_chart({"type": "line" if is_line and count > 2 else "column"})
    for place in series:
        chart.add_series(
            {
                "name": [sheet.name, 0, place],
                "categories": [sheet.name, 1, 0, count, 0],
                "values": [sheet.name, 1, place, count, place],
            }
        )
    chart.set_legend({"none": True} if len(series) == 1 else {"position": "bottom"})
    chart.set_size({"width": 720, "height": 380})
    sheet.insert_chart(1, len(fields) + 1, chart)


def _series(fields: list[Field]) -> list[int]:
    """The places of the numbers that can share the first one's axis."""
    if len(fields) < 2 or isinstance(fields[0].source, Result) or fields[1].kind != "number":
        return []
    values = fields[1:]
    is_crosstab = len({field.source for field in values}) < len(values)
    has_more_keys = len(values) > 1 and not all(isinstance(field.source, Result) for field in values)
    if is_crosstab or has_more_keys:
        return []
    alike = [place for place, field in enumerate(values, 1) if _axis(field) == _axis(values[0])]
    return alike[:_MOST_SERIES]


def _axis(field: Field) -> object:
    is_count = getattr(field.definition, "aggregate", "").startswith("count")
    return field.kind, field.unit, field.role == "rate", is_count
