import os
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest

import tez
from tez.memory import CaseStore, Tutor
from tez.memory.shape import shape_of

QUESTION = "average deposit of clients with age over 40", "where [Age] > 40 avg [Deposit]"
KILLED_IN_MID_WRITE = """
import os, sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.execute("PRAGMA cache_size = 1")
db.execute("BEGIN IMMEDIATE")
db.execute("UPDATE cases SET body = zeroblob(1000000)")
os._exit(9)
"""


@pytest.fixture
def store(confirm):
    confirm(*QUESTION)
    return CaseStore()


def test_a_case_holds_no_rows_and_is_private(store):
    written = store.path.read_bytes()
    assert QUESTION[0].encode() in written
    assert b"C001" not in written
    assert os.name == "nt" or stat.S_IMODE(store.path.stat().st_mode) == 0o600


def test_forgetting_erases_the_text(store, tutor):
    assert tutor.forget([tutor.cases()[0].id + 1]) == 0
    assert tutor.forget([tutor.cases()[0].id]) == 1
    assert QUESTION[0].encode() not in store.path.read_bytes()


def test_a_kill_in_mid_write_loses_nothing(store):
    subprocess.run([sys.executable, "-c", KILLED_IN_MID_WRITE, store.path], check=False)
    assert store.path.with_name("cases.sqlite-journal").exists()
    store.check()
    assert [case.question for case in store.cases()] == [QUESTION[0]]


def test_several_writers_at_once_lose_nothing(store, session, tmp_path):
    case, shape = store.cases()[0], shape_of(session.link(QUESTION[0]))
    path = tmp_path / "new" / "cases.sqlite"
    with ThreadPoolExecutor(4) as writers:
        list(writers.map(lambda n: CaseStore(path).add(case, replace(shape, wording=str(n))), range(24)))
    assert len(CaseStore(path).cases()) == 24


@pytest.mark.parametrize("start", [0, 4096])
def test_a_damaged_store_is_set_aside(store, clients, confirm, start):
    sound = store.path.read_bytes()
    damaged = sound[:start] + b"?" * (len(sound) - start)
    store.path.write_bytes(damaged)
    with tez.open(clients) as session:
        assert [notice.code for notice in session.table.notices] == ["cases_damaged"]
    confirm(*QUESTION)
    assert [each.read_bytes() for each in store.path.parent.glob("*.damaged-*")] == [damaged]
    assert len(store.cases()) == 1


def test_a_newer_format_is_left_alone(store, clients):
    with closing(sqlite3.connect(store.path)) as db:
        db.execute("PRAGMA user_version = 99")
    before = store.path.read_bytes()
    with tez.open(clients) as session:
        assert "newer Tez" in str(session.table.notices[-1])
        assert not Tutor(session).remembers
    assert store.path.read_bytes() == before


def test_the_pass_rate_counts_only_marked_answers(store, session, tutor):
    assert tutor.stats().total.pass_rate_text == "no data"
    for age, right in [(30, True), (35, True), (35, True), (45, True), (50, False)]:
        tutor.mark(session.ask(QUESTION[0].replace("40", str(age))), right)
        session.reset()
    case = tutor.cases()[0]
    store.add(
        case.model_copy(update={"recorded": case.recorded - timedelta(1)}), shape_of(session.link("age"))
    )
    stats = tutor.stats()
    assert [tally.pass_rate for tally in stats.days.values()] == [0, 0.75]
    assert (stats.total.cases, stats.total.confirmed) == (6, 1)


def test_cases_that_differ_only_in_literals_are_one_candidate(store, session):
    case, shape = store.cases()[0], shape_of(session.link(QUESTION[0]))
    for age in range(50):
        store.add(case, replace(shape, wording=str(age)))
    assert len(store.similar(case.columns, shape)) == 2  # the newest, and the one typed just so
