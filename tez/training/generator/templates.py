"""The phrasing files, and the template language that plans.toml describes."""

import random
import re
import tomllib
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict

from tez.resources import resource

# Private-use characters, so that a table's own text is never taken for one of the template's marks.
JOIN, PLACE, BEFORE_NOUN, AFTER_NOUN, HOLE, SENTENCE = MARKS = "\ue000\ue001\ue002\ue003\ue004\ue005"
_TO_MARKS = str.maketrans("+^<>*?", MARKS)
_TOKEN = re.compile(r"\{[^}]+\}|[(|)]|[^{(|)]+")


class UnfitError(Exception):
    """The table has nothing for a slot."""


class Slot(NamedTuple):
    name: str
    form: str


Choice = list[list["str | Slot | Choice"]]


class Option(NamedTuple):
    weight: float
    plan: str
    previous: str | None = None


class Shared(BaseModel):
    model_config = ConfigDict(extra="forbid")
    families: dict[str, re.Pattern[str]]
    strange_names: dict[str, list[str]]
    rules: dict[str, dict[str, Option]]


class Language(BaseModel):
    model_config = ConfigDict(extra="forbid")
    endings: list[tuple[str, str]]
    small_numbers: list[str]  # from two
    ordinals: list[str]  # from the second
    months: list[str]
    weekdays: list[str]
    words: dict[str, str]
    rules: dict[str, dict[str, str]]


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(resource(f"domains/training/phrasing/{name}.toml").read_text(encoding="utf-8"))


@cache
def shared() -> Shared:
    return Shared.model_validate(_load("plans"))


@cache
def language_named(code: str) -> Language:
    return Language.model_validate(_load(code))


@cache
def _parse(template: str) -> Choice:
    lines = "|".join(template.splitlines())
    return _parse_choice(iter(_TOKEN.findall(lines.translate(_TO_MARKS))))


def _parse_choice(tokens: Iterator[str]) -> Choice:
    choice: Choice = [[]]
    for token in tokens:
        if token == ")":
            break
        if token == "|":
            choice.append([])
        elif token.startswith("{"):
            choice[-1].append(Slot(*token[1:-1].partition(":")[::2]))
        else:
            choice[-1].append(_parse_choice(tokens) if token == "(" else token)
    return choice


def expand(template: str, fill: Callable[[Slot], str], chance: random.Random) -> str:
    def one_of(choice: Choice) -> str:
        return "".join(
            part if isinstance(part, str) else fill(part) if isinstance(part, Slot) else one_of(part)
            for part in chance.choice(choice)
        )

    return one_of(_parse(template))


def join_endings(text: str, language: Language) -> str:
    if JOIN in text:
        for pattern, replacement in language.endings:
            text = re.sub(pattern.replace("~", JOIN), replacement, text)
    return text.replace(JOIN, "")
