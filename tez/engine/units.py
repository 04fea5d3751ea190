"""Which units differ only in scale, and bringing two values to one scale."""

from dataclasses import replace
from decimal import Decimal

from tez.engine.query import PERCENT, Conversion
from tez.engine.values import Digits, Value, as_double
from tez.errors import TezError
from tez.table import Column, Table
from tez.table.roles import is_stock
from tez.table.units import currency_named, is_unit, scale_of, unit_in
from tez.table.vocabulary import word_list, words_of


class UnitsDiffer(TezError):
    """The plan is sound but for adding or comparing quantities that do not convert."""


def quantity_of(unit: str) -> str:
    """What a unit counts, whatever its scale: UZS for "млн сум", and nothing for a bare "млн"."""
    return currency_named(_unscaled(unit)) or _unscaled(unit)


def _unscaled(unit: str) -> str:
    return " ".join(word for word in words_of(unit).split() if scale_of(word) == 1)


def is_same_quantity(one: str | None, other: str | None) -> bool:
    return bool(one and other and quantity_of(one) and quantity_of(one) == quantity_of(other))


def factor_between(old: str | None, new: str | None) -> Decimal | None:
    """What a number in `old` is multiplied by to be in `new`. None unless they differ in scale at most."""
    if not old or not new:
        return None
    if old == new:
        return Decimal(1)
    is_bare = not (quantity_of(old) and quantity_of(new)) and _has_known_scale(old) and _has_known_scale(new)
    return Decimal(scale_of(old)) / scale_of(new) if is_bare or is_same_quantity(old, new) else None


def is_unit_guessed(column: Column, table: Table) -> bool:
    """A title's "in thousands" is lent to every amount, though whole numbers may be days or people."""
    digits = Digits.of(column.minimum, column.maximum)
    is_stated = column.name in table.glossary.units or unit_in(column.name)
    is_money = is_stock([column.name]) or word_list("roles", "amount").occurs_in(column.name)
    return bool(column.unit and digits and not (digits.fraction or is_stated or is_money))


def own_unit(column: Column, table: Table) -> str:
    """Empty if it has none. "Days overdue" is not in the title's thousands."""
    is_other = is_unit_guessed(column, table) and word_list("units", "other").starts(column.name)
    return "" if is_other else column.unit or ""


def factor_into(old: str | None, column: Column, table: Table) -> Decimal | None:
    """From a unit that the column once had to the one it has. No number is changed on a guess."""
    factor = factor_between(old, own_unit(column, table))
    return None if factor != 1 and is_unit_guessed(column, table) else factor


def coarser(one: str, other: str) -> str:
    """The unit of a sum or difference, and so the one that a question's number is put into."""
    return max(one, other, key=scale_of)


def in_one_scale(op: str, left: Value, right: Value) -> tuple[Value, Value, Conversion | None]:
    """The sides of a comparison or of arithmetic. Units that cannot meet are refused."""
    one, other = left.measured_in, right.measured_in
    if not (one and other) or one == other or op == "*" or (op == "/" and not is_same_quantity(one, other)):
        return left, right, None
    if factor_between(one, other) is None:
        are_currencies = _is_currency(one) and _is_currency(other)
        are_scaled = scale_of(one) != scale_of(other) and _has_known_scale(one) and _has_known_scale(other)
        if are_currencies or are_scaled:
            raise UnitsDiffer(
                f"{left.label} is in {one} and {right.label} is in {other}, which do not convert"
            )
        return left, right, None
    unit = coarser(one, other)
    finer = other if unit == one else one
    divisor = scale_of(unit) // scale_of(finer)
    return _put(left, unit), _put(right, unit), Conversion(finer, unit, divisor) if divisor > 1 else None


def _put(value: Value, unit: str) -> Value:
    divisor = scale_of(unit) // scale_of(value.measured_in)
    value = replace(value, unit=value.unit and unit, carried_unit=unit)
    if divisor == 1:
        return value
    places = Decimal(divisor).adjusted()
    digits = value.digits and Digits(max(value.digits.whole - places, 1), value.digits.fraction + places)
    if digits and digits.fit:  # DuckDB divides in floating point, but multiplies decimals exactly
        return replace(value, sql=f"(1::HUGEINT * {value.sql} * {1 / Decimal(divisor):f})", digits=digits)
    return replace(value, sql=f"({as_double(value)} / {divisor})", digits=None)


def _has_known_scale(unit: str) -> bool:
    """A glossary may give any text as a unit, and "k$" is not in ones."""
    return unit != PERCENT and (scale_of(unit) > 1 or is_unit(unit))


def _is_currency(unit: str) -> bool:
    return currency_named(_unscaled(unit)) is not None
