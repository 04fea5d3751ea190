"""What a plan can name: the table's columns, and the glossary's measures and bands."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tez.language import Language, language_of_headers, read_header, read_label
from tez.link.knowledge import implied_measures
from tez.plan.spelling import quote_column
from tez.table import Column, NamedBands, NamedMeasure, Table
from tez.table.schema import Role

_MAX_GLOSS_WORDS = 6


@dataclass(frozen=True, eq=False)
class Field:
    column: Column
    labels: tuple[str, ...]  # the header without its unit, then its aliases
    definition: NamedMeasure | NamedBands | None = None
    language: Language | None = None  # of the table's headers
    repeats: bool = False  # an identifier that stands on several rows

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def names_things(self) -> bool:
        """Whether "customer" says all that "customer id" does. A unique id only numbers the rows."""
        return self.column.role in ("name", "category") or self.repeats

    def language_of(self, label: str) -> Language | None:
        return self.language if label == self.labels[0] else None

    @cached_property
    def gloss(self) -> str:
        """The label that reads best in English; an analyst's alias says more than a header."""
        if self.definition:
            return " ".join(token.gloss for token in read_label(self.name))[:48]
        readings = [
            read_header(label, self.language_of(label)) for label in (*self.labels[1:], self.labels[0])
        ]
        best = min(readings, key=lambda tokens: (not tokens, sum(not token.known for token in tokens)))
        words = " ".join(token.gloss for token in best if token.kind != "symbol" or token.text == "%").split()
        return " ".join(words[:_MAX_GLOSS_WORDS]).lower()[:48]


def fields_of(table: Table) -> list[Field]:
    language = language_of_headers(column.name for column in table.columns)
    fields = [
        Field(
            column,
            (_without_unit(column), *table.glossary.columns.get(column.name, ())),
            language=language,
            repeats=column.role == "identifier"
            and column.distinct < 0.9 * (table.row_count - column.missing),
        )
        for column in table.columns
    ]
    taken = {field.name for field in fields}
    for measure in table.glossary.measures or list(_implied(fields)):
        if measure.words and measure.words[0] not in taken:
            role: Role = "rate" if measure.is_total else "amount"  # a total is not added up again
            fields.append(Field(Column(measure.words[0], "number", role, 0), measure.words, measure))
    for bands in table.glossary.bands:
        if bands.words and bands.words[0] not in taken:
            fields.append(Field(Column(bands.words[0], "text", "category", 0), bands.words, bands))
    return fields


def _implied(fields: list[Field]) -> Iterator[NamedMeasure]:
    numbers = [field for field in fields if field.column.kind == "number"]
    senses = {
        sense
        for field in numbers
        for label in field.labels
        for token in read_label(label)
        for sense in token.senses[:1]
    }
    for implied in implied_measures():
        factors = [[field for field in numbers if field.gloss in glosses] for glosses in implied["factors"]]
        if all(len(found) == 1 for found in factors) and senses.isdisjoint(implied["unless"]):
            formula = " * ".join(quote_column(found[0].name) for found in factors)
            yield NamedMeasure(words=implied["words"], formula=formula)


def _without_unit(column: Column) -> str:
    bare = column.name.replace(column.unit, " ").strip(" ,()[]_") if column.unit else ""
    return bare or column.name
