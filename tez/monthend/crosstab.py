"""Lays out a result grouped two ways with one key down, the other across, and totals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from tez.engine import Field, Outcome, compile_plan, keys, run_plan
from tez.engine.values import Parameters, column_value
from tez.errors import TezError
from tez.explain import format_cell, text
from tez.explain.texts import texts_for
from tez.guards.evidence import Evidence
from tez.guards.reasons import Reason
from tez.guards.repeats import REPEATED_SUM
from tez.guards.validator import validate
from tez.monthend.counting import run_counting_once
from tez.monthend.layout import laid_out
from tez.plan import expressions as x
from tez.plan import steps as s
from tez.reply import Reply
from tez.table import Table, quote_name

MOST_ACROSS = 500
_TOTAL = object()  # stands for a key's value in the totals
_VOIDS_A_TOTAL = ("balance_across_dates", "mixed_currencies", "across_sources", REPEATED_SUM)

Cells = dict[tuple[Any, Any], tuple[Any, ...]]


def can_crosstab(reply: Reply) -> bool:
    if reply.status != "answer" or not reply.plan or not reply.outcome:
        return False
    sources = [each.source for each in reply.outcome.fields]
    shown = {source for source in sources if not isinstance(source, x.Result)}
    groupings = [set(step.args.group_by) for step in reply.plan.steps if isinstance(step, s.GroupAndTotal)]
    return len(shown) == 2 < len(sources) == len(set(sources)) and groupings[-1:] == [shown]


def crosstab(reply: Reply, swap: bool = False) -> Reply:
    """The first key goes down and the second across, unless `swap`. Totals are worked out from the rows."""
    if not (can_crosstab(reply) and reply.plan and reply.outcome):
        raise TezError("A crosstab needs an answer grouped two ways, such as by branch and by product")
    fields, language = reply.outcome.fields, reply.language
    values = [place for place, each in enumerate(fields) if isinstance(each.source, x.Result)]
    down, across = [place for place in range(len(fields)) if place not in values][:: -1 if swap else 1]
    grid = _Grid(reply.plan, reply.outcome.table, fields, down, across, values)
    cells: Cells = {(row[down], row[across]): tuple(row[place] for place in values) for row in reply.rows}
    lines = grid.key_values(down, {line for line, _ in cells})
    heads = grid.key_values(across, {head for _, head in cells})
    if len(heads) > MOST_ACROSS:
        raise TezError(f"{reply.columns[across]!r} has too many values to go across: {len(heads):,}")
    heads += [_TOTAL] if grid.add_totals(cells, [down]) else []
    lines += [_TOTAL] if grid.add_totals(cells, [across]) else []
    has_totals = _TOTAL in heads and _TOTAL in lines and grid.add_totals(cells, [])

    def header(head: object, place: int) -> str:
        name = text("total", language) if head is _TOTAL else format_cell(head, language, fields[across])
        return (name or text("blank", language)) + (f": {reply.columns[place]}" if len(values) > 1 else "")

    nothing = tuple(0 if grid.is_complete and _is_count(fields[place]) else None for place in values)
    rows = [
        (
            text("total", language) if line is _TOTAL else line,
            *(cell for head in heads for cell in cells.get((line, head), nothing)),
        )
        for line in lines
    ]
    return replace(
        reply,
        columns=[reply.columns[down], *(header(head, place) for head in heads for place in values)],
        rows=rows,
        explanation=_explained(reply, down, across, values),
        notes=reply.notes if has_totals else (*reply.notes, Reason("total_left_out")),
        outcome=laid_out(reply.outcome, [fields[down], *(fields[p] for _ in heads for p in values)], rows),
    )


def is_crosstab(outcome: Outcome) -> bool:
    return [each.source for each in outcome.fields] != _planned_sources(outcome)


def is_swapped(outcome: Outcome) -> bool:
    """Whether it is a crosstab with the second key down."""
    keys = [source for source in _planned_sources(outcome) if not isinstance(source, x.Result)]
    return is_crosstab(outcome) and outcome.fields[0].source != keys[0]


def _planned_sources(outcome: Outcome) -> list[x.Key | x.Result]:
    return [each.source for each in compile_plan(outcome.plan, outcome.table).fields]


def _is_count(field: Field) -> bool:
    return isinstance(field.definition, x.Measure) and field.definition.aggregate.startswith("count")


def _explained(reply: Reply, down: int, across: int, values: Sequence[int]) -> str:
    texts = texts_for(reply.language)
    names = list(map(texts.quote, reply.columns))
    measures = texts.listed([names[place] for place in values])
    sentence = text("crosstab", reply.language, measures=measures, down=names[down], across=names[across])
    return f"{reply.explanation}\n{len(reply.explanation.splitlines()) + 1}. {sentence}"


@dataclass
class _Grid:
    plan: s.Plan
    table: Table
    fields: Sequence[Field]
    down: int
    across: int
    values: Sequence[int]

    def __post_init__(self) -> None:
        steps = self.plan.steps
        groupings = [(n, step.args) for n, step in enumerate(steps) if isinstance(step, s.GroupAndTotal)]
        index, self._measures = groupings[-1][0], groupings[-1][1].measures
        self._before = steps[:index]
        self._after = [step for step in steps[index + 1 :] if not isinstance(step, s.Sort)]

    @property
    def is_complete(self) -> bool:
        """After a top or a filter, totals would take in groups that are not shown."""
        return all(
            isinstance(step, s.Compute) or (isinstance(step, s.Share) and not step.args.per)
            for step in self._after
        )

    def key_values(self, place: int, present: set[Any]) -> list[Any]:
        """In the key's own order, whatever the result's. Bands that no row falls in are there too."""
        key = self.fields[place].source
        counting = self._grouped([place], (x.Measure(aggregate="count"),))
        ordered = [row[0] for row in run_plan(s.Plan(steps=(*self._before, counting)), self.table).rows]
        ordered = [value for value in ordered if value in present]
        if not isinstance(key, x.Bands):
            return ordered
        bands = _band_labels(key, self.table)
        if not present - {None} <= set(bands):
            return ordered
        if key.width is not None:
            places = [number for number, band in enumerate(bands) if band in present]
            bands = bands[min(places, default=0) : max(places, default=-1) + 1]
        return [*bands, *({None} & present)]

    def add_totals(self, cells: Cells, places: Sequence[int]) -> bool:
        """Runs the plan again with only the keys at `places`, unless that total would mislead."""
        if not self.is_complete:
            return False
        step = self._grouped(places, self._measures)
        outcome = run_counting_once(s.Plan(steps=(*self._before, step, *self._after)), self.table)
        if any(reason.code in _VOIDS_A_TOTAL for reason in validate(Evidence(outcome))):
            return False
        for row in outcome.rows:
            known = dict(zip(places, row, strict=False))
            cells[known.get(self.down, _TOTAL), known.get(self.across, _TOTAL)] = row[len(places) :]
        return True

    def _grouped(self, places: Sequence[int], measures: tuple[x.Expression, ...]) -> s.GroupAndTotal:
        sources = (self.fields[place].source for place in places)
        by = tuple(source for source in sources if not isinstance(source, x.Result))
        return s.GroupAndTotal(args=s.GroupArgs(group_by=by, measures=measures))


def _band_labels(key: x.Bands, table: Table) -> list[str]:
    """Every band in order, spelled as the engine spells it."""
    parameters = Parameters()
    band = keys.bands(key, column_value(table.column(key.column), quote_name(key.column)), parameters)
    ends = (f"min({band.sql})", f"max({band.sql})") if key.width else ("1", f"{len(key.edges) + 1}")
    # The band's SQL is selected even where it is not needed, since every bound value must be used.
    span = f"SELECT {ends[0]}::BIGINT AS low, {ends[1]}::BIGINT AS high, max({band.sql}) FROM t"
    numbers = f"SELECT unnest(range(low, least(high, low + {MOST_ACROSS}) + 1)) AS n FROM ({span})"
    label = keys.shown(replace(band, sql="n"), parameters)
    with table.connection.cursor() as cursor:
        found = cursor.execute(f"SELECT {label} FROM ({numbers}) ORDER BY n", parameters.values).fetchall()
    return [name for (name,) in found]
