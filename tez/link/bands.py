"""Bounds on a column whose values are ranges: "under 35" is 18-24 and 25-34."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from tez.language import read_label
from tez.language.tokens import Token
from tez.link.knowledge import bound_words, unit_of
from tez.link.links import Literal, Mention, is_negation
from tez.table import Column
from tez.table.units import scale_of

_NUMBER = r"(\d+(?:\.\d+)?)"
_RANGE = re.compile(rf"([<>]?)\s*{_NUMBER}(?:k?\s*[-–]\s*{_NUMBER})?(k?)\s*(\+?)[^\d+]*")
_MAX_BANDS = 6  # each takes one of a question's few handles
_FAR = Decimal("Infinity")


class Band(NamedTuple):
    value: str
    low: Decimal
    high: Decimal
    unit: tuple[str, int] | None


def bands_of(column: Column) -> list[Band]:
    """In order. Empty unless every value is a range, all in one unit and none reaching into another."""
    bands = []
    for value in map(str, column.values):
        if not (found := _RANGE.fullmatch(value)) or not (found[1] or found[3] or found[5]):
            return []
        low, high = (Decimal(end) * (1000 if found[4] else 1) for end in (found[2], found[3] or found[2]))
        low, high = -_FAR if found[1] == "<" else low, _FAR if found[1] == ">" or found[5] else high
        bands.append(Band(value, low, high, next(filter(None, map(unit_of, read_label(value))), None)))
    bands.sort(key=lambda band: band.low)
    units, scales = {band.unit for band in bands} - {None}, {scale_of(band.value) for band in bands}
    is_ordered = all(band.low < band.high for band in bands)
    is_ordered &= all(lower.high <= upper.low for lower, upper in pairwise(bands))
    return bands if len(bands) > 2 and is_ordered and len(units) < 2 and len(scales) == 1 else []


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
        side, second = (
            _side(tokens, index),
            next((at for at in (index + 2, index + 3) if at in numbers), None),
        )
        is_range = second and numbers[second] > number and tokens[second - 1].gloss in bound_words("joining")
        # "Under 25 and from 50" is the opposite of a range.
        if second and is_range and not (index and tokens[index - 1].gloss in bound_words("below")):
            span.add(second)
            last = numbers.pop(second)
            meant = [band for band in _above(bands, number) if band in _below(bands, last)]
        elif side:
            meant = _above(bands, number) if side == "above" else _below(bands, number)
            if _takes_in_number(tokens, index) and not any(each.low <= number <= each.high for each in meant):
                continue  # "35 or less" is more than 18-24 and 25-34
            ends_a_band = number in {band.high for band in meant} - {band.low for band in bands}
            if side == "below" and ends_a_band and not _takes_in_number(tokens, index):
                continue  # and "under 34" is less
        else:
            continue
        units = {band.unit for band in bands} | {unit_of(token) for token in tokens[max(span) + 1 :][:1]}
        if 1 < len(meant) <= _MAX_BANDS and len(units - {None}) < 2:
            yield from (Literal("value", frozenset(span), values={name: (band.value,)}) for band in meant)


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
    sides = (
        side for place in places for side in ("above", "below") if tokens[place].gloss in bound_words(side)
    )
    return next(sides, None)


def _above(bands: Sequence[Band], number: Decimal) -> list[Band]:
    is_edge = any(band.low in (number, number + 1) for band in bands)
    return [band for band in bands if is_edge and band.low >= number]


def _below(bands: Sequence[Band], number: Decimal) -> list[Band]:
    is_edge = any(band.high in (number, number - 1) for band in bands)
    return [band for band in bands if is_edge and band.high <= number]
