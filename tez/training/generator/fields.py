"""A table's columns as the generator sees them: what they are called and which slots they can fill."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime

from tez.table import Column, Table
from tez.table.vocabulary import word_list
from tez.training.generator.templates import shared
from tez.training.invented import ColumnSpec, TableSpec

LANGUAGES = ("en", "ru", "uz")
_CYRILLIC = re.compile("[а-яё]", re.IGNORECASE)
_SHORTEST_LABEL = 3
_MEASURE_FAMILIES = ("age", "price", "weight", "pay", "size", "units")


@dataclass(eq=False)
class Field:
    column: Column
    names: dict[str, list[str]]  # by language
    kinds: set[str]
    labels: list[str] = field(default_factory=list)  # the values that name themselves, without the column
    is_stranger: bool = False  # belongs to another table

    @property
    def days(self) -> tuple[date, date]:
        first, last = (
            end.date()
            if isinstance(end, datetime)
            else end
            if isinstance(end, date)
            else date(int(end or 1), 7, 1)
            for end in (self.column.minimum, self.column.maximum)
        )
        return first, last


def names_of(spec: ColumnSpec | TableSpec) -> dict[str, list[str]]:
    return {language: [name for name in getattr(spec, language).split("|") if name] for language in LANGUAGES}


def families_of(english: list[str]) -> set[str]:
    return {
        family
        for family, pattern in shared().families.items()
        if any(pattern.search(name.lower()) for name in english)
    }


def in_language(words: tuple[str, ...], language: str) -> list[str]:
    """A glossary lists English, then Russian, then Uzbek."""
    cyrillic = [index for index, word in enumerate(words) if _CYRILLIC.search(word)]
    if not cyrillic:
        return list(words)
    chosen = {
        "en": words[: cyrillic[0]],
        "ru": [words[index] for index in cyrillic],
        "uz": words[cyrillic[0] :],
    }
    return [word for word in chosen[language] if language == "ru" or not _CYRILLIC.search(word)] or list(
        words
    )


def fields_of(spec: TableSpec, table: Table) -> list[Field]:
    seen = Counter(str(value).lower() for column in table.columns for value in column.values)
    fields = []
    for column_spec in spec.columns:
        column, names = table.column(column_spec.name), names_of(column_spec)
        if not all(names.values()) or not column.distinct:
            continue
        labels = [
            value
            for value in column.values
            if isinstance(value, str) and len(value) >= _SHORTEST_LABEL and seen[value.lower()] == 1
            if not value[0].isdigit()
            and not any(word_list("roles", side).is_all_of(value) for side in ("yes", "no"))
        ]
        kinds = _kinds(column, column_spec, families_of(names["en"]), len(labels) > 1)
        if column.role == "code" and all(term.column != column.name for term in table.glossary.terms):
            kinds.add("unexplained")
        fields.append(Field(column, names, kinds, labels))
    _mark_times([each for each in fields if "anytime" in each.kinds])
    # "Older" or "cheaper" names a column only where there is just one of its kind.
    for family in _MEASURE_FAMILIES:
        if len(members := [each for each in fields if family in each.kinds]) > 1:
            for each in members:
                each.kinds.remove(family)
    return fields


def _kinds(column: Column, spec: ColumnSpec, families: set[str], has_labels: bool) -> set[str]:
    kinds = {"column", *(["gappy"] if column.missing else [])}
    if column.role in ("date", "year"):
        return kinds | {"anytime"} | ({"anydate", *families & {"due"}} if column.kind == "date" else set())
    if spec.serial is not None or column.role == "identifier":
        return kinds | {"id"}
    if column.flag:
        return kinds | {"flag", "group"}
    if column.role == "name":
        return kinds | {"name", "text"}
    if column.role == "category":
        return kinds | {
            "cat",
            "group",
            *({"label", "text", *families & {"place", "person"}} if has_labels else ()),
        }
    if column.role in ("code", "month"):
        return kinds | ({"group", "code", *families & {"sex"}} if column.role == "code" else set())
    is_rate = column.role == "rate" or "rate" in families
    if not is_rate and ("flow" in families or column.scale > 1):
        kinds.add("flow")  # named with no word for a total, it still means one
    return kinds | {"num", "rate" if is_rate else "amount", *families.intersection(_MEASURE_FAMILIES)}


def _mark_times(times: list[Field]) -> None:
    """The main time column is the one that a bare "in 2024" is about."""
    main = [each for each in times if not word_list("roles", "side_date").occurs_in(each.column.name)]
    for each in sorted(main, key=lambda each: each.column.kind != "date")[:1]:
        each.kinds |= {"time", "date", "clock"} if each.column.kind == "date" else {"time", "year"}
        each.kinds |= {"stamp"} if each.column.has_time else set()
    dates = sorted((each for each in times if "anydate" in each.kinds), key=lambda each: each.days)
    if len(dates) > 1:
        dates[-2].kinds.add("start")
        dates[-1].kinds.add("end")
