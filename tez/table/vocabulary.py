"""The word lists of domains/reading, and how headers and cells are matched against them."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from tez.resources import resource

APOSTROPHES = "'`´‘’ʻʼʹ′"
_PLAIN_LETTERS = str.maketrans("ёўқғҳ²", "еукгх2", APOSTROPHES)
_CAMEL_HUMP = re.compile(r"(?<=[a-zа-я])(?=[A-ZА-Я])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[^\W\d_]+|\d+|[%№#$€£₽₸₴¥₺₹]")


def fold(text: str) -> str:
    return text.casefold().translate(_PLAIN_LETTERS)


@lru_cache(maxsize=4096)
def words_of(text: str) -> str:
    """Folded words with one space between them: "Net_WorthUSD" is "net worth usd"."""
    return " ".join(_WORD.findall(fold(_CAMEL_HUMP.sub(" ", text))))


class WordList:
    """Words and phrases; a final * stands for any ending."""

    def __init__(self, entries: Iterable[str]) -> None:
        patterns = [
            re.escape(words_of(entry)) + (r"\S*" if entry.endswith("*") else "")
            for entry in sorted(entries, key=len, reverse=True)
        ]
        self._pattern = re.compile(rf"(?<!\S)(?:{'|'.join(patterns)})(?!\S)")

    def occurs_in(self, text: str) -> bool:
        return self._pattern.search(words_of(text)) is not None

    def starts(self, text: str) -> bool:
        return self._pattern.match(words_of(text)) is not None

    def ends(self, text: str) -> bool:
        words = words_of(text)
        return any(found.end() == len(words) for found in self._pattern.finditer(words))

    def cut_from(self, text: str) -> str:
        return self._pattern.sub(" ", words_of(text))

    def is_all_of(self, text: str) -> bool:
        return self._pattern.fullmatch(words_of(text)) is not None


@cache
def data_file(name: str) -> dict[str, Any]:
    return tomllib.loads(resource(f"domains/reading/{name}.toml").read_text(encoding="utf-8"))


@cache
def word_list(file: str, *keys: str) -> WordList:
    entries: Any = data_file(file)
    for key in keys:
        entries = entries[key]
    return WordList(entries)
