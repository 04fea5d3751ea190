"""Finds the unit and its scale in a header or a title."""

import re
from functools import lru_cache

from tez.table.vocabulary import APOSTROPHES, data_file, word_list, words_of

_TOKEN = re.compile(rf"[^\W_](?:[^\W_]|[{APOSTROPHES}])*\.?|[^\w\s]")
_ASIDE = re.compile(r"[(\[]([^()\[\]]+)[)\]]|,\s*([^,()]+)$")
# Longer than this, a currency's word is too specific to be anything else ("sum" and "р" can be).
_AMBIGUOUS_LETTERS = 3


def scale_of(unit: str | None) -> int:
    scales = data_file("units")["scales"]
    return next(
        (int(scale) for scale in scales if word_list("units", "scales", scale).occurs_in(unit or "")), 1
    )


def currency_named(text: str) -> str | None:
    """The ISO code of the currency that `text`, as a whole, names."""
    codes: dict[str, list[str]] = data_file("units")["currencies"]
    return next((code for code in codes if word_list("units", "currencies", code).is_all_of(text)), None)


def _is_unit(text: str) -> bool:
    return currency_named(text) is not None or word_list("units", "other").is_all_of(text)


@lru_cache(maxsize=4096)
def unit_in(text: str) -> str | None:
    """The unit as `text` words it: "млрд сум" in "Активы, млрд сум"."""
    tokens = list(_TOKEN.finditer(text))
    for index, token in enumerate(tokens):
        if scale_of(token[0]) > 1:
            named = [
                each for each in tokens[index + 1 : index + 3] if _is_unit(text[token.end() : each.end()])
            ]
            end = max((each.end() for each in named if words_of(each[0])), default=token.end())
            return text[token.start() : end].replace("_", " ")
    for aside in _ASIDE.finditer(text):
        inside = (aside[1] or aside[2]).strip()
        if _is_unit(inside):
            return inside
    if "%" in text:
        return "%"
    for token in tokens:
        code = currency_named(token[0])
        word = words_of(token[0])
        if code and (word == code.lower() or not word.isalpha() or len(word) > _AMBIGUOUS_LETTERS):
            return token[0]
    return None
