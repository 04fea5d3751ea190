"""Columns and values that a table does not have, for questions that must be asked back."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache

from tez.table import Column, Table
from tez.training.generator.fields import Field, families_of, names_of
from tez.training.generator.templates import shared
from tez.training.invented import TableSpec, load_spec, spec_files

_STEM = 4


def _stems(texts: Iterable[object]) -> set[str]:
    return {word[:_STEM] for text in texts for word in re.findall(r"[^\W\d_]{3,}", str(text).lower())}


def _traits(names: dict[str, list[str]]) -> set[str]:
    """Two columns that share one of these could be taken for each other."""
    families = families_of(names["en"]) - {"rate", "flow"}
    return _stems(name for each in names.values() for name in each) | {f"#{family}" for family in families}


@cache
def _everyones_columns() -> list[tuple[Field, set[str]]]:
    found = {}
    for spec in (column for path in spec_files() for column in load_spec(path).columns):
        names = names_of(spec)
        labels = [
            value for value in spec.values if isinstance(value, str) and len(value) > 3 and value[0].isalpha()
        ]
        if not all(names.values()) or "generic" in families_of(names["en"]):
            continue
        if spec.range:
            low, high = (Decimal(str(end)) for end in spec.range)
            kinds = {"num", "column", "rate" if "rate" in families_of(names["en"]) else "amount"}
            kinds |= families_of(names["en"]) & {"flow"}
            stranger = Field(Column(spec.name, "number", "amount", 100, 0, low, high), names, kinds, [], True)
        elif len(labels) > 2:
            column = Column(spec.name, "text", "category", len(labels), values=tuple(labels))
            stranger = Field(column, names, {"cat", "group", "column"}, labels, True)
        else:
            continue
        found[spec.en] = stranger, _traits(names)
    return list(found.values())


def _own_traits(spec: TableSpec, table: Table) -> set[str]:
    glossary = table.glossary
    texts = [
        *(text for column in table.columns for text in (column.name, *column.values)),
        *(alias for aliases in glossary.columns.values() for alias in aliases),
        *(
            word
            for entries in (glossary.terms, glossary.measures)
            for entry in entries
            for word in entry.words
        ),
    ]
    return _stems(texts).union(*(_traits(names_of(each)) for each in spec.columns), _traits(names_of(spec)))


def strange_columns(spec: TableSpec, table: Table) -> list[Field]:
    own = _own_traits(spec, table)
    return [stranger for stranger, traits in _everyones_columns() if own.isdisjoint(traits)]


def strange_names(spec: TableSpec, table: Table) -> dict[str, list[list[str]]]:
    """By family, the names that the table lacks, each in Latin and in Cyrillic."""
    own = _own_traits(spec, table)
    return {
        family: [name.split("|") for name in names if own.isdisjoint(_stems([name]))]
        for family, names in shared().strange_names.items()
    }
