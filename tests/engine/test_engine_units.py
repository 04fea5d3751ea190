from decimal import Decimal as D

import duckdb
import pytest

from tez.engine import run_plan
from tez.engine.rescaling import Inconvertible, in_units_of, units_used
from tez.errors import TezError
from tez.explain import explain_plan
from tez.plan.notation import parse_plan
from tez.table import Glossary, describe

UNITS = {"Fact": "тыс. сум", "Plan": "mln UZS", "Rate": "%"}


@pytest.fixture
def book():
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.execute(
            "CREATE TABLE t (Fact DECIMAL(18, 2), Plan BIGINT, Rate BIGINT);"
            "INSERT INTO t VALUES (4500.01, 5, 20), (9000, 9, 10), (2499.99, 2, 50)"
        )
        yield lambda **units: describe(connection, "book", Glossary(units=UNITS | units))


@pytest.mark.parametrize(
    ("notation", "value", "unit"),
    [
        ("min ([Fact] - [Plan])", D("-0.49999"), "mln UZS"),
        ("sum [Plan] + sum [Fact]", 32, "mln UZS"),
        ("sum [Fact] pct sum [Plan]", 100, "%"),
        ("max [Plan] vs max [Fact]", 0, "%"),
        ("median [Fact] pct median [Plan]", pytest.approx(90.0002), "%"),
        ("sum [Fact] / sum [Plan]", 1, None),
        ("sum [Fact] sum [Plan] compute #1 - #2", 0, "mln UZS"),
        ("where [Fact] = [Plan] count", 1, None),
        ("where [Fact] < [Plan] * 0.95 count", 1, None),
        ("where [Fact] * [Rate] / 100 > [Plan] / 2 count", 1, None),
    ],
)
def test_two_scales_are_brought_to_one_and_it_is_said(book, notation, value, unit):
    outcome = run_plan(parse_plan(notation), book())
    assert (outcome.rows[0][-1], outcome.fields[-1].unit) == (value, unit)
    said = " ".join(explain_plan(outcome.plan, outcome.table, "en"))
    assert "“тыс. сум” are first converted to “mln UZS”: divided by 1,000" in said


@pytest.mark.parametrize(
    ("notation", "units", "value"),
    [
        ("sum [Fact] - sum [Plan] * 1000", {}, 0),
        ("sum [Fact] / 1000 - sum [Plan]", {}, 0),
        ("sum [Fact] / sum [Plan]", {"Plan": "млн чел"}, 1000),
        ("sum [Fact] / sum [Plan]", {"Plan": "USD"}, 1000),
        ("sum [Fact] - sum [Plan]", {"Plan": "kilosum"}, 15984),
    ],
)
def test_nothing_is_converted_twice_or_on_an_unknown_scale(book, notation, units, value):
    outcome = run_plan(parse_plan(notation), book(**units))
    assert outcome.rows == [(value,)]
    assert not outcome.query.stages[0].conversions


@pytest.mark.parametrize("unit", ["тыс. долл. США", "$", "€ mln", "млн чел"])
@pytest.mark.parametrize(
    "notation", ["sum ([Fact] + [Plan])", "where [Fact] > [Plan]", "sum [Fact] pct sum [Plan]"]
)
def test_units_that_do_not_convert_are_refused(book, notation, unit):
    with pytest.raises(TezError, match="do not convert"):
        run_plan(parse_plan(notation), book(Plan=unit))


@pytest.mark.parametrize(
    ("saved", "carried"),
    [
        ("where [Fact] between 100 2500 where [Rate] > 5", "where [Fact] between 0.1 2.5 where [Rate] > 5"),
        ("by bands [Fact] 500 9000 count if [Fact] > 7", "by bands [Fact] 0.5 9 count if [Fact] > 0.007"),
        ("by every [Fact] 2000 count where #1 > 2", "by every [Fact] 2 count where #1 > 2"),
        ("by [Rate] sum [Fact] running #1 where #2 > 3000", "by [Rate] sum [Fact] running #1 where #2 > 3"),
        ("where [Fact] - [Plan] > 1", "where [Fact] - [Plan] > 1"),
        ("where [Fact] pct [Plan] > 90", "where [Fact] pct [Plan] > 90"),
    ],
)
def test_a_saved_plan_follows_a_change_of_scale(book, saved, carried):
    plan = parse_plan(saved)
    assert in_units_of(book(Fact="млн сум"), plan, units_used(plan, book())) == parse_plan(carried)


@pytest.mark.parametrize(
    ("saved", "unit"),
    [("sum [Fact]", "тыс. USD"), ("where [Fact] > 5", ""), ("sum ([Fact] - 500)", "млн сум")],
)
def test_a_saved_plan_is_otherwise_refused_by_the_name_of_its_column(book, saved, unit):
    plan = parse_plan(saved)
    with pytest.raises(Inconvertible, match="'Fact'"):
        in_units_of(book(Fact=unit), plan, units_used(plan, book()))
