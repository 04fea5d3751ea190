"""Compiles a plan to a chain of common table expressions, one for each step.

Inside the chain every column has a generated name, so no header can clash with another name. Rows are
sorted only at the end: each step hands on the ORDER BY terms that give its order.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tez.engine import keys
from tez.engine.query import PERCENT, Definition, Field, Query, Stage, Statement
from tez.engine.scope import Scope
from tez.engine.values import Parameters, Value, as_double, calculate, column_value, total_of
from tez.errors import TezError
from tez.plan import steps as s
from tez.plan.expressions import Key, Measure, Result
from tez.table import Table, quote_name


def compile_plan(plan: s.Plan, table: Table) -> Query:
    """Checks the plan against the table's columns without reading any row; raises TezError."""
    return _Compiler(plan, table).query()


class _Compiler:
    def __init__(self, plan: s.Plan, table: Table) -> None:
        self.plan = plan
        self.table = table
        self.parameters = Parameters()
        self.relations: list[str] = []
        self.relation = ""
        self.values = tuple(column_value(column, f"c{n}") for n, column in enumerate(table.columns, 1))
        self.results: list[Value] = []
        self.order: tuple[str, ...] = ("position",)
        self.sorted_by: tuple[str, ...] = ()  # the columns of the latest sort, in which `first` can tie
        self.keys: tuple[Value, ...] = ()  # of the latest grouping
        self.ties: Statement | None = None

    def query(self) -> Query:
        self._read_table()
        stages = tuple(self._stage(step) for step in self.plan.steps)
        count = self._statement(f"SELECT count(*) FROM {self.relation}")
        cells = _listed(
            f"{keys.shown(value, self.parameters)} AS {quote_name(value.column or value.label)}"
            for value in self.values
        )
        order = _clause("ORDER BY", (f"{self.relation}.{term}" for term in self.order))
        sql, parameters = self._statement(f"SELECT {cells} FROM {self.relation}{order}")
        return Query(sql, parameters, _fields(self.values), stages, _fields(self.results), count)

    def _read_table(self) -> None:
        read = self.values
        if any(isinstance(step, s.GroupAndTotal | s.Select) for step in self.plan.steps):
            used = set(s.columns_used(self.plan))
            read = tuple(value for value in read if value.column in used)
        is_shadowed = any(column.name.lower() == "rowid" for column in self.table.columns)
        position = "row_number() OVER ()" if is_shadowed else "rowid"
        cells = [f"t.{quote_name(value.column or '')} AS {value.sql}" for value in read]
        self._add(f"SELECT {_listed([*cells, f'{position} AS position'])} FROM t")

    def _stage(self, step: s.Step) -> Stage:
        scope = Scope(self.table, self.relation, self.values, len(self.results), self.parameters)
        self.ties = None
        match step:
            case s.Filter():
                self._add(f"SELECT * FROM {self.relation} WHERE {scope.condition(step.args)}")
            case s.Compute():
                self._append(scope.expression(step.args.value), step.args.value, step.args.name)
            case s.GroupAndTotal():
                self._group(step.args, scope)
            case s.Sort():
                self._sort(step.args, scope)
            case s.Top():
                self._top(step.args, scope)
            case s.Select():
                self._select(step.args, scope)
            case s.Share():
                self._append(self._share(step.args, scope), step)
            case s.Change():
                self._append(self._change(step.args, scope), step)
            case s.RunningTotal():
                self._append(self._running_total(step.args, scope), step)
        time = self._period_keys() if isinstance(step, s.Change) else keys.time_keys(self.keys)
        return Stage(
            _fields(self.values),
            self._statement(f"SELECT count(*) FROM {self.relation}"),
            self.ties,
            _sources(time),
            _sources(key for key in self.keys if key not in time),
            scope.compared_roles,
            tuple(dict.fromkeys(scope.conversions)),
        )

    def _group(self, args: s.GroupArgs, scope: Scope) -> None:
        made = [scope.key(key) for key in dict.fromkeys(args.group_by)]
        self.keys = tuple(replace(key, sql=f"k{len(self.relations)}_{n}") for n, key in enumerate(made, 1))
        cells = [f"{value.sql} AS {key.sql}" for value, key in zip(made, self.keys, strict=True)]
        self.values = self.keys
        for measure in args.measures:
            value = scope.expression(measure, "group")
            if not any(isinstance(node, Measure) for node in s.walk(measure)):
                raise TezError(f"{value.label} stands among the measures without an aggregate such as sum")
            cells.append(f"{value.sql} AS {self._new_result(value, measure)}")
        grouping = _clause("GROUP BY", (str(n) for n in range(1, len(made) + 1)))
        self._add(f"SELECT {_listed(cells)} FROM {self.relation}{grouping}")
        self.order = tuple(_term(key) for key in self.keys)
        self.sorted_by = ()

    def _sort(self, args: s.SortArgs, scope: Scope) -> None:
        by = [(value, order.descending) for order in args.by for value in scope.all_named(order.column)]
        self.order = (*(_term(*each) for each in by), *self.order)
        self.sorted_by = tuple(value.sql for value, _ in by)

    def _top(self, args: s.TopArgs, scope: Scope) -> None:
        per = _per(args.per, scope)
        pool = self.relation
        if args.column is not None:
            ranked = scope.named(args.column)
            pool += " WHERE " + " AND ".join(f"{value.sql} IS NOT NULL" for value in (ranked, *self.keys))
            self.order = (_term(ranked, args.descending), *self.order)
            self.sorted_by = (ranked.sql,)
        first, last = self.parameters.bind(args.skip + 1), self.parameters.bind(args.skip + args.n)
        is_kept = f"row_number() OVER ({_window(per, self.order)}) BETWEEN {first} AND {last}"
        if self.sorted_by:
            equals = _listed([*(value.sql for value in per), *self.sorted_by])
            self.ties = self._statement(
                f"SELECT coalesce(sum(n), 0) FROM (SELECT count(*) AS n FROM (SELECT *, {is_kept} AS kept "
                f"FROM {pool}) GROUP BY {equals} HAVING bool_or(kept) AND NOT bool_and(kept))"
            )
        if per:
            self._add(f"SELECT * FROM {pool} QUALIFY {is_kept}")
        else:
            cut = f"LIMIT {last} - {first} + 1 OFFSET {first} - 1"
            self._add(f"SELECT * FROM {pool}{_clause('ORDER BY', self.order)} {cut}")
        self.order = (*map(_term, per), *self.order)

    def _select(self, args: s.SelectArgs, scope: Scope) -> None:
        self.values = tuple(
            value for column in dict.fromkeys(args.columns) for value in scope.all_named(column)
        )
        if args.distinct:
            cells = _listed(value.sql for value in self.values)
            numbered = (
                f"SELECT {cells}, row_number() OVER ({_window((), self.order)}) AS n FROM {self.relation}"
            )
            self._add(f"SELECT {cells}, min(n) AS position FROM ({numbered}) GROUP BY {cells}")
            self.order, self.sorted_by = ("position",), ()
            if not all(key in self.values for key in self.keys):
                self.keys = ()

    def _share(self, args: s.ShareArgs, scope: Scope) -> Value:
        part = scope.number(args.column, "take a share of")
        whole = f"sum({part.sql}) OVER ({_window(_per(args.per, scope), ())})"
        return Value(f"100 * {as_double(part)} / nullif({whole}, 0)", "number", "rate", part.label, PERCENT)

    def _change(self, args: s.ChangeArgs, scope: Scope) -> Value:
        if not self.keys:
            raise TezError("A change needs an earlier grouping by a date, a year or another period")
        now = scope.number(args.column, "take the change of")
        time = self._period_keys()
        period = f"p{len(self.relations)}"
        self._add(f"SELECT *, {keys.period_number(time)} AS {period} FROM {self.relation}")
        window = _window([key for key in self.keys if key not in time], (period, *self.order))
        before = (
            f"CASE WHEN lag({period}) OVER ({window}) = {period} - 1 THEN lag({now.sql}) OVER ({window}) END"
        )
        return calculate("growth" if args.percent else "-", now, replace(now, sql=before), self.parameters)

    def _running_total(self, args: s.RunningTotalArgs, scope: Scope) -> Value:
        value = scope.number(args.column, "take a running total of")
        time = keys.time_keys(self.keys)
        window = _window([key for key in self.keys if time and key not in time], self.order)
        return total_of(
            value, f"sum({value.sql}) OVER ({window} ROWS UNBOUNDED PRECEDING)", self.table.row_count
        )

    def _period_keys(self) -> tuple[Value, ...]:
        return keys.time_keys(self.keys) or self.keys[-1:]

    def _append(self, value: Value, definition: Definition, name: str | None = None) -> None:
        self._add(
            f"SELECT *, {value.sql} AS {self._new_result(value, definition, name)} FROM {self.relation}"
        )

    def _new_result(self, value: Value, definition: Definition, name: str | None = None) -> str:
        number = len(self.results) + 1
        result = replace(
            value,
            sql=f"r{number}",
            label=f"#{number}",
            is_literal=False,
            source=Result(result=number),
            definition=definition,
            name=name,
        )
        self.results.append(result)
        self.values = (*self.values, result)
        return result.sql

    def _add(self, select: str) -> None:
        self.relation = f"s{len(self.relations)}"
        self.relations.append(f"{self.relation} AS ({select})")

    def _statement(self, select: str) -> Statement:
        return Statement("WITH " + ",\n".join(self.relations) + "\n" + select, tuple(self.parameters.values))


def _fields(values: Iterable[Value]) -> tuple[Field, ...]:
    return tuple(
        Field(value.source, keys.shown_kind(value), value.unit, value.role, value.definition, value.name)
        for value in values
        if value.source is not None
    )


def _sources(values: Iterable[Value]) -> tuple[Key, ...]:
    return tuple(value.source for value in values if value.source and not isinstance(value.source, Result))


def _per(names: Sequence[str], scope: Scope) -> list[Value]:
    # Of several keys from one column the first is meant: the best month per year.
    return [scope.all_named(name)[0] for name in names]


def _term(value: Value, descending: bool = False) -> str:
    return f"{value.sql} {'DESC' if descending else 'ASC'} NULLS LAST"


def _window(partition: Iterable[Value], order: Iterable[str]) -> str:
    return (_clause("PARTITION BY", (value.sql for value in partition)) + _clause("ORDER BY", order)).strip()


def _clause(keyword: str, items: Iterable[str]) -> str:
    listed = _listed(items)
    return f" {keyword} {listed}" if listed else ""


def _listed(items: Iterable[str]) -> str:
    return ", ".join(items)
