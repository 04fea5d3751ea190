"""Turns columns that are years, months or dates into a column of periods and a column of values."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from tez.errors import TezError
from tez.explain.names import made_columns_detail
from tez.guards.repeats import repeats_notice
from tez.monthend import tables
from tez.reading.dates import parse_date, without_time
from tez.reading.header import unique_names
from tez.reading.notices import about, counted, listed
from tez.table import Column, Glossary, Notice, Table, quote_name
from tez.table.roles import is_stock
from tez.table.schema import QUANTITY_ROLES
from tez.table.units import is_unit
from tez.table.vocabulary import word_list

VALUE = "Value"
_YEAR = re.compile(r"(?:19|20)[0-9]{2}")
_WORD = re.compile(r"[^\s_,;()]+")
_LETTERS = re.compile(r"[^\W\d_]+")
_LONGEST_PERIOD = 4  # in words: 1 марта 2025 г.
_ANY_YEAR = 2000

Order = Literal["day first", "month first"]


@dataclass(frozen=True)
class _Heading:
    """A header such as "2025", "Yanvar" or "Plan 01.03.2025"."""

    column: Column
    grain: Literal["Year", "Month", "Date"]  # also the name of the period's column
    readings: tuple[int | date | None, int | date | None]  # if the day comes first, and if the month does
    measure: str  # the rest of the header


def unpivot_offer(table: Table) -> Iterator[Notice]:
    if headings := _headings(table):
        names = tuple(heading.column.name for heading in headings)
        message = (
            f"The columns {listed(names)} are periods. To ask about them by period, open with --unpivot."
        )
        yield Notice("unpivot_offered", message, names)


def unpivot(table: Table, glossary: Glossary, order: Order | None, report_date: date | None) -> Table:
    """The result takes over the table's database."""
    headings = _headings(table)
    if not headings:
        raise TezError(f"Cannot unpivot {tables.title(table)}: its headers are not years, months or dates")
    for heading in headings:
        if heading.column.doubt and heading.column.kind != "number":
            raise TezError(f"Cannot unpivot {tables.title(table)}: {heading.column.doubt.message}")
    cells = dict(
        zip(zip(_periods(headings, order), (h.measure for h in headings), strict=True), headings, strict=True)
    )
    if len(cells) < len(headings):
        raise TezError(f"Cannot unpivot {tables.title(table)}: two of its columns are the same period")
    periods, measures = (list(dict.fromkeys(axis)) for axis in zip(*cells, strict=True))
    others = [column for column in table.columns if all(column is not each.column for each in headings)]
    totals = [column for column in others if _is_total(table, column, headings)]
    kept = [column for column in others if column not in totals]
    wanted = [
        *(column.name for column in kept),
        headings[0].grain,
        *(_value_name(table, each) for each in measures),
    ]
    period_name, *value_names = unique_names(wanted)[len(kept) :]
    lists = {period_name: [f"DATE '{each}'" if isinstance(each, date) else str(each) for each in periods]}
    values = []
    for name, measure in zip(value_names, measures, strict=True):
        found = [cells.get((period, measure)) for period in periods]
        lists[name] = [
            quote_name(each.column.name) if each and each.column.distinct else "NULL" for each in found
        ]
        values.append(_value_column(name, [each.column for each in found if each]))
    made = [name for name in lists if name not in measures]
    moved = counted(len(headings), "column")
    notices = [
        *tables.carried_notices(table),
        Notice(
            "unpivoted", f"Turned {moved} into {listed(lists, 10)}.", tuple(lists), made_columns_detail(made)
        ),
        *(about(each.name, "total_column_skipped", "left out, as a total of the periods") for each in totals),
    ]
    kept, repeats = _once_per_row(table, kept)
    unnested = (f"unnest([{', '.join(items)}]) AS {quote_name(name)}" for name, items in lists.items())
    tables.replace_rows(table, f"SELECT {', '.join([*(quote_name(c.name) for c in kept), *unnested])} FROM t")
    report_date = report_date or tables.stated_date(table)
    return tables.described_anew(table, [*kept, *values], glossary, [*notices, *repeats], report_date)


def _headings(table: Table) -> list[_Heading]:
    """Those of the commonest grain, where a measure has at least two periods."""
    valued = (each for each in table.columns if each.kind == "number" or each.doubt or not each.distinct)
    found = [heading for heading in map(_heading, valued) if heading]
    counts = Counter((heading.grain, heading.measure) for heading in found)
    if not counts or counts.most_common(1)[0][1] < 2:
        return []
    grain = counts.most_common(1)[0][0][0]
    return [each for each in found if each.grain == grain and counts[grain, each.measure] > 1]


def _heading(column: Column) -> _Heading | None:
    header = without_time(column.name)
    words = list(_WORD.finditer(header))
    for size in range(min(len(words), _LONGEST_PERIOD), 0, -1):
        for first, last in zip(words, words[size - 1 :], strict=False):
            rest = f"{header[: first.start()]} {header[last.end() :]}".replace("()", "")
            measure = " ".join(rest.split()).strip(" _,;").replace(" ,", ",")
            if heading := _read(column, header[first.start() : last.end()].replace("_", " "), measure):
                return heading
    return None


def _read(column: Column, text: str, measure: str) -> _Heading | None:
    if year := _YEAR.match(text):
        rest = text[year.end() :].strip(" -.")
        if not rest or word_list("dates", "filler").is_all_of(rest):
            return _Heading(column, "Year", (int(year[0]),) * 2, measure)
    if found := parse_date(text):
        month_first = found.day_first if found.separator == "." else found.month_first
        return _Heading(column, "Date", (found.day_first, month_first), measure)
    named = parse_date(f"{text} {_ANY_YEAR}") if text.rstrip(".").isalpha() else None
    if named and named.day_first:
        return _Heading(column, "Month", (named.day_first.month,) * 2, measure)
    return None


def _periods(headings: Sequence[_Heading], order: Order | None) -> list[int | date]:
    day_first, month_first = ([each.readings[way] for each in headings] for way in (0, 1))
    possible = [way for way in (day_first, month_first) if all(way)]
    if len(possible) == 2 and order:
        possible = [day_first if order == "day first" else month_first]
    if not possible or possible[0] != possible[-1]:
        example = headings[-1].column.name
        raise TezError(f"Cannot tell the day from the month in the header {example!r}: say it with --dates")
    return [period for period in possible[0] if period]


def _value_name(table: Table, measure: str) -> str:
    """A title word such as "Остатки" names the values, so that they are not added up across periods."""
    titles = [notice.details["examples"] for notice in table.notices if notice.code == "titles_skipped"]
    words = (word for line in (*titles, table.name) if is_stock([line]) for word in _LETTERS.findall(line))
    name = next((word.capitalize() for word in words if is_stock([word])), VALUE)
    if not measure:
        return name
    return f"{name}, {measure.strip('()')}" if is_unit(measure.strip("()")) else measure


def _value_column(name: str, columns: Sequence[Column]) -> Column:
    units = list(dict.fromkeys(column.unit for column in columns if column.unit))
    doubt = next((column.doubt for column in columns if column.doubt), None)
    if len(units) > 1:
        doubt = about(name, "units_differ", f"its periods are in different units, {listed(units)}")
    return replace(columns[0], name=name, unit=next(iter(units), None), doubt=doubt)


def _is_total(table: Table, column: Column, headings: Sequence[_Heading]) -> bool:
    """Whether it is the sum of some measure's periods on every row."""
    if column.kind != "number":
        return False
    for measure in {heading.measure for heading in headings}:
        parts = [quote_name(h.column.name) for h in headings if h.measure == measure and h.column.distinct]
        gap = (
            f"coalesce({quote_name(column.name)}, 0) - coalesce(list_sum([{', '.join(parts)}]::DOUBLE[]), 0)"
        )
        if not tables.scalar(
            table, f"SELECT count(*) FROM t WHERE abs({gap}) > 1e-9 * abs({quote_name(column.name)})"
        ):
            return True
    return False


def _once_per_row(table: Table, kept: list[Column]) -> tuple[list[Column], list[Notice]]:
    """The other amounts are about to be repeated for each period."""
    amounts = [column.name for column in kept if column.role in ("amount", "balance")]
    labels = [column.name for column in kept if column.role not in QUANTITY_ROLES]
    if not amounts:
        return kept, []
    distinct = f"SELECT count(*) FROM (SELECT DISTINCT {', '.join(map(quote_name, labels))} FROM t)"
    if labels and tables.scalar(table, distinct) == table.row_count:
        return kept, [repeats_notice(amounts, labels)]
    doubts = {name: about(name, "repeated_by_unpivot", "it is repeated for each period") for name in amounts}
    return [replace(each, doubt=each.doubt or doubts.get(each.name)) for each in kept], list(doubts.values())
