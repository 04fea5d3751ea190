"""Bounds on a column whose values are ranges: "under 35" is 18-24 and 25-34."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from tez.language import read_label, read_question
from tez.language.tokens import Token
from tez.link.knowledge import bound_words, listed, unit_of
from tez.link.links import Literal, Mention, is_negation
from tez.table import Column
from tez.table.units import scale_of

_NUMBER = r"(\d+(?:\.\d+)?)"
_RANGE = re.compile(rf"([<>]?)\s*{_NUMBER}(?:k?\s*[-–]\s*{_NUMBER})?(k?)\s*(\+?)[^\d+]*")
_SIGNS = {"above": ">", "below": "<"}
_MOST_VALUES = 30
_MAX_BANDS = 6  # each takes one of a question's few handles
_FAR = Decimal("Infinity")


class Band(NamedTuple):
    value: str
    low: Decimal
    high: Decimal
    unit: tuple[str, int] | None


def bands_of(column: Column) -> list[Band]:
    """In order. Empty unless every value is a range, all in one unit and none reaching into another."""
    if len(column.values) > _MOST_VALUES or not all(re.search(_NUMBER, str(each)) for each in column.values):
        return []
    bands = []
    for value in map(str, column.values):
        if not (found := _signed_range(value) or _signed_range(_in_signs(value))):
            return []
        low, high = (Decimal(end) * (1000 if found[4] else 1) for end in (found[2], found[3] or found[2]))
        low, high = -_FAR if found[1] == "<" else low, _FAR if found[1] == ">" or found[5] else high
        bands.append(Band(value, low, high, next(filter(None, map(unit_of, read_label(value))), None)))
    bands.sort(key=lambda band: band.low)
    units, scales = {band.unit for band in bands} - {None}, {scale_of(band.value) for band in bands}
    is_ordered = all(band.low < band.high for band in bands)
    is_ordered &= all(lower.high <= upper.low for lower, upper in pairwise(bands))
    return bands if len(bands) > 2 and is_ordered and len(units) < 2 and len(scales) == 1 else []


def _signed_range(value: str) -> re.Match[str] | None:
    """Such as <25, 25-34 or 50+. A lone number is no range."""
    found = _RANGE.fullmatch(value)
    return found if found and (found[1] or found[3] or found[5]) else None


def _in_signs(value: str) -> str:
    """A range in words as it is written in signs: "25 yoshgacha" is <25 and "от 18 до 25" is 18-25."""
    tokens = read_question(value).tokens
    places = [index for index, token in enumerate(tokens) if token.number is not None]
    numbers = [f"{tokens[index].number:f}" for index in places]
    if any(map(is_negation, tokens)) or any(token.multiplied for token in tokens):
        return value
    if len(places) == 2 and _joins(tokens, *places):
        return "-".join(numbers)
    side = _side(tokens, places[0]) if len(places) == 1 else None
    return _SIGNS[side] + numbers[0] if side else value


def band_literals(
    name: str, bands: Sequence[Band], tokens: tuple[Token, ...], mentions: Sequence[Mention]
) -> Iterator[Literal]:
    """Only where a bound falls between two bands; no set of them answers any other."""
    for span in _bounds(tokens):
        first, last = span[0], span[-1]
        is_key_next = any(token.gloss in listed("keying") for token in tokens[first + 1 : first + 2])
        reach = set(range(first - 2, first + (1 if is_key_next else 3)))
        near = {each.column for each in mentions if each.tokens & reach}
        if (near and name not in near) or any(map(is_negation, tokens[max(first - 2, 0) : first + 4])):
            continue
        low, high = (tokens[index].number or Decimal(0) for index in (first, last))
        if first == last:
            meant = _beyond(bands, low, _side(tokens, first), _takes_in_number(tokens, first))
        else:
            meant = [band for band in _above(bands, low) if band in _below(bands, high)]
        units = {band.unit for band in bands} | {unit_of(token) for token in tokens[last + 1 :][:1]}
        if len(meant) <= _MAX_BANDS and len(units - {None}) < 2:
            yield from (Literal("value", frozenset(span), values={name: (band.value,)}) for band in meant)


def _bounds(tokens: tuple[Token, ...]) -> Iterator[tuple[int, ...]]:
    """The place of each number, or of the two that make a range."""
    places = [index for index, token in enumerate(tokens) if token.number is not None]
    while places:
        first = places.pop(0)
        yield (first, places.pop(0)) if places and _joins(tokens, first, places[0]) else (first,)


def _joins(tokens: tuple[Token, ...], first: int, second: int) -> bool:
    if second > first + 3 or (tokens[second].number or 0) <= (tokens[first].number or 0):
        return False
    if first and tokens[first - 1].gloss in bound_words("below"):
        return False  # "under 25 and from 50" is the opposite of a range
    return not {tokens[second - 1].gloss, *tokens[second - 1].endings}.isdisjoint(bound_words("joining"))


def _beyond(bands: Sequence[Band], number: Decimal, side: str | None, is_inclusive: bool) -> list[Band]:
    meant = _above(bands, number) if side == "above" else _below(bands, number) if side else []
    if is_inclusive:  # "35 or less" is more than 18-24 and 25-34
        return meant if any(band.low <= number <= band.high for band in meant) else []
    ends_a_band = number in {band.high for band in meant} - {band.low for band in bands}
    return [] if side == "below" and ends_a_band else meant  # and "under 34" is less


def is_beyond_bound(literal: Literal, tokens: tuple[Token, ...]) -> bool:
    """The 65 of "under 65" is spelled like the value 65+, and means everyone else."""
    before = tokens[: min(literal.tokens)][-1:]
    ranges = filter(
        None, (_RANGE.fullmatch(str(value)) for each in literal.values.values() for value in each)
    )
    against = {"above" if found[1] == "<" else "below" for found in ranges if found[1] or found[5]}
    is_number = all(tokens[index].kind == "number" for index in literal.tokens)
    return is_number and any(token.gloss in bound_words(side) for token in before for side in against)


def _takes_in_number(tokens: tuple[Token, ...], index: int) -> bool:
    glosses = [token.gloss for token in tokens[max(index - 1, 0) : index + 4]]
    return not {*glosses, *map(" ".join, pairwise(glosses))}.isdisjoint(bound_words("inclusive"))


def _side(tokens: tuple[Token, ...], index: int) -> str | None:
    """By the nearest word that tells."""
    places = (
        place for place in (index - 1, index + 1, index + 2, index - 2, index + 3) if 0 <= place < len(tokens)
    )
    words = [tokens[place].gloss for place in places]
    words += [ending for token in tokens[index : index + 2] for ending in token.endings]
    sides = (side for word in words for side in _SIGNS if word in bound_words(side))
    return next(sides, None)


def _above(bands: Sequence[Band], number: Decimal) -> list[Band]:
    is_edge = any(band.low in (number, number + 1) for band in bands)
    return [band for band in bands if is_edge and band.low >= number]


def _below(bands: Sequence[Band], number: Decimal) -> list[Band]:
    is_edge = any(band.high in (number, number - 1) for band in bands)
    return [band for band in bands if is_edge and band.high <= number]
