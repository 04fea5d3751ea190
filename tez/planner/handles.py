"""The one-token names by which the model points at columns and literals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from tez.link import Field, Links, Literal
from tez.plan import expressions as x
from tez.plan import steps as s
from tez.plan.period import Period
from tez.planner.vocabulary import COLUMN_HANDLES, NUMBER_HANDLES, PERIOD_HANDLES, VALUE_HANDLES
from tez.table import Table

_SHORTLIST = 16
_POOLS = {"number": NUMBER_HANDLES, "period": PERIOD_HANDLES, "value": VALUE_HANDLES}


@dataclass(frozen=True)
class Handles:
    table: Table
    fields: dict[str, Field]
    literals: dict[str, Literal]

    def of_column(self, name: str) -> str | None:
        return next((handle for handle, field in self.fields.items() if field.name == name), None)


def assign_handles(table: Table, links: Links, previous: s.Plan | None) -> Handles:
    fields = dict(zip(COLUMN_HANDLES, _shortlist(links, previous), strict=False))
    found = [*_in_year_of(previous, links.literals), *_carried_literals(previous, table)]
    literals: dict[str, Literal] = {}
    for kind, pool in _POOLS.items():
        literals |= zip(pool, (literal for literal in found if literal.kind == kind), strict=False)
    return Handles(table, fields, literals)


def _in_year_of(previous: s.Plan | None, literals: Sequence[Literal]) -> Sequence[Literal]:
    """After a question about May 2024, "and June?" is June 2024."""
    years = {node.year for node in s.walk(previous) if isinstance(node, Period) and node.year}
    if len(years) != 1:
        return literals
    return [
        replace(each, period=Period(period=each.period).in_year(*years).period) if each.period else each
        for each in literals
    ]


def _shortlist(links: Links, previous: s.Plan | None) -> Sequence[Field]:
    """Every column of an ordinary table; of a wide one, those in play and the first few."""
    if len(links.fields) <= len(COLUMN_HANDLES):
        return links.fields
    wanted = [
        *(mention.column for mention in links.mentions if mention.is_sure),
        *(name for literal in links.literals for name in (*literal.values, *literal.terms)),
        *s.columns_used(previous),
        *(mention.column for mention in links.mentions),
        *(name for literal in links.literals for name in literal.fragments),
        *[field.name for field in links.fields if field.column.role in ("date", "year")][:2],
    ]
    names = list(dict.fromkeys(wanted))[: len(COLUMN_HANDLES)]
    names += [field.name for field in links.fields if field.name not in names][
        : max(0, _SHORTLIST - len(names))
    ]
    return [field for field in links.fields if field.name in names]


def _carried_literals(previous: s.Plan | None, table: Table) -> list[Literal]:
    """The previous plan's constants, which a follow-up may keep."""
    found: dict[object, Literal] = {}
    for node in s.walk(previous):
        numbers: list[object] = []
        match node:
            case Period(period=period):
                found[period] = Literal("period", period=period)
            case x.Comparison(column=str(name)) if _names_values(node, table):
                for value in node.scalars:
                    if not isinstance(value, Period):
                        found[name, value] = Literal(
                            "value", values={name: (value,)}, fragments={name: str(value)}
                        )
            case x.Comparison():
                numbers += node.scalars
            case x.Arithmetic():
                numbers += [node.left, node.right]
            case x.Bands():
                numbers += [*node.edges, node.width]
            case s.TopArgs() if node.skip or node.n > 1:
                numbers.append(node.skip + 1 if node.skip else node.n)
        for number in numbers:
            if isinstance(number, int | float):
                found[number] = Literal("number", number=Decimal(repr(number)))
    return list(found.values())


def _names_values(test: x.Comparison, table: Table) -> bool:
    column = table.column(str(test.column))
    is_code = column.role in ("code", "flag") and test.op in ("=", "!=", "in", "not_in")
    return column.kind == "text" or is_code
