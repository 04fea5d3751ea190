import pytest

from tez import TezError
from tez.monthend import can_crosstab, crosstab

LOANS = "Branch,Product,Days,Sum / A,Car,5,10 / A,Car,100,20 / A,Home,0,60 / B,Car,100,2"


@pytest.fixture
def session(write, opened):
    return opened(write("loans.csv", LOANS))


def test_a_mean_s_totals_come_from_the_rows(session, run):
    reply = crosstab(run(session, "by [Branch] [Product] avg [Sum] desc #1"))
    assert reply.columns == ["Branch", "Car", "Home", "Total"]
    assert list(reply.rows) == [("A", 15, 60, 30), ("B", 2, None, 2), ("Total", 32 / 3, 60, 23)]
    assert not can_crosstab(reply)


def test_bands_keep_their_order_and_empty_ones_show(session, run):
    reply = run(session, "by [Branch] bands [Days] 1 30 90 200 count")
    assert crosstab(reply).columns == ["Branch", "<1", "1–29", "30–89", "90–199", "≥200", "Total"]
    assert crosstab(reply).rows[0] == ("A", 1, 1, 0, 1, 0, 3)
    even = crosstab(run(session, "by [Branch] every [Days] 50 count"), swap=True)
    assert [row[0] for row in even.rows] == ["0–49", "50–99", "100–149", "Total"]


def test_several_measures_stand_side_by_side(session, run):
    reply = crosstab(run(session, "by [Branch] [Product] sum [Sum] portion #1"))
    assert reply.columns[1] == "Car: Sum of Sum"
    assert reply.rows[-1][-2:] == (92, 100)


def test_totals_that_would_mislead_are_left_out(session, opened, run):
    cut = crosstab(run(session, "by [Branch] [Product] sum [Sum] top 2 #1"))
    assert (cut.columns, list(cut.rows)) == (["Branch", "Car", "Home"], [("A", 30, 60)])
    months = crosstab(
        run(opened(["sample:november", "sample"]), "by [Product] [Source] sum [Balance (mln UZS)]")
    )
    assert (months.columns, months.rows[-1][0]) == (["Product", "november", "loans"], "Total")
    assert [note.code for note in (*cut.notes, *months.notes)] == ["total_left_out"] * 2


def test_a_looked_up_amount_counts_once_in_the_totals(write, opened, run):
    plan = write("plan.csv", "Branch,Product,Plan / A,Car,100 / A,Home,10 / B,Car,1")
    reply = crosstab(run(opened(write("loans.csv", LOANS), lookup=plan), "by [Branch] [Product] sum [Plan]"))
    assert reply.rows[-1] == ("Total", 101, 10, 111)


def test_it_needs_two_keys(session, run):
    with pytest.raises(TezError, match="grouped two ways"):
        crosstab(run(session, "by [Branch] count"))
