"""A suite on disk: a folder for each table."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tez.errors import TezError
from tez.scoring.cases import Case, read_cases
from tez.scoring.lines import naming_faults

TABLE, GLOSSARY = "table.csv", "glossary.toml"
QUESTIONS = ("questions.jsonl", "questions.xlsx")


@dataclass(frozen=True)
class SuiteTable:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def data(self) -> Path:
        return self.folder / TABLE

    @property
    def glossary(self) -> Path | None:
        return next(iter(self._present([GLOSSARY])), None)

    @cached_property
    def cases(self) -> list[Case]:
        return [case for path in self._present(QUESTIONS) for case in read_cases(path)]

    @cached_property
    def hashes(self) -> dict[str, str]:
        """Of every file that can change a figure, by its path within the suite."""
        with naming_faults(self.folder):
            return {
                f"{self.name}/{path.name}": hashlib.sha256(path.read_bytes()).hexdigest()
                for path in self._present([TABLE, GLOSSARY, *QUESTIONS])
            }

    def _present(self, names: Iterable[str]) -> list[Path]:
        return [self.folder / name for name in names if (self.folder / name).is_file()]


def find_tables(folder: Path, names: Collection[str] = ()) -> list[SuiteTable]:
    """The named tables, or all. No question is read until `cases` is asked for."""
    folders = sorted({path.parent for name in QUESTIONS for path in folder.glob(f"*/{name}")})
    if not folders:
        raise TezError(f"{folder} is not a suite: none of its subfolders has {' or '.join(QUESTIONS)}")
    known = [each.name for each in folders]
    if unknown := sorted(set(names) - set(known)):
        raise TezError(f"The suite has no table {unknown[0]!r}; it has {', '.join(known)}")
    return [SuiteTable(each) for each in folders if not names or each.name in names]


def check_tables(tables: Collection[SuiteTable]) -> None:
    for table in tables:
        if not table.data.is_file():
            raise TezError(f"{table.folder} has no {TABLE}")
        if not table.cases:
            raise TezError(f"{table.folder} has no questions")
    refuse_duplicates((case.id for table in tables for case in table.cases), "The suite")


def refuse_duplicates(ids: Iterable[str], place: str | Path) -> None:
    if repeated := [each for each, count in Counter(ids).items() if count > 1]:
        raise TezError(f"{place} has a duplicate id: {repeated[0]}")


def file_hashes(tables: Iterable[SuiteTable]) -> dict[str, str]:
    return {name: sha256 for table in tables for name, sha256 in table.hashes.items()}


def digest(hashes: Mapping[str, str]) -> str:
    """One short hash that stands for many."""
    return hashlib.sha256(json.dumps(sorted(hashes.items())).encode()).hexdigest()[:16]
