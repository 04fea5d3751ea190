"""Between the model's words, which point by handle, and plans, which name things."""

from collections.abc import Sequence
from typing import Any

from tez.errors import TezError
from tez.link import Literal
from tez.link.units import in_unit_of
from tez.link.usage import opposite, supplies
from tez.link.years import joined_periods, split_periods
from tez.plan import expressions as x
from tez.plan import steps as s
from tez.plan.notation import parse_plan
from tez.plan.period import Period
from tez.plan.spelling import Speller, Words, quote_column, quote_scalar
from tez.planner.handles import Handles
from tez.planner.vocabulary import RESULTS
from tez.table import NamedBands, NamedMeasure

_MATCHING = ("contains", "lacks", "starts", "ends")
_AGGREGATES = ("sum", "avg", "median", "min", "max")
_ROW_REFERRING = ("top", "bottom", "rank", "asc", "desc", "show", "unique", "portion", "running")


class Inexpressible(TezError):
    """The plan needs a column or a literal that has no handle."""

    def __init__(self, value: object) -> None:
        super().__init__(f"Nothing in the question stands for {value!r}")
        self.value = value


class _HandleSpeller(Speller):
    def __init__(self, handles: Handles, plan: s.Plan, literals: dict[str, Literal]) -> None:
        self._handles, self._plan, self._literals = handles, plan, literals

    def column(self, name: str) -> str:
        handle = self._handles.of_column(name)
        if handle is None:
            raise Inexpressible(quote_column(name))
        return handle

    def scalar(self, value: x.Scalar, within: x.Comparison | x.Bands | None = None) -> str:
        table = self._handles.table
        fitting = [
            (not literal.tokens, literal.partial, literal.kind != "value", handle)
            for handle, literal in self._literals.items()
            if supplies(literal, value, within, self._plan, table)
        ]
        column = within.column if isinstance(within, x.Comparison) and within.op in ("=", "!=") else None
        flag = table.column(column).flag if isinstance(column, str) else None
        best = min(fitting, key=lambda each: each[:3], default=None)
        if flag and value in flag and (best is None or best[0] or best[2]):
            return ("no", "yes")[flag.index(value)]
        if best:
            return best[3]
        if value in (0, 1, 100):
            return str(int(str(value).partition(".")[0]))
        raise Inexpressible(value)

    def comparison(self, test: x.Comparison, bracketed: bool) -> Words:
        for handle, literal in self._literals.items():
            for name, term in literal.terms.items():
                if test in (term, opposite(term)):
                    return iter((self.column(name), "=" if test == term else "!=", handle))
        return super().comparison(test, bracketed)


def spell(plan: s.Plan | s.AskBack, handles: Handles, carried_only: bool = False) -> list[str]:
    if isinstance(plan, s.AskBack):
        return Speller().plan(plan)
    literals = {
        handle: each for handle, each in handles.literals.items() if not (carried_only and each.tokens)
    }
    # The model tests for "July 2021" once, even where the year and the month have a column each.
    periods = [Period(period=each.period) for each in literals.values() if each.period]
    plan = joined_periods(plan, periods, handles.table)
    return _HandleSpeller(handles, plan, literals).plan(plan)


def read_words(words: Sequence[str], handles: Handles) -> s.Plan | s.AskBack:
    words = _with_formulas_computed(words, handles)
    text: list[str] = []
    column, operator = "", ""
    for word in words:
        if field := handles.fields.get(word):
            column, operator = field.name, ""
            if (
                isinstance(field.definition, NamedMeasure)
                and field.definition.is_total
                and text[-1] in _AGGREGATES
            ):
                text.pop()
            text.append(_field_text(field.name, field.definition))
        elif word in ("yes", "no"):
            cells: Any = handles.table.column(column).flag
            cell = cells[word == "yes"]
            text.append(quote_scalar(cell if isinstance(cell, str) else x.plan_number(cell)))
        elif literal := handles.literals.get(word):
            if term := literal.terms.get(column):
                test = opposite(term) if text.pop() == "!=" else term
                text += [test.op, quote_scalar(test.scalars[0])]
            else:
                is_time = column and operator != "count" and _is_time(column, handles)
                text.append(_literal_text(literal, column, operator, bool(is_time)))
        else:
            is_comparing = word in ("=", "!=", "<", "<=", ">", ">=", "between", *_MATCHING)
            is_part = len(text) > 1 and text[-2] in ("hour", "weekday", "monthday", "monthofyear")
            operator = word if is_comparing and not is_part else "count"
            column = column if is_comparing or word in ("0", "1", "100") else ""
            text.append(word)
    plan = parse_plan(" ".join(text))
    return (
        plan if isinstance(plan, s.AskBack) else s.rewrite(plan, lambda node: _finished(node, plan, handles))
    )


def _is_time(name: str, handles: Handles) -> bool:
    return any(f.name == name and f.column.role in ("date", "year", "month") for f in handles.fields.values())


def _field_text(name: str, definition: NamedMeasure | NamedBands | None) -> str:
    if isinstance(definition, NamedMeasure):
        return f"( {definition.formula} )"
    if isinstance(definition, NamedBands):
        return " ".join(["bands", quote_column(definition.column), *map(quote_scalar, definition.edges)])
    return quote_column(name)


def _literal_text(literal: Literal, column: str, operator: str, is_time: bool) -> str:
    if literal.kind == "value":
        return quote_scalar(literal.fragments[column] if operator in _MATCHING else literal.values[column][0])
    if literal.period and (is_time or literal.number is None):
        return quote_scalar(Period(period=literal.period))
    return quote_scalar(x.plan_number(literal.number or 0))


def _with_formulas_computed(words: Sequence[str], handles: Handles) -> Sequence[str]:
    """A glossary formula can be ranked or shown only once it is a column."""
    step = ""
    for word in words:
        field = handles.fields.get(word)
        if field and isinstance(field.definition, NamedMeasure) and step in _ROW_REFERRING:
            shifted = dict(zip((word, *RESULTS), (f"#{number}" for number in range(1, 9)), strict=False))
            return ["compute", word, *(shifted.get(each, each) for each in words)]
        if not field and word not in handles.literals and word not in (*RESULTS, "1"):
            step = word
    return words


def _told_apart(shown: s.SelectArgs, plan: s.Plan) -> s.SelectArgs:
    """The rates of two currencies say little without the currency beside each."""
    if shown.distinct or any(isinstance(step, s.GroupAndTotal) for step in plan.steps):
        return shown
    tests = [step.args for step in plan.steps if isinstance(step.args, x.Comparison) and step.args.op == "in"]
    listed = [
        test.column for test in tests if isinstance(test.column, str) and test.column not in shown.columns
    ]
    return s.SelectArgs(columns=(*dict.fromkeys(listed), *shown.columns))


def _finished(node: Any, plan: s.Plan, handles: Handles) -> Any:
    """Puts numbers into their column's unit, labels bands, and completes periods and selections."""
    if isinstance(node, s.Plan):
        return split_periods(node, handles.table)
    if isinstance(node, s.SelectArgs):
        return _told_apart(node, plan)
    if not isinstance(node, x.Comparison | x.Bands):
        return node
    for named in handles.table.glossary.bands:
        if isinstance(node, x.Bands) and (named.column, named.edges) == (node.column, node.edges):
            return named.bands

    def converted(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(converted, value))
        for literal in handles.literals.values():
            if literal.tokens and literal.number is not None and x.plan_number(literal.number) == value:
                return in_unit_of(node.column, literal, plan, handles.table)
        return value

    held = ("value",) if isinstance(node, x.Comparison) else ("edges", "width")
    return node.model_copy(update={name: converted(getattr(node, name)) for name in held})
