"""`tez.open`: from files to a session."""

from collections.abc import Callable, Collection, Sequence
from datetime import date
from pathlib import Path
from typing import Literal

from tez.errors import TezError
from tez.guards.reasons import GUARDS, Guard
from tez.guards.repeats import has_repeats
from tez.memory import read_with_memory
from tez.monthend.assemble import Reader
from tez.monthend.counting import CountingSession
from tez.session import Session
from tez.table import Glossary, Table


def open(
    path: str | Path | Sequence[str | Path],
    glossary: str | Path | Glossary | None = None,
    sheet: str | None = None,
    *,
    sheets: Sequence[str] = (),
    lookup: str | Path | None = None,
    lookup_sheet: str | None = None,
    key: str | Sequence[str] = (),
    unpivot: bool = False,
    dates: Literal["day first", "month first"] | None = None,
    decimal: Literal[".", ","] | None = None,
    report_date: date | None = None,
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
    or confirmed is read from TEZ_HOME or written to it.
    """
    paths = [path] if isinstance(path, str | Path) else path
    names = [*([] if sheet is None else [sheet]), *sheets]
    if lookup is None and (key or lookup_sheet):
        raise TezError("There is no table to look up: name one with --with")

    def read(words: str | Path | Glossary | None) -> Table:
        reader = Reader(words, names, unpivot, dates, decimal, report_date, progress)
        return reader.read(paths) if lookup is None else reader.read_with(paths, lookup, lookup_sheet, key)

    table, remembered = read_with_memory(read, glossary, memory)
    return (CountingSession if has_repeats(table) else Session)(table, model, guards, remembered)
