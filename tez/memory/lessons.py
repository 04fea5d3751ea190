"""One thing that the analyst teaches, checked against the table and written into a glossary's text."""

import re
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from rapidfuzz import process, utils
lazy import tomlkit

from tez.engine import run_plan
from tez.engine.units import own_unit
from tez.errors import TezError
from tez.language import fold, read_question
from tez.memory.thresholds import with_unit
from tez.plan import expressions as x
from tez.plan.notation import parse_formula
from tez.plan.spelling import quote_column
from tez.plan.steps import Compute, ComputeArgs, Plan
from tez.table import Column, Table
from tez.table.units import unit_in

OPERATORS = ("=", "!=", "<", "<=", ">", ">=")
_LISTS = ("terms", "measures", "bands")


@dataclass(frozen=True)
class Lesson:
    """A word names a column; with a value, a condition on it; or else a formula."""

    word: str
    column: str | None = None
    value: str | int | float | None = None
    op: str = "="
    formula: str | None = None
    unit: str | None = None  # of the value; the table's, filled in when the lesson is checked

    @property
    def written_value(self) -> str | int | float | None:
        return (
            with_unit(self.value, self.unit)
            if self.unit and isinstance(self.value, int | float)
            else self.value
        )

    @property
    def meaning(self) -> str:
        if self.formula is not None or self.value is None:
            return self.formula or self.column or ""
        return f"{self.column} {self.op} {self.written_value}"


def checked(lesson: Lesson, table: Table) -> Lesson:
    """The lesson with its column, value and formula spelled as the table has them."""
    lesson = replace(lesson, word=" ".join(lesson.word.split()))
    if not lesson.word.isprintable() or not any(letter.isalpha() for letter in lesson.word):
        raise TezError("The word to teach must have letters, and no control characters")
    if (lesson.column is None) == (lesson.formula is None):
        raise TezError("A word stands for either a column or a formula")
    if lesson.op not in OPERATORS:
        raise TezError(f"The operator must be one of {' '.join(OPERATORS)}")
    if lesson.value is None and lesson.op != "=":
        raise TezError(f"The operator {lesson.op} needs a value")
    if lesson.formula is not None:
        if lesson.value is not None:
            raise TezError("A formula takes no value")
        if any(column.name == lesson.word for column in table.columns):
            raise TezError(f"{lesson.word!r} is already the name of a column")
        return replace(lesson, formula=_formula(lesson.formula, table))
    column = table.column(
        _among(lesson.column or "", [each.name for each in table.columns], "The table has no column")
    )
    value = None if lesson.value is None else _value(str(lesson.value), lesson.op, column)
    # A unit in the header cannot change without the column's name changing too.
    unit = own_unit(column, table)
    may_change = value and column.kind == "number" and unit and unit != unit_in(column.name)
    return replace(lesson, column=column.name, value=value, unit=unit if may_change else None)


def _among(typed: str, names: list[str], complaint: str) -> str:
    alike = [typed] if typed in names else [name for name in names if fold(name) == fold(typed)]
    if len(alike) != 1:
        nearest = [
            repr(name)
            for name, _, _ in process.extract(typed, names, processor=utils.default_process, limit=3)
        ]
        raise TezError(f"{complaint} {typed!r}; the nearest: {', '.join(nearest)}")
    return alike[0]


def _value(typed: str, op: str, column: Column) -> str | int | float:
    if column.kind == "text":
        if op not in ("=", "!="):
            raise TezError(f"{column.name!r} holds text, so the operator must be = or !=")
        values = [str(value) for value in column.values]
        return _among(typed, values, f"{column.name!r} has no value") if values else typed
    if column.kind == "date":
        try:
            return date.fromisoformat(typed).isoformat()
        except ValueError as error:
            raise TezError(f"{column.name!r} holds dates: write {typed!r} as YYYY-MM-DD") from error
    tokens = read_question(typed).tokens
    if len(tokens) != 1 or tokens[0].number is None or tokens[0].multiplied or tokens[0].percent:
        raise TezError(
            f"{column.name!r} holds numbers: write {typed!r} in digits, as the column would have it"
        )
    return x.plan_number(tokens[0].number)


def _formula(typed: str, table: Table) -> str:
    if "[" not in typed:
        names = {column.name.lower(): column.name for column in table.columns}
        bare = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        typed = re.sub(
            rf"(?<!\w)({bare})(?!\w)",
            lambda found: quote_column(names.get(found[0].lower(), found[0])),
            typed,
            flags=re.IGNORECASE,
        )
    run_plan(Plan(steps=(Compute(args=ComputeArgs(value=parse_formula(typed))),)), table)
    return typed.strip()


def with_lesson(text: str, lesson: Lesson) -> str:
    """A glossary's text in which the word means this and nothing else. Comments and layout stay."""
    document = tomlkit.parse(without_word(text, lesson.word))
    if lesson.formula is None and lesson.value is None:
        _add_word(document.setdefault("columns", tomlkit.table()), lesson.column or "", lesson.word)
        return tomlkit.dumps(document)
    section, meaning = "terms", {"column": lesson.column, "op": lesson.op, "value": lesson.written_value}
    if lesson.formula is not None:
        section, meaning = "measures", {"formula": lesson.formula}
    entries = document.setdefault(section, tomlkit.aot())
    for entry in entries:
        if all(entry.get(key, "=") == wanted for key, wanted in meaning.items()):
            _add_word(entry, "words", lesson.word)
            break
    else:
        entries.append({"words": [lesson.word], **meaning})
    return tomlkit.dumps(document)


def without_word(text: str, word: str) -> str:
    document = tomlkit.parse(text)
    columns = document.get("columns", {})
    for name in list(columns):
        _remove_word(columns, name, word)
    for section in _LISTS:
        entries = document.get(section, [])
        for place, entry in reversed(list(enumerate(entries))):
            # An emptied entry stays if somebody's comment would go with it.
            if _remove_word(entry, "words", word) and not entry["words"] and "#" not in entry.as_string():
                del entries[place]
        if section in document and not entries:
            del document[section]
    return tomlkit.dumps(document)


def _add_word(holder: Any, key: str, word: str) -> None:
    if isinstance(words := holder.get(key), list):
        words.append(word)
    else:
        holder[key] = [word] if words is None else [str(words), word]


def _remove_word(holder: Any, key: str, word: str) -> bool:
    words = holder[key]
    if isinstance(words, str):
        if is_same := fold(words) == fold(word):
            holder[key] = []
        return is_same
    places = [place for place, each in enumerate(words) if fold(each) == fold(word)]
    for place in reversed(places):
        del words[place]
    return bool(places)
