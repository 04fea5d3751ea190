"""Reading a header, a glossary alias or a category value."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from tez.language.calendar import english_name
from tez.language.data import Tongue, settings
from tez.language.detect import TONGUE_OF, detect_language
from tez.language.english import completed, is_everyday
from tez.language.lexicon import lexicon
from tez.language.phrases import phrase_token, phrases_at
from tez.language.readings import readings
from tez.language.scan import LETTERS, Piece
from tez.language.splitting import split_word
from tez.language.tokens import Language, Token
from tez.language.words import Word, read_word

_PIECE = re.compile(rf"(\d+)|([%<>+])|{LETTERS}")
_FORMULA = re.compile(r"[A-Za-z]+\d+")
_NO_CONTEXT: frozenset[str] = frozenset()
_SHORTEST_CLIPPED = 5


def _pieces(text: str) -> Iterator[Piece]:
    position = 0
    while match := _PIECE.search(text, position):
        position = match.end()
        if (formula := _FORMULA.match(text, match.start())) and formula[0].lower() in lexicon("en").words:
            position = formula.end()
            yield Piece("word", formula[0], *formula.span())  # co2, m2
            continue
        if match.lastindex:
            yield Piece("digits" if match[1] else "symbol", match[0], *match.span())
            continue
        start = match.start()
        for part in split_word(match[0]):
            yield Piece("word", part, start, start + len(part))
            start += len(part)


@lru_cache(maxsize=32768)
def _read(piece: Piece, tongue: Tongue) -> Word:
    text = piece.text
    if piece.kind == "digits":
        return Word(piece, Token("number", text, piece.start, piece.end, text, text, number=Decimal(text)))
    if piece.kind == "symbol":
        return Word(piece, Token("symbol", text, piece.start, piece.end, text, text, use="operator"))
    # Capitals mark no names in a label.
    lower = text.lower()
    word = read_word(
        piece._replace(text=lower), "en" if len(text) == 1 and text.isascii() else tongue, _NO_CONTEXT
    )
    token = replace(word.token, text=text)
    if (
        token.use == "content"
        and token.senses
        and len(text) > 2
        and not (tongue == "en" and is_everyday(lower))
    ):
        # A word or two is little to tell a language by, so what it means in the others is kept.
        others = (each.entry for each in readings(lower) if not each.cost and each.entry.source == "subject")
        senses = (*token.senses, *(sense for entry in others for sense in entry.senses))
        token = replace(token, senses=tuple(dict.fromkeys(senses)))
    if negation := next((ending for ending in token.endings if ending in ("not", "without")), None):
        # A label is shown by its glosses alone, and "unheated" must not read as "heated".
        token = replace(token, gloss=f"{negation} {token.gloss}")
        if is_everyday(token.stems[0]):
            token = replace(token, senses=(token.key, *token.senses))
    if word.role in ("month", "weekday"):
        name = english_name(word.role, word.value)
        senses = tuple(dict.fromkeys((name, *token.senses)))
        token = replace(token, gloss=name, senses=senses, use="content", period=f"{word.role}-{word.value}")
    return word._replace(token=token)


def _words(pieces: Iterable[Piece]) -> list[str]:
    return [piece.text.lower() for piece in pieces if piece.kind == "word"]


def language_of_headers(headers: Iterable[str]) -> Language:
    """The language that most of a table's headers are in, as a hint for `read_label`."""
    words = dict.fromkeys(word for header in headers for word in _words(_pieces(header)))
    # Shorter words are mostly abbreviations, which look like words of any language.
    return detect_language(word for word in words if len(word) > 3 or not word.isascii())


@lru_cache(maxsize=32768)
def read_label(text: str, language: Language | None = None) -> tuple[Token, ...]:
    """`language` is that of the table; it decides words such as Туман, a district or a fog."""
    pieces = list(_pieces(text))
    tongue = TONGUE_OF[detect_language(_words(pieces), expected=language)]
    words = [_read(piece, tongue) for piece in pieces]
    if len(words) > 1 and (sense := settings("en/forms")["closing_a_label"].get(words[-1].token.key)):
        words[-1] = words[-1]._replace(
            token=replace(words[-1].token, gloss=sense, senses=(sense,), use="content")
        )
    tokens = []
    while words:
        found = phrases_at(words, tongue)
        length = found[0][0] if found else 1
        rivals = [reading for size, reading in found if size == length]
        tokens.append(phrase_token(text, words[:length], rivals, _NO_CONTEXT) if found else words[0].token)
        del words[:length]
    return tuple(tokens)


@lru_cache(maxsize=4096)
def read_header(text: str, language: Language | None = None) -> tuple[Token, ...]:
    """As `read_label`, but "pop" is a population and "incumb" an incumbent."""
    tokens, data = list(read_label(text, language)), settings("en/forms")
    for index, token in enumerate(tokens):
        senses = dict(data["in_a_header"])
        if len(tokens) > 1 and index in (0, len(tokens) - 1):
            senses |= data["closing_a_header" if index else "opening_a_header"]
        if not index and len(tokens) > 1 and tokens[1].start == token.end and tokens[1].kind == "word":
            senses |= data["joined_in_a_header"]
        if token.kind != "word" or not token.text.isascii():
            continue
        if sense := senses.get(token.key):
            use = read_label(sense, "en")[-1].use
            tokens[index] = replace(
                token, gloss=sense, senses=tuple(dict.fromkeys((sense, *token.senses))), use=use, period=None
            )
        elif not token.known and language == "en" and len(token.key) >= _SHORTEST_CLIPPED:
            tokens[index] = replace(token, gloss=completed(token.key) or token.gloss)
    return tuple(tokens)
