"""The ways a number is spelled in a cell."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass

from tez.table.units import currency_named, is_unit

# These patterns are read both by Python and by DuckDB.
GAPS = " \xa0\u202f\u2009\u2007'’"
MINUSES = "-−–—‑"
DIGITS = f"[.,]?[0-9](?:[0-9.,{GAPS}]*[0-9])?(?:[eE][-+]?[0-9]+)?"
NEGATIVE = f"^[^0-9]*[{MINUSES}(]|[0-9] ?[{MINUSES}]\\s*$"

_CELL = re.compile(f"([^0-9]*?)({DIGITS})(.*)", re.DOTALL)
_SIGNS = re.compile(f"[{MINUSES}+()]")
_SIGN_PAIRS = re.compile(f"[{MINUSES}+]?\\||\\(\\|\\)|\\|[{MINUSES}]")
_GROUPED = re.compile(f"[1-9][0-9]{{0,2}}([.,{GAPS}])[0-9]{{3}}(?:(?:\\1|[{GAPS}])[0-9]{{3}})*")
_FRACTION = re.compile(r"(.*?)(?:([.,])([0-9]+))?")
_MAX_EXPONENT = 300
_FOOTNOTE = "*"


@dataclass(frozen=True)
class Spelling:
    whole: str  # the digits before the fraction
    fraction: int  # how many digits come after the decimal mark
    decimal_mark: str  # "" unless the cell itself proves it
    thousands_mark: str
    open_mark: str  # the mark of 1,234 or 1.234, which can be either; its three digits count as the fraction
    exponent: int
    unit: str
    is_label: bool  # 007 or +998901234567


def parse_number(cell: str) -> Spelling | None:
    found = _CELL.fullmatch(cell.strip())
    if not found:
        return None
    before, digits, after = found.groups()
    unit = _unit_around(before, digits, after) if before or after else ""
    mantissa, _, exponent = digits.lower().partition("e")
    if unit is None or len(exponent) > len("+300") or abs(int(exponent or 0)) > _MAX_EXPONENT:
        return None
    parts = _FRACTION.fullmatch(mantissa)
    assert parts
    whole, mark, fraction = parts.groups("")
    open_mark = ""
    if not exponent and _GROUPED.fullmatch(mantissa) and mark:
        if whole.isdigit():
            open_mark, mark = mark, ""
        elif mark in whole:
            whole, mark, fraction = mantissa, "", ""
    grouped = _GROUPED.fullmatch(whole)
    if whole and not whole.isdigit() and (not grouped or grouped[1] == mark):
        return None
    thousands_mark = grouped[1] if grouped and grouped[1] in ".," else ""
    is_label = digits.isdigit() and (
        (digits[0] == "0" and len(digits) > 1) or (before == "+" and len(digits) > 10)
    )
    whole = re.sub(r"\D", "", whole)
    return Spelling(whole, len(fraction), mark, thousands_mark, open_mark, int(exponent or 0), unit, is_label)


def value_of(cell: str, thousands_marks: Collection[str]) -> float:
    """Near enough to compare a total with its rows; NaN if the cell is not a number."""
    spelling = parse_number(cell)
    if spelling is None:
        return math.nan
    digits = re.sub(r"\D", "", re.findall(DIGITS, cell)[0].lower().partition("e")[0])
    places = 0 if spelling.open_mark in thousands_marks else spelling.fraction
    return float(f"{'-' if re.search(NEGATIVE, cell) else ''}{digits}e{spelling.exponent - places}")


def _unit_around(before: str, digits: str, after: str) -> str | None:
    """The unit beside the digits: "" if there are only signs, and None if there is anything else."""
    if not _SIGN_PAIRS.fullmatch("".join(_SIGNS.findall(before)) + "|" + "".join(_SIGNS.findall(after))):
        return None
    prefix, suffix = (_SIGNS.sub("", side).strip() for side in (before, after.rstrip(_FOOTNOTE)))
    if prefix:
        # "RUB-12" and "Р12" are codes.
        is_apart = not prefix[-1].isalpha() or before[-1].isspace()
        return prefix if currency_named(prefix) and is_apart and digits[0].isdigit() and not suffix else None
    if not suffix:
        return ""
    is_apart = after[0].isspace() or not suffix[0].isalpha() or bool(suffix[1:] and currency_named(suffix))
    return suffix if is_apart and suffix[0] not in ".,/:" and is_unit(suffix) else None
