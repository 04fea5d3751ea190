"""What a chat model reads. This is also all that a server is sent about a table."""

import hashlib
import json
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from tez.link import Field, Links, Literal
from tez.plan.steps import Plan
from tez.planner.codec import Inexpressible, spell
from tez.planner.handles import Handles
from tez.planner.vocabulary import END
from tez.resources import resource
from tez.table import NamedBands, NamedMeasure

REPLY_START = "Plan:"
_LAYOUT = 1  # raise this when `request` lays out a question differently
_LISTED_ROLES = ("category", "code", "flag")
_LISTED_CHARACTERS = 600
_LONGEST_TEXT = 80


@cache
def _lesson() -> dict[str, Any]:
    return tomllib.loads(resource("domains/prompts/general.toml").read_text(encoding="utf-8"))


def lesson_hash() -> str:
    return hashlib.sha256(json.dumps([_LAYOUT, _lesson()]).encode()).hexdigest()


def conversation(last: str) -> list[dict[str, str]]:
    """The instructions and examples, then `last`. No system turn, since some templates refuse one."""
    messages = []
    for example in _lesson()["examples"]:
        messages.append({"role": "user", "content": example["request"].strip()})
        messages.append({"role": "assistant", "content": f"{REPLY_START} {example['plan']} {END}"})
    messages[0]["content"] = f"{_lesson()['instructions']}\n{messages[0]['content']}"
    return [*messages, {"role": "user", "content": last}]


def request(links: Links, handles: Handles, previous: Plan | None) -> str:
    """The table comes first, so that its tokens stay cached from one question to the next."""
    listed = _listed_values(handles)
    lines = ["Table:", *(_column(handle, field, handles, listed) for handle, field in handles.fields.items())]
    lines += _glossary(handles)
    lines += _previous_plan(previous, handles)
    lines.append(f"Question: {' '.join(links.question.split())}")
    if links.phrase.language != "en":
        lines.append(f"Word by word: {' '.join(_glosses(links))}")
    if hints := [*_mentions(links, handles), *_literals(links, handles, listed)]:
        lines.append(f"Links: {'; '.join(hints)}")
    return "\n".join(lines).encode("utf-8", "replace").decode()


def _quoted(text: object) -> str:
    return json.dumps(str(text)[:_LONGEST_TEXT], ensure_ascii=False)


def _listed_values(handles: Handles) -> dict[str, str]:
    """The values of columns of categories, shortest lists first, while they fit."""
    lists = {
        field.name: ", ".join(map(_quoted, field.column.values))
        for field in handles.fields.values()
        if field.column.role in _LISTED_ROLES and field.column.values
    }
    listed, room = {}, _LISTED_CHARACTERS
    for name in sorted(lists, key=lambda name: len(lists[name])):
        room -= len(lists[name])
        if room >= 0:
            listed[name] = lists[name]
    return listed


def _column(handle: str, field: Field, handles: Handles, listed: dict[str, str]) -> str:
    column = field.column
    known = (field.name, *field.labels)
    meanings = [*field.labels[1:], *([] if field.gloss in map(str.lower, known) else [field.gloss])]
    facts = ["snapshot date" if field.name == handles.table.snapshot_column else column.role]
    if column.unit:
        facts.append(f"in {_quoted(column.unit)}")
    if any(meanings):
        facts.append("means " + ", ".join(map(_quoted, filter(None, meanings))))
    if isinstance(field.definition, NamedMeasure):
        facts.append(f"formula {_quoted(field.definition.formula)}")
    elif isinstance(field.definition, NamedBands):
        facts.append(f"bands of {_quoted(field.definition.column)}")
    if field.name in listed:
        facts.append(f"values {listed[field.name]}")
    return f"{handle} {_quoted(field.name)}: {'; '.join(facts)}"


def _glossary(handles: Handles) -> Iterator[str]:
    """Only the terms that the question uses: a plan can point at no others."""
    literals = handles.literals.values()
    used = {
        (name, "=", str(value))
        for each in literals
        for name, values in each.values.items()
        for value in values
    }
    used |= {(name, test.op, str(test.scalars[0])) for each in literals for name, test in each.terms.items()}
    terms = [
        f"{_quoted(term.words[0])} is {handles.of_column(term.column)} {term.op} {_quoted(term.value)}"
        for term in handles.table.glossary.terms
        if term.words and (term.column, term.op, str(term.value)) in used and handles.of_column(term.column)
    ]
    if terms:
        yield f"Glossary: {'; '.join(terms)}"


def _previous_plan(previous: Plan | None, handles: Handles) -> Iterator[str]:
    try:
        if previous:
            yield f"Previous plan: {' '.join(spell(previous, handles, carried_only=True))}"
    except Inexpressible:
        return


def _glosses(links: Links) -> Iterator[str]:
    for token in links.phrase.tokens:
        yield from filter(None, [token.gloss if token.kind == "word" and token.known else token.text])
        yield from (f"({ending})" for ending in token.endings)


def _mentions(links: Links, handles: Handles) -> Iterator[str]:
    named: dict[frozenset[int], list[str]] = defaultdict(list)
    for mention in links.mentions:
        if handle := handles.of_column(mention.column):
            named[mention.tokens].append(handle if mention.is_sure else f"maybe {handle}")
    for tokens in sorted(named, key=min):
        yield f"{_quoted(links.text_of(tokens))} is {' or '.join(dict.fromkeys(named[tokens]))}"


def _literals(links: Links, handles: Handles, listed: dict[str, str]) -> Iterator[str]:
    for handle, literal in handles.literals.items():
        if literal.kind == "value":
            yield f"{handle} is {_value(literal, links, handles, listed)}"
        else:
            yield f"{handle} is {literal.period or f'{literal.number:f}' + '%' * literal.percent}"


def _value(literal: Literal, links: Links, handles: Handles, listed: dict[str, str]) -> str:
    """In the question's words, not the cell's: a cell outside the listed categories is never shown."""
    held = [*literal.values, *literal.terms]
    place = "a value of" if held else "text inside"
    columns = " or ".join(filter(None, map(handles.of_column, held or literal.fragments)))
    if literal.tokens:
        return f"{_quoted(links.text_of(literal.tokens))}, {place} {columns}"
    cells = [values[0] for name, values in literal.values.items() if name in listed]
    return f"{_quoted(cells[0]) if cells else 'from the previous plan'}, {place} {columns}"
