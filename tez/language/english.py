"""English lemmas, and the inflection of glosses."""

import re
from functools import cache, lru_cache
from itertools import islice

from tez.language.data import lexicon_path, lines, settings
from tez.language.forms import Degree, Form
from tez.language.lexicon import english_senses

_EVERYDAY_RANK = 4000


@cache
def _ranks() -> dict[str, int]:
    words = " ".join(lines(lexicon_path("en/common.list"))).split()
    return dict(zip(words, range(len(words)), strict=True))


def is_english(key: str) -> bool:
    return key in _ranks() or key in english_senses()


@cache
def everyday_words() -> frozenset[str]:
    return frozenset(islice(_ranks(), _EVERYDAY_RANK))


def is_everyday(key: str) -> bool:
    return key in everyday_words() or key in english_senses()


@cache
def _irregular() -> dict[str, Form]:
    data = settings("en/forms")
    forms = {form: Form("en", lemma, 0.1) for lemma, row in data["verbs"].items() for form in row.split()}
    forms |= {form: Form("en", lemma, 0.1) for lemma, row in data["degrees"].items() for form in row}
    return forms | {form: Form("en", lemma, 0.1, plural=True) for lemma, form in data["plurals"].items()}


@cache
def _unchanging() -> frozenset[str]:
    return frozenset(settings("en/forms")["unchanging"].split())


@lru_cache(maxsize=16384)
def english_forms(key: str) -> tuple[Form, ...]:
    """The word as typed, then its lemma if that is another word."""
    typed = Form("en", key)
    if key in _irregular():
        return typed, _irregular()[key]
    if key in _unchanging() or key.endswith("ss"):
        return (typed,)
    lemmas = [
        Form("en", key.removesuffix(ending) + restored, 0.1, plural=ending.endswith("s"))
        for ending, restored in settings("en/forms")["endings"]
        if key.endswith(ending)
    ]
    real = [form for form in lemmas if len(form.stem) > 2 and is_english(form.stem)]
    if not real:
        return (typed,)
    return typed, min(real, key=lambda form: _ranks().get(form.stem, len(_ranks())))


def derived_from(key: str) -> str | None:
    """The everyday word that a rarer one is made from."""
    singular = key.removesuffix("s")
    data = settings("en/forms")
    roots = (
        singular.removesuffix(ending) + restored
        for ending, restored in [*data["root_endings"], *((ending, "") for ending in data["derivations"])]
        if singular.endswith(ending)
    )
    return next((root for root in roots if len(root) > 3 and is_everyday(root)), None)


def completed(clipped: str) -> str | None:
    """The commonest word that begins so."""
    return next((word for word in _ranks() if word.startswith(clipped)), None)


@cache
def _sound_rules(name: str) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(spelling), sound) for spelling, sound in settings("en/forms")[name]]


@lru_cache(maxsize=16384)
def sounds(name: str) -> tuple[str, ...]:
    """How one who writes by ear may spell an English word: Wright as "rayt"."""
    heard = name.lower()
    for spelling, sound in _sound_rules("sounds"):
        heard = spelling.sub(sound, heard)
    others = (spelling.sub(sound, heard, count=1) for spelling, sound in _sound_rules("doubtful_sounds"))
    return tuple(dict.fromkeys((heard, *others)))


def pluralise(sense: str) -> str:
    head, of, rest = sense.partition(" of ")
    before, space, noun = head.rpartition(" ")
    if noun in settings("en/forms")["plurals"]:
        noun = settings("en/forms")["plurals"][noun]
    elif noun.endswith(("ss", "us", "x", "ch", "sh")) and noun not in _unchanging():
        noun += "es"
    elif noun not in _unchanging() and not noun.endswith(("s", "ed")) and not english_forms(noun)[-1].plural:
        noun = noun[:-1] + "ies" if noun.endswith("y") and noun[-2:-1] not in "aeiou" else noun + "s"
    return before + space + noun + of + rest


def grade(adjective: str, degree: Degree) -> str:
    comparative, superlative = settings("en/forms")["degrees"].get(
        adjective, (f"more {adjective}", f"most {adjective}")
    )
    return str(comparative if degree == "comparative" else superlative)
