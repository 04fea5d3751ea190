"""What linking knows about words, from domains/lexicon/linking.toml."""

import tomllib
from collections.abc import Iterable
from functools import cache
from typing import Any

from tez.language.tokens import Phrase, Token
from tez.resources import resource


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(resource("domains/lexicon/linking.toml").read_text(encoding="utf-8"))


def searches_text(tokens: Iterable[Token]) -> bool:
    return any(word in _data()["text_search"] for token in tokens for word in (token.gloss, *token.senses[:1]))


def is_grouped_by(phrase: Phrase, first: int, last: int) -> bool:
    """Whether the words from `first` to `last` stand where a grouping's key does."""
    places = _data()["grouping"][phrase.language[:2]]
    before, after = phrase.tokens[:first][-1:], phrase.tokens[last + 1 :][:1]
    return any(token.gloss in places[side] for side, near in (("before", before), ("after", after)) for token in near)


def implied_measures() -> list[dict[str, Any]]:
    return list(_data()["implied"])


def code_names(header: Iterable[Token]) -> dict[str, str]:
    return {code: name for token in header for sense in token.senses for code, name in _data()["codes"].get(sense, {}).items()}


def unit_of(token: Token) -> tuple[str, int] | None:
    """What the word measures, and its size among the units for that."""
    for quantity, sizes in _data()["units"].items():
        for size, words in sizes.items():
            if token.key in words or (token.senses and token.senses[0] in words):
                return quantity, int(size)
    return None
