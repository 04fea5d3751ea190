import random

import numpy as np
import pytest

from tez.engine import run_plan
from tez.engine.units import UnitsDiffer
from tez.explain import column_labels, explain_plan
from tez.language import LANGUAGES
from tez.link import Linker
from tez.plan.notation import parse_plan
from tez.plan.steps import Plan
from tez.planner.codec import read_words, spell
from tez.planner.handles import assign_handles
from tez.planner.mask import Mask
from tez.planner.vocabulary import END, PLAN_WORDS
from tez.reading import open_table

PAY = "[Maosh, ming so'm]"


def handles_for(path, question, previous=None):
    table = open_table(path)
    return assign_handles(table, Linker(table).link(question), previous and parse_plan(previous))


def random_words(mask, chance):
    mask.restart()
    words = []
    while len(words) < 40:
        allowed = [PLAN_WORDS[index] for index in np.flatnonzero(mask.allowed())]
        assert allowed, f"the grammar leads nowhere after {words}"
        word = END if END in allowed and chance.random() < 0.35 else chance.choice(allowed)
        if word == END:
            return words
        words.append(word)
        mask.take(word)
    return None


@pytest.mark.parametrize(
    ("table", "question"),
    [
        (
            "staff_file",
            "top 3 veteran women in Samarkand or 'Kim' over 5 mln, 2.5, 15% in 2023, March, last month",
        ),
        ("staff_file", "how many"),
        ("balances_file", "Нур банк 2024 01.01.2025 от -5 до 200"),
    ],
)
def test_whatever_the_grammar_accepts_runs_and_is_explained(request, table, question):
    handles = handles_for(request.getfixturevalue(table), question)
    mask, chance, ran = Mask(handles), random.Random(question), 0
    for _ in range(300):
        words = random_words(mask, chance)
        plan = words and read_words(words, handles)
        if isinstance(plan, Plan):
            try:
                outcome = run_plan(Plan.of(plan.to_dict()), handles.table)
            except UnitsDiffer:  # the one refusal that a grammar cannot foresee: grams plus soums
                continue
            for language in LANGUAGES:
                assert all(explain_plan(plan, handles.table, language))
                assert len(column_labels(outcome, handles.table, language)) == len(outcome.fields)
            ran += 1
    assert ran > 150


@pytest.mark.parametrize(
    ("question", "notation"),
    [
        ("salary over 5 mln", f"where {PAY} > 5000"),
        ("salary under 10000", f"where {PAY} < 10000"),
        ("salary under 7 000 000", f"where {PAY} < 7000"),
        ("salary under 8000 so'm", f"where {PAY} < 8"),
        ("share over 20%", "where [Ulush] > 0.2"),
        ("heavier than 70 kg", "where [Vazn (g)] > 70000"),
        ("how many are not veterans", "where [Yosh] <= 45 count"),
        ("remote women", 'where [Masofaviy] = "ha" where [JINS] = 2'),
        ("departments that pay over 10 mln", f"by [Bo'lim] sum {PAY} where #1 > 10000"),
    ],
)
def test_handles_stand_for_the_table_s_own_values_and_units(staff_file, question, notation):
    handles, plan = handles_for(staff_file, question), parse_plan(notation)
    words = spell(plan, handles)
    assert Mask(handles).accepts(words)
    assert read_words(words, handles) == plan


def test_a_follow_up_keeps_the_previous_plan_s_constants(staff_file):
    handles = handles_for(staff_file, "in Bukhara", f"where {PAY} > 5000 count")
    plan = parse_plan(f'where {PAY} > 5000 where [Shahar] = "Buxoro" count')
    assert read_words(spell(plan, handles), handles) == plan


def test_the_grammar_has_no_word_for_a_number_that_was_not_asked(staff_file):
    assert not Mask(handles_for(staff_file, "older employees")).accepts(["where", "E", ">", "n1"])
