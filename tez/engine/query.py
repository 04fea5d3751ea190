"""What compiling a plan yields."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from tez.plan.expressions import Comparison, Expression, Key, Result
from tez.plan.steps import Change, RunningTotal, Share
from tez.table.schema import Kind, Role

# The two units that the engine itself gives.
PERCENT = "%"
DAYS = "days"

Definition = Expression | Share | Change | RunningTotal


class Statement(NamedTuple):
    sql: str
    parameters: tuple[object, ...]  # $1, $2...


class Conversion(NamedTuple):
    """Values in one unit were divided to meet those in another."""

    old: str
    new: str
    divisor: int


@dataclass(frozen=True)
class Field:
    """One column of a result, or of what a step leaves."""

    source: Key | Result  # a string is a column of the table
    kind: Kind  # of the cells: months, quarters and bands are text
    unit: str | None
    role: Role
    definition: Definition | None = None  # what a Result was made from
    name: str | None = None  # what the plan calls a computed column

    @property
    def column(self) -> str | None:
        """The table's column that this field is, or is a key made from."""
        if isinstance(self.source, Result):
            return None
        return self.source if isinstance(self.source, str) else self.source.column


@dataclass(frozen=True)
class Stage:
    """The state of things after one step."""

    fields: tuple[Field, ...]
    count: Statement  # how many rows there are
    ties: Statement | None  # after a top: how many rows share a value that its cut runs through
    time_keys: tuple[Key, ...]  # the latest grouping's keys that tell the time
    other_keys: tuple[Key, ...]
    compared_roles: Mapping[Comparison, Role]  # the role of the left side of each of the step's comparisons
    conversions: tuple[Conversion, ...]


@dataclass(frozen=True)
class Query:
    sql: str
    parameters: tuple[object, ...]
    fields: tuple[Field, ...]
    stages: tuple[Stage, ...]  # one for each step
    results: tuple[Field, ...]  # everything that the plan makes, shown or not: #1 is results[0]
    count: Statement
