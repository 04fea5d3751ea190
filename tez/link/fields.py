"""What a plan can name: the table's columns, and the glossary's measures and bands."""

from dataclasses import dataclass

from tez.language import read_label
from tez.table import Column, NamedBands, NamedMeasure, Table

_MAX_GLOSS_WORDS = 6


@dataclass(frozen=True, eq=False)
class Field:
    column: Column
    labels: tuple[str, ...]  # the header without its unit, then its aliases
    definition: NamedMeasure | NamedBands | None = None

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def gloss(self) -> str:
        """The label that reads best in English; an analyst's alias says more than a header."""
        readings = [read_label(label) for label in (*self.labels[1:], self.labels[0])]
        best = min(readings, key=lambda tokens: (not tokens, sum(not token.known for token in tokens)))
        words = " ".join(token.gloss for token in best if token.kind != "symbol" or token.text == "%").split()
        return " ".join(words[:_MAX_GLOSS_WORDS]).lower()[:48]


def fields_of(table: Table) -> list[Field]:
    fields = [
        Field(column, (_without_unit(column), *table.glossary.columns.get(column.name, ())))
        for column in table.columns
    ]
    taken = {field.name for field in fields}
    for measure in table.glossary.measures:
        if measure.words and measure.words[0] not in taken:
            fields.append(Field(Column(measure.words[0], "number", "amount", 0), measure.words, measure))
    for bands in table.glossary.bands:
        if bands.words and bands.words[0] not in taken:
            fields.append(Field(Column(bands.words[0], "text", "category", 0), bands.words, bands))
    return fields


def _without_unit(column: Column) -> str:
    bare = column.name.replace(column.unit, " ").strip(" ,()[]_") if column.unit else ""
    return bare or column.name
