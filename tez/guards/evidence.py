"""What the guards look at, and what of the question a plan has accounted for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tez.engine import Outcome
from tez.link import Links, Literal
from tez.link.usage import opposite, supplies
from tez.plan import expressions as x
from tez.plan import steps as s
from tez.table import NamedBands, Table

_WORD = re.compile(r"\d+|[^\W\d_]+")
Constant = tuple[x.Scalar, x.Comparison | x.Bands | None]


@dataclass(frozen=True, eq=False)
class Evidence:
    outcome: Outcome
    links: Links | None = None  # None for a plan that was run without a question
    previous: s.Plan | None = None

    @property
    def plan(self) -> s.Plan:
        return self.outcome.plan

    @property
    def table(self) -> Table:
        return self.outcome.table

    @cached_property
    def comparisons(self) -> list[x.Comparison]:
        return [node for node in s.walk(self.plan) if isinstance(node, x.Comparison)]

    @cached_property
    def groupings(self) -> list[s.GroupArgs]:
        return [step.args for step in self.plan.steps if isinstance(step, s.GroupAndTotal)]

    @cached_property
    def group_keys(self) -> list[x.Key]:
        return [key for grouping in self.groupings for key in grouping.group_by]

    @cached_property
    def columns(self) -> set[str]:
        """The columns that the plan uses, with the glossary's measures and bands that it is made of."""
        nodes = list(s.walk(self.plan))
        named = [
            field.name
            for field in (self.links.fields if self.links else ())
            if (defined := field.definition)
            and (defined.bands if isinstance(defined, NamedBands) else defined.expression) in nodes
        ]
        return {*s.columns_used(self.plan), *named}

    @cached_property
    def used_literals(self) -> list[Literal]:
        constants, used = list(_constants(self.plan)), []
        for literal in self.links.literals if self.links else ():
            supplied = [each for each in constants if supplies(literal, *each, self.plan, self.table)]
            if supplied and literal.kind == "number" and not isinstance(supplied[0][1], x.Bands):
                constants.remove(supplied[0])  # in "top 5 over 5" each five must have its effect
            terms = [each for term in literal.terms.values() for each in (term, opposite(term))]
            if supplied or any(test in terms for test in self.comparisons) or self._is_implied(literal):
                used.append(literal)
        return used

    @cached_property
    def used_tokens(self) -> set[int]:
        return self.tokens_taken_by(self.columns)

    def tokens_taken_by(self, columns: set[str]) -> set[int]:
        """The words that name these columns, and those of the literals used."""
        mentions = [each for each in (self.links.mentions if self.links else ()) if each.column in columns]
        return {index for links in (mentions, self.used_literals) for link in links for index in link.tokens}

    @cached_property
    def header_words(self) -> set[str]:
        """The words and numbers in the names of the columns used, in English."""
        fields = [field for field in (self.links.fields if self.links else ()) if field.name in self.columns]
        return {word for field in fields for word in _WORD.findall(f"{field.gloss} {field.name.lower()}")}

    @cached_property
    def unlinked_words(self) -> list[int]:
        return unlinked_words(self.links) if self.links else []

    @cached_property
    def _time_columns(self) -> list[str]:
        return [column.name for column in self.table.columns if column.role in ("date", "year")]

    def _is_implied(self, literal: Literal) -> bool:
        """ "On last month" says what a change is measured against, and "the latest year" is a maximum."""
        is_relative = (literal.period or "").startswith("last-")
        is_latest = (literal.period or "").startswith("last-1-") and any(
            isinstance(test.value, x.Computed) and test.op == "=" for test in self.comparisons
        )
        is_latest |= is_relative and any(
            isinstance(node, x.Measure) and node.aggregate == "max" and node.of in self._time_columns
            for node in s.walk(self.plan)
        )
        return is_latest or (is_relative and any(isinstance(step, s.Change) for step in self.plan.steps))


def unlinked_words(links: Links) -> list[int]:
    linked = links.linked_tokens
    return [
        index
        for index, token in enumerate(links.phrase.tokens)
        if token.kind in ("word", "quoted") and token.use == "content" and index not in linked
    ]


def _constants(plan: s.Plan) -> Iterator[Constant]:
    for node in s.walk(plan):
        match node:
            case x.Comparison():
                yield from ((value, node) for value in node.scalars)
            case x.Bands():
                yield from ((cut, node) for cut in (*node.edges, node.width) if cut is not None)
            case x.Arithmetic():
                yield from ((side, None) for side in (node.left, node.right) if isinstance(side, int | float))
            case s.TopArgs():
                yield node.skip + node.n, None
