from decimal import Decimal

import pytest

from tez import Reply
from tez.memory import Lesson, Tutor
from tez.monthend import diff, run_pack, save_answer
from tez.plan.notation import parse_plan
from tez.reply import Option

LARGE = "where [Balance] > 500000 count"


@pytest.fixture
def book(write):
    def written(unit, divisor=1):
        loans = [("A", "400000.5", 95, 3), ("B", "600000.5", 10, 7), ("C", "900000.5", 120, 12)]
        rows = " / ".join(f"{a},{Decimal(b) / divisor},{days},{staff}" for a, b, days, staff in loans)
        return write(f"{unit}.csv", f"Loans in {unit},,, / Client,Balance,Days overdue,Staff / {rows}")

    return written


def test_a_pack_follows_a_scale_and_names_any_other_change(book, opened, run, tmp_path):
    session, pack = opened(book("thousand UZS")), tmp_path / "pack.json"
    save_answer(pack, "Large", run(session, LARGE))
    save_answer(pack, "Late", run(session, "where [Days overdue] > 90 count"))
    save_answer(pack, "Staffed", run(session, "where [Staff] > 5 count"))
    replies = run_pack(opened(book("mln UZS", 1000)), pack)
    assert replies["Large"].rows == replies["Late"].rows == [(2,)]
    assert "“mln UZS”" in replies["Large"].messages[0]
    assert replies["Staffed"].rows in ((), [(2,)])  # the title's unit may not be this column's
    (message,) = run_pack(opened(book("thousand USD")), pack)["Large"].messages
    assert "“Balance” was “thousand UZS”" in message


def test_a_taught_threshold_follows_a_scale_and_names_any_other_change(book, opened, notices):
    tutor = Tutor(opened(book("thousand UZS")))
    tutor.teach(Lesson("jumbo", "Balance", 500000, ">"))
    tutor.teach(Lesson("sour", "Days overdue", 90, ">"))
    assert [term.value for term in tutor.session.table.glossary.terms] == [500000, 90]
    assert [term.value for term in opened(book("mln UZS", 1000)).table.glossary.terms] == [500, 90]
    dollars = opened(book("thousand USD"))
    assert "'jumbo'" in notices(dollars)["term_unit_changed"].message
    assert dollars.ask("how many jumbo clients").status != "answer"


def test_a_case_follows_a_scale_and_is_otherwise_unused(book, opened):
    question = "how many clients with balance over 500 mln"
    tutor = Tutor(opened(book("thousand UZS")))
    tutor.confirm(Reply("confirm", "en", question), Option(parse_plan(LARGE), ""))
    reply = opened(book("mln UZS", 1000)).ask(question)
    assert (reply.rows, reply.notes[0].code) == ([(2,)], "recalled_case")
    assert tutor.cases()[0].carried_to(opened(book("thousand USD")).table) is None


def test_diff_converts_a_scale_and_subtracts_no_other_unit(book):
    rows = diff(book("thousand UZS"), book("mln UZS", 1000)).rows
    assert ("unit changed", None, "Balance", "thousand UZS", "mln UZS", None) in rows
    assert ("total", None, "Balance", Decimal("1900.0015"), Decimal("1900.0015"), 0) in rows
    assert ("rows changed", None, None, None, 0, None) in rows
    rows = diff(book("thousand UZS"), book("thousand USD", 10000)).rows
    assert [row[0] for row in rows if row[2] == "Balance"] == ["unit changed"]


def test_diff_takes_no_renumbering_for_a_change(write):
    old = write("old.csv", "№,Client,Sum / 1,A,1 / 2,B,2 / 3,C,4")
    rows = diff(old, write("new.csv", "№,Client,Sum / 1,B,2 / 2,C,9")).rows
    assert [row for row in rows if row[0] == "changed"] == [("changed", "C", "Sum", 4, 9, 5)]
