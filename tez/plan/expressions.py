"""The values and conditions that a plan's steps are made of."""

from __future__ import annotations

from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    FiniteFloat,
    StrictInt,
    StrictStr,
    model_validator,
)

from tez.plan.period import Period


class Node(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


# A float stands for its shortest decimal spelling, so 0.1 is exactly one tenth.
Number = StrictInt | Annotated[FiniteFloat, Field(strict=True)]


def plan_number(value: Decimal | int | float) -> int | float:
    return int(value) if value == int(value) else float(value)


class Result(Node):
    """The nth value that the plan has made: a computed column, measure, share, change or running total."""

    result: Annotated[int, Field(ge=1)]


class DatePart(Node):
    """year, quarter, month, week and day are calendar buckets; the others recur."""

    part: Literal[
        "year", "quarter", "month", "week", "day", "month_of_year", "day_of_month", "weekday", "hour"
    ]
    column: str


class Arithmetic(Node):
    """percent is 100 * left / right; growth is 100 * (left - right) / right; a date minus a date is days."""

    op: Literal["+", "-", "*", "/", "percent", "growth"]
    left: Expression
    right: Expression


class Measure(Node):
    """An aggregate. Outside group_and_total it is taken over all the rows that enter the step."""

    aggregate: Literal["count", "count_distinct", "sum", "mean", "weighted_mean", "median", "min", "max"]
    of: Expression | None = None
    weight: Expression | None = None
    where: Condition | None = None

    @model_validator(mode="after")
    def _has_its_arguments(self) -> Self:
        if (self.of is None) != (self.aggregate == "count"):
            raise ValueError("count takes no 'of', and every other aggregate needs one")
        if (self.weight is None) == (self.aggregate == "weighted_mean"):
            raise ValueError("weighted_mean, and nothing else, needs a 'weight'")
        return self


class Bands(Node):
    """Ranges of a number: cut at `edges`, or every `width`. An edge belongs to the band above it."""

    column: str
    edges: tuple[Number, ...] = ()
    width: Number | None = None
    labels: tuple[str, ...] = ()  # one more than the edges

    @model_validator(mode="after")
    def _is_cut_one_way(self) -> Self:
        if bool(self.edges) == (self.width is not None) or (self.width is not None and self.width <= 0):
            raise ValueError("bands need either edges or a positive width")
        if list(self.edges) != sorted(set(self.edges)):
            raise ValueError("the edges of bands must rise")
        if self.labels and len(self.labels) != len(self.edges) + 1:
            raise ValueError("bands need one label more than they have edges")
        return self


class Computed(Node):
    """The right side of a comparison when it is not a literal: another column, or a measure."""

    expression: Expression


Operator = Literal[
    "=", "!=", "<", "<=", ">", ">=", "between", "in", "not_in",
    "contains", "not_contains", "starts_with", "ends_with", "empty", "not_empty",
]  # fmt: skip
Scalar = StrictStr | Number | Period


class Comparison(Node):
    """Against a period, = is "within", > is "after its end" and >= is "from its start"."""

    column: Expression
    op: Operator
    value: Scalar | tuple[Scalar, ...] | Computed | None = None

    @model_validator(mode="after")
    def _value_suits_operator(self) -> Self:
        if (self.value is None) != (self.op in ("empty", "not_empty")):
            raise ValueError("empty and not_empty take no value, and every other operator needs one")
        if isinstance(self.value, tuple) != (self.op in ("between", "in", "not_in")):
            raise ValueError("between, in and not_in, and no other operator, take a list")
        if isinstance(self.value, tuple) and (
            not self.value or (self.op == "between" and len(self.value) != 2)
        ):
            raise ValueError("between takes two values, and a list cannot be empty")
        if self.op in TEXT_OPERATORS and not isinstance(self.value, str):
            raise ValueError(f"{self.op} takes text")
        return self

    @property
    def scalars(self) -> tuple[Scalar, ...]:
        if self.value is None or isinstance(self.value, Computed):
            return ()
        return self.value if isinstance(self.value, tuple) else (self.value,)


class AllOf(Node):
    all: Annotated[tuple[Condition, ...], Field(min_length=1)]


class AnyOf(Node):
    any: Annotated[tuple[Condition, ...], Field(min_length=1)]


TEXT_OPERATORS = ("contains", "not_contains", "starts_with", "ends_with")
# A string is a column's name. After grouping it names the key that was made from that column.
Reference = StrictStr | Result
Expression = StrictStr | Number | Result | DatePart | Arithmetic | Measure
Condition = Comparison | AllOf | AnyOf
Key = StrictStr | DatePart | Bands

for _model in (Arithmetic, Measure, Computed, Comparison, AllOf, AnyOf):
    _model.model_rebuild()
