"""Russian words reduced to their dictionary forms."""

import re
from functools import cache, lru_cache
from typing import Any

lazy import pymorphy3

from tez.language.data import settings
from tez.language.forms import Degree, Form
from tez.language.script import fold

_DEGREES: dict[str, Degree] = {"Supr": "superlative", "COMP": "comparative"}
_CLASSES = {
    "adjective": [{"ADJF"}, {"PRTF"}],
    "comparative": [{"COMP"}],
    "verb": [{"VERB"}, {"INFN"}],
    "dative": [{"datv"}],
    "object": [{"accs", "sing"}],
    "woman": [{"anim", "femn"}],
}
_NAMES = {"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"}


@cache
def _analyser() -> Any:
    return pymorphy3.MorphAnalyzer()


def plain(word: str) -> str:
    return word.lower().replace("ё", "е")


@lru_cache(maxsize=16384)
def is_russian(word: str) -> bool:
    return bool(_analyser().word_is_known(plain(word)))


def is_common_word(word: str) -> bool:
    """In the dictionary, and not as a name."""
    return is_russian(word) and not _analyser().parse(plain(word))[0].tag.grammemes & _NAMES


def _is_plural(marks: frozenset[str]) -> bool:
    return {"NOUN", "plur"} <= marks and "Fixd" not in marks


@lru_cache(maxsize=16384)
def russian_forms(word: str) -> tuple[Form, ...]:
    """The word as typed, then its lemmas from likeliest to least likely."""
    word = plain(word)
    parses = _analyser().parse(word)[:6]
    forms = [Form("ru", word, plural=_is_plural(parses[0].tag.grammemes))]
    for parse in parses if len(word) > 1 else ():  # one letter may abbreviate anything
        marks = parse.tag.grammemes
        cost = 0.1 + (parses[0].score - parse.score) / 2 + (0 if parse.is_known else 0.6)
        degree = next((degree for mark, degree in _DEGREES.items() if mark in marks), None)
        # The lemma of наибольшей or выданных is another word altogether, so try the masculine first.
        if marks & {"Supr", "PRTF", "PRTS", "Anum"}:
            full = {"PRTF"} if "PRTS" in marks else set()
            if masculine := parse.inflect({"masc", "sing", "nomn"} | full):
                forms.append(Form("ru", plain(masculine.word), cost))
                cost += 0.4
        forms.append(Form("ru", plain(parse.normal_form), cost, (), _is_plural(marks), degree))
    return tuple(sorted(forms, key=lambda form: form.cost))


@lru_cache(maxsize=16384)
def is_plural_after(previous: str, word: str) -> bool:
    """Whether a noun such as "страны" is a plural here, and not a genitive singular."""
    parses = _analyser().parse(plain(word))
    same_noun = (parse.tag for parse in parses if parse.normal_form == parses[0].normal_form)
    if not any({"NOUN", "plur", "nomn"} in tag and "Fixd" not in tag for tag in same_noun):
        return False
    if plain(previous) in settings("ru/endings")["genitive_prepositions"].split():
        return False
    before = _analyser().parse(plain(previous))[0].tag.grammemes if previous else frozenset()
    return "NOUN" not in before and not ("sing" in before and before & {"ADJF", "PRTF"})


@lru_cache(maxsize=16384)
def word_classes(word: str) -> frozenset[str]:
    """What it may be. Only its likeliest reading makes it a verb: "мать" and "стали" are nouns too."""
    likeliest, *others = (parse.tag.grammemes for parse in _analyser().parse(plain(word)))
    tags = [likeliest, *(tag - {"VERB", "INFN"} for tag in others)]
    return frozenset(
        name for name, kinds in _CLASSES.items() if any(kind <= tag for kind in kinds for tag in tags)
    )


@cache
def _ending(romanised: bool) -> re.Pattern[str]:
    endings = settings("ru/endings")["inflections"]
    if romanised:
        endings = romanise(endings) + " " + settings("ru/endings")["romanised"]
    return re.compile(rf"(?<=...)(?:{'|'.join(endings.split())})$")


def romanise(text: str) -> str:
    """A key shared by a Russian word and its usual spellings in Latin letters."""
    key = fold(text)
    for spelling, plainer in settings("ru/endings")["respellings"]:
        key = key.replace(spelling, plainer)
    return key


def rough_stem(word: str) -> str:
    """Without whatever looks like an ending, in either alphabet. Needs no dictionary."""
    return _ending(word.isascii()).sub("", word)


@cache
def _sounds() -> dict[int, str]:
    return str.maketrans(settings("ru/endings")["sounds_like"])


def by_sound(word: str) -> str:
    """A key shared by a word and its spellings by ear."""
    return word.translate(_sounds())
