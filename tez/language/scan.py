"""Cutting a question into words, digits, dates, quotations and symbols."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, cast

from tez.language.data import settings
from tez.language.readings import readings
from tez.language.script import APOSTROPHES, fold
from tez.language.uzbek import detached_endings

Kind = Literal["quoted", "date", "digits", "word", "symbol", "dash"]
_MARK = f"[{APOSTROPHES}]"
LETTERS = rf"[^\W\d_]+(?:(?:{_MARK}|[\u0300-\u036f])[^\W\d_]+|(?<=[oOgG]){_MARK})*"
_YEAR = r"(?:19|20)\d\d"
_NO_MONTH = r"(?:1[3-9]|[2-9]\d)"
_PIECE = re.compile(
    rf"""
    (?P<quoted> "[^"]+" | «[^»]+» | [“„][^”“]+[”“]
        | (?<!\w){_MARK}(?=\S) (?: .+?(?<![oOgG\s]) | .+?(?<!\s) ) {_MARK}(?!\w) )
    | (?P<date> (?: \d{{4}}([-./])\d\d?\3\d\d?
        | (?!{_NO_MONTH}[-./]{_NO_MONTH}) \d\d?([-./])\d\d?\4(?:\d{{4}}|\d\d)
        | {_YEAR}[-/](?:0[1-9]|1[0-2]) | (?:0[1-9]|1[0-2])[./]{_YEAR} ) (?![-.]?\d) )
    | (?P<digits> (?:(?<![^\s(<>=])[-−])?
        (?: [1-9]\d{{0,2}}(?:[ \u00a0\u202f'’]\d{{3}})+(?!\d)(?:[.,]\d+)?
        | [1-9]\d{{0,2}}(?:,\d{{3}})+(?!\d)(?:\.\d+)? | [1-9]\d{{0,2}}(?:\.\d{{3}}){{2,}}(?!\d)(?:,\d+)?
        | {_YEAR}(?=,{_YEAR}) | (?<!\d,)\d+,\d+(?!,?\d) | \d+(?:\.\d+)? | (?<![\w.])\.\d+ ) )
    | (?P<word> [^\W\d_]+(?:-[^\W\d_]+(?=-\d))*-?\d\w*(?:-\w*\d\w*)* | [^\W\d_]\w*_\w+ | {LETTERS} )
    | (?P<symbol> [<>!]= | <> | == | [<>=%/*+,;≥≤≠×] )
    | (?P<dash> [-–—−] | \.\.+ )
    """,
    re.VERBOSE,
)
_WORD_THEN_NUMBER = re.compile(r"([^\W\d_]+)-?(?=\d)")
_PART_OF_YEAR = re.compile(
    rf"[qh][1-4](?=-?{_YEAR}|-[qh][1-4]\b)|(?:fy|early|mid|late)(?=-?{_YEAR}s?\b)", re.IGNORECASE
)
_SHORT_YEAR = re.compile(rf"(?<!\d){_MARK}\d\d(?![\w%]|[.,]\d)")
_QUARTER_FIRST = re.compile(rf"([1-4])q(?=[ -]?{_YEAR}\b)", re.IGNORECASE)
SHORT_YEAR = "'"  # the tail of the 63 in '63
_TAIL = re.compile(rf"(-|{_MARK})?({LETTERS})(\w*)")


class Piece(NamedTuple):
    kind: Kind
    text: str
    start: int
    end: int
    tail: str = ""  # the folded ending typed on to digits: 2nd, 5ta, 500k


def tail_meanings(tail: str) -> tuple[str, ...] | None:
    meaning = settings("digits")["tails"].get(tail)
    return detached_endings(tail) if meaning is None else tuple(meaning)


def _leading_word(word: str) -> str | None:
    """The "top" of top10 or the "jan" of jan-2024. A code has none."""
    if match := _PART_OF_YEAR.match(word):
        return match[0]
    match = _WORD_THEN_NUMBER.match(word)
    if match and "_" not in word:
        meanings = [reading.entry.meaning for reading in readings(match[1].lower()) if reading.cost < 0.3]
        if any(meaning.startswith(("top", "month ")) for meaning in meanings):
            return match[1]
    return None


def _with_tail(piece: Piece, text: str) -> Piece:
    match = _TAIL.match(text, piece.end)
    if match is None:
        return piece
    joint, letters, rest = match.groups()
    whole = piece._replace(text=text[piece.start : match.end()], end=match.end())
    if joint and tail_meanings(joint + fold(letters)):  # 1-м is "first", and 1м a million
        return piece._replace(end=whole.end, tail=joint + fold(letters))
    if rest and any(reading.entry.meaning.startswith("part ") for reading in readings(fold(letters + rest))):
        return piece  # 2024Q1
    if not rest and tail_meanings(fold(letters)) is not None:
        is_code = (
            letters.isupper() and len(letters) == 1 and fold(letters) not in settings("digits")["scales"]
        )
        return whole._replace(kind="word") if is_code else piece._replace(end=whole.end, tail=fold(letters))
    if re.fullmatch(settings("digits")["decade"], fold(whole.text)):
        return whole._replace(kind="word")
    found = readings(letters.lower())
    is_code = len(letters) < 3 and (rest or (len(letters) == 1 and letters.isupper()))
    if any(reading.entry.source == "literal" for reading in found) and not is_code:
        return piece
    is_word = not rest and len(letters) > 2 and (joint or found)
    return piece if is_word or piece.kind == "date" else whole._replace(kind="word")


def scan(text: str) -> Iterator[Piece]:
    position = 0
    while match := _PIECE.search(text, position):
        piece = Piece(cast(Kind, match.lastgroup), match[0], *match.span())
        if piece.kind == "quoted":
            piece = piece._replace(text=piece.text[1:-1])
        elif piece.kind == "word" and (leading := _leading_word(piece.text)):
            piece = piece._replace(text=leading, end=piece.start + len(leading))
        elif quarter := _QUARTER_FIRST.match(text, piece.start):  # 4Q 2020
            piece = Piece("word", f"Q{quarter[1]}", *quarter.span())
        elif piece.start and piece.kind == "digits" and _SHORT_YEAR.match(text, piece.start - 1):
            # No more than its two digits: '21 500 is not 21,500.
            piece = piece._replace(text=piece.text[:2], end=piece.start + 2, tail=SHORT_YEAR)
        elif piece.kind in ("digits", "date"):
            piece = _with_tail(piece, text)
        position = piece.end
        yield piece
