"""Spells SQL values and conditions in the plan notation."""

from collections.abc import Mapping
from typing import Any

from sqlglot import exp

from tez.plan.spelling import quote_column, quote_number, quote_scalar
from tez.training.corpora.literals import ColumnKind, as_date, as_number, as_year

Node = Any  # sqlglot's nodes hold their children untyped

_AGGREGATES = {exp.Sum: "sum", exp.Avg: "avg", exp.Min: "min", exp.Max: "max", exp.Median: "median"}
_ARITHMETIC = {exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/"}
_COMPARISONS = {exp.EQ: "=", exp.NEQ: "!=", exp.LT: "<", exp.LTE: "<=", exp.GT: ">", exp.GTE: ">="}
_DATE_PARTS = {exp.Year: "year", exp.Quarter: "quarter", exp.Month: "monthofyear", exp.Day: "monthday"}
_MATCHES = {(True, True): "contains", (False, True): "starts", (True, False): "ends", (False, False): "="}


class InexpressibleError(Exception):
    """The SQL uses something that is not converted."""


def bare(node: Node) -> Node:
    while isinstance(node, exp.Paren | exp.Alias | exp.Cast):
        node = node.this
    return node


def operands(node: Node, joint: Any) -> list[Node]:
    node = bare(node)
    return [*operands(node.left, joint), *operands(node.right, joint)] if type(node) is joint else [node]


def only_clauses(query: Node, *allowed: str) -> None:
    """Lets through a plain SELECT from the one table that has no clause but these."""
    if not isinstance(query, exp.Select):
        raise InexpressibleError
    clauses = {name.rstrip("_") for name, held in query.args.items() if held}
    source = query.find(exp.From)
    if clauses - {"expressions", "from", *allowed} or not source or not isinstance(source.this, exp.Table):
        raise InexpressibleError


class Speller:
    def __init__(self, kinds: Mapping[str, ColumnKind]) -> None:
        self._columns = {name.casefold(): (name, kind) for name, kind in kinds.items()}
        self.made: list[str] = []  # the values that the plan has made so far

    def knows(self, column: Node) -> bool:
        return column.name.casefold() in self._columns

    def reference(self, node: Node) -> str:
        value = self.value(node)
        return f"#{self.made.index(value) + 1}" if value in self.made else value

    def value(self, node: Node) -> str:
        node = bare(node)
        kind: Any = type(node)
        if kind is exp.Column and self.knows(node):
            return quote_column(self._columns[node.name.casefold()][0])
        if kind in (exp.Literal, exp.Neg):
            return self._literal(node, "number")
        if kind in _ARITHMETIC:
            return f"{self._operand(node.left)} {_ARITHMETIC[kind]} {self._operand(node.right)}"
        if kind in _AGGREGATES:
            return f"{_AGGREGATES[kind]} {self._operand(node.this)}"
        if kind is exp.Count:
            counted = node.this
            return (
                f"distinct {self._operand(counted.expressions[0])}"
                if type(counted) is exp.Distinct
                else "count"
            )
        if kind is exp.Filter:
            return f"{self.value(node.this)} if {self.condition(node.expression.this)}"
        if kind in _DATE_PARTS:
            return f"{_DATE_PARTS[kind]} {self.value(node.this)}"
        if kind in (exp.DateTrunc, exp.TimestampTrunc):
            return f"{node.text('unit').lower()} {self.value(node.this)}"
        if kind is exp.Subquery:
            return self._inner_measure(node.this)
        raise InexpressibleError

    def condition(self, node: Node) -> str:
        node = bare(node)
        if type(node) is exp.And:
            parts = operands(node, exp.And)
            if any(type(part) is exp.Or for part in parts):
                raise InexpressibleError
            return " and ".join(map(self.condition, parts))
        if type(node) is exp.Or:
            return self._either(operands(node, exp.Or))
        is_negated = type(node) is exp.Not
        node = bare(node.this) if is_negated else node
        return self._test(node, is_negated != bool(node.args.get("negate")))

    def _either(self, options: list[Node]) -> str:
        tests = [self.condition(option) for option in options]
        are_values = all(type(each) is exp.EQ and type(each.right) is exp.Literal for each in options)
        if are_values and len({option.left for option in options}) == 1:
            return " ".join([tests[0], *(test.split(" = ", 1)[1] for test in tests[1:])])
        return " or ".join(tests)

    def _test(self, node: Node, is_negated: bool) -> str:
        kind: Any = type(node)
        if not isinstance(node, exp.Predicate):
            raise InexpressibleError
        tested = bare(node.args["this"])
        if type(tested) is exp.Year:
            subject, holds = self.value(tested.this), "year"
        else:
            subject = self.reference(tested)
            holds = self._columns[tested.name.casefold()][1] if type(tested) is exp.Column else "number"
        held: Node = node
        if kind is exp.Is and type(held.expression) is exp.Null:
            return f"{subject} {'filled' if is_negated else 'empty'}"
        if kind is exp.In and held.expressions:
            listed = " ".join(self._literal(each, holds) for each in held.expressions)
            return f"{subject} {'!=' if is_negated else '='} {listed}"
        if kind in (exp.Like, exp.ILike) and holds == "text":
            return f"{subject} {_match(held.expression.name, is_negated)}"
        if kind is exp.Between and not is_negated:
            low, high = (self._literal(held.args[end], holds) for end in ("low", "high"))
            return f"{subject} between {low} {high}"
        if kind not in _COMPARISONS or is_negated:
            raise InexpressibleError
        other = bare(held.expression)
        if type(other) not in (exp.Literal, exp.Neg, exp.Boolean):
            return f"{subject} {_COMPARISONS[kind]} {self.value(other)}"
        if holds == "text" and kind not in (exp.EQ, exp.NEQ):
            raise InexpressibleError
        return f"{subject} {_COMPARISONS[kind]} {self._literal(other, holds)}"

    def _operand(self, node: Node) -> str:
        return f"({self.value(node)})" if type(bare(node)) in _ARITHMETIC else self.value(node)

    def _inner_measure(self, query: Node) -> str:
        only_clauses(query, "where")
        if len(query.expressions) != 1 or not query.expressions[0].find(exp.AggFunc):
            raise InexpressibleError
        where = query.args.get("where")
        return self.value(query.expressions[0]) + (f" if {self.condition(where.this)}" if where else "")

    def _literal(self, node: Node, holds: str) -> str:
        node = bare(node)
        if type(node) not in (exp.Literal, exp.Neg, exp.Boolean):
            raise InexpressibleError
        text = node.name if type(node) is exp.Literal else node.sql().lower()
        if holds == "text" and text.strip():
            return quote_scalar(text)
        if holds == "number" and (number := as_number(text)) is not None:
            return quote_number(number)
        if period := (holds in ("year", "date") and as_year(text)) or (holds == "date" and as_date(text)):
            return f"@{period}"
        raise InexpressibleError


def _match(pattern: str, is_negated: bool) -> str:
    text = pattern.strip("% ")
    word = _MATCHES[pattern.startswith("%"), pattern.endswith("%")]
    if is_negated:
        word = {"contains": "lacks", "=": "!="}.get(word, "")
    if not word or not text or "%" in text:
        raise InexpressibleError
    return f"{word} {quote_scalar(text)}"
