import csv

import pytest
from click.testing import CliRunner

from tez.errors import TezError
from tez.scoring.freezing import refuse_frozen
from tez.scoring.ledger import read_ledger
from tez.training import dataset
from tez.training.invented import load_spec, spec_files, written_questions


@pytest.mark.parametrize("name", ["table.csv", "questions.jsonl", "glossary.toml"])
def test_a_changed_frozen_suite_neither_runs_nor_freezes_again(suite, tez_suite, name):
    tez_suite("freeze", suite)
    with (suite / "loans" / name).open("ab") as file:
        file.write(b"\n")
    assert f"changed since it was frozen (loans/{name})" in tez_suite("run", suite, status=1)
    assert "already frozen" in tez_suite("freeze", suite, status=1)


def test_a_frozen_suite_shows_figures_until_it_is_spent(suite, tmp_path, tez_suite):
    tez_suite("freeze", suite)
    output = tez_suite("run", suite, "--record", tmp_path / "run.jsonl")
    assert "average amount" not in output + (tmp_path / "run.jsonl").read_text(encoding="utf-8")
    assert "SPENT" not in output
    assert "frozen suite" in tez_suite("calibrate", "run.jsonl", "--dry-run", status=1)
    ledger = suite.parent / "ledger.jsonl"
    so_far = ledger.read_bytes()

    assert "average amount" in tez_suite("run", suite, "--replay", "run.jsonl", "--errors")
    assert "SPENT" in tez_suite("run", suite, "--replay", "run.jsonl", "--ledger", "other.jsonl")
    compared = tez_suite("compare", "run.jsonl", "run.jsonl")
    assert "SPENT" in compared and "ids are not shown" in compared
    assert tez_suite("ledger").split()[-2:] == ["2", "spent"]
    entries = read_ledger(ledger)
    assert [entry.kind for entry in entries] == ["frozen", "frozen run", "replay", "spent"]
    assert len({entry.suite_hash for entry in entries}) == 1
    assert ledger.read_bytes().startswith(so_far) and tmp_path.name.encode() not in ledger.read_bytes()

    (suite / "frozen.json").unlink()
    assert "SPENT" in tez_suite("freeze", suite)


def test_training_refuses_a_frozen_suite_its_parts_and_what_holds_it(suite, tmp_path, tez_suite):
    refuse_frozen(suite, "training")
    tez_suite("freeze", suite)
    for path in (suite, suite / "loans" / "questions.jsonl", suite.parent):
        with pytest.raises(TezError, match="frozen suite"):
            refuse_frozen(path, "training")
    result = CliRunner().invoke(dataset.main, [str(tmp_path / "out"), "--corpora", str(suite / "loans")])
    assert result.exit_code == 2 and "frozen suite" in result.output


def test_leaks_are_found_and_named_without_their_words(suite, tmp_path, tez_suite, write_lines):
    assert "No question or table" in tez_suite("leaks", suite)
    spec = load_spec(spec_files()[0])
    trained = max((question.text for question in written_questions(spec)), key=len)
    texts = {"copied": trained.upper() + "!", "retyped": "how many zeppelins moored at Nukus last yaer"}
    cases = [{"id": name, "text": text, "expect": "ask"} for name, text in texts.items()]
    write_lines(suite / "loans" / "questions.jsonl", cases)
    with (suite / "loans" / "table.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerow(column.name for column in spec.columns)
    write_lines(tmp_path / "corpus.jsonl", [{"text": "How many zeppelins moored at Nukus last year?"}])
    output = tez_suite("leaks", suite, "--corpora", tmp_path, status=1)
    assert {"loans", "copied", "retyped"} <= set(output.split()) and "zeppelins" not in output
