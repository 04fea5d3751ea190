import pytest

from tez import TezError
from tez.monthend import KeyNeeded

LOANS = (
    "Branch,Region,Product,Balance / Nukus,West,Car,10 / Khiva,West,Car,20 / Nukus,West,Home,30"
    " / Asaka,East,Home,40 / Nukus,West,Car,50 / Termez,South,Car,7"
)
PLAN = "Branch,Plan / NUKUS,100 / Khiva,15 / Asaka,15 / Chust,9"


@pytest.fixture
def session(write, opened):
    return opened(write("loans.csv", LOANS), lookup=write("plan.csv", PLAN))


def test_rows_stay_in_place_and_those_without_a_match_are_listed(session, run, notices):
    assert [row[-2:] for row in run(session, "all").rows] == [
        (10, 100), (20, 15), (30, 100), (40, 15), (50, 100), (7, None),
    ]  # fmt: skip
    assert notices(session)["lookup_unmatched"].details["values"] == "Termez"
    assert notices(session)["lookup_unused"].details["values"] == "Chust"


@pytest.mark.parametrize(
    ("notation", "rows"),
    [
        ("sum [Plan]", [(130,)]),
        ("avg [Plan] count", [(130 / 3, 6)]),
        ("by [Region] sum [Balance] sum [Plan]", [("East", 40, 15), ("South", 7, None), ("West", 110, 115)]),
        ("by [Branch] sum [Balance] pct sum [Plan] where #1 < 100", [("Nukus", 90.0)]),
        ("by [Branch] sum [Plan] portion #1 top #2", [("Nukus", 100, 10000 / 130)]),
        ('where [Region] = "West" sum [Plan] - sum [Balance]', [(5,)]),
        ("sum ([Plan] * [Balance])", [(9900,)]),
    ],
)
def test_a_plan_counts_once_for_its_branch(session, run, notation, rows):
    reply = run(session, notation)
    assert reply.status == "answer"
    assert list(reply.rows) == rows


@pytest.mark.parametrize(
    "notation",
    [
        "by [Product] sum [Plan]",
        "sum ([Plan] - [Balance])",
        "compute [Plan] * 100 sum #1",
        "portion [Plan]",
        "where [Balance] > avg [Plan]",
        "sum [Plan] median [Balance]",
    ],
)
def test_a_total_that_cannot_be_put_right_is_held(session, run, notation):
    reply = run(session, notation)
    assert (reply.status, reply.rows, reply.reasons[0].code) == ("ask", (), "repeated_sum")


def test_the_model_s_total_counts_once_too(opened, run):
    planned = run(opened("sample:plan"), "sum [Plan (mln UZS)]").rows
    reply = opened("sample", lookup="sample:plan").ask("total plan")
    assert (reply.status, list(reply.rows)) == ("answer", list(planned))
    assert reply.columns == ["Sum of Plan (mln UZS)"]


@pytest.mark.parametrize("key", [(), "Branch"])
def test_a_key_that_would_multiply_rows_is_refused(write, opened, key):
    with pytest.raises(TezError, match="multiply rows, since 'Nukus' is on 2 rows"):
        opened(
            write("a.csv", LOANS), lookup=write("b.csv", "Branch,Plan / Nukus,1 / Khiva,2 / Nukus,3"), key=key
        )


def test_a_key_of_two_columns_is_found(write, opened, run):
    plan = write("b.csv", "Branch,Product,Plan / Nukus,Car,1 / Nukus,Home,2 / Khiva,Car,4")
    reply = run(opened(write("a.csv", LOANS), lookup=plan), "by [Product] sum [Plan]")
    assert list(reply.rows) == [("Car", 5), ("Home", 2)]


@pytest.mark.parametrize("key", [(), "Branch=Filial"])
def test_a_key_with_another_name_is_found_by_its_values(write, opened, run, key):
    other = write("b.csv", "Filial,Region / Nukus,R1 / Khiva,R2 / Asaka,R3")
    session = opened(write("a.csv", LOANS), lookup=other, key=key)
    assert run(session, "show [Region (b)]").rows[:2] == [("R1",), ("R2",)]


def test_a_code_matches_with_or_without_its_zeros(write, opened, run):
    session = opened(
        write("a.csv", "MFO,Sum / 00418,1 / 00500,2"), lookup=write("b.csv", "MFO,Bank / 500,B / 418,A")
    )
    assert list(run(session, "show [Bank]").rows) == [("A",), ("B",)]


def test_tez_asks_when_no_key_is_evident(write, opened):
    left = write("a.csv", "№,From,To,Sum / 1,A,B,5 / 2,B,A,6 / 3,A,B,7")
    with pytest.raises(KeyNeeded) as asked:
        opened(left, lookup=write("b.csv", "№,City,Size / 1,A,10 / 2,B,20"))
    assert asked.value.candidates == ("From=City", "To=City")
    with pytest.raises(TezError, match="has no column 'Town'"):
        opened(left, lookup=left, key="Town")


@pytest.mark.parametrize(
    ("sold", "planned"),
    [
        ("03/04/2025,1 / 04/03/2025,2", "2025-04-03,10 / 2025-03-04,20"),
        ("2025-04-03,1 / 2025-03-04,2", "03/04/2025,10 / 04/03/2025,20"),
    ],
)
def test_a_doubt_about_the_key_holds_the_added_columns(write, opened, run, sold, planned):
    sales, plan = write("sales.csv", f"Day,Sales / {sold}"), write("plan.csv", f"Day,Plan / {planned}")
    session, asked = opened(sales, lookup=plan), "where [Sales] = 1 sum [Plan]"
    reply = run(session, asked)
    assert (reply.status, reply.reasons[0].code) == ("ask", "doubtful_column")
    assert "03/04/2025" in reply.messages[0]
    assert run(session, "sum [Sales]").status == "answer"
    assert list(run(opened(sales, lookup=plan, dates="month first"), asked).rows) == [(20,)]
