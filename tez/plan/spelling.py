"""Writes a plan in the notation, in its one shortest form."""

from collections.abc import Iterator
from decimal import Decimal

from tez.plan import expressions as x
from tez.plan import notation
from tez.plan import steps as s
from tez.plan.period import Period

_WORD_FOR = {
    name: word
    for words in (notation.AGGREGATES, notation.ARITHMETIC, notation.PARTS, notation.OPERATORS)
    for word, name in words.items()
} | {"in": "=", "not_in": "!=", "weighted_mean": "wavg"}
_ADDITIVE = ("+", "-")
Words = Iterator[str]


def quote_column(name: str) -> str:
    return "[" + name.replace("]", "]]") + "]"


def quote_number(number: int | float | Decimal) -> str:
    return f"{Decimal(str(number)).normalize():f}"


def quote_scalar(value: x.Scalar) -> str:
    if isinstance(value, Period):
        return f"@{value.period}"
    return '"' + value.replace('"', '""') + '"' if isinstance(value, str) else quote_number(value)


class Speller:
    """Subclasses put other words, such as the model's handles, for columns and literals."""

    def column(self, name: str) -> str:
        return quote_column(name)

    def scalar(self, value: x.Scalar, within: x.Comparison | x.Bands | None = None) -> str:
        return quote_scalar(value)

    def plan(self, plan: s.Plan | s.AskBack) -> list[str]:
        if isinstance(plan, s.AskBack):
            return ["ask", plan.ask]
        return [word for step in plan.steps for word in self._step(step)] or ["all"]

    def comparison(self, test: x.Comparison, bracketed: bool) -> Words:
        side = self._plain if bracketed else self.expression
        yield from side(test.column)
        yield _WORD_FOR.get(test.op, test.op)
        if isinstance(test.value, x.Computed):
            yield from side(test.value.expression)
        yield from (self.scalar(value, test) for value in test.scalars)

    def expression(self, node: x.Expression) -> Words:
        match node:
            case str():
                yield self.column(node)
            case x.Result():
                yield f"#{node.result}"
            case x.DatePart():
                yield from (_WORD_FOR.get(node.part, node.part), self.column(node.column))
            case x.Measure():
                yield _WORD_FOR.get(node.aggregate, node.aggregate)
                for argument in (node.of, node.weight):
                    yield from () if argument is None else self._plain(argument)
                if node.where:
                    yield "if"
                    yield from self._condition(node.where, bracketed=True)
            case x.Arithmetic():
                yield from self._shorthand(node) or self._arithmetic(node)
            case _:
                yield self.scalar(node)

    def _step(self, step: s.Step) -> Words:
        match step.args:
            case s.ComputeArgs(value=value):
                yield from ("compute", *self.expression(value))
            case s.GroupArgs(group_by=keys, measures=measures):
                yield from ("by", *(word for key in keys for word in self._key(key))) if keys else ()
                yield from (word for measure in measures for word in self.expression(measure))
            case s.SortArgs(by=orders):
                for order in orders:
                    yield from ("desc" if order.descending else "asc", *self.expression(order.column))
            case s.TopArgs(column=None, n=n):
                yield from ("first", self.scalar(n))
            case s.TopArgs(column=column, n=n, skip=skip) as top if column is not None:
                size = ("rank", self.scalar(skip + 1)) if skip else (self.scalar(n),) if n > 1 else ()
                yield from ("top" if top.descending else "bottom", *size, *self.expression(column))
                yield from self._per(top.per)
            case s.SelectArgs(columns=columns, distinct=distinct):
                yield "unique" if distinct else "show"
                yield from (word for column in columns for word in self.expression(column))
            case s.ShareArgs(column=column, per=per):
                yield from ("portion", *self.expression(column), *self._per(per))
            case s.ChangeArgs(column=column, percent=percent):
                yield from ("change%" if percent else "change", *self.expression(column))
            case s.RunningTotalArgs(column=column):
                yield from ("running", *self.expression(column))
            case x.Comparison() | x.AllOf() | x.AnyOf() as condition:
                yield from ("where", *self._condition(condition, bracketed=False))

    def _per(self, columns: tuple[str, ...]) -> tuple[str, ...]:
        return ("per", *map(self.column, columns)) if columns else ()

    def _key(self, key: x.Key) -> Words:
        if not isinstance(key, x.Bands):
            return self.expression(key)
        cuts = [self.scalar(cut, key) for cut in key.edges or (key.width or 1,)]
        return iter(("bands" if key.edges else "every", self.column(key.column), *cuts))

    def _condition(self, condition: x.Condition, bracketed: bool) -> Words:
        if isinstance(condition, x.Comparison):
            yield from self.comparison(condition, bracketed)
            return
        joint, parts = ("and", condition.all) if isinstance(condition, x.AllOf) else ("or", condition.any)
        for index, part in enumerate(parts):
            yield from (joint,) if index else ()
            yield from self._condition(part, bracketed)

    def _plain(self, node: x.Expression) -> Words:
        words = self.expression(node)
        return iter(("(", *words, ")")) if isinstance(node, x.Arithmetic | x.Measure) else words

    def _arithmetic(self, node: x.Arithmetic) -> Words:
        for side, is_right in ((node.left, False), (node.right, True)):
            yield from (_WORD_FOR.get(node.op, node.op),) if is_right else ()
            if isinstance(side, x.Arithmetic) and not self._shorthand(side):
                is_looser = side.op in _ADDITIVE and node.op not in _ADDITIVE
                is_level = (side.op in _ADDITIVE) == (node.op in _ADDITIVE)
                yield from (
                    self._plain(side) if is_looser or (is_right and is_level) else self.expression(side)
                )
            else:
                yield from self.expression(side)

    def _shorthand(self, node: x.Arithmetic) -> list[str] | None:
        left, right = node.left, node.right
        if not isinstance(left, x.Measure) or not isinstance(right, x.Measure) or left.where is None:
            return None
        bare = left.model_copy(update={"where": None})
        if node.op == "percent" and right == bare:
            return ["share", *self.expression(left)]
        after, before = left.where, right.where
        if (
            node.op in ("-", "growth")
            and right.model_copy(update={"where": None}) == bare
            and isinstance(after, x.Comparison)
            and isinstance(before, x.Comparison)
            and isinstance(after.column, str)
            and (after.column, after.op, before.op) == (before.column, "=", "=")
            and after.scalars
            and before.scalars
        ):
            values = (self.scalar(test.scalars[0], test) for test in (before, after))
            return [
                "delta" if node.op == "-" else "growth",
                *self.expression(bare),
                self.column(after.column),
                *values,
            ]
        return None
