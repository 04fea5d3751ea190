import threading
from datetime import date
from decimal import Decimal as D

import duckdb
import pytest

from tez.engine import Cancelled, cancel, compile_plan, run_plan
from tez.errors import TezError
from tez.plan.expressions import DatePart, Result
from tez.plan.notation import parse_plan
from tez.plan.steps import Plan
from tez.table import describe


def run(text, table):
    return run_plan(parse_plan(text), table)


def table_of(select):
    connection = duckdb.connect(config={"threads": 1})
    connection.execute(f"CREATE TABLE t AS {select}")
    return describe(connection, "made")


@pytest.mark.parametrize(
    ("condition", "count"),
    [
        ('[City] != "Nukus"', 3),
        ('[City] != "Nukus" "Buxoro"', 2),
        ("[City] empty or [Age] empty", 2),
        ("[Age] between 50 30", 3),
        ("[Amount] = 100.1", 1),
        ("[Rate] = 0.1 0.3", 2),
        ('[Note] contains "0%"', 1),
        ('[Note] contains "a_b"', 1),
        ('[Note] starts "опл"', 1),
        ('[Note] lacks "OFF"', 3),
        ('[Age] ends "9"', 2),
        ('[Age] = "30"', 1),
        ("[Paid] = @2024-01-10", 1),
        ('[Paid] <= "2024-01-31"', 3),
        ('[Paid] < "2024-01-31 11:00"', 2),
        ("[Paid] = [Issued]", 1),
        ("[Issued] = 2024", 4),
        ("[Issued] > @2024-01", 2),
        ("[Issued] >= @2024-01", 4),
        ("[Issued] != @2024-Q1", 2),
        ("[Issued] = @2023 @2024-04", 2),
        ("[Issued] = @last-month", 2),
        ("[Issued] = @year-to-date", 2),
        ("[Issued] between @month-12 @month-1", 3),
        ("[Issued] between @month-2 @quarter-2", 2),
        ("[Issued] = @day-02-29", 1),
        ("[Issued] between @weekday-7 @weekday-1", 3),
        ("month [Issued] = 1", 2),
        ("weekday [Issued] = @weekday-1", 2),
        ("hour [Paid] >= 12", 2),
        ("[Year] = @last-year", 1),
        ("[Month] = @quarter-1", 3),
        ("[Month] = @last-3-months", 4),
        ("[Amount] > avg [Amount]", 1),
        ("[Issued] > max [Issued] - 40", 2),
        ("[Paid] - [Issued] >= 5", 2),
        ("[Amount] < 1e300", 5),
    ],
)
def test_conditions(loans, condition, count):
    assert run(f"where {condition} count", loans).rows == [(count,)]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("sum [Amount]", [(D("1800.90"),)]),
        ("sum ([Amount] * [Age])", [(D("68623.60"),)]),
        ("where [Age] empty compute [Rate] * 2 + [Amount] show #1", [(pytest.approx(300.8),)]),
        (
            "first 1 compute 1 - [Amount] * 0.125 compute [Age] + [Amount] show #1 #2",
            [(D("-11.5125"), D("129.10"))],
        ),
        ("sum [Late] avg [Late]", [(2, 0.4)]),
        ("min [City] max [Issued] distinct [City]", [("Andijon", date(2024, 4, 1), 3)]),
        ("where [Age] = 29 30 compute [Amount] / 20 median [Amount]", [(pytest.approx(150.15),)]),
        ("where [Age] <= 30 wavg [Rate] [Age]", [(pytest.approx(11.7 / 59),)]),
        ("where [Age] > 60 compute [Age] / [Rate] show #1", [(None,)]),
        ("sum [Amount] if [Issued] = (max [Issued])", [(D("300.30"),)]),
        ("by [City] count", [("Andijon", 2), ("Buxoro", 1), ("Nukus", 2), (None, 1)]),
        ("by [City] sum [Amount] top 1 #1", [("Andijon", D("500.50"))]),
        ("by [City] count where #1 > avg #1 show [City]", [("Andijon",), ("Nukus",)]),
        (
            'by [City] share sum [Amount] if [Late] = "yes" show #1',
            [(0,), (None,), (pytest.approx(25),), (100,)],
        ),
        ("delta sum [Amount] [Issued] @2023 @2024", [(D("1600.70"),)]),
        ("growth sum [Amount] [Year] 2022 2024", [(None,)]),
        ("by quarter [Issued] count", [("2023-Q4", 1), ("2024-Q1", 3), ("2024-Q2", 1), (None, 1)]),
        ("by month [Issued] count where [Issued] = @2024-02-15", [("2024-02", 1)]),
        ("by month [Issued] count by year [Issued] max #1", [(2023, 1), (2024, 2), (None, 1)]),
        (
            "by year [Issued] month [Issued] count top #1 per [Issued]",
            [(2023, "2023-12", 1), (2024, "2024-01", 2)],
        ),
        ("by bands [Age] 30 50 count", [("<30", 1), ("30–49", 2), ("≥50", 2), (None, 1)]),
        ('by bands [Age] 30 50 count where [Age] = "<30"', [("<30", 1)]),
        ("where [Age] < 50 by every [Age] 20 count", [("20–39", 2), ("40–59", 1)]),
        ("where [Rate] > 0.1 by every [Rate] 0.1 count", [("0.2–<0.3", 2), ("0.3–<0.4", 1)]),
        ("desc [Amount] show [Age]", [(50,), (49,), (None,), (30,), (29,), (61,)]),
        ("unique [City]", [("Nukus",), ("Andijon",), (None,), ("Buxoro",)]),
        ("top rank 2 [Age] show [Age]", [(50,)]),
        ("bottom [Amount] per [City] show [Age]", [(30,), (29,), (50,)]),
        ("first 2 running [Amount] show #1", [(D("100.10"),), (D("300.30"),)]),
        ('where [City] = "Nukus" portion [Amount] show #1', [(pytest.approx(25),), (pytest.approx(75),)]),
        ("by month [Issued] count change #1 show #2", [(None,), (1,), (-1,), (None,), (None,)]),
        ("by [Year] [Month] count change% #1 show #2", [(None,), (100,), (-50,), (None,), (None,)]),
        ("by week [Issued] count change #1 where #2 filled count", [(0,)]),
        ('where [City] = "Nukus" by [Issued] count change #1 show #2', [(None,), (None,)]),
        ("where [Age] < 50 by day [Paid] sum [Age] change #1 show #2", [(None,), (1,), (19,)]),
        ("where [Age] < 50 by [Year] [City] sum [Age] change #1 show #2", [(None,), (None,), (20,)]),
        ("where [Age] < 50 by [Year] [City] sum [Age] running #1 show #2", [(29,), (30,), (78,)]),
    ],
)
def test_plans(loans, text, rows):
    assert run(text, loans).rows == rows


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sum [Pay]", "no column 'Pay'"),
        ("sum [City]", "sum of 'City': it is text"),
        ('where [Age] = "old"', "compare 'old' with 'Age'"),
        ("where [Amount] = @2024", "it is a number"),
        ("where [Issued] > [Age]", "compare 'Issued' with 'Age'"),
        ("by month [Age] count", "month of 'Age'"),
        ("by [City] count desc [Age]", "'Age' is gone"),
        ("count sum #1 show #1", "#1 is gone"),
        ("desc #1", "not made #1"),
        ("sum (avg [Age])", "another measure"),
        ("count change #1", "earlier grouping"),
        ("where [Issued] between @2024 @month-3", "different kinds"),
    ],
)
def test_faulty_plans_are_refused_in_one_line(loans, text, message):
    with pytest.raises(TezError, match=message) as caught:
        compile_plan(parse_plan(text), loans)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("measure", ["Age", 5])
def test_a_measure_needs_an_aggregate(loans, measure):
    plan = Plan.of({"steps": [{"tool": "group_and_total", "args": {"measures": [measure]}}]})
    with pytest.raises(TezError, match="without an aggregate"):
        compile_plan(plan, loans)


def test_fields_carry_source_kind_and_unit(loans):
    outcome = run("by month [Issued] avg [Amount] max ([Paid] - [Issued]) count change #1 portion #3", loans)
    assert [field.unit for field in outcome.fields] == [None, "USD", "days", None, "USD", "%"]
    assert (outcome.fields[0].source, outcome.fields[0].kind) == (
        DatePart(part="month", column="Issued"),
        "text",
    )
    assert outcome.fields[-1].source == Result(result=5)


def test_rows_are_counted_after_each_step(loans):
    assert run("where [Age] > 29 by [City] count top 2 #1 show [City]", loans).step_rows == (4, 4, 2, 2)


@pytest.mark.parametrize(
    ("text", "ties"),
    [("top 2 [Amount]", 2), ("top 3 [Amount]", 0), ("top rank 3 [Amount]", 2), ("desc [Amount] first 2", 2)],
)
def test_a_tie_at_the_cut_is_counted(loans, text, ties):
    assert run(text, loans).ties == ties


def test_large_money_neither_overflows_nor_rounds():
    table = table_of("SELECT 9999999999999999.99::DECIMAL(18, 2) AS a, 9000000000 AS b FROM range(3)")
    assert run("sum ([a] * [b]) sum ([a] + [a]) sum ([b] * [b])", table).rows == [
        (D("269999999999999999730000000"), D("59999999999999999.94"), 243 * 10**18)
    ]
    assert run("max ([a] * [a] * [a])", table).rows == [(pytest.approx(1e48),)]


def test_headers_and_values_stay_text():
    table = table_of("""SELECT * FROM (VALUES (9, 'x''; --', 1), (2, 'y', 2)) v(rowid, "a"" $1; --", c1)""")
    outcome = run("""where [a" $1; --] != "'); DROP TABLE t; --" """, table)
    assert outcome.rows == [(9, "x'; --", 1), (2, "y", 2)]
    assert "DROP" not in outcome.sql


def test_a_long_result_is_a_sequence_read_in_pages():
    rows = run("desc [n]", table_of("SELECT range AS n FROM range(5000)")).rows
    expected = [(n,) for n in reversed(range(5000))]
    assert not isinstance(rows, list)
    assert (len(rows), rows[-1], list(rows)) == (5000, (0,), expected)
    for part in (slice(3), slice(1990, 2010), slice(4990, None, 3), slice(3000, 2990, -4), slice(7, 7)):
        assert rows[part] == expected[part]


def test_a_running_query_can_be_cancelled():
    table = table_of("SELECT range AS n FROM range(3)")
    table.connection.execute(
        "DROP TABLE t; CREATE VIEW t AS SELECT range AS n, range AS rowid FROM range(1e11::BIGINT)"
    )
    done = threading.Event()

    def keep_cancelling():
        while not done.wait(0.01):
            cancel(table)

    canceller = threading.Thread(target=keep_cancelling)
    canceller.start()
    try:
        with pytest.raises(Cancelled):
            run("sum [n]", table)
    finally:
        done.set()
        canceller.join()
