"""A question with its right answer, from JSON Lines or from a spreadsheet."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, field_validator, model_validator
lazy from python_calamine import CalamineError, CalamineWorkbook

from tez.errors import TezError
from tez.scoring.lines import naming_faults, read_lines

UNLABELLED = "unlabelled"
_LISTS = ("earlier", "sql", "plan")


class Case(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: str
    text: str
    language: str = UNLABELLED
    slice: str = UNLABELLED
    noisy: bool = False
    earlier: list[str] = []
    expect: Literal["answer", "ask"] = "answer"
    sql: list[str] = []
    plan: list[str | dict[str, Any]] = []  # in the notation, or as saved
    ordered: bool = False
    why: str = ""

    @field_validator(*_LISTS, mode="before")
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return [value] if isinstance(value, str | dict) else value

    @model_validator(mode="after")
    def _has_gold(self) -> Self:
        if self.expect == "answer" and not (self.sql or self.plan):
            raise ValueError("a case that expects an answer needs `sql` or `plan`")
        return self

    def joined(self, earlier: int) -> str:
        """The question behind its last `earlier` questions, as a session joins one that it had held."""
        return " ".join([*self.earlier[len(self.earlier) - earlier :], self.text])


def read_cases(path: Path) -> list[Case]:
    if path.suffix == ".jsonl":
        return read_lines(path, Case)
    headers, *rows = _sheet(path) or [[]]
    cases = []
    for number, row in enumerate(rows, 2):
        if fields := _fields(headers, row):
            with naming_faults(f"{path}, row {number}"):
                cases.append(Case.model_validate({"id": f"{path.parent.name}-{number}"} | fields))
    return cases


def _sheet(path: Path) -> Sequence[Sequence[object]]:
    try:
        with CalamineWorkbook.from_path(path) as workbook:
            return workbook.get_sheet_by_index(0, load_merged_cells=False).to_python(skip_empty_area=False)
    except (CalamineError, OSError) as error:
        raise TezError(f"{path} is not a readable workbook") from error


def _fields(headers: Sequence[object], row: Sequence[object]) -> dict[str, Any]:
    """The columns `sql`, `sql 2` and so on make one list."""
    fields: dict[str, Any] = {}
    for header, cell in zip(headers, row, strict=True):
        name = re.sub(r"[\s_]*\d*$", "", str(header).strip().lower())
        text = f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip()
        if text:
            fields[name] = [*fields.get(name, []), text] if name in _LISTS else text
    return fields
