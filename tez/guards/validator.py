"""Holds results that the table itself shows to be doubtful, whatever the question was."""

from collections.abc import Iterator
from datetime import date

from tez.engine import PERCENT
from tez.engine.comparisons import period_bounds
from tez.guards.evidence import Evidence
from tez.guards.reasons import Reason
from tez.guards.repeats import hold_repeated_rows
from tez.guards.snapshots import hold_balances_across_dates, hold_ranking_across_dates
from tez.guards.units import hold_mixed_currencies
from tez.plan import expressions as x
from tez.plan import steps as s
from tez.plan.period import Period
from tez.table import Column

Reasons = Iterator[Reason]


def _reason(code: str, **details: object) -> Reason:
    return Reason(code, {name: str(detail) for name, detail in details.items()}, "validator")


def _rows_entering(evidence: Evidence, index: int) -> int:
    return evidence.outcome.step_rows[index - 1] if index else evidence.table.row_count


def found_nothing(evidence: Evidence) -> bool:
    rows = evidence.outcome.rows
    return 0 in evidence.outcome.step_rows or (len(rows) == 1 and all(cell is None for cell in rows[0]))


def hold_empty_result(evidence: Evidence) -> Reasons:
    # "None" is a true answer when every word of the question was linked exactly.
    is_exact = evidence.links is not None and not evidence.unlinked_words
    is_exact &= all(not literal.partial and not literal.near for literal in evidence.used_literals)
    is_exact &= len(evidence.comparisons) == len(evidence.used_literals) == 1
    is_exact &= not any(
        literal.multiplied or literal.percent or literal.period for literal in evidence.used_literals
    )
    roles = evidence.table.column_roles
    is_exact &= all(
        roles.get(str(test.column)) not in ("code", "identifier") for test in evidence.comparisons
    )
    if found_nothing(evidence) and not is_exact:
        yield _reason("empty_result")


def hold_idle_filter(evidence: Evidence) -> Reasons:
    for index, step in enumerate(evidence.plan.steps):
        test = step.args
        if not isinstance(test, x.Comparison) or test.op in ("=", "not_empty"):
            continue
        is_of_time = any(isinstance(value, Period) for value in test.scalars)
        lists_groups = test.op == "in" and test.column in evidence.group_keys  # "for men and for women"
        if not (is_of_time or lists_groups) and 1 < evidence.outcome.step_rows[index] == _rows_entering(
            evidence, index
        ):
            yield _reason(
                "filter_kept_all",
                column=next(iter(s.columns_used(test) or s.columns_used(evidence.plan)), ""),
            )


def hold_idle_grouping(evidence: Evidence) -> Reasons:
    for index, step in enumerate(evidence.plan.steps):
        if isinstance(step, s.GroupAndTotal) and step.args.measures == (x.Measure(aggregate="count"),):
            keys = s.columns_used(step)
            if keys and 20 < evidence.outcome.step_rows[index] == _rows_entering(evidence, index):
                yield _reason("grouping_changed_nothing", column=keys[0])


def hold_change_without_a_past(evidence: Evidence) -> Reasons:
    for place, field in enumerate(evidence.outcome.fields):
        if isinstance(field.definition, s.Change) and all(
            row[place] is None for row in evidence.outcome.rows
        ):
            yield _reason("no_previous_period")


def hold_period_outside(evidence: Evidence) -> Reasons:
    for test in evidence.comparisons:
        if not isinstance(test.column, str) or test.op not in ("=", "in"):
            continue
        column = evidence.table.column(test.column)
        covered = _days_covered(column)
        for value in test.scalars:
            if covered and isinstance(value, Period) and not value.recurring:
                first, last = value.bounds(evidence.table.report_date or covered[1])
                if last < covered[0] or first > covered[1]:
                    ends = {"first": str(column.minimum)[:10], "last": str(column.maximum)[:10]}
                    yield _reason("period_outside", column=column.name, period=value.period, **ends)


def hold_part_of_a_year(evidence: Evidence) -> Reasons:
    """A column of years would take "since July 2021" for the whole of 2021."""
    today = evidence.table.report_date
    for test in evidence.comparisons:
        if not isinstance(test.column, str) or evidence.table.column(test.column).role != "year":
            continue
        periods = [value for value in test.scalars if isinstance(value, Period) and not value.recurring]
        spans = {period: period_bounds(period, today) for period in periods}
        for period, (first, last) in spans.items():
            cuts_at_start, cuts_at_end = test.op not in (">", "<="), test.op not in ("<", ">=")
            if test.op == "between":
                cuts_at_start = first == min(span[0] for span in spans.values())
                cuts_at_end = last == max(span[1] for span in spans.values())
            starts_year = (first.month, first.day) == (1, 1)
            ends_year = (last.month, last.day) == (12, 31) or (period.is_relative and last == today)
            if (cuts_at_start and not starts_year) or (cuts_at_end and not ends_year):
                yield _reason("period_too_fine", column=test.column, period=period.period)


def _days_covered(column: Column) -> tuple[date, date] | None:
    first, last = column.minimum, column.maximum
    if isinstance(first, date) and isinstance(last, date):
        return date(first.year, first.month, first.day), date(last.year, last.month, last.day)
    if (
        column.role == "year"
        and isinstance(first, int)
        and isinstance(last, int)
        and 0 < first <= last < 9999
    ):
        return date(first, 1, 1), date(last, 12, 31)
    return None


def hold_unknown_code(evidence: Evidence) -> Reasons:
    if evidence.links is None:
        return
    known = {(term.column, term.value) for term in evidence.table.glossary.terms}
    typed = {literal.number for literal in evidence.links.literals}
    for test in evidence.comparisons:
        if isinstance(test.column, str) and evidence.table.column(test.column).role == "code":
            for value in test.scalars:
                is_new = test not in s.walk(evidence.previous) and test.op in ("=", "!=", "in", "not_in")
                if is_new and (test.column, value) not in known and value not in typed:
                    yield _reason("unknown_code", column=test.column, value=value)


def hold_meaningless_sum(evidence: Evidence) -> Reasons:
    # All the prices over all the areas is a price per square metre.
    divided = [
        node.left for node in s.walk(evidence.plan) if isinstance(node, x.Arithmetic) and node.op == "/"
    ]
    for measure in s.walk(evidence.plan):
        if isinstance(measure, x.Measure) and measure.aggregate == "sum" and isinstance(measure.of, str):
            column = evidence.table.column(measure.of)
            is_rate = column.role == "rate" and (
                column.unit == PERCENT or not (_asks_for_sum(evidence) or measure in divided)
            )
            if is_rate or column.role in ("identifier", "year", "month", "code"):
                yield _reason("meaningless_sum", column=column.name)


def _asks_for_sum(evidence: Evidence) -> bool:
    tokens = evidence.links.phrase.tokens if evidence.links else ()
    return any({"sum", "total"} & set(token.senses) for token in tokens)


def hold_column_against_itself(evidence: Evidence) -> Reasons:
    for node in s.walk(evidence.plan):
        is_idle = isinstance(node, x.Arithmetic) and node.op not in ("*", "+") and node.left == node.right
        is_idle |= isinstance(node, x.Comparison) and node.value == x.Computed(expression=node.column)
        if is_idle and (columns := s.columns_used(node)):
            yield _reason("plan_failed", cause=f"{columns[0]} is set against itself")


def hold_doubtful_column(evidence: Evidence) -> Reasons:
    for column in evidence.table.columns:
        if column.doubt and column.name in evidence.columns:
            yield _reason("doubtful_column", column=column.name, cause=column.doubt.message)


RULES = (
    hold_doubtful_column,
    hold_column_against_itself,
    hold_period_outside,
    hold_part_of_a_year,
    hold_balances_across_dates,
    hold_ranking_across_dates,
    hold_mixed_currencies,
    hold_repeated_rows,
    hold_meaningless_sum,
    hold_unknown_code,
    hold_empty_result,
    hold_change_without_a_past,
    hold_idle_filter,
    hold_idle_grouping,
)


def validate(evidence: Evidence) -> list[Reason]:
    return [reason for rule in RULES for reason in rule(evidence)]
