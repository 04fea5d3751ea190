import json

import pytest
from click.testing import CliRunner

from tez.cli import main
from tez.scoring.gold import Gold
from tez.scoring.suite import find_tables


def tez(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_teach_is_seen_by_describe(clients):
    assert "Nothing explains these codes of 'SEX': 1, 2" in tez("describe", clients).stdout
    assert tez("teach", clients, "ayol", "--column", "SEX", "--value", "2").exit_code == 0
    assert json.loads(tez("describe", clients, "--format", "json").stdout)["unexplained_codes"] == {
        "SEX": [1]
    }


@pytest.mark.parametrize(("flags", "code"), [([], 2), (["--column", "Nope"], 1), (["--formula", "("], 1)])
def test_a_bad_lesson_has_its_exit_code(clients, flags, code):
    result = tez("teach", clients, "word", *flags)
    assert (result.exit_code, type(result.exception)) == (code, SystemExit)


def test_cases_are_listed_counted_and_forgotten(clients):
    assert tez("cases", "stats").stdout == "no data\n"
    assert tez("cases", "confirm", clients, "average age", "--choose", "1").exit_code == 0
    assert "avg [Age]" in tez("cases", "list", clients).stdout
    assert tez("cases", "reject", clients, "average age").exit_code == 0
    assert "0%" in tez("cases", "stats").stdout
    assert [tez("cases", "forget", *each).exit_code for each in ([], [99], ["--table", clients])] == [2, 1, 0]
    assert tez("cases", "list").stdout == ""


def test_export_writes_a_suite_of_the_accepted_questions(clients, session, tutor, confirm, rows, tmp_path):
    confirm("total deposit", "sum [Deposit]")
    tutor.mark(confirm("typical age", "avg [Age]"), right=False)
    confirm("by region", "by [Region] avg [Price]", previous="avg [Price]")
    assert tez("cases", "export", clients, tmp_path / "suite").exit_code == 0
    (table,) = find_tables(tmp_path / "suite")
    (case,) = table.cases
    assert Gold(table.data).answers(case, session.table) == [[(sum(row["Deposit"] for row in rows),)]]
    assert table.data.read_text(encoding="utf-8") == clients.read_text(encoding="utf-8")
    assert tez("cases", "export", clients, tmp_path / "suite").exit_code == 1
