"""Spelling across the Latin and Cyrillic alphabets."""

import re
import unicodedata
from functools import cache, lru_cache

from tez.language.data import settings

APOSTROPHES = "'‘’ʻʼ`´ʹ"
CYRILLIC = re.compile("[а-яёўқғҳ]", re.IGNORECASE)
_IOTATED_E = re.compile("(?<![бвгджзйклмнпрстфхцчшщқғҳa-z])е")
_ACCENTS = re.compile("[\u0300-\u036f]")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_DOUBLED = re.compile(r"([a-z])\1+")
_LONGEST_CODE = 3  # AA is not A, nor US AS
_ONE_APOSTROPHE = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))


@cache
def _to_latin() -> dict[int, str]:
    return str.maketrans(settings("alphabets")["latin"] | dict.fromkeys(APOSTROPHES, "'"))


def spell(text: str) -> str:
    """Lower-case Uzbek Latin that keeps its apostrophes."""
    text = text.lower()
    if text.isascii():
        return text.replace("`", "'")
    text = _IOTATED_E.sub("йе", unicodedata.normalize("NFC", text)).translate(_to_latin())
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).lower()


def fold(text: str) -> str:
    """Lower case and Latin letters, without apostrophes or accents."""
    return spell(text).replace("'", "")


@lru_cache(maxsize=65536)
def skeleton(text: str) -> str:
    """A key on which spellings of one name agree, whatever the script, spacing and care."""
    key = _NOT_ALPHANUMERIC.sub("", fold(text))
    if len(key) <= _LONGEST_CODE:
        return key
    for spelling, plain in settings("alphabets")["skeleton"]:
        key = key.replace(spelling, plain)
    return _DOUBLED.sub(r"\1", key)


@cache
def _latin_letters() -> re.Pattern[str]:
    letters = sorted(settings("alphabets")["cyrillic"], key=len, reverse=True)
    return re.compile(r"(?<![\w'])(e)|" + "|".join(letters).replace("|'", r"|(?<=\w)'(?=\w)"), re.IGNORECASE)


def to_cyrillic(uzbek_latin: str) -> str:
    alphabets = settings("alphabets")

    def convert(match: re.Match[str]) -> str:
        letter: str = alphabets["cyrillic_initial" if match[1] else "cyrillic"].get(
            match[0].lower(), match[0]
        )
        if match[0].isupper():
            return letter.upper()
        return letter.capitalize() if match[0][0].isupper() else letter

    return _latin_letters().sub(convert, uzbek_latin.translate(_ONE_APOSTROPHE))
