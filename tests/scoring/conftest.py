import json

import pytest
from click.testing import CliRunner

from tez.cli import main

TABLE = "branch,amount\nNukus,10\nNukus,30\nTermez,5\nTermez,15\nBukhara,40\n"
CASES = [
    {"id": "sum", "slice": "total", "text": "total amount", "sql": ["SELECT sum(amount) FROM t"]},
    {"id": "plan", "slice": "group", "text": "total amount by branch", "plan": "by [branch] sum [amount]"},
    {"id": "bad-gold", "slice": "total", "text": "average amount", "sql": ["SELECT -1"]},
    {"id": "ask", "slice": "ask_vague", "text": "maximum amount", "expect": "ask"},
]


@pytest.fixture
def write_lines():
    def write(path, lines):
        path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
        return path

    return write


@pytest.fixture
def suite(tmp_path, write_lines):
    folder = tmp_path / "suites" / "small" / "loans"
    folder.mkdir(parents=True)
    (folder / "table.csv").write_text(TABLE, encoding="utf-8")
    write_lines(folder / "questions.jsonl", CASES)
    return folder.parent


@pytest.fixture
def tez_suite(tmp_path, monkeypatch):
    """Runs `tez suite ...` away from the project's own ledger, and returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, status=0):
        result = CliRunner().invoke(main, ["suite", *map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return invoke
