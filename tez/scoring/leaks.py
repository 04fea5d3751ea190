"""Finds a suite's questions and tables in the training data."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel
from rapidfuzz import fuzz, process

from tez.errors import TezError
from tez.scoring.lines import naming_faults, read_lines
from tez.scoring.suite import SuiteTable
from tez.training.invented import load_spec, spec_files, written_questions

_ALIKE = 92  # of 100: the same sentence but for a letter or two
_FEWEST_WORDS = 5  # anyone may write "total sales by region"
_SHARED_HEADERS, _FEWEST_HEADERS = 0.7, 3


class Leak(NamedTuple):
    what: str  # a case's id or a table's name, never a question
    kind: str
    source: str


class _Header(BaseModel):
    name: str


class _CorpusLine(BaseModel):
    text: str
    table: str = ""
    columns: list[_Header] = []


@dataclass
class _Training:
    """Each question and each set of headers, with where it was seen."""

    questions: dict[str, str] = field(default_factory=dict)
    headers: dict[frozenset[str], str] = field(default_factory=dict)

    def add(self, source: str, questions: Iterable[str], headers: Iterable[str]) -> None:
        self.questions.update(dict.fromkeys(map(_bare, questions), source))
        self.headers.setdefault(_names(headers), source)


def find_leaks(tables: Sequence[SuiteTable], corpora: Path | None = None) -> Iterator[Leak]:
    training = _training(corpora)
    known = list(training.questions)
    for table in tables:
        with naming_faults(table.data), table.data.open(encoding="utf-8-sig", newline="") as file:
            headers = _names(next(csv.reader(file), []))
        for others, source in training.headers.items():
            if len(headers & others) >= max(_FEWEST_HEADERS, _SHARED_HEADERS * len(headers)):
                yield Leak(table.name, "table", source)
        for case in table.cases:
            text = _bare(case.text)
            is_long = len(text.split()) >= _FEWEST_WORDS
            if is_long and (found := process.extractOne(text, known, scorer=fuzz.ratio, score_cutoff=_ALIKE)):
                kind = "question" if found[0] == text else "near question"
                yield Leak(case.id, kind, training.questions[found[0]])


def _training(corpora: Path | None) -> _Training:
    training = _Training()
    for path in spec_files():
        spec = load_spec(path)
        questions = (question.text for question in written_questions(spec))
        training.add(path.name, questions, (column.name for column in spec.columns))
    files = sorted(corpora.glob("*.jsonl")) if corpora else []
    if corpora and not files:
        raise TezError(f"{corpora} has no .jsonl files")
    for path in files:
        for line in read_lines(path, _CorpusLine):
            training.add(
                f"{path.name} {line.table}".strip(), [line.text], (each.name for each in line.columns)
            )
    return training


def _bare(text: str) -> str:
    """Lower-case words, without punctuation or the apostrophes that count as letters."""
    return " ".join(re.sub(r"[^\w\s]|[ʻʼ_]", "", text.casefold()).split())


def _names(headers: Iterable[str]) -> frozenset[str]:
    return frozenset(filter(None, (_bare(header).replace(" ", "") for header in headers)))
