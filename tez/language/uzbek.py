"""Uzbek words taken apart into a stem and its endings."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from tez.language.data import settings
from tez.language.forms import Form
from tez.language.lexicon import Entry, Source, blur
from tez.language.script import fold

_ENDING_COST = 0.3
_SPOKEN_COST = 0.75  # guruhla is "group them" before it is "groups"
_SHORTEST_SPOKEN = 3
_PLURAL = "plural"
_COMPARATIVE = "comparative"


class _Ending(NamedTuple):
    slot: int
    role: str
    letters: str
    after: str  # what the stem must end in
    meaning: str


@cache
def _endings() -> dict[str, list[_Ending]]:
    """By last letter."""
    index: dict[str, list[_Ending]] = {}
    for number, slot in enumerate(settings("uz/endings")["slot"]):
        for spelling, meaning in slot["endings"].items():
            after, _, letters = spelling.rpartition("+")
            index.setdefault(letters[-1], []).append(_Ending(number, slot["role"], letters, after, meaning))
    return index


def _strip(form: Form, outer: _Ending | None, shortest: int) -> Iterator[Form]:
    in_verb = outer is not None and outer.role in ("tense", "verb")
    yield form._replace(stem=form.stem + "-") if in_verb else form
    for ending in _endings().get(form.stem[-1:], ()):
        stem = form.stem.removesuffix(ending.letters)
        if stem == form.stem or len(stem) < shortest or (outer and ending.slot >= outer.slot):
            continue
        if (ending.role == "verb" and not in_verb) or (ending.after and stem[-1:] not in ending.after):
            continue
        if ending.role == "spoken" and len(stem) < _SHORTEST_SPOKEN:
            continue
        if outer and f"{ending.letters}+{outer.letters}" in settings("uz/endings")["never_together"]:
            continue
        said = (ending.meaning,) if ending.meaning not in ("", _PLURAL, _COMPARATIVE, *form.endings) else ()
        inner = form._replace(
            stem=stem,
            cost=form.cost + (_SPOKEN_COST if ending.role == "spoken" else _ENDING_COST),
            endings=said + form.endings,
            plural=form.plural or ending.meaning == _PLURAL,
            degree="comparative" if ending.meaning == _COMPARATIVE else form.degree,
            fits_name=form.fits_name and ending.role == "case",
        )
        yield from _strip(inner, ending, shortest)
        if ending.role == "possessive":
            for changed, plain in settings("uz/endings")["before_possessive"]:
                if stem.endswith(changed):
                    yield from _strip(
                        inner._replace(stem=stem.removesuffix(changed) + plain), ending, shortest
                    )


@lru_cache(maxsize=16384)
def uzbek_forms(key: str) -> tuple[Form, ...]:
    """Every split of a folded word, whether or not the stem exists, plainest first."""
    imperative = Form("uz", key + "-", 0.2, fits_name=False)
    return tuple(sorted([*_strip(Form("uz", key), None, 2), imperative], key=lambda form: form.cost))


def detached_endings(key: str) -> tuple[str, ...] | None:
    """What an ending typed apart from its word means ("40 dan", "5ta"); None for any other word."""
    meanings = settings("uz/endings")["detached"].get(key)
    return None if meanings is None else tuple(meanings)


def loose(key: str) -> str:
    """Without any of the letters that a Russian keyboard lacks."""
    return blur(key).replace("o", "u")


def compares_after(entry: Entry, previous: str) -> bool:
    """Uzbek says "cheap from 100" for "cheaper than 100"."""
    return entry.spelled in settings("uz/endings")["comparing"].split() and fold(previous).endswith("dan")


def meaning_after(entry: Entry, previous: str | None) -> Entry | None:
    """The entry as the word before it decides, if it does. No `previous` means a label."""
    if previous is None:
        meaning = settings("uz/endings")["in_label"].get(entry.spelled)
        return Entry(entry.spelled, meaning, "subject") if meaning else None
    for rule in settings("uz/endings")["after"]:
        if entry.spelled in rule["senses"] and re.fullmatch(loose(rule["word"]), loose(fold(previous))):
            source: Source = "subject" if rule["use"] == "content" else "grammar"
            return Entry(entry.spelled, rule["senses"][entry.spelled], source, rule["use"])
    return None
