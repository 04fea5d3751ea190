"""Rules for tables in which the same items come again on each date."""

from collections.abc import Iterator

from tez.guards.evidence import Evidence
from tez.guards.mixing import mixes, most_values, totalled
from tez.guards.reasons import Reason
from tez.link import Links
from tez.plan import expressions as x
from tez.plan import steps as s


def _about(evidence: Evidence, dated: str) -> dict[str, str]:
    return {"date_column": dated, "latest": str(evidence.table.column(dated).maximum)[:10]}


def hold_balances_across_dates(evidence: Evidence) -> Iterator[Reason]:
    dated = evidence.table.snapshot_column
    for index, measure, column in totalled(evidence, ("sum",)) if dated else ():
        if dated and column.role == "balance":
            later = evidence.plan.steps[index + 1 :]
            is_added_again = any(
                isinstance(node, s.RunningTotal) or (isinstance(node, x.Measure) and node.aggregate == "sum")
                for node in s.walk(later)
            )
            if is_added_again or mixes(evidence, index, measure, dated):
                yield Reason(
                    "balance_across_dates", {"column": column.name, **_about(evidence, dated)}, "validator"
                )


def hold_ranking_across_dates(evidence: Evidence) -> Iterator[Reason]:
    """Unless one item is picked, the top rows by a balance are the largest item on each of its dates."""
    dated, steps = evidence.table.snapshot_column, evidence.plan.steps
    for index, step in enumerate(steps if dated else ()):
        if isinstance(step, s.GroupAndTotal | s.Select) or not dated:
            return
        ranked = _ranked_column(step, steps[index + 1 :])
        if isinstance(ranked, str) and evidence.table.column(ranked).role == "balance":
            # With one row for each date, the rows are one item's history.
            rows = evidence.outcome.step_rows[index - 1] if index else evidence.table.row_count
            if 1 < most_values(evidence, steps[:index], (), dated, None) < rows:
                yield Reason("rows_across_dates", _about(evidence, dated), "validator")


def _ranked_column(step: s.Step, later: tuple[s.Step, ...]) -> x.Reference | None:
    match step.args:
        case s.ShareArgs(column=column, per=()):
            return column
        case s.TopArgs(column=column, per=(), n=n, skip=skip) if n + skip > 1:
            return column
        case s.SortArgs(by=orders) if any(isinstance(each, s.Top) for each in later):
            return orders[0].column
    return None


def hold_count_across_dates(evidence: Evidence, links: Links) -> Iterator[Reason]:
    """Counting rows does not answer "how many banks" when each bank has a row for each date."""
    table, dated = evidence.table, evidence.table.snapshot_column
    if dated is None:
        return
    items = {c.name for c in table.columns if c.distinct * table.column(dated).distinct >= table.row_count}
    items &= {column.name for column in table.columns if column.role in ("category", "identifier")}
    if not any(m.is_sure and m.column in items - evidence.columns for m in links.mentions):
        return
    index = next(
        (at for at, step in enumerate(evidence.plan.steps) if isinstance(step, s.GroupAndTotal)), None
    )
    grouping = None if index is None else evidence.plan.steps[index].args
    for measure in grouping.measures if isinstance(grouping, s.GroupArgs) else ():
        if (
            isinstance(measure, x.Measure)
            and measure.aggregate == "count"
            and mixes(evidence, index or 0, measure, dated)
        ):
            yield Reason("rows_across_dates", _about(evidence, dated), "accounting")
