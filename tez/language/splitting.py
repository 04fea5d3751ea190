"""Words that a header runs together: faminc, lnwage, gdppc, hoursperweek."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise

from tez.language.data import settings
from tez.language.english import english_forms, everyday_words, is_english, is_everyday
from tez.language.lexicon import lexicon
from tez.language.readings import readings

# camelCase, and the end of an acronym in "USDRate" but not in "IDs".
_HUMP = re.compile(r"(?<=[a-zа-я])(?=[A-ZА-Я])|(?<=[A-ZА-Я])(?=[A-ZА-Я][a-zа-я]{2})")
# What a part costs. The cheapest split wins, unless it is too dear for a word of its length.
_WORD, _SHORT_WORD, _AFFIX, _RARE, _LETTER, _CLIPPED = 1.0, 1.2, 1.45, 1.5, 1.6, 2.0
_COST_A_LETTER, _DEAREST = 0.72, 4.5
_LONGEST = 24

Split = tuple[float, tuple[int, ...]]  # its cost, and where each part ends


@cache
def _affixes(place: str) -> frozenset[str]:
    return frozenset(settings("en/forms")["run_together"][place].split())


@cache
def _clippings() -> frozenset[str]:
    return frozenset(word[:size] for word in everyday_words() if len(word) > 6 for size in (3, 4))


@lru_cache(maxsize=65536)
def _word_cost(part: str) -> float | None:
    if len(part) < 3 or part in _affixes("never"):
        return None
    lemma = english_forms(part)[-1].stem
    if part in lexicon("en").words or is_everyday(part) or is_everyday(lemma):
        return _WORD if len(part) > 3 else _SHORT_WORD
    if len(part) > 3 and part.endswith("s") and part[:-1] in lexicon("en").words:
        return _SHORT_WORD
    if len(part) > 5 and (is_english(part) or any(each.tongue != "en" for each in readings(part))):
        return _RARE
    return None


def _part_cost(key: str, start: int, end: int, is_name: bool) -> float | None:
    part = key[start:end]
    if cost := _word_cost(part):
        return cost
    if is_name:
        return _AFFIX if start and part in ("id", "no") else None
    if start and len(part) == 1 and _word_cost(key[:start]) not in (_WORD, _SHORT_WORD):
        return None  # more likely an ending
    if part in _affixes("first" if not start else "last" if end == len(key) else "inner"):
        return _AFFIX if len(part) > 1 else _LETTER
    # One clipped part is believed beside a whole word: "prefarea".
    rest = key[end:] if not start else key[:start] if end == len(key) else ""
    return _CLIPPED if part in _clippings() and len(rest) > 3 and _word_cost(rest) == _WORD else None


def _splits(key: str, start: int, spent: float, is_name: bool) -> Iterator[Split]:
    if start == len(key):
        yield spent, ()
    for end in range(start + 1, len(key) + bool(start)):
        cost = _part_cost(key, start, end, is_name)
        if cost and spent + cost <= min(_DEAREST, _COST_A_LETTER * len(key)):
            yield from ((total, (end, *ends)) for total, ends in _splits(key, end, spent + cost, is_name))


def _has_whole_word(ends: tuple[int, ...]) -> bool:
    """Nearly any foreign word can be cut into scraps of three letters."""
    return any(end - start > 3 for start, end in pairwise((0, *ends)))


@lru_cache(maxsize=32768)
def split_word(word: str) -> tuple[str, ...]:
    """At its humps, and between English words. A word that may be a name parts only into two whole ones."""
    humps = _HUMP.split(word)
    key = word.lower()
    if len(humps) > 1 and key not in lexicon("en").words:  # pH, kWh
        return tuple(part for hump in humps for part in split_word(hump))
    is_name = word.istitle()
    if not key.isascii() or not 4 <= len(key) <= _LONGEST or any(each.cost < 0.8 for each in readings(key)):
        return (word,)
    found = [
        (round(cost, 2), abs(2 * ends[0] - len(key)), ends)
        for cost, ends in _splits(key, 0, 0.0, is_name)
        if cost < 2 * _RARE or (not is_name and _has_whole_word(ends))
    ]
    ends = min(found)[2] if found else (len(key),)
    return tuple(word[start:end] for start, end in pairwise((0, *ends)))
