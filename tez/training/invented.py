"""The invented tables in domains/training, and the questions written about them."""

import random
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import product
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from tez.resources import resource
from tez.table import Table, parse_glossary
from tez.training.memory_table import Row, table_from_rows


class ColumnSpec(BaseModel):
    model_config = ConfigDict(extra="forbid")
    name: str
    values: list[str] | list[int] = []
    unique: bool = False  # each value once, so the table has that many rows
    key: bool = False  # the table has one row for each combination of its key columns' values
    range: tuple[float, float] | None = None
    decimals: int = 0
    dates: tuple[date, date] | None = None
    time: bool = False
    serial: str | int | None = None  # "L-{}" or the first number
    empty: float = 0
    # What people call the column, alternatives separated by |.
    en: str = ""
    ru: str = ""
    uz: str = ""


class TableSpec(BaseModel):
    model_config = ConfigDict(extra="forbid")
    en: str  # what people call the rows, in the plural
    ru: str
    uz: str
    columns: list[ColumnSpec]
    glossary: str = ""
    questions: str = ""


@dataclass(frozen=True)
class Written:
    """A question, its plan in the notation, and the plan that it follows up, if any."""

    text: str
    notation: str
    previous: str | None = None


def spec_files() -> list[Path]:
    return sorted(resource("domains/training/tables").glob("*.toml"))


def load_spec(path: Path) -> TableSpec:
    return TableSpec.model_validate(tomllib.loads(path.read_text(encoding="utf-8")))


def written_questions(spec: TableSpec) -> list[Written]:
    """Lines of `question => plan`; one that starts with + follows up the last plan before it."""
    questions: list[Written] = []
    last_plan = None
    for line in filter(None, map(str.strip, spec.questions.splitlines())):
        text, _, notation = (part.strip() for part in line.partition(" => "))
        questions.append(Written(text.lstrip("+ "), notation, last_plan if text.startswith("+") else None))
        if not notation.startswith("ask "):
            last_plan = notation
    return questions


def build_table(name: str, spec: TableSpec) -> Table:
    chance = random.Random(name)
    keys = [column for column in spec.columns if column.key]
    choices: list[Sequence[str | int]] = [column.values for column in keys]
    combinations = list(product(*choices)) if keys else []
    size = len(combinations) or min((len(c.values) for c in spec.columns if c.unique), default=120)
    rows: list[Row] = [
        [
            _typed(combinations[index][keys.index(column)]) if column.key else _cell(column, index, chance)
            for column in spec.columns
        ]
        for index in range(size)
    ]
    return table_from_rows(
        name, [column.name for column in spec.columns], rows, parse_glossary(spec.glossary)
    )


def _typed(value: str | int) -> str | int | date:
    is_date = (
        isinstance(value, str) and len(value) == 10 and value[4] == value[7] == "-" and value[:4].isdigit()
    )
    return date.fromisoformat(str(value)) if is_date else value


def _cell(column: ColumnSpec, index: int, chance: random.Random) -> str | int | Decimal | date | None:
    if column.serial is not None:
        return column.serial + index if isinstance(column.serial, int) else column.serial.format(1001 + index)
    if index < len(column.values):
        return _typed(column.values[index])
    if chance.random() < column.empty:
        return None
    if column.range:
        number = round(Decimal(chance.uniform(*column.range)), column.decimals)
        return number if column.decimals else int(number)
    if column.dates:
        first, last = column.dates
        day = (first, last)[index] if index < 2 else first + timedelta(chance.randint(0, (last - first).days))
        return datetime.combine(day, time(chance.randrange(24), chance.randrange(60))) if column.time else day
    return _typed(column.values[chance.randrange(len(column.values))])
