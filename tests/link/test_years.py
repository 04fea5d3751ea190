import pytest

from tez.link import Linker
from tez.memory.refill import refill
from tez.memory.shape import shape_of
from tez.plan.notation import parse_plan
from tez.planner.codec import read_words, spell
from tez.planner.handles import assign_handles
from tez.table import parse_glossary
from tez.training.memory_table import table_from_rows


def handles_for(question, **columns):
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    table = table_from_rows("t", list(columns), rows, parse_glossary(""))
    return assign_handles(table, Linker(table).link(question), None)


@pytest.mark.parametrize(
    ("question", "years", "words", "plan"),
    [
        ("in 1963", [58, 63, 69], "= n1", "= 63"),
        ("в 1963 году", [58, 63, 69], "= n1", "= 63"),
        ("before 2000", [58, 63, 69], "< n1", "< 100"),
        ("in the 60s", [58, 63, 69], "between n1 n2", "between 60 69"),
        ("в 63 году", [1958, 1963, 1969], "= d1", "= @1963"),
        ("in the 20s", [1915, 1925, 1935], "between d1 d2", "between @1920 @1929"),
    ],
)
def test_a_year_is_put_as_the_table_holds_it(question, years, words, plan):
    handles = handles_for(question, year=years, nodes=[1, 4, 9])
    assert read_words(f"where A {words} count".split(), handles) == parse_plan(f"where [year] {plan} count")


def test_the_80s_may_be_scores():
    handles = handles_for("scores in the 80s", year=[2019, 2020, 2021], score=[55, 85, 97])
    assert [(each.kind, each.number) for each in handles.literals.values()] == [
        ("number", 80),
        ("number", 89),
    ]


@pytest.mark.parametrize(
    ("question", "header", "parts", "written", "test"),
    [
        ("July 2021", "month", [1, 7, 12], "= d1", "= @month-7"),
        ("summer 2021", "month", [1, 7, 12], "between d1 d2", "between @month-6 @month-8"),
        ("Q3 2021", "quarter", [1, 3, 4], "= d1", "= 3"),
        ("summer 2021", "month", ["Aug", "Jun", "Jul"], "between d1 d2", '= "Jun" "Jul" "Aug"'),
    ],
)
def test_a_period_is_split_between_its_columns(question, header, parts, written, test):
    handles = handles_for(question, year=[2020, 2021, 2022], **{header: parts})
    words = f"where A {written} count".split()
    plan = parse_plan(f"where [year] = @2021 where [{header}] {test} count")
    assert read_words(words, handles) == plan
    assert spell(plan, handles) == words


def test_a_quarter_is_a_number_in_a_column_of_quarters():
    handles = handles_for("cost in Q3", quarter=[1, 3, 4], cost=[5, 7, 9])
    assert read_words(["where", "A", "=", "d1", "count"], handles) == parse_plan("where [quarter] = 3 count")


def test_an_amount_is_not_lost_to_a_header():
    handles = handles_for("area under 2000", area=[900, 2500, 4000], pop2000=[1, 5, 9])
    assert [each.number for each in handles.literals.values()] == [2000]
    handles = handles_for("fewer than 4 million viewers", viewers_m=[2, 5, 9])
    assert [each.number for each in handles.literals.values()] == [4_000_000]
    handles = handles_for("over 90 percent urban", pct_urban=[20, 50, 95])
    assert [each.number for each in handles.literals.values()] == [90]


def test_a_range_of_months_named_backwards_does_not_wrap_round_the_year():
    handles = handles_for("between August 2021 and June 2021", year=[2020, 2021, 2022], month=[1, 7, 12])
    assert read_words(["where", "A", "between", "d1", "d2", "count"], handles) == parse_plan(
        "where [year] = @2021 where [month] between @month-6 @month-8 count"
    )


@pytest.mark.parametrize(
    ("then", "now", "header", "before", "after"),
    [("July 2021", "May 2022", "month", "@month-7", "@month-5"), ("Q3 2021", "Q1 2022", "quarter", 3, 1)],
)
def test_a_recalled_plan_takes_the_new_year_with_the_new_month(then, now, header, before, after):
    table = handles_for(
        then, year=[2020, 2021, 2022], **{header: [1, 3, 12 if header == "month" else 4]}
    ).table
    old, new = (shape_of(Linker(table).link(question)) for question in (then, now))
    plan = parse_plan(f"where [year] = @2021 where [{header}] = {before} count")
    assert refill(plan, old, new, table) == parse_plan(
        f"where [year] = @2022 where [{header}] = {after} count"
    )
