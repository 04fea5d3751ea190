"""A question and a plan on which the analyst gave a verdict. A case holds no rows."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict

from tez.engine.rescaling import in_units_of, units_used
from tez.errors import TezError
from tez.guards.reasons import Reason
from tez.language.tokens import Language
from tez.plan.steps import Plan, columns_used
from tez.table import Table

# An answer is marked right or wrong; a reading that Tez held is confirmed or rejected.
Verdict = Literal["right", "wrong", "confirmed", "rejected"]
Schema = dict[str, str]  # each column's kind, by name
_SAME_TABLE = 0.75


class Choice(BaseModel):
    """Which of the values that a name fits is always meant."""

    model_config = ConfigDict(frozen=True)
    among: frozenset[str]
    chosen: frozenset[str]


class Case(BaseModel):
    model_config = ConfigDict(frozen=True)
    id: int = 0  # given by the store
    recorded: datetime
    table: str
    columns: Schema
    question: str
    language: Language
    plan: Plan
    units: dict[str, str] = {}  # of the plan's columns, which its numbers are in
    verdict: Verdict
    follows: Plan | None = None  # the plan that a follow-up built on
    overridden: tuple[Reason, ...] = ()  # what the guards had against the plan when it was accepted
    choices: tuple[Choice, ...] = ()

    @property
    def is_accepted(self) -> bool:
        return self.verdict in ("right", "confirmed")

    def is_stale(self, now: Schema) -> bool:
        """Whether a column of the plan has gone, or holds another kind of value now."""
        return any(now.get(name) != self.columns.get(name) for name in columns_used(self.plan))

    def carried_to(self, table: Table) -> Case | None:
        """With its plan in the table's units. None if it is stale, or its units do not convert."""
        if self.is_stale(schema_of(table)):
            return None
        try:
            plan = in_units_of(table, self.plan, self.units)
        except TezError:
            return None
        return self.model_copy(update={"plan": plan, "units": units_used(plan, table)})


def schema_of(table: Table) -> Schema:
    return {column.name: column.kind for column in table.columns}


def is_same_table(one: Schema, other: Schema) -> bool:
    """Next month's file may gain or lose a column."""
    return jaccard(set(one), set(other)) >= _SAME_TABLE


def jaccard(one: set[str], other: set[str]) -> float:
    return len(one & other) / len(one | other) if one or other else 1.0
