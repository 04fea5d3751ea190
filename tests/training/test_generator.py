import re

import pytest

from tez.engine import run_plan
from tez.plan.notation import parse_plan
from tez.plan.steps import Plan
from tez.resources import resource
from tez.training.generator import LANGUAGES, generate
from tez.training.generator.strangers import strange_columns
from tez.training.generator.templates import language_named, shared
from tez.training.invented import build_table, load_spec


@pytest.fixture(scope="module")
def loans():
    spec = load_spec(resource("domains/training/tables/microloans.toml"))
    table = build_table("microloans", spec)
    yield spec, table
    table.close()


def test_a_seed_gives_the_same_questions(loans):
    assert generate(*loans, 50, seed=1) == generate(*loans, 50, seed=1) != generate(*loans, 50, seed=2)


def test_every_plan_runs(loans):
    plans = [parse_plan(question.notation) for question in generate(*loans, 200, seed=3)]
    results = [run_plan(plan, loans[1]) for plan in plans if isinstance(plan, Plan)]
    assert sum(len(result.rows) > 0 for result in results) > 130


def test_questions_are_plain_text_and_include_follow_ups_and_ask_backs(loans):
    questions = generate(*loans, 2000, seed=4)
    assert len(questions) == 2000
    assert not [question for question in questions if re.search("[{}|\ue000-\uf8ff]", question.text)]
    assert 200 < sum(question.notation.startswith("ask ") for question in questions) < 320
    assert 260 < sum(question.previous is not None for question in questions) < 420


def test_conditions_are_in_the_order_of_the_question(loans):
    checked = 0
    for question in generate(*loans, 3000, seed=5):
        values = re.findall(r'where \[(?:Филиал|Инспектор)\] !?= "(\w+)"', question.notation)
        if len(values) == 2 and question.previous is None:
            assert question.text.lower().index(values[0].lower()) < question.text.lower().index(
                values[1].lower()
            )
            checked += 1
    assert checked > 10


def test_numbers_are_in_the_columns_unit(loans):
    pairs = [
        (
            re.findall(r"([\d.]+) (?:mln|million)", question.text),
            re.findall(r"сум\] [<>]=? (\d+)", question.notation),
        )
        for question in generate(*loans, 1000, seed=6, languages=("en",))
        if question.previous is None
    ]
    single = [(float(said[0]), int(planned[0])) for said, planned in pairs if len(said) == len(planned) == 1]
    assert single
    assert all(round(millions * 1000) == thousands for millions, thousands in single)


def test_a_missing_column_has_no_look_alike(loans):
    names = {name for stranger in strange_columns(*loans) for name in stranger.names["en"]}
    assert names
    assert not names & {"branch", "region", "sex", "interest rate", "manager", "revenue"}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_words_the_same_options(language):
    def worded(code):
        rules = language_named(code).rules
        return {(rule, key.partition(":")[0]) for rule in rules for key in rules[rule]}

    assert worded(language) == {(rule, key) for rule, _ in worded("en") for key in shared().rules[rule]}
