"""One way to take a typed word apart."""

from typing import Literal, NamedTuple

from tez.language.data import Tongue

Degree = Literal["comparative", "superlative"]
# Endings that shape a number and are not passed on.
ORDINAL, COUNTED = "ordinal", "counted"


class Form(NamedTuple):
    tongue: Tongue
    stem: str  # as the lexicon lists it; an Uzbek verb ends in a hyphen
    cost: float = 0.0  # how far-fetched it is
    endings: tuple[str, ...] = ()
    plural: bool = False
    degree: Degree | None = None
    fits_name: bool = True  # an unknown name may well have been inflected like this
