import json

import pytest

from tez.export import render
from tez.plan.notation import parse_plan

BOOK = "Портфель на {};; /  / Филиал;Дата выдачи;Остаток / Нукус;14.11.2026;{} / Хива;20.11.2026;7"


@pytest.fixture
def months(write):
    return [write("nov.csv", BOOK.format("01.12.2026", 10)), write("dec.csv", BOOK.format("01.01.2027", 20))]


@pytest.mark.parametrize(
    ("language", "names"),
    [
        ("en", ["Source", "Report date"]),
        ("ru", ["Источник", "Отчётная дата"]),
        ("uz_latin", ["Manba", "Hisobot sanasi"]),
        ("uz_cyrillic", ["Манба", "Ҳисобот санаси"]),
    ],
)
def test_a_stacks_own_columns_are_shown_and_understood_in_the_language(months, opened, language, names):
    session, plan = opened(months), parse_plan("by [Source] [Report date] sum [Остаток]")
    reply = session.run(plan, language)
    assert reply.columns[:2] == names
    assert all(name in reply.explanation for name in names)
    assert reply.plan == plan
    assert names[1] in session.run(parse_plan("by month [Report date] count"), language).explanation
    assert names[1] in session.run(parse_plan("sum [Остаток]"), language).messages[0]
    for name, column in zip(names, ("Source", "Report date"), strict=True):
        assert column in {mention.column for mention in session.link(name).mentions if mention.is_sure}


@pytest.mark.parametrize("own", ["Source", "Источник"])
def test_a_files_own_column_keeps_its_name_to_itself(write, opened, own):
    files = [write(f"{n}.csv", f"{own},Sales / web,{n} / shop,5") for n in (1, 2)]
    session = opened(files)
    assert session.run({"steps": []}, "ru").columns == [column.name for column in session.table.columns]


def test_unpivoted_columns_are_shown_in_the_language(write, opened):
    session = opened(write("wide.csv", "Город,2024,2025 / Нукус,1,2 / Хива,3,4"), unpivot=True)
    assert session.run({"steps": []}, "ru").columns == ["Город", "Год", "Значение"]


@pytest.mark.parametrize("question", ["сколько строк в этом месяце", "общий остаток с начала года"])
def test_an_empty_period_names_the_report_date_and_the_way_to_set_it(months, opened, question):
    reply = opened(months[1]).ask(question)
    assert reply.status != "answer"
    (message,) = (each for each in reply.messages if "--report-date 2026-12-31" in each)
    assert "01.01.2027" in message
    assert message in [reason["message"] for reason in json.loads(render(reply, "json"))["reasons"]]


def test_a_fixed_period_says_nothing_of_the_report_date(months, opened, run):
    messages = run(opened(months[1]), "where [Дата выдачи] = @2019 count").messages
    assert messages
    assert "--report-date" not in " ".join(messages)
