"""Round numbers within a column's range, and the ways people write them."""

import random
from collections.abc import Callable
from decimal import Decimal

from tez.plan.spelling import quote_number
from tez.table import Column
from tez.training.generator.templates import Language, UnfitError

_SCALES = ((10**9, "billion"), (10**6, "million"), (1000, "thousand"))


def round_numbers(column: Column | None, chance: random.Random) -> list[Decimal]:
    """Three different rising numbers; without a column, numbers that a count could be."""
    low, high = (
        (float(str(column.minimum)), float(str(column.maximum))) if column else (1, chance.choice((9, 60)))
    )
    is_whole = column is None or low % 1 == high % 1 == 0
    found: set[Decimal] = set()
    for _ in range(12):
        number = Decimal(f"{low + (high - low) * chance.random() ** 1.5:.{chance.choice((1, 2, 2))}g}")
        found.add(Decimal(round(number)) if is_whole else round(number, 3))
        if len(found) == 3:
            return sorted(found)
    raise UnfitError


def write_number(
    number: Decimal,
    column: Column | None,
    language: Language,
    say: Callable[[str], str],
    chance: random.Random,
) -> str:
    """`say` expands a template of the language."""
    scale = column.scale if column else 1
    full = number * scale
    if scale > 1 or chance.random() < 0.55:
        for size, word in _SCALES:
            if abs(full) >= size:
                return _with_decimal_mark(full / size, say) + say(language.words[word])
    if abs(full) >= 10_000 and chance.random() < 0.4:
        return f"{int(full):,}".replace(",", say(language.words["thousands_mark"]))
    if column and column.unit == "%" and chance.random() < 0.6:
        return _with_decimal_mark(full, say) + say(language.words["percent_sign"])
    if full == int(full) and 2 <= full < len(language.small_numbers) + 2 and chance.random() < 0.15:
        return say(language.small_numbers[int(full) - 2])
    return _with_decimal_mark(full, say)


def _with_decimal_mark(number: Decimal, say: Callable[[str], str]) -> str:
    whole, _, fraction = quote_number(number).partition(".")
    # A comma before three digits would read as thousands.
    return whole + (("." if len(fraction) == 3 else say("{decimal_mark}")) + fraction if fraction else "")
