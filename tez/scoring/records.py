"""What a run writes down about each case."""

from collections.abc import Collection
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from tez.guards.reasons import Guard
from tez.plan.steps import Plan
from tez.planner.proposal import Proposal
from tez.scoring.lines import read_lines
from tez.scoring.suite import refuse_duplicates

Result = Literal["right", "wrong_result", "guessed", "asked", "asked_on_clear", "plan_failed", "not_finished"]
CORRECT: tuple[Result, ...] = ("right", "asked")
SILENT_ERRORS: tuple[Result, ...] = ("wrong_result", "guessed")


class Objection(BaseModel):
    code: str
    guard: Guard | None = None


class Record(BaseModel):
    id: str
    slice: str
    language: str
    noisy: bool
    table: str
    expect: Literal["answer", "ask"]
    correct: bool
    outcome: Result
    seconds: float
    status: Literal["answer", "confirm", "ask", "error"]
    plan_right: bool = False  # the model's plan, whatever the guards made of it
    right_or_offered: bool = False
    reasons: list[Objection] = []
    mean_probability: float | None = None
    lowest_probability: float | None = None
    confidence: float | None = None
    signals: dict[str, float] = {}
    # What a replay needs.
    proposal: Proposal | None = None
    previous: Plan | None = None
    joined: int = 0  # how many held questions before it were read as part of it
    follows_held: bool = False  # `previous` was never confirmed
    options: list[Plan] = []
    # What it was measured on.
    model: str
    suite: str
    table_hash: str
    frozen: str | None = None  # the frozen suite's hash
    spent: bool = False
    replayed: bool = False
    # Left empty for a frozen suite.
    text: str = ""
    explanation: str = ""
    messages: list[str] = []

    @property
    def plan_ran(self) -> bool:
        return self.status in ("answer", "confirm")

    def passes(self, guards: Collection[Guard]) -> bool:
        """Whether it would have been answered with only these guards."""
        return self.plan_ran and not any(reason.guard in guards for reason in self.reasons)


def read_records(path: Path) -> list[Record]:
    records = read_lines(path, Record)
    refuse_duplicates((record.id for record in records), path)
    return records
