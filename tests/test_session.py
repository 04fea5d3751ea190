"""The whole path, with the real model."""

import socket

import pytest

import tez


@pytest.fixture
def staff(staff_file):
    with tez.open(staff_file) as session:
        yield session


@pytest.mark.parametrize(
    ("question", "language"),
    [
        ("ayollarning o'rtacha yoshi", "uz_latin"),
        ("аёлларнинг ўртача ёши", "uz_cyrillic"),
        ("средний возраст женщин", "ru"),
        ("average age of women", "en"),
    ],
)
def test_one_number_is_one_cell_explained_in_the_question_s_language(staff, question, language):
    reply = staff.ask(question)
    assert (reply.status, reply.language, list(reply.rows)) == ("answer", language, [(37,)])
    assert reply.explanation.startswith("1. ")
    assert "JINS" in reply.explanation


def test_a_follow_up_replaces_a_value_until_the_session_is_reset(staff):
    assert list(staff.ask("total salary in Samarkand").rows) == [(11500,)]
    assert list(staff.ask("and in Bukhara?").rows) == [(10300,)]
    staff.reset()
    assert list(staff.ask("total salary").rows) == [(39400,)]


def test_a_new_question_drops_the_last_one_s_conditions(staff):
    staff.ask("total salary in Samarkand")
    assert len(staff.ask("average age by department").rows) == 3


def test_a_held_question_is_completed_by_the_next_message(balances_file):
    session = tez.open(balances_file)
    assert session.ask("общая сумма активов").status == "confirm"
    assert list(session.ask("на 01.01.2025").rows) == [(1004,)]


@pytest.mark.parametrize(
    "question", ["average bonus by department", "why did Aziz quit?", "salary in Termez"]
)
def test_what_the_table_cannot_answer_is_held(staff, question):
    reply = staff.ask(question)
    assert reply.status != "answer"
    assert reply.messages
    assert not reply.rows


def test_the_glossary_s_measures_and_bands_can_be_asked_for(staff):
    assert list(staff.ask("total annual pay").rows) == [(39400 * 12,)]
    staff.reset()
    assert list(staff.ask("count by generation").rows) == [("young", 2), ("middle", 2), ("senior", 2)]


def test_a_reply_s_plan_runs_again_without_the_model(staff):
    reply = staff.ask("how many are older than 40")
    assert list(staff.run(reply.plan.to_dict()).rows) == list(reply.rows) == [(3,)]
    assert len(staff.run({"steps": []}).rows) == 6


@pytest.mark.parametrize(("question", "cause"), [("", "empty"), (" ?! ", "empty"), ("age " * 5000, "longer")])
def test_an_empty_or_endless_question_is_refused(staff, question, cause):
    with pytest.raises(tez.TezError, match=cause):
        staff.ask(question)


def test_sql_in_a_header_a_cell_or_a_question_stays_text(tmp_path):
    path = tmp_path / "odd.csv"
    path.write_text(
        '"na""me]; DROP TABLE t --",amount\n"x\'); DROP TABLE t; --",5\ny,7\ny,1\n', encoding="utf-8"
    )
    session = tez.open(path)
    session.ask('amount of "x\'); DROP TABLE t; --"')
    session.reset()
    assert list(session.ask("total amount").rows) == [(13,)]


def test_a_table_of_300_columns_is_answered(tmp_path):
    path = tmp_path / "wide.csv"
    headers = [f"indicator_{number}" for number in range(298)] + ["region", "profit"]
    rows = [
        [*["7"] * 298, region, profit]
        for region, profit in [("North", "10"), ("South", "20"), ("North", "5")]
    ]
    path.write_text("\n".join(map(",".join, [headers, *rows])), encoding="utf-8")
    assert list(tez.open(path).ask("total profit by region").rows) == [("North", 15), ("South", 20)]


def test_a_built_model_answers_without_the_network(staff, monkeypatch):
    staff.prepare()
    monkeypatch.delattr(socket, "socket")
    assert list(staff.ask("maximum age").rows) == [(52,)]
