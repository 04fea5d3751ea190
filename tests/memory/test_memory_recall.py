from datetime import timedelta

import pytest

import tez
from tez.memory import Lesson, Tutor
from tez.memory.shape import shape_of
from tez.plan.notation import parse_plan

OVER_40 = "average deposit of clients with age over 40", "where [Age] > 40 avg [Deposit]"
IN_TOSHKENT = "total deposit in Toshkent", 'where [Region] = "Toshkent viloyati" sum [Deposit]'


def recalled(reply):
    return [note.details["question"] for note in reply.notes if note.code == "recalled_case"]


def test_a_case_answers_with_the_new_literals_and_says_so(session, confirm, rows):
    confirm(*OVER_40)
    reply = session.ask("Please show the mean deposit of the clients with age above 55")
    deposits = [row["Deposit"] for row in rows if row["Age"] > 55]
    assert reply.rows[0][0] == pytest.approx(sum(deposits) / len(deposits))
    assert recalled(reply) == [OVER_40[0]]
    assert OVER_40[0] in reply.messages[0]
    assert reply.confidence is None


@pytest.mark.parametrize(
    ("question", "notation", "other", "expected"),
    [
        (
            "top 3 clients by deposit in Buxoro in 2024",
            'where [Region] = "Buxoro" where [Opened] = @2024 top 3 [Deposit]',
            "top 5 clients by deposit in Andijon in 2023",
            'where [Region] = "Andijon" where [Opened] = @2023 top 5 [Deposit]',
        ),
        (
            "40 yoshdan katta mijozlar soni",
            "where [Age] > 40 count",
            "30 ёшдан катта мижозлар сони",
            "where [Age] > 30 count",
        ),
        (
            "сколько депозитов от 100 тыс до 300 тыс",
            "where [Deposit] between 100000 300000 count",
            "сколько депозитов от 300 тыс до 0,5 млн",
            "where [Deposit] between 300000 500000 count",
        ),
    ],
)
def test_each_kind_of_literal_is_replaced(session, confirm, question, notation, other, expected):
    confirm(question, notation)
    reply = session.ask(other)
    assert (reply.plan, recalled(reply)) == (parse_plan(expected), [question])


@pytest.mark.parametrize(
    ("question", "notation", "other"),
    [
        (*OVER_40, "average deposit of clients with age under 40"),
        (*OVER_40, "average deposit of clients without age over 40"),
        (*OVER_40, "average deposit of clients with age not over 40"),
        (*OVER_40, "total deposit of clients with age over 40"),
        (*OVER_40, "average price of clients with age over 40"),
        (*OVER_40, "average deposit of new clients with age over 40"),
        (*OVER_40, "average age of clients with deposit over 40"),
        (*OVER_40, "average deposit of clients with age over 40%"),
        ("2024 yildan omonatlar", "where [Opened] >= @2024 count", "2024 yilgacha omonatlar"),
        ("oldest client", "top [Age]", "youngest client"),
        # Nothing says which 5 is which, nor how 2023 came from 2024.
        (
            "top 5 deposits with quantity over 5",
            "where [Quantity] > 5 top 5 [Deposit]",
            "top 3 deposits with quantity over 9",
        ),
        ("deposit growth in 2024", "growth sum [Deposit] [Opened] @2023 @2024", "deposit growth in 2025"),
    ],
)
def test_similar_is_not_the_same(session, confirm, question, notation, other):
    confirm(question, notation)
    assert not recalled(session.ask(other))
    session.reset()
    assert recalled(session.ask(question))


def test_a_recalled_plan_still_faces_the_guards(session, confirm):
    confirm("total deposit in March 2024", "where [Opened] = @2024-03 sum [Deposit]")
    reply = session.ask("total deposit in March 2019")
    assert reply.status == "confirm"
    assert "period_outside" in [reason.code for reason in reply.reasons]


def test_only_the_overridden_reason_is_waived(session, confirm):
    confirm("count zorbs with age over 40", "where [SEX] = 2 where [Age] > 40 count")
    assert session.ask("count zorbs with age over 50").status == "answer"
    session.reset()
    assert [reason.code for reason in session.ask("count zorbs with age over 5").reasons] == [
        "filter_kept_all"
    ]


def test_a_rejected_plan_is_neither_given_nor_offered(session, tutor, confirm):
    confirm(*OVER_40)
    tutor.mark(wrong := session.ask(OVER_40[0]), right=False)
    assert session.previous is None
    reply = session.ask(OVER_40[0])
    assert reply.status != "answer" or reply.plan != wrong.plan
    assert wrong.plan not in [option.plan for option in reply.options]
    confirm(*OVER_40)
    assert session.ask(OVER_40[0]).status == "answer"


def test_refusing_every_reading_brings_others(session, tutor):
    held = session.ask(IN_TOSHKENT[0])
    assert len(tutor.refuse(held)) == len(held.options) > 1
    session.reset()
    again = session.ask(IN_TOSHKENT[0])
    assert again.status != "answer"
    assert again.options
    assert not {option.plan for option in again.options} & {option.plan for option in held.options}


def test_the_models_own_plan_is_held_once_rejected(clients):
    with tez.open(clients, guards=("validator", "accounting")) as session:
        Tutor(session).mark(session.ask("average age"), right=False)
        reply = session.ask("what is the average age?")
    assert reply.reasons[0].code == "rejected_before"
    assert not reply.rows


def test_a_choice_between_values_needs_always(session, tutor, confirm):
    confirm(*IN_TOSHKENT)
    reply = session.ask(IN_TOSHKENT[0])
    assert reply.status == "confirm"
    assert tutor.is_choice(reply)
    both = tutor.confirm(reply, reply.options[2], always=True)
    session.reset()
    assert session.ask(IN_TOSHKENT[0]).plan == both.plan
    confirm("average age in Buxoro", 'where [Region] = "Buxoro" avg [Age]')
    reply = session.ask("average age in Toshkent")
    assert reply.status == "answer"
    assert reply.plan.steps[0] == both.plan.steps[0]


def test_a_follow_up_is_reused_only_after_the_same_plan(session, confirm):
    confirm("by region", "by [Region] avg [Price]", previous="avg [Price]")
    assert not recalled(session.ask("by region"))
    session.run(parse_plan("sum [Deposit]"))
    assert not recalled(session.ask("by region"))
    session.run(parse_plan("avg [Price]"))
    assert recalled(session.ask("by region"))


def test_a_case_does_not_outlive_its_formula(session, tutor, confirm):
    tutor.teach(Lesson("revenue", formula="Price * Quantity"))
    confirm("total revenue", "sum ([Price] * [Quantity])")
    assert recalled(session.ask("total revenue"))
    tutor.teach(Lesson("revenue", formula="Price * Quantity / 2"))
    session.reset()
    assert not recalled(session.ask("total revenue"))


def test_next_months_file_has_the_cases_whose_columns_remain(confirm, write_table):
    confirm(*OVER_40)
    confirm("how many zorbs", "where [SEX] = 2 count")
    shorter = write_table(
        "february/new.csv", ["Client", "Region", "Age", "Deposit", "Price", "Quantity", "Opened"]
    )
    with tez.open(shorter) as session:
        assert recalled(session.ask(OVER_40[0]))
        session.reset()
        assert not recalled(session.ask("how many zorbs"))
    with tez.open(write_table("other.csv", ["Client", "Age", "Deposit"])) as session:
        assert not recalled(session.ask(OVER_40[0]))


def test_memory_can_be_turned_off(clients, confirm, monkeypatch):
    confirm(*OVER_40)
    with tez.open(clients, memory=False) as session:
        assert not recalled(session.ask(OVER_40[0]))
        assert not recalled(tez.Session(session.table).ask(OVER_40[0]))
    monkeypatch.setenv("TEZ_MEMORY", "off")
    with tez.open(clients) as session:
        reply = session.ask(OVER_40[0])
        assert not recalled(reply)
        assert Tutor(session).mark(reply, right=True) is None


def test_asking_alone_stores_nothing(session, temporary_home):
    session.ask("average age")
    assert not list(temporary_home.iterdir())


def test_a_case_outlives_a_lesson_that_agrees_with_it(session, tutor, confirm):
    confirm("count zorbiks with age over 40", "where [SEX] = 2 where [Age] > 40 count")
    confirm("count blorps with age over 40", "where [SEX] = 2 where [Age] > 40 count")
    tutor.teach(Lesson("zorbik", "SEX", 2))
    tutor.teach(Lesson("blorp", "Region", "Buxoro"))
    assert recalled(session.ask("count zorbiks with age over 50"))
    session.reset()
    assert not recalled(session.ask("count blorps with age over 40"))


def test_confirmed_and_recalled_answers_have_no_confidence(session, confirm):
    assert confirm(*OVER_40).confidence is None
    reply = session.ask(OVER_40[0])
    assert (recalled(reply), reply.confidence) == ([OVER_40[0]], None)


def test_a_verdict_repeated_on_many_days_is_weighed_once(session, tutor, confirm):
    confirm(*OVER_40)
    (case,), shape, store = tutor.cases(), shape_of(session.link(OVER_40[0])), session.memory.store
    days = [case.model_copy(update={"recorded": case.recorded + timedelta(n)}) for n in range(1, 61)]
    store.add_all([(each, shape) for each in days])
    assert [found.recorded for found, _ in store.similar(case.columns, shape)] == [days[-1].recorded]
    assert recalled(session.ask(OVER_40[0])) == [OVER_40[0]]
