"""Which language a text is in."""

import re
from collections.abc import Iterable
from functools import lru_cache

from tez.language.data import Tongue, settings
from tez.language.english import is_everyday
from tez.language.readings import readings
from tez.language.russian import is_russian
from tez.language.script import CYRILLIC, fold, spell
from tez.language.tokens import Language
from tez.language.uzbek import uzbek_forms

TONGUE_OF: dict[Language, Tongue] = {"uz_latin": "uz", "uz_cyrillic": "uz", "ru": "ru", "en": "en"}
# Names, codes and the table's own words are typed the same way in any language.
_NAME_WEIGHT = 0.3
_EXPECTED = 2.1  # just above the weight of one grammar word


@lru_cache(maxsize=32768)
def _votes(word: str) -> dict[Language, float]:
    cyrillic, key = bool(CYRILLIC.search(word)), fold(word)
    uzbek: Language = "uz_cyrillic" if cyrillic else "uz_latin"
    votes: dict[Language, float] = {}
    if cyrillic and is_russian(word):
        votes["ru"] = 1
    inflected = (form for form in uzbek_forms(key) if form.fits_name or "not" in form.endings)
    if any(2 < len(form.stem) < len(key) - 2 for form in inflected):
        votes[uzbek] = 0.45
    for reading in readings(word):
        language = uzbek if reading.tongue == "uz" else reading.tongue
        is_grammar = reading.entry.source == "grammar" and len(key) > 1
        is_month = language == "ru" and cyrillic and reading.entry.meaning.startswith("month ")
        weight = 2.0 if is_grammar or (is_month and reading.form.cost > 0) else 1.0  # марта is Uzbek too
        if language == "en" and not is_grammar:
            weight = 0.6 if is_everyday(key) else 0.4
        elif language != "en" and not cyrillic and is_everyday(key):
            weight = 0.6 if reading.cost == 0 else 0.2
        elif reading.cost > 0.5 and "ru" in votes and language != "ru":
            weight = 0.5
        elif language == uzbek and not is_grammar and len(reading.form.stem) < len(key) - 2:
            weight = 1.2  # a known stem with its endings outweighs a word that any language may borrow
        elif language == "ru" and not cyrillic:
            weight /= 3
        votes[language] = max(votes.get(language, 0), weight)
    if re.search(settings("alphabets")["only_uzbek"], word if cyrillic else spell(word)):
        votes[uzbek] = 3
    return votes


def detect_language(
    words: Iterable[str], context: frozenset[str] = frozenset(), expected: Language | None = None
) -> Language:
    """The `expected` language wins wherever the words leave room for it."""
    # The order settles ties.
    totals: dict[Language, float] = {"en": 0, "ru": 0, "uz_latin": 0, "uz_cyrillic": 0}
    for position, word in enumerate(words):
        is_name = (position > 0 and word[0].isupper()) or (bool(context) and fold(word) in context)
        for language, weight in _votes(word.lower()).items():
            totals[language] += weight * (_NAME_WEIGHT if is_name else 1)
        cyrillic = bool(CYRILLIC.search(word))
        totals["ru"] += 0.01 * cyrillic
        if expected and position == 0 and cyrillic == (expected in ("ru", "uz_cyrillic")):
            totals[expected] += _EXPECTED
    return max(totals, key=totals.__getitem__)
