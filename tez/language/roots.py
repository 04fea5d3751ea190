"""Russian words outside the lexicon, understood through a listed word with the same root."""

import re
from functools import cache

from tez.language.data import settings
from tez.language.lexicon import Entry, lexicon
from tez.language.russian import is_common_word, russian_forms, word_classes
from tez.language.script import CYRILLIC

_SHORTEST_ROOT = 5
_SHORTEST_PREFIXED_ROOT = 6


@cache
def _suffix() -> re.Pattern[str]:
    return re.compile(rf"(?:{'|'.join(settings('ru/endings')['derivations'].split())})$")


@cache
def _by_root() -> dict[str, list[Entry]]:
    """The shortest word of a family stands for it."""
    index: dict[str, list[Entry]] = {}
    for word in sorted(lexicon("ru").words, key=len):
        if entries := [entry for entry in lexicon("ru").words[word] if entry.source == "subject"]:
            index.setdefault(_suffix().sub("", word), entries)
    return index


def _listed(lemma: str) -> list[Entry]:
    return [entry for entry in lexicon("ru").words.get(lemma, []) if entry.source == "subject"]


def _masculine(lemma: str) -> list[Entry]:
    swaps = settings("ru/endings")["feminine"] if "woman" in word_classes(lemma) else []
    words = (lemma.removesuffix(hers) + his for hers, his in swaps if lemma.endswith(hers))
    return next(filter(None, (_listed(word) for word in words if len(word) >= _SHORTEST_ROOT)), [])


def names_a_woman(word: str) -> bool:
    """Whether it is the feminine of a word for a person: студентка, певица."""
    is_russian = bool(CYRILLIC.search(word)) and word.isalpha() and is_common_word(word)
    return is_russian and any(_masculine(form.stem) for form in russian_forms(word)[1:2])


def _compound(lemma: str) -> list[Entry]:
    return [
        entry._replace(spelled=lemma, meaning=f"{english} {entry.senses[0]}")
        for prefix, english in settings("ru/endings")["adjective_prefixes"].items()
        if lemma.startswith(prefix)
        for entry in _listed(lemma.removeprefix(prefix))
    ]


def entries_with_root_of(lemma: str) -> list[Entry]:
    """For an adjective, a verb, an abstract noun or a woman; other nouns share roots by chance too often."""
    if entries := _masculine(lemma) or _compound(lemma):
        return entries
    if not lemma.endswith(tuple(settings("ru/endings")["derived"].split())):
        return []
    root = _suffix().sub("", lemma)
    if entries := _listed(lemma.removesuffix("ся")):
        return entries
    roots = [root] if len(root) >= _SHORTEST_ROOT else []
    if lemma.removesuffix("ся").endswith("ть"):
        bare = (root.removeprefix(prefix) for prefix in settings("ru/endings")["aspect_prefixes"])
        roots += [each for each in bare if len(each) >= _SHORTEST_PREFIXED_ROOT]
    return next((_by_root()[each] for each in roots if each in _by_root()), [])
