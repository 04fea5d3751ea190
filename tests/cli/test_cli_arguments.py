from pathlib import Path

import pytest

from tez.cli.arguments import files_and_questions
from tez.memory import CaseStore


@pytest.mark.parametrize("name", ["nov.xslx", "nov 2026.xslx", "old book.csv", "../nov", "ноябрь.cvs"])
def test_a_mistyped_file_is_no_question(cli, name):
    result = cli("ask", "sample", name, "total balance")
    assert (result.exit_code, result.stdout) == (1, "")
    assert f"no file {name}" in result.stderr


@pytest.mark.parametrize(
    "questions",
    [
        ("count",),
        ("total balance", "Buxoro"),
        ("orders at amazon.com", "ebay.com?"),
        ("rate over 2.5", "3.5"),
    ],
)
def test_questions_stay_questions(questions):
    assert files_and_questions("sample", questions) == (["sample"], questions)


def test_a_question_without_quotes_is_a_mistake_in_usage(cli):
    result = cli("ask", "sample", "total", "balance", "by", "region")
    assert result.exit_code == 2
    assert '"total balance by region"' in result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["ask", "sample", "total balance", "--save", "A", "--pack", "kept.json"],
        ["ask", "sample", "total balance", "--glossary", "kept.json"],
        ["ask", "sample", "kept.json", "total balance"],
        ["run", "sample", "plan.json", "--with", "kept.json"],
        ["diff", "sample", "sample:november", "--glossary", "kept.json"],
    ],
)
def test_output_never_replaces_a_file_in_use(cli, arguments):
    Path("kept.json").write_text("{}", encoding="utf-8")
    Path("plan.json").write_text('{"steps": []}', encoding="utf-8")
    result = cli(*arguments, "--output", str(Path("kept.json").absolute()), "--overwrite")
    assert "being read" in result.stderr
    assert Path("kept.json").read_text(encoding="utf-8") == "{}"


def test_output_is_not_the_pack_that_is_about_to_be_made(cli):
    result = cli("ask", "sample", "total balance", "--save", "A", "--pack", "p.json", "-o", "p.json")
    assert (result.exit_code, Path("p.json").exists()) == (1, False)


def test_a_chosen_reading_is_kept_as_a_case(cli):
    Path("t.csv").write_text("Currency,Amount\nUSD,10\nUZS,5000\nUSD,20\n", encoding="utf-8")
    assert cli("ask", "t.csv", "total amount", "--choose", "1").exit_code == 0
    assert [(case.question, case.verdict) for case in CaseStore().cases()] == [("total amount", "confirmed")]
