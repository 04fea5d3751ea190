"""Mending a misspelt word when only one thing can have been meant."""

from collections import defaultdict
from functools import cache

lazy from rapidfuzz import process
lazy from rapidfuzz.distance import OSA

from tez.language.data import Tongue, settings
from tez.language.english import everyday_words, is_english
from tez.language.lexicon import english_senses, lexicon, phrase_words
from tez.language.readings import Reading, is_real_word, ranked
from tez.language.russian import by_sound, plain, rough_stem
from tez.language.script import CYRILLIC, fold
from tez.language.uzbek import uzbek_forms

_SHORTEST = 4
_BY_EAR, _COMMON_SLIP = 0.5, 0.9
_SAFE_TO_SWAP = 7
_LONG = 9  # from here on, two slips are forgiven


@cache
def _vocabulary(tongue: Tongue) -> dict[str, list[str]]:
    """By first letter, which people seldom get wrong."""
    words = {word.rstrip("-") for word in lexicon(tongue).words}
    if tongue == "ru":
        words |= {rough_stem(word) for word in words}
    elif tongue == "en":
        words |= english_senses() | everyday_words()
    index = defaultdict(list)
    for word in sorted(words):
        index[word[:1]].append(word)
    return dict(index)


@cache
def _russian_by_sound() -> dict[str, list[str]]:
    index = defaultdict(list)
    for words in _vocabulary("ru").values():
        for word in words:
            index[by_sound(word)].append(word)
    return dict(index)


def _russian_respellings(typed: str) -> dict[str, float]:
    """The commonest slips: spelling by ear, and a letter dropped or two transposed, also in the ending."""
    stem, letters = rough_stem(typed), settings("ru/endings")["letters"]
    cuts = [(typed[:at], typed[at:]) for at in range(1, len(typed) + 1)]
    slipped = [left + letter + right for left, right in cuts for letter in letters]
    slipped += [left + right[1::-1] + right[2:] for left, right in cuts]
    alike = [left + letter + right[1:] for left, right in cuts for letter in letters]
    alike += [each + typed[len(stem) :] for each in _russian_by_sound().get(by_sound(stem), ())]
    found = dict.fromkeys(slipped, _COMMON_SLIP)
    found |= {word: _BY_EAR for word in (*alike, *slipped) if by_sound(word) == by_sound(typed)}
    stems = _russian_by_sound()
    return {word: slips for word, slips in found.items() if by_sound(rough_stem(word)) in stems}


def _respellings(word: str, tongue: Tongue, context: frozenset[str]) -> dict[str, float]:
    """Each with its number of slips, of which the commonest count for less than one."""
    typed = plain(word) if tongue == "ru" else fold(word)
    stems = {
        "uz": [form.stem.rstrip("-") for form in uzbek_forms(typed)],
        "ru": [typed, rough_stem(typed)],
        "en": [typed, typed.removesuffix("s")],
    }[tongue]
    choices = _vocabulary(tongue).get(typed[:1], [])
    if tongue == "en":
        choices = choices + sorted(known for known in context if known[:1] == typed[:1] and is_english(known))
    found = _russian_respellings(typed) if tongue == "ru" and len(typed) > _SHORTEST else {}
    for stem in dict.fromkeys(stem for stem in stems if len(stem) >= _SHORTEST):
        allowed = 1 + (len(stem) >= _LONG)
        for match, slips, _ in process.extract(stem, choices, scorer=OSA.distance, score_cutoff=allowed):
            # The end of an Uzbek stem is where one word is made from another: qayta, qaytar.
            if tongue == "uz" and (
                len(stem) <= _SHORTEST or match.startswith(stem) or stem.startswith(match)
            ):
                continue
            found.setdefault(match + typed[len(stem) :], int(slips))
    return found


def _looks_negated(key: str) -> bool:
    return any("not" in form.endings for form in uzbek_forms(key))


def mend(word: str, tongue: Tongue, context: frozenset[str]) -> str | None:
    cyrillic, key = bool(CYRILLIC.search(word)), fold(word)
    if not key.isalpha():
        return None
    if tongue != "uz":
        tongue = "ru" if cyrillic else "en"
    if is_real_word(word, tongue) or is_real_word(word, "en") or key in phrase_words(tongue):
        return None
    if (
        tongue == "ru"
        and fold(stem := rough_stem(word)) in phrase_words(tongue)
        and stem not in lexicon(tongue).words
    ):
        return None  # the second half of хоум-ранов
    candidates: list[tuple[tuple[float, bool, bool], str, Reading]] = []
    for spelling, slips in _respellings(word, tongue, context).items():
        if tongue == "ru" and not is_real_word(spelling, tongue):
            continue
        if tongue == "uz" and _looks_negated(key) and not _looks_negated(spelling):
            continue  # jabrlanmagan is no slip for jabrlangan
        for best in [reading for reading in ranked(spelling, tongue, context) if reading.tongue == tongue][
            :1
        ]:
            in_table = not context.isdisjoint(best.entry.senses)
            is_grammar = best.entry.source in ("grammar", "literal")
            # One letter for another often makes a real word that the lexicon lacks.
            swapped = tongue != "ru" and len(spelling) == len(key) and sorted(spelling) != sorted(key)
            doubtful = len(spelling) <= _SHORTEST or swapped or best.entry.source == "place"
            if tongue == "uz" and slips > 1 and not in_table:
                continue  # long endings leave two verbs close: jazolangan, jamlangan
            is_needless = not (in_table or is_grammar)
            if tongue == "uz" and (swapped or is_needless) and len(best.form.stem) < _SAFE_TO_SWAP:
                continue
            if best.entry.use == "negation" and len(best.form.stem) < _SAFE_TO_SWAP:
                continue  # too grave a meaning to guess from so few letters
            is_telling = len(spelling) > _SHORTEST or sorted(spelling) == sorted(key)
            if not (doubtful or slips > 1) or ((in_table or is_grammar) and is_telling):
                candidates.append(((slips, not in_table, not is_grammar), spelling, best))
    if not candidates:
        return None
    rank, spelling, _ = min(candidates, key=lambda candidate: (candidate[0], candidate[2].cost))
    meanings = {reading.entry.senses[0] for other, _, reading in candidates if other == rank}
    return spelling if len(meanings) == 1 else None
