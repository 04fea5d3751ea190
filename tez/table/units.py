"""Finds the unit and its scale in a header or a title."""

import re
from functools import lru_cache

from tez.table.vocabulary import APOSTROPHES, data_file, word_list, words_of

_TOKEN = re.compile(rf"[^\W_](?:[^\W_]|[{APOSTROPHES}])*\.?|[^\w\s]")
_ASIDE = re.compile(r"[(\[]([^()\[\]]+)[)\]]|,\s*([^,()]+)$")
# "Loans over 100 million" states a threshold, not a unit. A year may stand before either.
_AFTER_NUMBER = re.compile(r"(?<![\d])\d{1,3}\s*$")


@lru_cache(maxsize=4096)
def scale_of(unit: str | None) -> int:
    scales = data_file("units")["scales"]
    return next((int(each) for each in scales if word_list("units", "scales", each).occurs_in(unit or "")), 1)


@lru_cache(maxsize=4096)
def currency_named(text: str) -> str | None:
    """The ISO code of the currency that `text`, as a whole, names."""
    codes: dict[str, list[str]] = data_file("units")["currencies"]
    return next((code for code in codes if word_list("units", "currencies", code).is_all_of(text)), None)


def _is_unscaled_unit(text: str) -> bool:
    return currency_named(text) is not None or word_list("units", "other").is_all_of(text)


def is_unit(text: str) -> bool:
    """Whether `text` is a unit and nothing else: "кг", "млн сум"."""
    first, _, rest = words_of(text).partition(" ")
    return _is_unscaled_unit(text) or (scale_of(first) > 1 and (not rest or _is_unscaled_unit(rest)))


@lru_cache(maxsize=4096)
def unit_in(text: str) -> str | None:
    """The unit as `text` words it: "млрд сум" in "Активы, млрд сум"."""
    tokens = list(_TOKEN.finditer(text))
    for index, token in enumerate(tokens):
        if scale_of(token[0]) > 1 and not _AFTER_NUMBER.search(text, 0, token.start()):
            ends = [each.end() for each in tokens[index : index + 3] if words_of(each[0])]
            end = max((end for end in ends if is_unit(text[token.start() : end])), default=token.end())
            return text[token.start() : end].replace("_", " ")
    for aside in _ASIDE.finditer(text):
        inside = (aside[1] or aside[2]).strip()
        if is_unit(inside):
            return inside
    if "%" in text:
        return "%"
    return next((token[0] for token in tokens if _states_currency(token[0])), None)


def _states_currency(word: str) -> bool:
    """A code, a sign or "in soums", but not any mention of a currency: "Курс доллара" is not in dollars."""
    code, folded = currency_named(word), words_of(word)
    if code is None:
        return False
    return folded == code.lower() or not folded.isalpha() or word_list("units", "in_currency").is_all_of(word)
