"""Puts a new question's literals into a case's plan."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from tez.errors import TezError
from tez.link import Literal
from tez.link.units import in_unit_of
from tez.link.usage import opposite, supplies
from tez.link.years import joined_periods, split_periods
from tez.memory.shape import Shape
from tez.plan import expressions as x
from tez.plan import steps as s
from tez.plan.period import Period
from tez.table import Table

_CONSTANT_FIELDS = {"value", "edges", "width", "n", "skip"}
_ALWAYS_ALLOWED = (0, 1, 100)


class _Use(NamedTuple):
    """A constant of the plan, and the question's literals that it may have come from."""

    subject: object  # what it is compared with, cuts or counts
    sources: list[Literal]


def refill(plan: s.Plan, old: Shape, new: Shape, table: Table) -> s.Plan | None:
    """None unless every literal that differs has one clear place in the plan."""
    if old.literals.keys() != new.literals.keys():
        return None
    swaps = {literal: new.literals[key] for key, literal in old.literals.items()}
    # July 2021 moves as one, even where its year and its month have a filter each.
    plan = joined_periods(plan, [Period(period=each.period) for each in swaps if each.period], table)
    filler = _Filler(plan, swaps, table)
    movable = filler.movable()
    if any(literal not in movable and not _says_the_same(literal, other) for literal, other in swaps.items()):
        return None
    try:
        filled = _Filler(plan, {literal: swaps[literal] for literal in movable}, table).filled()
        return split_periods(s.Plan.of(filled.to_dict()), table)
    except TezError, LookupError, ValueError:  # such as "top 2.5", or bands that no longer rise
        return None


def outline(plan: s.Plan) -> list[object]:
    """The plan without its constants."""
    return [
        (type(node).__name__, name, held)
        for node in s.walk(plan)
        for name, held in node.__dict__.items()
        if name not in _CONSTANT_FIELDS and not isinstance(node, Period) and not any(s.walk(held))
    ]


def _says_the_same(one: Literal, other: Literal) -> bool:
    names = ("number", "multiplied", "unit", "period", "values", "terms", "fragments")
    return all(getattr(one, name) == getattr(other, name) for name in names)


class _Filler:
    def __init__(self, plan: s.Plan, swaps: dict[Literal, Literal], table: Table) -> None:
        self._plan, self._swaps, self._table = plan, swaps, table

    def movable(self) -> list[Literal]:
        """The literals that alone supply one subject's constants, beside no constant from elsewhere.

        "Growth in 2024" may hold 2023 too, and in "top 5 with over 5" nothing says which 5 is which.
        """
        uses = [use for node in s.walk(self._plan) for use in self._uses(node)]
        fixed = [use.subject for use in uses if len(use.sources) != 1]
        found = []
        for literal in self._swaps:
            subjects = [use.subject for use in uses if literal in use.sources]
            if subjects and subjects[0] not in fixed and all(each == subjects[0] for each in subjects):
                found.append(literal)
        return found

    def filled(self) -> s.Plan:
        filled: s.Plan = s.rewrite(self._plan, self._filled)
        return filled

    def _uses(self, node: object) -> Iterator[_Use]:
        match node:
            case x.Comparison() if terms := self._terms(node):
                yield _Use(node.column, terms)
            case x.Comparison():
                yield from (_Use(node.column, self._sources(value, node)) for value in node.scalars)
            case x.Bands():
                cuts = [cut for cut in (*node.edges, node.width) if cut is not None]
                # Labels were written for these very edges.
                yield from (_Use(node, [] if node.labels else self._sources(cut, node)) for cut in cuts)
            case x.Arithmetic():
                sides = [side for side in (node.left, node.right) if isinstance(side, int | float)]
                yield from (_Use(node, self._sources(side, None)) for side in sides)
            case s.TopArgs() if not node.skip or node.n == 1:
                yield _Use(node, self._sources(node.skip + node.n, None))

    def _terms(self, test: x.Comparison) -> list[Literal]:
        return [
            literal
            for literal in self._swaps
            if any(test in (term, opposite(term)) for term in literal.terms.values())
        ]

    def _sources(self, value: x.Scalar, within: x.Comparison | x.Bands | None) -> list[Literal]:
        if within is None and value in _ALWAYS_ALLOWED:
            return []
        return [each for each in self._swaps if supplies(each, value, within, self._plan, self._table)]

    def _filled(self, node: Any) -> Any:
        match node:
            case x.Comparison(column=str(column)) if terms := self._terms(node):
                term = self._swaps[terms[0]].terms[column]
                return term if node == terms[0].terms[column] else opposite(term)
            case x.Comparison() if node.scalars:
                return _comparing(node, [self._value(value, node) for value in node.scalars])
            case x.Bands():
                edges = tuple(self._value(edge, node) for edge in node.edges)
                return node.model_copy(update={"edges": edges, "width": self._value(node.width, node)})
            case x.Arithmetic():
                sides = {"left": node.left, "right": node.right}
                numbers = {name: side for name, side in sides.items() if isinstance(side, int | float)}
                return node.model_copy(update={name: self._value(n, None) for name, n in numbers.items()})
            case s.TopArgs() if not node.skip or node.n == 1:
                place = self._value(node.skip + node.n, None)
                cut = {"skip": place - 1} if node.skip else {"n": place}
                return s.TopArgs.model_validate(node.__dict__ | cut)
        return node

    def _value(self, value: x.Scalar | None, within: x.Comparison | x.Bands | None) -> Any:
        sources = [] if value is None else self._sources(value, within)
        if not sources:
            return value
        new = self._swaps[sources[0]]
        if isinstance(value, Period):
            return Period(period=new.period or "")
        if new.kind == "value" and within:
            is_matching = isinstance(within, x.Comparison) and within.op in x.TEXT_OPERATORS
            # The first of several values, as the model takes it: the choice among them is made afresh.
            return new.fragments[str(within.column)] if is_matching else new.values[str(within.column)][0]
        if new.number is None:
            raise ValueError("a period cannot stand where a number stood")
        if within is None:
            return x.plan_number(new.number)
        return in_unit_of(within.column, new, self._plan, self._table)


def _comparing(test: x.Comparison, values: list[x.Scalar]) -> x.Comparison:
    if test.op in ("in", "not_in") and len(set(values)) == 1 < len(values):
        return x.Comparison(column=test.column, op="=" if test.op == "in" else "!=", value=values[0])
    return test.model_copy(update={"value": tuple(values) if isinstance(test.value, tuple) else values[0]})
