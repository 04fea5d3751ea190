"""A plan: tools applied one after another to a table."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from tez.errors import TezError
from tez.plan.expressions import Condition, Expression, Key, Node, Reference


class Filter(Node):
    tool: Literal["filter"] = "filter"
    args: Condition


class ComputeArgs(Node):
    value: Expression
    name: str | None = None


class Compute(Node):
    """Adds one column, which is the next result."""

    tool: Literal["compute"] = "compute"
    args: ComputeArgs


class GroupArgs(Node):
    group_by: tuple[Key, ...] = ()
    measures: Annotated[tuple[Expression, ...], Field(min_length=1)]


class GroupAndTotal(Node):
    """Leaves the keys and the measures; each measure is the next result."""

    tool: Literal["group_and_total"] = "group_and_total"
    args: GroupArgs


class Order(Node):
    column: Reference
    descending: bool = False


class SortArgs(Node):
    by: Annotated[tuple[Order, ...], Field(min_length=1)]


class Sort(Node):
    tool: Literal["sort"] = "sort"
    args: SortArgs


class TopArgs(Node):
    n: Annotated[int, Field(ge=1, le=10**9)] = 1
    column: Reference | None = None  # without one, the first rows as they stand
    descending: bool = True
    skip: Annotated[int, Field(ge=0, le=10**9)] = 0  # "the third largest" skips two
    per: tuple[str, ...] = ()


class Top(Node):
    tool: Literal["top"] = "top"
    args: TopArgs


class SelectArgs(Node):
    columns: Annotated[tuple[Reference, ...], Field(min_length=1)]
    distinct: bool = False


class Select(Node):
    tool: Literal["select"] = "select"
    args: SelectArgs


class ShareArgs(Node):
    column: Reference
    per: tuple[str, ...] = ()


class Share(Node):
    """Adds each row's percentage of the column's total, as the next result."""

    tool: Literal["share"] = "share"
    args: ShareArgs


class ChangeArgs(Node):
    column: Reference
    percent: bool = False


class Change(Node):
    """After a grouping by time, adds the change on the previous period, as the next result."""

    tool: Literal["change"] = "change"
    args: ChangeArgs


class RunningTotalArgs(Node):
    column: Reference


class RunningTotal(Node):
    """Adds the sum so far, as the next result."""

    tool: Literal["running_total"] = "running_total"
    args: RunningTotalArgs


Step = Filter | Compute | GroupAndTotal | Sort | Top | Select | Share | Change | RunningTotal


class Plan(Node):
    steps: Annotated[tuple[Annotated[Step, Field(discriminator="tool")], ...], Field(max_length=50)]

    @classmethod
    def of(cls, source: Plan | Mapping[str, Any]) -> Plan:
        try:
            return cls.model_validate(source)
        except ValidationError as error:
            # Of a union's many complaints, a rule of ours or else the deepest is the one that was meant.
            fault = max(error.errors(), key=lambda each: (each["type"] == "value_error", len(each["loc"])))
            place = f" at step {int(fault['loc'][1]) + 1}" if len(fault["loc"]) > 1 else ""
            field = f" ({fault['loc'][-1]})" if fault["loc"] and fault["type"] != "value_error" else ""
            raise TezError(f"The plan is not valid{place}: {fault['msg']}{field}") from error

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)


class AskBack(Node):
    """What the model writes in place of a plan."""

    ask: Literal["missing", "vague", "unsupported"]


def results_made(steps: Iterable[Step]) -> int:
    return sum(
        len(step.args.measures)
        if isinstance(step, GroupAndTotal)
        else isinstance(step, Compute | Share | Change | RunningTotal)
        for step in steps
    )


def walk(node: object) -> Iterator[BaseModel]:
    """Every node in a plan or a part of one, outermost first."""
    if isinstance(node, tuple):
        for item in node:
            yield from walk(item)
    elif isinstance(node, BaseModel):
        yield node
        for item in node.__dict__.values():
            yield from walk(item)


_COLUMN_FIELDS = {
    "column",
    "columns",
    "left",
    "right",
    "of",
    "weight",
    "expression",
    "group_by",
    "measures",
    "per",
}


def columns_used(node: object) -> list[str]:
    """The table's columns that a plan or a part of one names, in order of first use."""
    names = [node] if isinstance(node, str) else []
    for part in walk(node):
        for field, held in part.__dict__.items():
            if field in _COLUMN_FIELDS or (field == "value" and isinstance(part, ComputeArgs)):
                names += [
                    each for each in (held if isinstance(held, tuple) else (held,)) if isinstance(each, str)
                ]
    return list(dict.fromkeys(names))


def rewrite(node: Any, change: Callable[[Any], Any]) -> Any:
    """A copy with `change` applied to every node, innermost first."""
    if isinstance(node, tuple):
        return tuple(rewrite(item, change) for item in node)
    if isinstance(node, BaseModel):
        return change(
            node.model_copy(update={name: rewrite(held, change) for name, held in node.__dict__.items()})
        )
    return node
