"""Turns one SELECT over one table into the plan notation."""

from collections.abc import Iterator, Mapping

from sqlglot import exp, parse_one
from sqlglot.errors import SqlglotError

from tez.training.corpora.expressions import InexpressibleError, Node, Speller, bare, only_clauses, operands
from tez.training.corpora.literals import ColumnKind


def sql_to_notation(sql: str, kinds: Mapping[str, ColumnKind], question: str = "") -> str | None:
    """None where the query is not converted. Conditions come in the order that `question` has them."""
    try:
        return query_to_notation(parse_one(sql, dialect="duckdb"), kinds, question)
    except SqlglotError:
        return None


def query_to_notation(query: Node, kinds: Mapping[str, ColumnKind], question: str) -> str | None:
    try:
        only_clauses(query, "where", "group", "having", "order", "limit", "offset", "distinct")
        return " ".join(_Query(query, Speller(kinds)).steps(question.casefold())) or "all"
    except InexpressibleError:
        return None


def _is_measure(node: Node) -> bool:
    return node.find(exp.AggFunc) is not None


class _Query:
    def __init__(self, query: Node, speller: Speller) -> None:
        self._query, self._speller = query, speller
        self._selected = [bare(each) for each in query.expressions]
        self._keys = [self._resolve(key) for key in self._listed("group")]
        self._orders = [
            (self._resolve(each.this), bool(each.args.get("desc"))) for each in self._listed("order")
        ]

    def steps(self, question: str) -> Iterator[str]:
        yield from self._filters(question)
        having = self._tests("having")
        candidates = [*self._selected, *(test.this for test in having), *(node for node, _ in self._orders)]
        measures = [node for node in candidates if isinstance(node, exp.Expression) and _is_measure(node)]
        if measures:
            yield self._grouping(measures)
            yield from (f"where {self._speller.condition(test)}" for test in having)
            yield from self._ordering()
        elif self._asks_for_extreme():
            yield f"{'max' if self._orders[0][1] else 'min'} {self._speller.value(self._selected[0])}"
        else:
            yield from self._rows(candidates)

    def _listed(self, clause: str) -> list[Node]:
        held = self._query.args.get(clause)
        return list(held.expressions) if held else []

    def _tests(self, clause: str) -> list[Node]:
        held = self._query.args.get(clause)
        return operands(held.this, exp.And) if held else []

    def _count(self, clause: str) -> int:
        held = self._query.args.get(clause)
        if held and not held.expression.is_int:
            raise InexpressibleError
        return int(held.expression.name) if held else 0

    def _resolve(self, node: Node) -> Node:
        """What a position or an alias in GROUP BY or ORDER BY stands for."""
        if node.is_int:
            return self._selected[int(node.name) - 1]
        is_alias = type(node) is exp.Column and not self._speller.knows(node)
        return next(
            (bare(each) for each in self._query.expressions if is_alias and each.alias == node.name), node
        )

    def _filters(self, question: str) -> Iterator[str]:
        def place(test: Node) -> int:
            # A sub-select sees the whole table, so it has to come before anything narrows it.
            literal = test.find(exp.Literal)
            return (
                -2 if test.find(exp.Subquery) else question.find(literal.name.casefold()) if literal else -1
            )

        for test in sorted(self._tests("where"), key=place):
            yield f"where {self._speller.condition(test)}"

    def _grouping(self, measures: list[Node]) -> str:
        shown = [node for node in self._selected if not _is_measure(node)]
        keys = list(dict.fromkeys(map(self._speller.value, self._keys or shown)))
        if self._query.args.get("distinct") and len(shown) < len(keys):
            raise InexpressibleError
        self._speller.made = list(dict.fromkeys(map(self._speller.value, measures)))
        return " ".join([*(["by", *keys] if keys else []), *self._speller.made])

    def _asks_for_extreme(self) -> bool:
        is_first_only = (self._count("limit"), self._count("offset")) == (1, 0)
        return is_first_only and [node for node, _ in self._orders] == self._selected[:1] == self._selected

    def _rows(self, used: list[Node]) -> Iterator[str]:
        if self._query.args.get("having"):
            raise InexpressibleError
        computed = [node for node in used if type(node) not in (exp.Column, exp.Star)]
        self._speller.made = list(dict.fromkeys(map(self._speller.value, computed)))
        yield from (f"compute {value}" for value in self._speller.made)
        yield from self._ordering()
        if not any(type(node) is exp.Star for node in self._selected):
            word = "unique" if self._keys or self._query.args.get("distinct") else "show"
            yield " ".join([word, *dict.fromkeys(map(self._speller.reference, self._selected))])

    def _ordering(self) -> Iterator[str]:
        limit, offset = self._count("limit"), self._count("offset")
        orders = [(self._speller.reference(node), is_descending) for node, is_descending in self._orders]
        if offset and (limit != 1 or len(orders) != 1):
            raise InexpressibleError
        if limit and len(orders) == 1:
            size = f"rank {offset + 1} " if offset else f"{limit} " if limit > 1 else ""
            yield f"{'top' if orders[0][1] else 'bottom'} {size}{orders[0][0]}"
            return
        yield from (f"{'desc' if is_descending else 'asc'} {value}" for value, is_descending in orders)
        if limit:
            yield f"first {limit}"
