"""`tez.open`: from files to a session."""

from collections.abc import Callable, Collection, Iterator, Sequence, Set
from datetime import date, datetime
from os import PathLike
from pathlib import Path
from typing import Literal

from tez.errors import TezError
from tez.guards.reasons import GUARDS, Guard
from tez.guards.repeats import has_repeats
from tez.memory import read_with_memory
from tez.monthend.assemble import Reader
from tez.monthend.counting import CountingSession
from tez.monthend.unpivot import Order
from tez.reading.dates import parse_date
from tez.session import Session
from tez.table import Glossary, Table

_ORDERS: dict[str, Order] = {"day first": "day first", "month first": "month first"}
_MARKS: dict[str, Literal[".", ","]] = {".": ".", ",": ","}


def open(
    path: str | Path | Sequence[str | Path],
    glossary: str | Path | Glossary | None = None,
    sheet: str | int | None = None,
    *,
    sheets: str | Sequence[str] = (),
    lookup: str | Path | None = None,
    lookup_sheet: str | int | None = None,
    key: str | Sequence[str] = (),
    unpivot: bool = False,
    dates: Order | Literal["day-first", "month-first"] | None = None,
    decimal: Literal[".", ","] | None = None,
    encoding: str | None = None,
    report_date: date | str | None = None,
    progress: Callable[[float], None] | None = None,
    model: str | Path | None = None,
    guards: Collection[Guard] = GUARDS,
    memory: bool | None = None,
) -> Session:
    """Opens a table for questions.

    Without `glossary`, `<stem>.glossary.toml` beside the file is used if present. Several paths or
    `sheets` ("*" is all of them) are stacked. `unpivot` turns columns that are periods into rows.
    `lookup` is a second file whose columns are added, matched on `key`: "Branch", or "Branch=Filial"
    where the two files name it differently. `progress` gets the share of the work done, from 0 to 1,
    and cancels it by raising. With `memory=False`, or TEZ_MEMORY=off, nothing that the analyst taught
    or confirmed is read from TEZ_HOME or written to it. `encoding` is that of every text file named.
    """
    paths = _paths(path)
    names = [str(name) for given in (sheet, sheets) for name in _several(given)]
    other_sheet = None if lookup_sheet is None else str(lookup_sheet)
    order, mark, day = (
        _chosen("dates", dates, _ORDERS),
        _chosen("decimal", decimal, _MARKS),
        _day(report_date),
    )
    if lookup is None and (key or lookup_sheet):
        raise TezError("There is no table to look up: name one with --with")

    def read(words: str | Path | Glossary | None) -> Table:
        reader = Reader(words, names, unpivot, order, mark, day, progress, encoding)
        table = reader.read(paths) if lookup is None else reader.read_with(paths, lookup, other_sheet, key)
        return table.with_report_date(day) if day else table

    table, remembered = read_with_memory(read, glossary, memory)
    return (CountingSession if has_repeats(table) else Session)(table, model, guards, remembered)


def _several(given: object) -> list[object]:
    if given is None:
        return []
    return (
        list(given)
        if isinstance(given, Sequence | Iterator | Set) and not isinstance(given, str)
        else [given]
    )


def _paths(given: object) -> list[str | Path]:
    paths: list[str | Path] = []
    for each in _several(given):
        if not isinstance(each, str | PathLike):
            raise TezError(f"A table is opened by its file's path, not from a {type(each).__name__}")
        paths.append(each if isinstance(each, str) else Path(each))
    return paths


def _chosen[Choice](keyword: str, given: object, choices: dict[str, Choice]) -> Choice | None:
    spelled = str(given).lower().replace("-", " ").replace("_", " ")
    if given is not None and spelled not in choices:
        raise TezError(f"{keyword} must be {' or '.join(map(repr, choices))}, not {given!r}")
    return choices.get(spelled)


def _day(given: object) -> date | None:
    if isinstance(given, datetime):
        return given.date()
    if given is None or isinstance(given, date):
        return given
    found = parse_date(given.strip()) if isinstance(given, str) else None
    if not (found and found.certain_day):
        raise TezError(f"report_date must be one day, such as '2026-12-31' or '31.12.2026', not {given!r}")
    return found.certain_day
