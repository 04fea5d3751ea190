"""The word lists, indexed for looking up."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple, cast

from tez.language.data import Tongue, lexicon_path, lines, settings, split_list
from tez.language.places import place_names
from tez.language.russian import romanise
from tez.language.script import fold, spell

Use = Literal["content", "function", "operator", "negation"]
Source = Literal["grammar", "subject", "place", "literal"]
_USE_HEADING = re.compile(r"^# use: (\w+)$", re.MULTILINE)
_SEPARATORS = re.compile(r"[ ./]+|-(?=.)")


class Entry(NamedTuple):
    spelled: str
    meaning: str  # the senses as written; for a literal, its class and value
    source: Source
    use: Use = "content"

    @property
    def senses(self) -> tuple[str, ...]:
        return split_list(self.meaning)

    @property
    def parts(self) -> list[str]:
        return _SEPARATORS.split(self.spelled)


class Lexicon(NamedTuple):
    words: dict[str, list[Entry]]  # Russian by its own spelling, the others folded
    phrases: list[Entry]


def _read(text_lines: Iterator[str] | list[str], source: Source, use: Use = "content") -> Iterator[Entry]:
    for line in text_lines:
        spelled, _, meaning = line.lower().partition("=")
        if meaning and not spelled.startswith("#"):
            yield Entry(spelled.strip(" .").replace("ё", "е"), meaning, source, use)


@cache
def town_senses() -> frozenset[str]:
    """The English for the lexicon's own places, some of which are also ordinary words."""
    paths = (lexicon_path(tongue) / "places.txt" for tongue in ("uz", "ru"))
    return frozenset(entry.senses[0] for path in paths for entry in _read(lines(path), "subject"))


def _entries(tongue: Tongue) -> Iterator[Entry]:
    folder = lexicon_path(tongue)
    _, *sections = _USE_HEADING.split((folder / "grammar.txt").read_text(encoding="utf-8"))
    for use, section in zip(sections[::2], sections[1::2], strict=True):
        yield from _read(section.splitlines(), "grammar", cast(Use, use))
    for path in sorted(folder.glob("*.txt")):
        if path.stem not in ("grammar", "synonyms"):
            yield from _read(lines(path), "subject")
    for name, meaning in place_names(tongue):
        yield Entry(name.lower().replace("ё", "е"), meaning, "place")
    for meaning, spellings in settings(f"{tongue}/literals").items():
        for spelled in spellings.split():
            yield Entry(spelled, meaning, "literal")


@cache
def lexicon(tongue: Tongue) -> Lexicon:
    words, phrases = defaultdict(list), []
    for entry in _entries(tongue):
        if _SEPARATORS.search(entry.spelled):
            phrases.append(entry)
        else:
            words[entry.spelled if tongue == "ru" else fold(entry.spelled)].append(entry)
    return Lexicon(dict(words), phrases)


def blur(key: str) -> str:
    """Without the differences that a Russian keyboard loses: қ/к, ҳ/х and ё/е."""
    return key.replace("q", "k").replace("x", "h").replace("yo", "ye")


@cache
def blurred_uzbek() -> dict[str, list[Entry]]:
    """Uzbek words as they come out with у for ў, к for қ and х for ҳ."""
    index = defaultdict(list)
    for key, entries in lexicon("uz").words.items():
        for entry in entries:
            for variant in {key, spell(entry.spelled).replace("o'", "u").replace("'", "")}:
                index[blur(variant)].append(entry)
    return dict(index)


@cache
def romanised_russian() -> dict[str, list[Entry]]:
    words = lexicon("ru").words
    index: dict[str, list[Entry]] = defaultdict(list)
    for key, entries in zip(romanise("\n".join(words)).split("\n"), words.values(), strict=True):
        index[key] += entries
    return dict(index)


@cache
def english_senses() -> frozenset[str]:
    """Every word on the English side of the Uzbek and Russian lists."""
    meanings = [
        entry.meaning
        for words in (lexicon("uz").words, lexicon("ru").words)
        for entries in words.values()
        for entry in entries
        if entry.source == "subject"
    ]
    return frozenset(" ".join(meanings).replace(",", " ").split())


@cache
def phrase_words(tongue: Tongue) -> frozenset[str]:
    """The folded words that its phrases are made of."""
    return frozenset(
        fold(" ".join(part for entry in lexicon(tongue).phrases for part in entry.parts)).split()
    )
