"""Everything that one word may mean, in any of the languages."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from tez.language.data import Tongue, settings
from tez.language.english import derived_from, english_forms, is_english, is_everyday
from tez.language.forms import Form
from tez.language.lexicon import Entry, blur, blurred_uzbek, english_senses, lexicon, romanised_russian
from tez.language.roots import entries_with_root_of
from tez.language.russian import is_common_word, is_russian, plain, romanise, rough_stem, russian_forms
from tez.language.script import CYRILLIC, fold, spell
from tez.language.uzbek import uzbek_forms

_OTHER_APOSTROPHES = 0.55
_BLURRED = 0.7
_BORROWED = 0.8
_FOREIGN = 1.2
_FOREIGN_IN_TABLE = 0.3
_IN_TABLE = 0.5
_HIDDEN_NEGATION = 1.0  # "pay, not" can be checked against a plan, and "unpaid" cannot
_GRAMMAR = 0.25
_SHORTEST_BORROWED = 4


class Reading(NamedTuple):
    form: Form
    entry: Entry
    cost: float
    tongue: Tongue  # whose grammar the word follows: "summasi" is Uzbek on a Russian stem


def _uzbek(word: str) -> Iterator[Reading]:
    for typed, meant in settings("uz/endings")["restored"]:
        word = word.replace(typed, meant)
    spelled = spell(word)
    for form in uzbek_forms(spelled.replace("'", "")):
        exact = lexicon("uz").words.get(form.stem, [])
        for entry in exact:
            stem = entry.spelled.rstrip("-") if entry.source != "place" else spell(entry.spelled)
            if not spelled.replace("'", "").startswith(form.stem.rstrip("-")):
                stem = stem[:-2]  # a possessive ending has changed it
            cost = 0 if spelled.startswith(stem) else _OTHER_APOSTROPHES
            takes_ending = form.fits_name and (entry.use == "function" or not form.cost)
            if entry.source == "grammar" and len(form.stem) < 3 and not takes_ending:
                cost += _BLURRED  # yo'li is "its road", not "or" with an ending
            yield Reading(form, entry, form.cost + cost, "uz")
        for entry in blurred_uzbek().get(blur(form.stem), ()):
            is_lost = all(form.stem.count(mark) <= entry.spelled.count(mark) for mark in ("q", "yo"))
            if entry not in exact and is_lost:  # қ and ё are never typed for к and е
                yield Reading(form, entry, form.cost + _BLURRED, "uz")


@cache
def _romanised_stems() -> dict[str, list[Entry]]:
    index: dict[str, list[Entry]] = defaultdict(list)
    for key, entries in romanised_russian().items():
        index[rough_stem(key)] += entries
    return dict(index)


def _romanised(key: str) -> Iterator[Reading]:
    entries, stem = romanised_russian().get(key), rough_stem(key)
    if entries is None and len(stem) >= _SHORTEST_BORROWED:
        entries = _romanised_stems().get(stem)
    for entry in entries or ():
        yield Reading(Form("ru", key), entry, _BORROWED, "ru")


def _english(key: str) -> Iterator[Reading]:
    typed, *lemmas = english_forms(key)
    entries = lexicon("en").words.get(key, [])
    for entry in entries:
        # A word in its own right comes before what it might abbreviate.
        is_word = entry.source == "subject" and key in english_senses()
        yield Reading(typed, entry, 0.2 if is_word else 0, "en")
    for lemma in lemmas:
        for entry in lexicon("en").words.get(lemma.stem, ()):
            if lemma.plural and entry.source != "grammar":
                yield Reading(lemma, entry, 0.2, "en")
    if lemmas or is_english(key):
        senses = [*(lemma.stem for lemma in lemmas), key]
        if lemmas and lemmas[0].plural:
            senses.pop()
        elif key in english_senses() and key.endswith("ing"):
            senses.reverse()
        if not is_everyday(senses[0]) and key.endswith(("est", "er", "ers")) and (root := derived_from(key)):
            senses.append(root)
        yield Reading(typed, Entry(key, ",".join(senses), "subject"), 0.1, "en")
    elif root := derived_from(key):
        yield Reading(typed, Entry(key, f"{key.removesuffix('s')},{root}", "subject"), 0.5, "en")


def _borrowed(key: str) -> Iterator[Reading]:
    """A Russian or English stem with Uzbek endings."""
    for form in uzbek_forms(key)[1:]:
        entries = [entry for entry in lexicon("en").words.get(form.stem, ()) if entry.source == "place"]
        if len(form.stem) >= _SHORTEST_BORROWED:
            entries += romanised_russian().get(romanise(form.stem), ())
            if form.stem in english_senses():
                entries.append(Entry(form.stem, form.stem, "subject"))
        for entry in entries:
            yield Reading(form, entry, form.cost + _BORROWED, "uz")


def _negated(word: str) -> Iterator[Reading]:
    """A known word with a negating affix: невыданный, nodavlat, unheated, carless."""
    english = settings("en/forms")
    prefixes: dict[Tongue, list[str]] = {
        "ru": settings("ru/endings")["negations"],
        "uz": settings("uz/endings")["negations"],
        "en": english["negating_prefixes"],
    }
    splits: list[tuple[Tongue, str, str]] = [
        (tongue, word[len(prefix) :], "not")
        for tongue in prefixes
        for prefix in prefixes[tongue]
        if fold(word).startswith(fold(prefix)) and len(word) - len(prefix) >= _SHORTEST_BORROWED
    ]
    if word.endswith(english["lacking_suffix"]):
        splits.append(("en", word.removesuffix(english["lacking_suffix"]), "without"))
    for tongue, rest, meaning in splits:
        for reading in readings(rest) if len(rest) > 2 else ():
            if reading.tongue == tongue and reading.entry.source == "subject":
                form = reading.form._replace(endings=(meaning, *reading.form.endings))
                yield reading._replace(form=form, cost=reading.cost + 0.3)


def _numbered(word: str) -> Iterator[Reading]:
    """A known Russian word behind a number: шестицилиндровый."""
    for prefix, number in settings("ru/endings")["number_prefixes"].items():
        rest = plain(word).removeprefix(prefix)
        if _SHORTEST_BORROWED < len(rest) < len(word):
            for reading in readings(rest):
                if reading.tongue == "ru" and reading.entry.source == "subject":
                    yield reading._replace(
                        entry=Entry(word, f"{number} {reading.entry.senses[0]}", "subject")
                    )


def _from_root(word: str) -> Iterator[Reading]:
    for form in russian_forms(word)[1:] if is_common_word(word) else ():
        for entry in entries_with_root_of(form.stem):
            yield Reading(form, entry, form.cost + _BORROWED, "ru")


@lru_cache(maxsize=32768)
def readings(word: str) -> tuple[Reading, ...]:
    """For a word in lower case."""
    key = fold(word)
    found = list(_uzbek(word))
    if CYRILLIC.search(word):
        for form in russian_forms(word):
            found += [Reading(form, e, form.cost, "ru") for e in lexicon("ru").words.get(form.stem, ())]
        is_real = is_russian(word)
    else:
        found += _english(key)
        is_real = is_everyday(key)
        if not is_real:
            found += _romanised(romanise(key))
    if not is_real and not any(reading.tongue == "uz" for reading in found):
        found += _borrowed(key)
    if not found:
        found += _negated(word)
    if CYRILLIC.search(word) and not found:
        found += list(_numbered(word)) or _from_root(word)
    return tuple(found)


def is_real_word(word: str, tongue: Tongue) -> bool:
    """A word of that language, though the lexicon may lack it."""
    if CYRILLIC.search(word):
        return tongue == "ru" and is_russian(word)
    return tongue == "en" and is_english(fold(word))


def ranked(word: str, tongue: Tongue, context: frozenset[str]) -> list[Reading]:
    """The readings that suit a text in this language about this table, best first."""
    lower = word.lower()
    is_native = is_real_word(lower, tongue)
    is_negative = any("not" in reading.form.endings for reading in readings(lower))
    scored = []
    for reading in readings(lower):
        entry, cost = reading.entry, reading.cost
        in_table = entry.source in ("subject", "place") and not context.isdisjoint(entry.senses)
        if reading.tongue != tongue:
            if is_native and (cost > 0 or entry.source != "subject"):
                continue
            cost += _FOREIGN_IN_TABLE if in_table else _FOREIGN
        if is_negative and entry.source == "subject" and not in_table and "not" not in reading.form.endings:
            cost += _HIDDEN_NEGATION
        if "what about" in reading.form.endings:
            cost += _IN_TABLE  # o'yinchi is a player, even in a table of games
        if entry.source == "grammar":
            cost -= _GRAMMAR + (_GRAMMAR if reading.cost == 0 else 0)
        scored.append(reading._replace(cost=cost - _IN_TABLE * in_table))
    return sorted(scored, key=lambda reading: reading.cost)
