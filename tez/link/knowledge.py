"""What linking knows about words, from domains/lexicon/linking.toml."""

import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, Literal

from tez.language.tokens import Phrase, Token
from tez.resources import resource

_TELLING_CODES = 12


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(resource("domains/lexicon/linking.toml").read_text(encoding="utf-8"))


def searches_text(tokens: Iterable[Token]) -> bool:
    return any(
        word in _data()["text_search"] for token in tokens for word in (token.gloss, *token.senses[:1])
    )


def stands_as(
    part: Literal["grouping", "breakdown", "counted", "counting"], phrase: Phrase, words: frozenset[int]
) -> bool:
    """Whether these words stand where a grouping's key does, or the thing that is counted."""
    places = _data()[part][phrase.language[:2]]
    before, after = phrase.tokens[: min(words)][-1:], phrase.tokens[max(words) + 1 :][:1]
    return any(
        token.gloss in places[side] for side, near in (("before", before), ("after", after)) for token in near
    )


def demands(gloss: str) -> list[list[str]]:
    """Sets of the notation's words; a plan for a question with this gloss has a word of each."""
    return [demand["words"] for demand in _data()["demands"] if gloss in demand["glosses"]]


def is_below_zero(before: Sequence[Token]) -> bool:
    """Whether the words before a number give it a sign: "below minus 5", but not "price minus 5"."""
    signs = _data()["signs"]
    if not before or before[-1].gloss not in signs["negative"]:
        return False
    return len(before) == 1 or before[-2].use != "content" or before[-2].gloss.endswith(signs["comparative"])


def listed(subject: str) -> list[str]:
    return list(_data()[subject])


def listed_pairs(subject: str) -> dict[str, str]:
    return dict(_data()[subject])


def implied_measures() -> list[dict[str, Any]]:
    return list(_data()["implied"])


def bound_words(kind: str) -> list[str]:
    return list(_data()["bounds"][kind])


def opposites(flag: Sequence[Token]) -> list[str]:
    """The words for the rows where a yes-or-no column of this name says no."""
    names = (" ".join(token.gloss for token in flag), *(flag[0].senses[:1] if len(flag) == 1 else ()))
    found = next(filter(None, map(_data()["opposites"].get, names)), "")
    return [word.replace("_", " ") for word in found.split()]


def code_names(header: Iterable[Token], values: Sequence[str]) -> dict[str, str]:
    """What each value stands for, if the header or the values themselves show which codes these are."""
    senses = {sense for token in header for sense in token.senses}
    names: dict[str, str] = {}
    for subjects, codes in _data()["codes"].items():
        known = {value: codes[key] for value in values if (key := value.upper().strip(".")) in codes}
        if not senses.isdisjoint(subjects.split()) or len(known) >= max(_TELLING_CODES, 0.8 * len(values)):
            names |= known
    return names


def unit_of(token: Token) -> tuple[str, int] | None:
    """What the word measures, and its size among the units for that."""
    for quantity, sizes in _data()["units"].items():
        for size, words in sizes.items():
            if token.key in words or (token.senses and token.senses[0] in words):
                return quantity, int(size)
    return None
