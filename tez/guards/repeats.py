"""Holds totals over rows that a look-up, an unpivot or a stack has repeated.

The table's notices say what is repeated, since the cells cannot.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tez.engine import run_plan
from tez.guards.evidence import Evidence
from tez.guards.reasons import Reason
from tez.plan import expressions as x
from tez.plan import steps as s
from tez.table import Notice, Table

REPEATED_SUM = "repeated_sum"
_REPEATS, _SHARED_ITEMS = "amounts_repeat", "items_shared"
_COUNTS_EACH_ROW = ("sum", "mean", "median")


def repeats_notice(columns: Sequence[str], key: Sequence[str]) -> Notice:
    message = f"Totals count {_listed(columns)} once for each {_listed(key)}, not once a row."
    return Notice(_REPEATS, message, tuple(columns), {"key": "\n".join(key)})


def shared_items_notice(columns: Sequence[str], source: str, parts: Sequence[str]) -> Notice:
    message = f"The same items are in several of the tables, so {_listed(columns)} add up only within one."
    return Notice(_SHARED_ITEMS, message, tuple(columns), {"column": source, "values": "\n".join(parts)})


def _listed(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names))


def has_repeats(table: Table) -> bool:
    return any(notice.code == _REPEATS for notice in table.notices)


def repeated_columns(table: Table) -> dict[str, tuple[str, ...]]:
    """Each amount that is repeated, with the columns for whose values it stands once."""
    amounts = {column.name for column in table.columns if column.role in ("amount", "balance")}
    return {
        name: tuple(notice.details["key"].splitlines())
        for notice in table.notices
        if notice.code == _REPEATS
        for name in notice.columns
        if name in amounts
    }


def period_columns(table: Table) -> set[str]:
    """The columns for each of whose values the same items come again."""
    sources = {notice.details["column"] for notice in table.notices if notice.code == _SHARED_ITEMS}
    return sources | {table.snapshot_column} if table.snapshot_column else sources


@dataclass(frozen=True)
class RepeatedTotal:
    step: int
    node: x.Measure | s.Share | s.RunningTotal
    column: str


def repeated_totals(plan: s.Plan, table: Table) -> Iterator[RepeatedTotal]:
    """Whatever in the plan would count a repeated amount once a row."""
    repeated = repeated_columns(table)
    carriers: dict[object, str] = {name: name for name in repeated}
    for index, step in _row_steps(plan) if repeated else ():
        for node in s.walk(step):
            if isinstance(node, x.Measure) and node.aggregate in _COUNTS_EACH_ROW:
                column = _carried(node.of, carriers)
            elif isinstance(node, x.Measure):
                column = _carried(node.weight, carriers)
            elif isinstance(node, s.Share | s.RunningTotal):
                column = _carried(node.args.column, carriers)
            else:
                continue
            if column:
                yield RepeatedTotal(index, node, column)
        if isinstance(step, s.Compute) and (column := _carried(step.args.value, carriers)):
            carriers[x.Result(result=s.results_made(plan.steps[: index + 1]))] = column


def _row_steps(plan: s.Plan) -> Iterator[tuple[int, s.Step]]:
    """The steps that see the table's own rows."""
    for index, step in enumerate(plan.steps):
        yield index, step
        if isinstance(step, s.GroupAndTotal) or (isinstance(step, s.Select) and step.args.distinct):
            return


def _carried(expression: x.Expression | None, carriers: dict[object, str]) -> str | None:
    """A price times the row's own quantity is the row's own. A plan minus the row's fact is not."""
    if not isinstance(expression, x.Arithmetic):
        return carriers.get(expression)
    sides = [side for side in (expression.left, expression.right) if not isinstance(side, int | float)]
    found = [_carried(side, carriers) for side in sides]
    return next(filter(None, found), None) if expression.op in ("+", "-") or all(found) else None


def has_rows_apart(
    table: Table, before: Sequence[s.Step], keys: Sequence[x.Key], others: Sequence[x.Key]
) -> bool:
    """Whether rows with the same `keys` differ in `others`."""

    def groups(*by: x.Key) -> int:
        counting = s.GroupAndTotal(args=s.GroupArgs(group_by=by, measures=(x.Measure(aggregate="count"),)))
        return len(run_plan(s.Plan(steps=(*before, counting)), table).rows)

    return groups(*keys, *others) > groups(*keys)


def hold_repeated_rows(evidence: Evidence) -> Iterator[Reason]:
    repeated = repeated_columns(evidence.table)
    for column in dict.fromkeys(each.column for each in repeated_totals(evidence.plan, evidence.table)):
        yield Reason(REPEATED_SUM, {"column": column, "words": "\n".join(repeated[column])}, "validator")
    for notice in evidence.table.notices:
        if notice.code == _SHARED_ITEMS and _adds_across_parts(evidence, notice):
            yield Reason("across_sources", notice.details, "validator")


def _adds_across_parts(evidence: Evidence, notice: Notice) -> bool:
    table, source = evidence.table, notice.details["column"]
    # A balance in a table with dates is the other rule's, which can offer the latest date.
    names = {
        name for name in notice.columns if not table.snapshot_column or table.column(name).role != "balance"
    }
    for index, step in _row_steps(evidence.plan):
        if not isinstance(step, s.GroupAndTotal):
            continue
        # A share of a whole is as sound over two months as over one.
        ratios = [
            node for node in s.walk(step) if isinstance(node, x.Arithmetic) and node.op in ("percent", "/")
        ]
        for measure in s.walk(step):
            if not isinstance(measure, x.Measure) or any(measure in s.walk(ratio) for ratio in ratios):
                continue
            if measure.aggregate == "count" or (
                measure.aggregate == "sum" and names & set(s.columns_used(measure.of))
            ):
                before = (
                    *evidence.plan.steps[:index],
                    *([s.Filter(args=measure.where)] if measure.where else []),
                )
                if has_rows_apart(table, before, step.args.group_by, [source]):
                    return True
    return False
