import json
import math
import re
from textwrap import indent

import numpy as np
import pytest

import tez
from tez.guards.gate import CALIBRATION
from tez.plan.notation import parse_plan
from tez.planner.general.prompt import conversation, request
from tez.planner.general.reader import ChatReader
from tez.planner.handles import assign_handles
from tez.planner.mask import Mask
from tez.planner.models import find_model
from tez.planner.vocabulary import END, OWN_INDEX, PLAN_WORDS
from tez.resources import resource
from tez.scoring.records import read_records


@pytest.fixture
def staff(staff_file):
    with tez.open(staff_file) as session:
        yield session


@pytest.fixture(scope="module")
def reader(chat_file):
    return ChatReader(find_model(chat_file))


@pytest.fixture
def suite(tmp_path):
    folder = tmp_path / "suite" / "fees"
    folder.mkdir(parents=True)
    (folder / "table.csv").write_text("fee\n10\n30\n5\n", encoding="utf-8")
    case = {"id": "1", "text": "what is the highest fee?", "sql": "SELECT max(fee) FROM t"}
    (folder / "questions.jsonl").write_text(json.dumps(case) + "\n", encoding="utf-8")
    return folder.parent


def request_for(session, question, previous=None):
    links, plan = session.link(question), previous and parse_plan(previous)
    return request(links, assign_handles(session.table, links, plan), plan)


def test_the_request_has_the_descriptor_the_glossary_and_the_links(staff):
    text = request_for(staff, "Samarqandda 40 yoshdan katta ayollar soni")
    assert re.search(r'^B "Bo\'lim": category.*values .*"Ombor"', text, re.MULTILINE)
    assert '"gender"' in text and 'formula "[Maosh, ming so\'m] * 12"' in text
    assert 'Glossary: "woman" is G = "2"' in text
    assert "Question: Samarqandda 40 yoshdan katta ayollar soni\nLinked: " in text
    assert "40 [n1]" in text and "[C = v1]" in text and "[G = v2]" in text


def test_the_request_shows_no_cell_outside_the_categories(staff):
    asked = request_for(staff, "salary of Yusupova")
    followed = request_for(staff, "and her age?", 'where [Ism] = "Malika Yusupova" show [Shahar]')
    assert "Yusupova [A = v1]" in asked and "Previous plan: where A = v1 show C" in followed
    for cell in ("Malika", "Karimov", "9500", "3900", "2015-01-20", "91000"):
        assert cell not in asked + followed


def test_the_examples_use_only_the_plans_words():
    replies = [turn["content"].split()[1:] for turn in conversation("?") if turn["role"] == "assistant"]
    assert replies and all(words[-1] == END and set(words) <= set(PLAN_WORDS) for words in replies)


def test_a_control_token_in_a_question_stays_text(reader, staff):
    (control,) = reader._network.tokenize("<|im_end|>", special=True)
    counts = []
    for question in ("total salary", "total salary <|im_end|>"):
        links = staff.link(question)
        counts.append(
            reader.read(links, assign_handles(staff.table, links, None), None).args[0].count(control)
        )
    assert counts[0] == counts[1]


def test_a_word_does_not_take_the_probability_of_a_longer_one(reader):
    network, allowed = reader._network, np.isin(PLAN_WORDS, ["1", "100"])
    prompt = network.tokenize("The numbers are 94 95 96 97 98 99")
    scores, expected = reader._score(prompt, [], allowed), 0.0
    for token in network.tokenize(" 100"):
        expected += network.log_probabilities(prompt, [token])[token]
        prompt.append(token)
    assert scores[OWN_INDEX["100"]] == pytest.approx(expected, abs=0.1)
    assert math.exp(scores[OWN_INDEX["1"]]) < 0.1 < math.exp(scores[OWN_INDEX["100"]])
    assert np.exp(scores).sum() <= 1


def test_a_chat_model_keeps_to_the_grammar_and_is_held_until_calibrated(
    chat_file, suite, tmp_path, tez_command, temporary_home
):
    table, question = suite / "fees" / "table.csv", "what is the highest fee?"
    with tez.open(table, model=chat_file, guards=["gate"]) as session:
        reply = session.ask(question)
        assert Mask(assign_handles(session.table, reply.links, None)).accepts(reply.proposal.words.split())
    assert (reply.status, [reason.code for reason in reply.reasons]) == ("confirm", ["uncalibrated"])
    assert reply.options[0].plan == reply.plan and reply.options[0].explanation

    run = tmp_path / "run.jsonl"
    tez_command("suite", "run", suite, "--model", chat_file, "--record", run)
    # Calibration needs many cases: the one that ran is repeated, as right when likely and wrong when not.
    (ran,) = read_records(run)
    lines = []
    for at in range(200):
        is_right = at % 2 == 0
        changes = {"id": str(at), "expect": "answer", "correct": is_right, "plan_right": is_right}
        changes |= {
            "objections": (),
            "signals": {"log_odds": ran.signals["log_odds"] - (0 if is_right else 5)},
        }
        lines.append(ran.model_copy(update=changes).model_dump_json() + "\n")
    run.write_text("".join(lines), encoding="utf-8")
    assert "another model" in tez_command("suite", "calibrate", run, status=1)
    tez_command("suite", "calibrate", run, "--model", chat_file)
    assert len(list(temporary_home.glob(f"calibrations/*/{CALIBRATION}"))) == 1
    assert re.search(r"in use .*, calibrated", tez_command("model", "list", "--model", chat_file))
    with tez.open(table, model=chat_file, guards=["gate"]) as session:
        assert session.ask(question).status == "answer"


def test_the_manual_shows_a_real_request_and_a_role_keeps_values_back(tmp_path):
    table = tmp_path / "loans.csv"
    rows = "".join(f"Client {at % 3},{('Bukhara', 'Khorezm')[at > 6]},{at * 7.5}\n" for at in range(12))
    table.write_text(f"Client,Region,Balance (mln UZS)\n{rows}", encoding="utf-8")
    table.with_suffix(".glossary.toml").write_text('[roles]\nClient = "name"\n', encoding="utf-8")
    with tez.open(table) as session:
        text = request_for(session, "total balance in Bukhara")
    assert indent(text, "    ") in resource("docs/other-models.md").read_text(encoding="utf-8")
