"""Puts expressions and conditions into words: as phrases of a sentence, or as short column labels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import reduce
from typing import Literal

from tez.engine import DAYS, Field, Outcome, Query, Stage
from tez.engine.query import Definition
from tez.engine.scope import is_share
from tez.explain.cells import spell_number
from tez.explain.literals import Spelled, in_own_language, spell_literal
from tez.explain.names import shown_name
from tez.explain.texts import Texts, texts_for
from tez.language.tokens import Language
from tez.plan import expressions as x
from tez.plan import steps as s
from tez.table import Table
from tez.table.schema import Role

_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "/"}
_COMPARISON_SIGNS = {"=": "=", "in": "=", "!=": "≠", "not_in": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
_MAX_LABEL_LENGTH = 72
_MAX_MEANINGS = 2


@dataclass(frozen=True)
class Wording:
    """Words for the parts of one step. Earlier results go by their labels, which need no inflection."""

    texts: Texts
    table: Table
    query: Query
    step: int
    result_labels: Sequence[str]
    style: Literal["phrase", "label"] = "phrase"

    @property
    def stage(self) -> Stage:
        return self.query.stages[self.step]

    def fields(self, reference: x.Reference) -> list[Field]:
        """What a reference means among the columns that enter the step."""
        if isinstance(reference, x.Result):
            return [self.query.results[reference.result - 1]]
        if self.step == 0:
            column = self.table.column(reference)
            return [Field(reference, column.kind, column.unit, column.role)]
        return [field for field in self.query.stages[self.step - 1].fields if field.column == reference]

    def label(self, source: x.Key | x.Result) -> str:
        if isinstance(source, x.Result):
            return self.result_labels[source.result - 1]
        if isinstance(source, str):
            return shown_name(source, self.table, self.texts)
        return replace(self, style="label").cut(source)

    def name(self, source: x.Key | x.Result) -> str:
        return self._quote(self.label(source))

    def names(self, reference: x.Reference) -> list[str]:
        return [self.name(field.source) for field in self.fields(reference)]

    def is_date(self, expression: x.Expression) -> bool:
        if isinstance(expression, str | x.Result):
            return any("date" in (field.kind, field.role) for field in self.fields(expression))
        if isinstance(expression, x.Measure):
            return expression.aggregate in ("min", "max") and self.is_date(expression.of or 0)
        if isinstance(expression, x.Arithmetic):
            return self.is_date(expression.left) and not self.is_date(expression.right)
        return isinstance(expression, x.DatePart) and expression.part in ("day", "week", "month", "quarter")

    def cut(self, key: x.DatePart | x.Bands) -> str:
        column = self.name(key.column)
        if isinstance(key, x.DatePart):
            return self._say(key.part, column=column)
        if key.width is not None:
            return self._say("bands_every", column=column, width=self.expression(key.width))
        edges = self.texts.listed([self.expression(edge) for edge in key.edges])
        named = (each.words for each in self.table.glossary.bands if each.bands == key)
        return self._with_glossary_name(self._say("bands_at", column=column, edges=edges), named)

    def definition(self, definition: Definition) -> str:
        if isinstance(definition, s.Share | s.Change | s.RunningTotal):
            is_percent = isinstance(definition, s.Change) and definition.args.percent
            key = "change_percent" if is_percent else definition.tool
            return self._say(key, column=self.expression(definition.args.column))
        return self.expression(definition)

    def expression(self, expression: x.Expression) -> str:
        if isinstance(expression, int | float):
            return spell_number(Decimal(str(expression)), self.texts, None)
        if isinstance(expression, str | x.Result):
            names = self.names(expression)
            return names[0] if len(names) == 1 else self.name(expression)
        if isinstance(expression, x.DatePart):
            return self.cut(expression)
        words = (
            self._measure(expression) if isinstance(expression, x.Measure) else self._arithmetic(expression)
        )
        named = (each.words for each in self.table.glossary.measures if each.expression == expression)
        return self._with_glossary_name(words, named)

    def condition(self, condition: x.Condition, is_nested: bool = False) -> str:
        if isinstance(condition, x.Comparison):
            return self._comparison(condition)
        word, parts = ("and", condition.all) if isinstance(condition, x.AllOf) else ("or", condition.any)
        joined = self.chained([self.condition(part, is_nested=True) for part in parts], word)
        return f"({joined})" if is_nested and len(parts) > 1 else joined

    def chained(self, items: Sequence[str], word: str) -> str:
        return reduce(lambda first, last: self.texts.listed([first, last], word), items)

    def _comparison(self, comparison: x.Comparison) -> str:
        op, subject = comparison.op, self._operand(comparison.column)
        if isinstance(comparison.value, x.Computed):
            values = [Spelled.point(self._operand(comparison.value.expression))]
        else:
            values = [self._literal(comparison, scalar) for scalar in comparison.scalars]
        if not values:
            return self.texts.say(f"condition.{op}", subject=subject)
        if op == "between":
            return self.texts.say(
                "condition.between", subject=subject, low=values[0].start, high=values[1].end
            )
        if op in ("<", "<=", ">", ">="):
            value = values[0].start if op in ("<", ">=") else values[0].end
            family = "time." if self._role(comparison) in ("date", "year", "month") else ""
        else:
            wholes = [each.whole for each in values]
            value = self.chained(wholes, "nor") if op == "not_in" else self.texts.listed(wholes, "or")
            family = "period." if any(each.is_span for each in values) else ""
        if self.style == "label" and op in _COMPARISON_SIGNS:
            return f"{subject} {_COMPARISON_SIGNS[op]} {value}"
        return self.texts.say(f"condition.{family}{op}", subject=subject, value=value, than=self._than(value))

    def _role(self, comparison: x.Comparison) -> Role:
        return self.stage.compared_roles[comparison]

    def _literal(self, comparison: x.Comparison, scalar: x.Scalar) -> Spelled:
        """With what the glossary says that the value, or the whole comparison, means."""
        role = self._role(comparison)
        spelled = spell_literal(scalar, role, self.texts, self.table.report_date)
        if role == "date":
            return spelled
        if self.style == "label":
            return Spelled.point(scalar) if isinstance(scalar, str) else spelled
        ops = ("=",) if comparison.op in ("=", "!=", "in", "not_in") else (comparison.op,)
        for term in self.table.glossary.terms:
            if term.column == comparison.column and term.op in ops and str(term.value) == str(scalar):
                words = [word for word in term.words if word.casefold() != str(scalar).casefold()]
                if meaning := ", ".join(in_own_language(words, self.texts)[:_MAX_MEANINGS]):
                    return Spelled.point(f"{spelled.whole} ({meaning})")
        return spelled

    def _measure(self, measure: x.Measure) -> str:
        key: str = measure.aggregate
        if self.is_date(measure):
            key = "earliest" if key == "min" else "latest"
        of, weight = ("" if each is None else self._argument(each) for each in (measure.of, measure.weight))
        words = self._say(key, of=of, weight=weight)
        if measure.where is None:
            return words
        return self._say("conditional", measure=words, condition=self.condition(measure.where))

    def _arithmetic(self, arithmetic: x.Arithmetic) -> str:
        if shorthand := self._share(arithmetic) or self._contrast(arithmetic):
            return shorthand
        left, right = self._operand(arithmetic.left), self._operand(arithmetic.right)
        if arithmetic.op == "-" and self.is_date(arithmetic.left) and self.is_date(arithmetic.right):
            return self._say("days", start=right, end=left)
        if arithmetic.op in _SIGNS:
            return f"{left} {_SIGNS[arithmetic.op]} {right}"
        return self._say(arithmetic.op, left=left, right=right, than=self._than(right))

    def _share(self, arithmetic: x.Arithmetic) -> str | None:
        match arithmetic.left:
            case x.Measure(aggregate="count" | "sum" | "count_distinct" as aggregate, where=where) if where:
                if is_share(arithmetic):
                    key = "share_of_rows" if aggregate == "count" else "share_of_measure"
                    return self._say(
                        key, measure=self.expression(arithmetic.right), condition=self.condition(where)
                    )
        return None

    def _contrast(self, arithmetic: x.Arithmetic) -> str | None:
        """One measure at two values of one column."""
        sides = (arithmetic.right, arithmetic.left)
        ends = [
            (side.model_copy(update={"where": None}), side.where)
            for side in sides
            if isinstance(side, x.Measure) and isinstance(side.where, x.Comparison)
            if side.where.op == "=" and side.where.scalars
        ]
        is_alike = len(ends) == 2 and len({(measure, where.column) for measure, where in ends}) == 1
        if arithmetic.op not in ("-", "growth") or not is_alike:
            return None
        before, after = (self._literal(where, where.scalars[0]).whole for _, where in ends)
        measure, where = ends[0]
        return self._say(
            "contrast" if arithmetic.op == "-" else "contrast_percent",
            measure=self._measure(measure),
            column=self._operand(where.column),
            before=before,
            after=after,
        )

    def _operand(self, expression: x.Expression) -> str:
        words = self.expression(expression)
        return f"({words})" if isinstance(expression, x.Arithmetic) else words

    def _argument(self, expression: x.Expression) -> str:
        return self.name(expression) if isinstance(expression, x.DatePart) else self._operand(expression)

    def _than(self, value: str) -> str:
        is_figure = value.lstrip("-")[:1].isdigit() and not value[-1].isalpha()
        return self.texts.say("than.figure" if is_figure else "than.words", value=value)

    def _with_glossary_name(self, meaning: str, entries: Iterable[Sequence[str]]) -> str:
        for words in filter(None, entries):
            return self._say(
                "named", name=self._quote(in_own_language(words, self.texts)[0]), meaning=meaning
            )
        return meaning

    def _quote(self, text: str) -> str:
        return self.texts.quote(text) if self.style == "phrase" else text

    def _say(self, key: str, **details: object) -> str:
        return self.texts.say(f"{self.style}.{key}", **details)


def wording_for(query: Query, table: Table, language: Language) -> Wording:
    """At the first step, with a label for every result that the plan makes."""
    labels: list[str] = []
    wording = Wording(texts_for(language), table, query, 0, labels)
    taken: set[str] = set()
    for step, stage in enumerate(query.stages):
        labelling = replace(wording, step=step, style="label")
        taken.update(wording.label(field.source) for field in stage.fields if isinstance(field.source, str))
        for field in stage.fields:
            if isinstance(field.source, x.Result) and field.source.result > len(labels):
                assert field.definition is not None
                label = field.name or labelling.definition(field.definition)
                if len(label) > _MAX_LABEL_LENGTH:
                    label = label[: _MAX_LABEL_LENGTH - 1].rstrip() + "…"
                labels.append(_unique(label, taken))
    return wording


def column_labels(outcome: Outcome, table: Table, language: Language) -> list[str]:
    """Unique headers. A column of the file keeps its exact name; a value that the plan made has its unit."""
    wording = wording_for(outcome.query, table, language)
    taken = {wording.label(field.source) for field in outcome.fields if isinstance(field.source, str)}
    labels = []
    for field in outcome.fields:
        label = wording.label(field.source)
        if not isinstance(field.source, str):
            unit = wording.texts.say("label.unit_days") if field.unit == DAYS else field.unit
            label = _unique(f"{label}, {unit}" if unit and not _shows(label, unit) else label, taken)
        labels.append(label)
    return labels


def _shows(label: str, unit: str) -> bool:
    """Whether the label ends with the unit already, as one made from the header "Assets, mln USD" does."""
    return label.rstrip(")]").endswith(tuple(f"{mark}{unit}" for mark in " ([_,"))


def _unique(label: str, taken: set[str]) -> str:
    unique, number = label, 1
    while unique in taken:
        number += 1
        unique = f"{label} ({number})"
    taken.add(unique)
    return unique
