"""Reads the corpus files and pairs each source table with the questions that can be used."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel
from sqlglot import exp, parse_one

from tez.engine import compile_plan
from tez.errors import TezError
from tez.plan.notation import parse_plan
from tez.plan.steps import Plan
from tez.table import Table
from tez.training.corpora.expressions import Node
from tez.training.corpora.labels import LabelCheck
from tez.training.corpora.sql import query_to_notation
from tez.training.corpora.tables import kind_of, make_table, survey
from tez.training.invented import Written


class _Header(BaseModel):
    name: str
    type: str


class _Line(BaseModel):
    language: str
    text: str
    sql: str
    table: str
    columns: list[_Header]
    earlier: list[str]
    source: str


def load_corpora(folder: Path, seed: int) -> Iterator[tuple[Table, list[Written]]]:
    """The caller closes each table."""
    by_table: dict[tuple[str, ...], list[_Line]] = defaultdict(list)
    for path in sorted(folder.glob("*.jsonl")):
        with path.open(encoding="utf-8") as lines:
            for line in map(_Line.model_validate_json, lines):
                database = line.source.partition("/")[2]
                by_table[database, line.table, line.language, *(each.name for each in line.columns)].append(
                    line
                )
    check = LabelCheck()
    for key, group in by_table.items():
        table, questions = _convert(group, check, random.Random(f"{seed} {key}"))
        if questions:
            yield table, questions
        else:
            table.close()


def _convert(lines: Sequence[_Line], check: LabelCheck, chance: random.Random) -> tuple[Table, list[Written]]:
    queries = [parse_one(line.sql, dialect="duckdb") for line in lines]
    _respell(queries, " ".join(line.text for line in lines))
    usages = survey({header.name: header.type for header in lines[0].columns}, queries)
    kinds = {name: kind_of(name, usage) for name, usage in usages.items()}
    table = make_table(lines[0].table, usages, chance)
    plans: dict[tuple[str, ...], str] = {}  # by the conversation so far
    questions = []
    for line, query in sorted(zip(lines, queries, strict=True), key=lambda pair: len(pair[0].earlier)):
        notation = query_to_notation(query, kinds, line.text)
        if notation is None or not _compiles(notation, table):
            continue
        plans[*line.earlier, line.text] = notation
        previous = plans.get(tuple(line.earlier))
        question = Written(line.text.strip(), notation, previous)
        if (previous or not line.earlier) and check.is_plausible(question, line.source.startswith("wikisql")):
            questions.append(question)
    return table, list(dict.fromkeys(questions))


def _respell(queries: Sequence[Node], questions: str) -> None:
    """Gives each text literal one spelling: the questions' own, where only the case differs."""
    spellings: dict[str, str] = {}
    lowered = questions.lower()
    for literal in (each for query in queries for each in query.find_all(exp.Literal) if each.is_string):
        text = literal.name.strip('" ')
        start = lowered.find(text.lower()) if len(text) > 3 and text not in questions else -1
        typed = questions[start : start + len(text)] if start >= 0 else text
        literal.set(
            "this", spellings.setdefault(text.lower(), typed if typed.lower() == text.lower() else text)
        )


def _compiles(notation: str, table: Table) -> bool:
    try:
        plan = parse_plan(notation)
        assert isinstance(plan, Plan)
        compile_plan(plan, table)
    except TezError:
        return False
    return True
