"""Makes a small table for queries that come with no rows."""

import random
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal

from sqlglot import exp

from tez.table import Cell, Glossary, Role, Table
from tez.training.corpora.expressions import Node
from tez.training.corpora.literals import ColumnKind, as_date, as_number, as_year
from tez.training.memory_table import table_from_rows

_SYLLABLES = (
    "bar",
    "cor",
    "del",
    "fen",
    "gal",
    "hov",
    "kir",
    "lom",
    "mur",
    "nes",
    "pol",
    "ruv",
    "tam",
    "vek",
)
_YEAR_HEADER = re.compile(r"year(?!s)|season|founded|built|opened", re.IGNORECASE)
_DATE_HEADER = re.compile(r"(?<!candi)date|dob$|birthday", re.IGNORECASE)
_NAMING_HEADER = re.compile(r"name|title|email|phone|address|descr|details", re.IGNORECASE)
_IDENTIFIER_HEADER = re.compile(r"(?i:(\b|_)id)$|ID$")
_SMALLEST_TABLE = 30


@dataclass
class Usage:
    """What the queries about a table do with one of its columns."""

    declared: str
    literals: list[str] = field(default_factory=list)
    is_calculated: bool = False
    repeats: bool = False


def survey(declared: Mapping[str, str], queries: Iterable[Node]) -> dict[str, Usage]:
    usages = {name: Usage(kind) for name, kind in declared.items()}
    by_folded_name = {name.casefold(): usage for name, usage in usages.items()}
    for query in queries:
        for column in query.find_all(exp.Column):
            usage, parent = by_folded_name.get(column.name.casefold(), Usage("")), column.parent
            usage.is_calculated |= isinstance(
                parent, exp.Sum | exp.Avg | exp.Add | exp.Sub | exp.Mul | exp.Div
            )
            usage.repeats |= isinstance(parent, exp.Group | exp.Distinct)
            if isinstance(parent, exp.Predicate):
                texts = [each.name for each in parent.iter_expressions() if isinstance(each, exp.Literal)]
                is_pattern = isinstance(parent, exp.Like | exp.ILike)
                usage.literals += [_matching(text) if is_pattern else text for text in texts if text.strip()]
    return usages


def _matching(pattern: str) -> str:
    return re.sub(r"\s*%\s*$", " Lomvek", re.sub(r"^\s*%\s*", "Kirdel ", pattern))


def kind_of(name: str, usage: Usage) -> ColumnKind:
    def most_are(read: Sequence[object]) -> bool:
        return 2 * sum(each is not None for each in read) > len(read)

    literals = usage.literals
    if most_are([as_date(text) for text in literals]):
        return "date"
    if most_are([as_year(text) for text in literals]) and (
        _YEAR_HEADER.search(name) or any(int(text) % 100 for text in literals if as_year(text))
    ):
        return "date" if usage.declared == "time" and not _YEAR_HEADER.search(name) else "year"
    if literals:
        return "number" if usage.is_calculated or most_are([as_number(text) for text in literals]) else "text"
    if _YEAR_HEADER.search(name) and not usage.is_calculated:
        return "year"
    if usage.declared == "time" or _DATE_HEADER.search(name):
        return "date"
    return "number" if usage.is_calculated or usage.declared == "number" else "text"


def make_table(name: str, usages: Mapping[str, Usage], chance: random.Random) -> Table:
    size = max(_SMALLEST_TABLE, *(2 * len(set(usage.literals)) + 8 for usage in usages.values()))
    columns = [
        _cells(header, usage, index == 0, size, chance)
        for index, (header, usage) in enumerate(usages.items())
    ]
    years: dict[str, Role] = {
        header: "year" for header in usages if kind_of(header, usages[header]) == "year"
    }
    return table_from_rows(name, list(usages), list(zip(*columns, strict=True)), Glossary(roles=years))


def _cells(header: str, usage: Usage, is_first: bool, size: int, chance: random.Random) -> list[Cell]:
    kind = kind_of(header, usage)
    is_identifier = bool(_IDENTIFIER_HEADER.search(header))
    is_unique = not usage.repeats and (is_first or (kind == "text" and bool(_NAMING_HEADER.search(header))))
    known: list[Cell]
    if kind == "text":
        known = list(dict.fromkeys(usage.literals))
        if not known and usage.declared in ("boolean", "others"):
            known = ["yes", "no"]
        is_pair = len(known) == 2 and not is_unique and all(len(str(value)) <= 6 for value in known)
        wanted = size if is_unique else 2 if is_pair else len(known) + chance.randint(2, 4)
        while len(known) < wanted:
            known = list(dict.fromkeys([*known, "".join(chance.sample(_SYLLABLES, 3)).capitalize()]))
    elif kind == "number":
        numbers = [number for text in usage.literals if (number := as_number(text)) is not None]
        known = list(dict.fromkeys(int(each) if each == int(each) else each for each in numbers))
        if is_identifier or set(known) not in ({0}, {1}, {0, 1}):
            top = max(2 * int(max(numbers, default=Decimal(chance.choice((40, 400, 40000))))), 10)
            others = range(1, max(top, size + 1) if is_unique else top)
            wanted = size if is_unique or not (usage.repeats or is_identifier) else 6
            known = list(dict.fromkeys([*known, *chance.sample(others, min(wanted, len(others)))]))
        else:
            known = [0, 1]
    else:
        days = [day for text in usage.literals if (day := as_date(text))]
        days += [date(year, 6, 15) for text in usage.literals if (year := as_year(text))]
        days = list(dict.fromkeys(days)) or [date(chance.randint(1995, 2022), 3, 9)]
        days += [chance.choice(days) + timedelta(chance.randint(-1500, 1500)) for _ in range(size)]
        known = [day.year if kind == "year" else day for day in days]
    return [known[index] if index < len(known) else chance.choice(known) for index in range(size)]
