from datetime import date

import pytest

from tez import TezError
from tez.plan.notation import parse_plan
from tez.plan.period import Period
from tez.plan.spelling import Speller
from tez.plan.steps import Plan


@pytest.mark.parametrize(
    "notation",
    [
        "all",
        "ask vague",
        'where [Age] > 40 where [City] = "Nukus" "Xiva" '
        "by [Branch] month [Date] avg [Pay] top 5 #1 per [Branch]",
        'share sum ( [A] * [B] ) if [C] = "x" and [D] empty',
        "by [Bank] growth sum [A] [Date] @2023 @2024 top rank 2 #1",
        "compute [A] * ( 1 - [B] ) asc [A] desc #1 first 3",
        "by month [Date] sum [A] avg #1",
        'where [a]]b] contains "say ""hi""" unique [a]]b]',
    ],
)
def test_a_plan_is_spelled_as_it_was_read(notation):
    assert " ".join(Speller().plan(parse_plan(notation))) == notation


def test_a_plan_survives_json():
    plan = parse_plan("where [Date] = @last-month by bands [Age] 30 50 wavg [Rate] [Sum] portion #1")
    assert Plan.of(plan.to_dict()) == plan


def test_a_measure_of_a_measure_is_a_second_grouping():
    assert len(parse_plan("by [A] sum [B] avg #1").steps) == 2


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ({"steps": [{"tool": "drop_table", "args": {}}]}, "step 1"),
        (
            {"steps": [{"tool": "filter", "args": {"column": "A", "op": "between", "value": [1]}}]},
            "two values",
        ),
        ({"steps": [{"tool": "top", "args": {"n": 0}}]}, "greater than"),
    ],
)
def test_a_bad_plan_names_its_fault(plan, cause):
    with pytest.raises(TezError, match=cause):
        Plan.of(plan)


@pytest.mark.parametrize(
    ("period", "first", "last"),
    [
        ("2024-Q1", "2024-01-01", "2024-03-31"),
        ("2024-02", "2024-02-01", "2024-02-29"),
        ("last-month", "2025-12-01", "2025-12-31"),
        ("year-to-date", "2026-01-01", "2026-01-15"),
        ("last-30-days", "2025-12-17", "2026-01-15"),
    ],
)
def test_periods_count_from_the_report_date(period, first, last):
    assert Period(period=period).bounds(date(2026, 1, 15)) == (
        date.fromisoformat(first),
        date.fromisoformat(last),
    )
