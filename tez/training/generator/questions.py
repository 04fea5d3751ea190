"""Draws questions in the proportions that plans.toml gives."""

import random
from contextlib import suppress
from dataclasses import replace

from tez.table import Table
from tez.training.generator.draft import Draft
from tez.training.generator.fields import LANGUAGES
from tez.training.generator.slots import Subject
from tez.training.generator.templates import UnfitError, shared
from tez.training.invented import TableSpec, Written

_MISSING_SHARE = 0.095
_UNRELATED_PREVIOUS_SHARE = 0.07
_WORDS_TO_STAND_ALONE = 5
_TRIES_FOR_A_KIND = 4
_TRIES_FOR_A_QUESTION = 50


def generate(
    spec: TableSpec, table: Table, count: int, seed: int, languages: tuple[str, ...] = LANGUAGES
) -> list[Written]:
    """`count` different questions, or fewer if the table does not allow so many."""
    chance, subject = random.Random(f"{seed} {table.name}"), Subject(spec, table)
    kinds = shared().rules["question"]
    weights = [option.weight for option in kinds.values()]
    questions: dict[tuple[str, str | None], Written] = {}
    last_plan = None
    for _ in range(count * _TRIES_FOR_A_QUESTION):
        if len(questions) == count:
            break
        kind = chance.choices(list(kinds), weights)[0]
        question = _draw(subject, kind, chance.choice(languages), chance)
        if question is None:
            continue
        if _stands_alone(question) and chance.random() < _UNRELATED_PREVIOUS_SHARE:
            question = replace(question, previous=last_plan)
        elif not question.notation.startswith("ask "):
            last_plan = question.notation
        questions.setdefault((question.text, question.previous), question)
    return list(questions.values())


def _stands_alone(question: Written) -> bool:
    """After another question, a short or vague one would fairly be read as following it up."""
    is_full = len(question.text.split()) >= _WORDS_TO_STAND_ALONE and question.notation != "ask vague"
    return is_full and question.previous is None


def _draw(subject: Subject, kind: str, language: str, chance: random.Random) -> Written | None:
    is_missing = chance.random() < _MISSING_SHARE and kind != "ask"
    for _ in range(_TRIES_FOR_A_KIND):
        with suppress(UnfitError):
            return Draft(subject, language, chance).write(kind, is_missing)
    return None
