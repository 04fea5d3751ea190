"""Reads the plan notation, in which the model, training questions and glossary formulas are written."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any

from lark import Lark, LarkError, Transformer, UnexpectedInput, v_args
from pydantic import ValidationError

from tez.errors import TezError
from tez.plan import expressions as x
from tez.plan import steps as s
from tez.plan.period import Period
from tez.resources import resource

# The notation's word for each name in the JSON, where the two differ.
AGGREGATES = {"avg": "mean", "distinct": "count_distinct"}
ARITHMETIC = {"pct": "percent", "vs": "growth"}
PARTS = {"monthofyear": "month_of_year", "monthday": "day_of_month"}
OPERATORS = {"lacks": "not_contains", "starts": "starts_with", "ends": "ends_with", "filled": "not_empty"}


@dataclass(frozen=True)
class _Text:
    """Tells a text literal from a column's name until it is inside a comparison."""

    text: str


def _scalar(value: Any) -> Any:
    return value.text if isinstance(value, _Text) else value


def _build(model: Callable[..., Any], **fields: Any) -> Any:
    return model(**{name: value for name, value in fields.items() if value is not None})


def _split_regrouping(step: s.Step, made: int) -> list[s.Step]:
    """In `by [A] sum [B] avg #1`, the measure that uses this grouping's own result starts another."""
    if isinstance(step, s.GroupAndTotal):
        keys, measures = step.args.group_by, step.args.measures
        for index, measure in enumerate(measures):
            if index and any(isinstance(node, x.Result) and node.result > made for node in s.walk(measure)):
                first = s.GroupAndTotal(args=s.GroupArgs(group_by=keys, measures=measures[:index]))
                rest = s.GroupAndTotal(args=s.GroupArgs(measures=measures[index:]))
                return [first, *_split_regrouping(rest, made + index)]
    return [step]


@v_args(inline=True)
class _ToPlan(Transformer[Any, Any]):
    def plan(self, *steps: Any) -> s.Plan:
        flat: list[s.Step] = []
        for step in steps:
            flat += step if type(step) is list else _split_regrouping(step, s.results_made(flat))
        return s.Plan(steps=tuple(flat))

    def ask_back(self, reason: Any) -> s.AskBack:
        return s.AskBack(ask=reason.value)

    def filter(self, condition: Any) -> list[s.Filter]:
        return [
            s.Filter(args=each) for each in (condition.all if type(condition) is x.AllOf else [condition])
        ]

    def compute(self, value: Any) -> s.Compute:
        return s.Compute(args=s.ComputeArgs(value=value))

    def group(self, keys: Any, *measures: Any) -> s.GroupAndTotal:
        return s.GroupAndTotal(args=s.GroupArgs(group_by=keys or (), measures=measures))

    def sort(self, *orders: Any) -> s.Sort:
        return s.Sort(args=s.SortArgs(by=orders))

    def order(self, direction: str, column: Any) -> s.Order:
        return s.Order(column=column, descending=direction == "desc")

    def top(self, end: str, rank: Any, count: Any, column: Any, per: Any) -> s.Top:
        n = self.number(count or "1")
        size = {"skip": n - 1} if rank else {"n": n}
        return s.Top(args=_build(s.TopArgs, column=column, descending=end == "top", per=per, **size))

    def first(self, count: Any) -> s.Top:
        return s.Top(args=_build(s.TopArgs, n=self.number(count)))

    def select(self, word: str, *columns: Any) -> s.Select:
        return s.Select(args=s.SelectArgs(columns=tuple(dict.fromkeys(columns)), distinct=word == "unique"))

    def share_step(self, column: Any, per: Any) -> s.Share:
        return s.Share(args=s.ShareArgs(column=column, per=per or ()))

    def change(self, word: str, column: Any) -> s.Change:
        return s.Change(args=s.ChangeArgs(column=column, percent=word == "change%"))

    def running_total(self, column: Any) -> s.RunningTotal:
        return s.RunningTotal(args=s.RunningTotalArgs(column=column))

    def keys(self, *keys: Any) -> tuple[Any, ...]:
        return tuple(dict.fromkeys(keys))

    per = keys

    def bands_at(self, column: str, *edges: str) -> x.Bands:
        return x.Bands(column=column, edges=tuple(sorted({self.number(edge) for edge in edges})))

    def bands_every(self, column: str, width: str) -> x.Bands:
        return x.Bands(column=column, width=self.number(width))

    def any_of(self, *conditions: Any) -> x.AnyOf:
        return x.AnyOf(any=conditions)

    def all_of(self, *conditions: Any) -> x.AllOf:
        return x.AllOf(all=conditions)

    def compare(self, subject: Any, op: Any, other: Any) -> x.Comparison:
        is_literal = isinstance(other, _Text | Period | int | float)
        value = _scalar(other) if is_literal else x.Computed(expression=other)
        return x.Comparison(column=subject, op=op.value, value=value)

    def compare_list(self, subject: Any, op: str, *values: Any) -> Any:
        listed = {"=": "in", "!=": "not_in"}.get(op, str(op))
        return _build(x.Comparison, column=subject, op=listed, value=tuple(map(_scalar, values)))

    def predicate(self, word: str, *values: Any) -> dict[str, Any]:
        scalars = tuple(map(_scalar, values))
        return {
            "op": OPERATORS.get(word, str(word)),
            "value": scalars[0] if len(scalars) == 1 else scalars or None,
        }

    def test(self, subject: Any, predicate: dict[str, Any]) -> x.Comparison:
        return x.Comparison(column=subject, **predicate)

    def arithmetic(self, left: Any, op: str, right: Any) -> Any:
        return _build(x.Arithmetic, op=ARITHMETIC.get(op, str(op)), left=left, right=right)

    def count(self) -> x.Measure:
        return x.Measure(aggregate="count")

    def aggregate(self, word: str, of: Any) -> Any:
        return _build(x.Measure, aggregate=AGGREGATES.get(word, str(word)), of=of)

    def weighted_mean(self, of: Any, weight: Any) -> x.Measure:
        return x.Measure(aggregate="weighted_mean", of=of, weight=weight)

    def conditional(self, measure: x.Measure, condition: Any) -> x.Measure:
        return measure.model_copy(update={"where": condition})

    def share(self, measure: x.Measure, condition: Any) -> x.Arithmetic:
        return x.Arithmetic(op="percent", left=self.conditional(measure, condition), right=measure)

    def contrast(self, word: str, measure: x.Measure, column: str, before: Any, after: Any) -> x.Arithmetic:
        left, right = (
            self.conditional(measure, x.Comparison(column=column, op="=", value=_scalar(value)))
            for value in (after, before)
        )
        return x.Arithmetic(op="-" if word == "delta" else "growth", left=left, right=right)

    def date_part(self, word: str, column: str) -> Any:
        return _build(x.DatePart, part=PARTS.get(word, str(word)), column=column)

    def result(self, word: str) -> x.Result:
        return x.Result(result=int(word[1:]))

    def column(self, word: str) -> str:
        return word[1:-1].replace("]]", "]")

    def number(self, word: str) -> int | float:
        return x.plan_number(Decimal(word))

    def text(self, word: str) -> _Text:
        return _Text(word[1:-1].replace('""', '"'))

    def period(self, word: str) -> Period:
        return Period(period=word[1:])


@cache
def _parser() -> Lark:
    grammar = resource("grammars/plan.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", transformer=_ToPlan())


def parse_plan(text: str) -> s.Plan | s.AskBack:
    try:
        parsed: Any = _parser().parse(text)
    except UnexpectedInput as error:
        place = text[max(error.pos_in_stream or 0, 0) :][:30]
        raise TezError(f"Cannot read {text!r} at {place!r}") from error
    except ValidationError as error:
        raise TezError(f"Cannot read {text!r}: {error.errors()[0]['msg']}") from error
    except LarkError as error:
        raise TezError(f"Cannot read {text!r}") from error
    assert isinstance(parsed, s.Plan | s.AskBack)
    return parsed


def parse_formula(text: str) -> x.Expression:
    """An expression such as `[Price] * [Quantity]` or `sum [Overdue] pct sum [Balance]`."""
    match parse_plan(f"compute {text}"):
        case s.Plan(steps=(s.Compute(args=args),)):
            return args.value
    raise TezError(f"{text!r} is not a single formula")
