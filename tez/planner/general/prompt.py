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
    lines += _previous_plan(previous, handles, listed)
    lines.append(f"Question: {' '.join(links.question.split())}")
    lines.append(f"Linked: {' '.join(_linked_words(links, handles))}")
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
    facts: list[str] = ["snapshot date" if field.name == handles.table.snapshot_column else column.role]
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


def _previous_plan(previous: Plan | None, handles: Handles, listed: dict[str, str]) -> Iterator[str]:
    if previous is None:
        return
    try:
        words = " ".join(spell(previous, handles, carried_only=True))
    except Inexpressible:
        return
    carried = {handle: _carried(each, listed) for handle, each in handles.literals.items() if not each.tokens}
    meanings = ", ".join(f"{handle} is {meaning}" for handle, meaning in carried.items() if meaning)
    yield f"Previous plan: {words}{meanings and f' ({meanings})'}"


def _carried(literal: Literal, listed: dict[str, str]) -> str:
    """A cell outside the listed categories is never shown."""
    if literal.kind != "value":
        return literal.period or f"{literal.number:f}"
    return next((_quoted(values[0]) for name, values in literal.values.items() if name in listed), "")


def _linked_words(links: Links, handles: Handles) -> Iterator[str]:
    """The question word by word in English, with handles in brackets after the words that they stand for."""
    marks: dict[int, list[str]] = defaultdict(list)
    for mention in links.mentions:
        if handle := handles.of_column(mention.column):
            marks[max(mention.tokens)].append(handle if mention.is_sure else f"maybe {handle}")
    for handle, literal in handles.literals.items():
        if literal.tokens:
            marks[max(literal.tokens)] += _places(handle, literal, handles)
    for index, token in enumerate(links.phrase.tokens):
        is_foreign = links.phrase.language != "en" and token.kind == "word" and token.known
        yield from filter(None, [token.gloss if is_foreign else token.period or token.text, *token.endings])
        if marks[index]:
            yield f"[{' or '.join(dict.fromkeys(marks[index]))}]"


def _places(handle: str, literal: Literal, handles: Handles) -> list[str]:
    if literal.kind != "value":
        return [handle]
    held = [*literal.values, *literal.terms]
    columns = filter(None, map(handles.of_column, held or literal.fragments))
    return [f"{column} {'=' if held else 'contains'} {handle}" for column in columns]
