"""Makes one table of several files: each is read and unpivoted, then they are stacked, then looked up."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path
from typing import Literal

import duckdb

from tez.errors import TezError
from tez.monthend.lookup import look_up
from tez.monthend.stack import Stack
from tez.monthend.unpivot import Order, unpivot, unpivot_offer
from tez.reading import open_table, sheet_names
from tez.samples import resolve_sample
from tez.table import Glossary, Table, glossary_beside, load_glossary

ALL_SHEETS = "*"


@dataclass(frozen=True)
class Reader:
    """How every file of one job is read."""

    glossary: str | Path | Glossary | None = None
    sheets: Sequence[str] = ()
    unpivot: bool = False
    dates: Order | None = None
    decimal: Literal[".", ","] | None = None
    report_date: date | None = None
    progress: Callable[[float], None] | None = None
    encoding: str | None = None

    def read(self, files: Sequence[str | Path]) -> Table:
        """One file, or several stacked."""
        paths = list(map(resolve_sample, files))
        parts = [(path, sheet) for path in paths for sheet in self._sheets_of(path)]
        if not parts:
            raise TezError("There is no file to open")
        if len({(path.resolve(), sheet) for path, sheet in parts}) < len(parts):
            raise TezError("The same table is given twice")
        if len(parts) == 1:
            table = self._part(*parts[0], self.report_date, 0, 1)
            table.notices.extend(unpivot_offer(table))
            return table
        labels = _labels(parts)
        host = self._part(*parts[0], None, 0, len(parts), paths)
        with closed_on_error(host):
            stack = Stack(host, labels[0])
            for place in range(1, len(parts)):
                with closing(self._part(*parts[place], None, place, len(parts), paths)) as table:
                    stack.add(table, labels[place])
            table = stack.finish(self._glossary(paths), self.report_date)
            table.notices.extend(unpivot_offer(table))
            return table

    def read_with(
        self, files: Sequence[str | Path], lookup: str | Path, sheet: str | None, key: Sequence[str]
    ) -> Table:
        # The second file is usually small, so a mistake in its name shows before the long wait.
        other = self._open(resolve_sample(lookup), None, sheet)
        with closing(other):
            table = self.read(files)
            with closed_on_error(table):
                return look_up(table, other, key, self._glossary(list(map(resolve_sample, files))))

    @property
    def _open(self) -> Callable[..., Table]:
        return partial(open_table, dates=self.dates, decimal=self.decimal, encoding=self.encoding)

    def _sheets_of(self, path: Path) -> Sequence[str | None]:
        return (sheet_names(path) if ALL_SHEETS in self.sheets else self.sheets) or [None]

    def _glossary(self, paths: Sequence[Path]) -> Glossary:
        """The one given, or else the first that lies beside one of the files."""
        if isinstance(self.glossary, Glossary):
            return self.glossary
        beside = (glossary_beside(path) for path in paths if path.name)
        source = self.glossary or next((path for path in beside if path.is_file()), None)
        return load_glossary(source) if source else Glossary()

    def _part(
        self,
        path: Path,
        sheet: str | None,
        day: date | None,
        place: int,
        count: int,
        peers: Sequence[Path] = (),
    ) -> Table:
        def progress(done: float) -> None:
            if self.progress:
                self.progress((place + done) / count)

        glossary = self._glossary([path, *peers])
        table = self._open(path, glossary, sheet, day, progress)
        with closed_on_error(table):
            return unpivot(table, glossary, self.dates, day) if self.unpivot else table


@contextmanager
def closed_on_error(table: Table) -> Iterator[None]:
    with ExitStack() as cleanup:
        cleanup.callback(table.close)
        try:
            yield
        except duckdb.Error as error:
            raise TezError(f"Cannot combine the tables: {str(error).splitlines()[0]}") from error
        cleanup.pop_all()


def _labels(parts: Sequence[tuple[Path, str | None]]) -> list[str]:
    """The shortest way of naming the parts that tells them all apart."""
    ways: list[Callable[[Path, str | None], str]] = [
        lambda path, sheet: path.stem,
        lambda path, sheet: sheet or path.stem,
        lambda path, sheet: f"{path.stem} {sheet}" if sheet else path.name,
        lambda path, sheet: f"{path.absolute().parent.name} {sheet or ''}".strip(),
        lambda path, sheet: f"{path} {sheet or ''}".strip(),
    ]
    named = ([way(*part) for part in parts] for way in ways)
    return next(labels for labels in named if max(Counter(labels).values()) == 1)
