"""First questions that suit a table. One is offered only after Tez has answered it as it is meant."""

from collections.abc import Iterator
from itertools import product

from tez.engine import run_plan
from tez.errors import TezError
from tez.plan import steps as s
from tez.plan.expressions import DatePart, Key, Measure
from tez.session import Session
from tez.table import Column, Table
from tez.tui.interface import say

_MOST_GROUPS, _COMPARED_ROWS = 30, 50


def candidates(table: Table) -> Iterator[list[tuple[str, s.Plan]]]:
    """For each kind of question, a few wordings with the plan that they mean."""

    def having(*roles: str) -> list[Column]:
        return [column for column in table.columns if column.role in roles and not column.doubt][:12]

    groups = [column for column in having("category") if 1 < column.distinct <= _MOST_GROUPS][:2]
    amounts = [column for column in having("amount", "balance") if column.kind == "number"][:2]
    rates = [column for column in having("rate") if column.kind == "number"]
    rates = sorted(rates, key=lambda column: column.unit != "%")[:2]
    yield [
        (say("suggest.total", amount=_name(amount), group=_name(group)), _grouped(group.name, "sum", amount))
        for amount, group in product(amounts, groups[:1])
    ]
    yield [
        (say("suggest.mean", amount=_name(rate), group=_name(group)), _grouped(group.name, "mean", rate))
        for rate, group in product(rates or amounts, groups[-1:])
    ]
    yield [
        (
            say("suggest.by_year", amount=_name(amount)),
            _grouped(DatePart(part="year", column=day.name), "sum", amount),
        )
        for amount, day in product(amounts, having("date", "year")[:1])
    ]
    yield [
        (
            say("suggest.top", amount=_name(amount)),
            s.Plan(steps=(s.Top(args=s.TopArgs(n=5, column=amount.name)),)),
        )
        for amount in [*amounts, *rates][:2]
    ]
    yield [(say("suggest.count", group=_name(group)), _grouped(group.name, "count")) for group in groups]


def works(trial: Session, question: str, meant: s.Plan) -> bool:
    trial.reset()
    try:
        reply, rows = trial.ask(question), run_plan(meant, trial.table).rows
    except TezError:
        return False
    return reply.status == "answer" and set(reply.rows[:_COMPARED_ROWS]) == set(rows[:_COMPARED_ROWS])


def _name(column: Column) -> str:
    return (column.name.replace(column.unit, "").strip(" ,()[]_") if column.unit else "") or column.name


def _grouped(key: Key, aggregate: str, column: Column | None = None) -> s.Plan:
    measure = Measure.model_validate({"aggregate": aggregate, "of": column.name if column else None})
    return s.Plan(steps=(s.GroupAndTotal(args=s.GroupArgs(group_by=(key,), measures=(measure,))),))
