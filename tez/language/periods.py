"""Dates and periods."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from tez.language.calendar import Moment, full_year, read_date
from tez.language.data import settings
from tez.language.forms import COUNTED, ORDINAL
from tez.language.literals import Literal, matches
from tez.language.numbers import number_at
from tez.language.scan import SHORT_YEAR
from tez.language.words import Word

_LONGEST = 8
_MOST_UNITS = 9999
_OPENERS = {
    "year",
    "small",
    "roman",
    "date",
    "month",
    "weekday",
    "part",
    "named",
    "unit_quarter",
    "unit_year",
}
_OPENERS |= {"start", "end", "since", "this", "last", "latest", "next", "unit_month", "unit_week"}
_INNER = {"count", "half", "of", "the", "comma", "to", "dateword", "unit_day", "unit_half", "units", "years"}


class _Item(NamedTuple):
    name: str  # its class in the grammar
    value: str
    after: int
    endings: tuple[str, ...]


def _item(words: Sequence[Word], position: int) -> _Item:
    word = words[position]
    if word.piece.tail == SHORT_YEAR and position and words[position - 1].role in ("month", "part"):
        return _Item("year", str(full_year(int(word.value))), position + 1, word.form.endings)  # Jan '21
    if number := number_at(words, position):
        counts_rows = position > 0 and words[position - 1].role == "top"
        name = "year" if number.is_year else "small" if number.whole in range(1, 32) else "count"
        is_decade = number.is_year and re.match(
            settings("digits")["decade"], f"{word.value}{word.piece.tail}"
        )
        if number.number not in range(1, _MOST_UNITS + 1) or number.percent or counts_rows or is_decade:
            name = ""
        return _Item(name, str(int(number.number or 0)), number.after, number.endings)
    name = word.role
    if name == "unit":
        name = f"unit_{word.value}" if not word.form.plural else "years" if word.value == "year" else "units"
    return _Item(name, word.value, position + 1, word.form.endings)


def _items(words: Sequence[Word], position: int) -> list[_Item]:
    items: list[_Item] = []
    while position < len(words) and len(items) < _LONGEST:
        if items and words[position].role == "dash":  # 1-yanvar, jan-2024
            position += 1
            continue
        item = _item(words, position)
        if item.name not in _OPENERS and not (items and item.name in _INNER):
            break
        items.append(item)
        position = item.after
        if set(item.endings) - {ORDINAL, COUNTED, "of"}:
            break
    return items


def _moment(found: dict[str, str]) -> Moment:
    if "date" in found:
        return read_date(found["date"])
    year = int(found["year"]) if "year" in found else None
    small = next((int(found[name]) for name in ("small", "roman") if name in found), None)
    moment = Moment(year, edge=next((edge for edge in ("start", "end") if edge in found), None))
    if "month" in found:
        return moment._replace(unit="month", number=int(found["month"]), day=small)
    if "part" in found:
        unit, number = found["part"].split()
        return moment._replace(unit=unit, number=int(number))
    if small is not None:
        return moment._replace(unit="quarter" if "unit_quarter" in found else "half", number=small)
    return moment


def _spelled(rule: str, items: Sequence[_Item], found: dict[str, str]) -> str | None:
    unit = next((item.value for item in items if item.name.startswith(("unit", "years"))), "")
    match rule:
        case "named":
            return found["named"]
        case "weekday":
            return f"weekday-{found['weekday']}"
        case "relative":
            return f"{items[0].name}-{unit}"
        case "trailing":
            count = found.get("small") or found.get("count") or 1
            return f"last-{count}-{unit}s" if int(count) < (10_000 if unit == "day" else 1000) else None
        case "to_date" if found.keys() & {"since", "to"} or "from" in items[-1].endings:
            return f"{unit}-to-date"
    return None


def period_at(words: Sequence[Word], first: int) -> Literal | None:
    items = _items(words, first)
    if len(items) == 1 and items[0].name not in ("date", "month", "weekday", "part", "named"):
        return None
    for length, rule in matches([item.name for item in items], "period"):
        used = items[:length]
        found = {item.name: item.value for item in used}
        endings = tuple(ending for ending in used[-1].endings if ending != ORDINAL)
        literal = Literal(first, used[-1].after, () if rule == "to_date" else endings)
        if rule != "fixed":
            literal.spelled = _spelled(rule, used, found)
            literal.count = next((int(found[name]) for name in ("small", "count") if name in found), None)
        elif "years" in found and found.keys() & {"start", "end"}:
            continue  # 1990-yillar oxirida is the end of a decade
        elif (moment := _moment(found)).spelling():
            literal.moment = moment
            if moment.unit == "year" and moment.edge is None:
                literal.number = Decimal(found["year"])
        if literal.spelled or literal.moment:
            return literal
    return None
