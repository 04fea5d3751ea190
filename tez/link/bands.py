"""Bounds on a column whose values are ranges: "under 35" is 18-24 and 25-34."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from tez.language.tokens import Token
from tez.link.knowledge import bound_words
from tez.link.links import Literal, Mention, is_negation
from tez.table import Column

_NUMBER = r"(\d+(?:\.\d+)?)"
_RANGE = re.compile(rf"([<>]?)\s*{_NUMBER}(?:k?\s*[-–]\s*{_NUMBER})?(k?)\s*(\+?)[^\d+]*")
_MAX_BANDS = 6  # each takes one of a question's few handles
_FAR = Decimal("Infinity")


class Band(NamedTuple):
    value: str
    low: Decimal
    high: Decimal


def bands_of(column: Column) -> list[Band]:
    """Empty unless every value is a range."""
    bands = []
    for value in map(str, column.values):
        if not (found := _RANGE.fullmatch(value)) or not (found[1] or found[3] or found[5]):
            return []
        low, high = (Decimal(end) * (1000 if found[4] else 1) for end in (found[2], found[3] or found[2]))
        bands.append(
            Band(value, -_FAR if found[1] == "<" else low, _FAR if found[1] == ">" or found[5] else high)
        )
    return bands if len(bands) > 2 and all(band.low < band.high for band in bands) else []


def band_literals(
    name: str, bands: Sequence[Band], tokens: tuple[Token, ...], mentions: Sequence[Mention]
) -> Iterator[Literal]:
    """Only where a bound falls between two bands; no set of them answers any other."""
    numbers = {index: token.number for index, token in enumerate(tokens) if token.number is not None}
    for index in list(numbers):
        if index not in numbers:
            continue
        number, span = numbers[index], {index}
        near = {each.column for each in mentions if each.tokens & set(range(index - 2, index + 3))}
        if (near and name not in near) or any(map(is_negation, tokens[max(index - 2, 0) : index + 4])):
            continue
        second = next((other for other in (index + 2, index + 3) if other in numbers), None)
        if second and numbers[second] > number and tokens[second - 1].gloss in bound_words("joining"):
            span.add(second)
            last = numbers.pop(second)
            meant = [band for band in _above(bands, number) if band in _below(bands, last)]
        elif side := _side(tokens, index):
            meant = _above(bands, number) if side == "above" else _below(bands, number)
        else:
            continue
        if 1 < len(meant) <= _MAX_BANDS:
            yield from (Literal("value", frozenset(span), values={name: (band.value,)}) for band in meant)


def _side(tokens: tuple[Token, ...], index: int) -> str | None:
    """By the nearest word that tells."""
    places = (
        place for place in (index - 1, index + 1, index + 2, index - 2, index + 3) if 0 <= place < len(tokens)
    )
    sides = (
        side for place in places for side in ("above", "below") if tokens[place].gloss in bound_words(side)
    )
    return next(sides, None)


def _above(bands: Sequence[Band], number: Decimal) -> list[Band]:
    is_edge = any(band.low in (number, number + 1) for band in bands)
    return sorted((band for band in bands if is_edge and band.low >= number), key=lambda band: band.low)


def _below(bands: Sequence[Band], number: Decimal) -> list[Band]:
    is_edge = any(band.high in (number, number - 1) for band in bands)
    return sorted((band for band in bands if is_edge and band.high <= number), key=lambda band: band.low)
