"""Uzbek, Russian and English text, normalised and put word by word into English."""

from tez.language.labels import language_of_headers, read_header, read_label
from tez.language.places import is_place_or_currency
from tez.language.question import read_question
from tez.language.script import fold, skeleton, to_cyrillic
from tez.language.synonyms import synonyms
from tez.language.tokens import LANGUAGES, Language, Phrase, Token

__all__ = [
    "LANGUAGES",
    "Language",
    "Phrase",
    "Token",
    "fold",
    "is_place_or_currency",
    "language_of_headers",
    "read_header",
    "read_label",
    "read_question",
    "skeleton",
    "synonyms",
    "to_cyrillic",
]
