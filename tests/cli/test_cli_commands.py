import csv
import json
import os
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pytest

from tez.cli import COMMANDS, main
from tez.planner.store import NETWORK, Adapter
from tez.samples import sample_path

ROOT = Path(__file__).parents[2]
with sample_path().open(encoding="utf-8") as file:
    LOANS = list(csv.DictReader(file))
BALANCE = sum(Decimal(loan["Balance (mln UZS)"]) for loan in LOANS)


def write(name, content):
    Path(name).write_text(content, encoding="utf-8")
    return name


@pytest.fixture
def whole(cli):
    return write("whole.json", '{"steps": []}')


def python(*arguments, **environment):
    return subprocess.Popen(
        [sys.executable, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": str(ROOT), **environment},
    )


def test_an_answer_has_its_steps_its_unit_and_its_number(cli):
    result = cli("ask", "sample", "total balance")
    assert result.exit_code == 0
    assert result.stdout.startswith("1. ")
    assert "mln UZS" in result.stdout
    assert result.stdout.split()[-1] == f"{BALANCE:,}"


def test_json_is_the_last_reply_and_can_be_run_again(cli):
    asked = cli("ask", "sample", "average interest rate by product", "total balance", "--format", "json")
    reply = json.loads(asked.stdout, parse_float=Decimal)
    assert {
        "status",
        "columns",
        "plan",
        "sql",
        "explanation",
        "confidence",
        "reasons",
        "options",
    } < reply.keys()
    assert sum(row[-1] for row in reply["rows"]) == BALANCE
    again = cli("run", "sample", write("reply.json", asked.stdout), "--format", "json")
    assert json.loads(again.stdout, parse_float=Decimal)["rows"] == reply["rows"]


def test_a_held_answer_prints_no_data_and_a_reading_can_be_chosen(cli):
    table = write("t.csv", "Currency,Amount\nUSD,10\nUZS,5000\nUSD,20\n")
    result = cli("ask", table, "total amount", "--output", "out.csv")
    assert (result.exit_code, result.stdout) == (3, "")
    assert "different currencies" in result.stderr
    assert not Path("out.csv").exists()
    chosen = cli("ask", table, "total amount", "--choose", "1", "--format", "csv")
    assert chosen.stdout.splitlines()[1:] == ["USD,30", "UZS,5000"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ask", "sample", " "], "empty"),
        (["ask", "sample", "why " * 2000], "longer than"),
        (["ask", "absent.csv", "total"], "absent.csv"),
        (["ask", "sample", "absent.csv", "total"], "absent.csv"),
        (["ask", "sample", "total", "--model", "."], "not a Tez model"),
        (["ask", "sample", "total", "--output", "broken.csv"], "already exists"),
        (["describe", "."], "Cannot read"),
        (["describe", "sample", "--glossary", "broken.csv"], "not valid TOML"),
        (["describe", "sample:absent"], "no sample"),
        (["describe", "sample", "--key", "Branch"], "--with"),
        (["run", "sample", "broken.csv"], "not valid JSON"),
        (["run", "sample", "absent.json"], "absent.json"),
        (["diff", "sample", "sample:november", "--key", "Region"], "multiply rows"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, cause):
    write("broken.csv", "[[")
    result = cli(*arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    (line,) = result.stderr.splitlines()
    assert line.startswith("tez: ")
    assert cause in line


@pytest.mark.parametrize(
    "arguments", [["sample"], ["sample", "sample:plan"], ["sample", "total", "--save", "x"]]
)
def test_a_mistake_in_usage_exits_with_2(cli, arguments):
    assert cli("ask", *arguments).exit_code == 2


def test_only_the_table_format_cuts_a_long_result(cli, whole):
    assert cli("run", "sample", whole).stdout.endswith(f"Rows shown: 50 of {len(LOANS)}.\n")
    assert list(csv.DictReader(cli("run", "sample", whole, "--format", "csv").stdout.splitlines())) == LOANS


def test_brackets_and_escape_codes_are_shown_as_text(cli, whole):
    table = write("t.csv", "sum [usd],Note [/x]\n1,\x1b[31mred\n2,[bold]b\n")
    for result in (cli("run", table, whole, color=True), cli("describe", table, color=True)):
        assert all(text in result.stdout for text in ("sum [usd]", "Note [/x]", r"\x1b[31mred", "[bold]b"))
        assert "\x1b" not in result.output


def test_notices_go_to_stderr_and_options_settle_them(cli, whole):
    table = "Day,Sales\n03/04/2025,1\n05/04/2025,2\n"
    held = cli(
        "run",
        "-",
        write("p.json", '{"steps": [{"tool": "select", "args": {"columns": ["Day"]}}]}'),
        input=table,
    )
    assert (held.exit_code, held.stdout) == (3, "")
    assert "'Day'" in held.stderr
    assert (
        "2025-03-04"
        in cli("run", "-", whole, "--dates", "month-first", "--format", "csv", input=table).stdout
    )


def test_describe_gives_roles_units_the_glossary_and_the_report_date(cli):
    described = json.loads(
        cli("describe", "sample", "--format", "json", "--report-date", "30.11.2026").stdout
    )
    rate = next(column for column in described["columns"] if column["name"] == "Interest rate (%)")
    assert (rate["role"], rate["unit"], described["report_date"]) == ("rate", "%", "2026-11-30")
    assert "overdue band" in cli("describe", "sample").stdout


def test_a_file_named_sample_is_not_the_sample(cli):
    assert "2 rows" in cli("describe", write("sample", "City,Sales\nA,1\nB,2\n")).stdout


def test_pull_builds_only_a_missing_or_damaged_model(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("TEZ_MODELS", str(tmp_path / "models"))
    assert cli("model", "verify").exit_code == 1
    network = Adapter.find().built_folder / NETWORK
    network.parent.mkdir(parents=True)
    network.write_bytes(b"cut short")
    assert "damaged" in cli("model", "verify").stderr
    assert "Building" in cli("model", "pull").stderr
    built = network.stat().st_mtime_ns
    assert (cli("model", "pull").stderr, network.stat().st_mtime_ns) == ("", built)
    assert cli("model", "verify").exit_code == 0
    assert "in use" in cli("model", "list").stdout


def test_output_is_utf8_in_any_locale_and_a_closed_pipe_is_quiet(whole):
    table = write("t.csv", "Шаҳар,Sales\n" + "Қўқон,1\n" * 30_000)
    with python("-m", "tez", "run", table, whole, "--format", "csv", PYTHONIOENCODING="cp1252") as process:
        assert process.stdout.readline().decode().strip() == "Шаҳар,Sales"
        process.stdout.close()
        assert b"Error" not in process.stderr.read()


def imported_by(*arguments):
    with python("-X", "importtime", "-m", "tez", *arguments) as process:
        log = process.communicate()[1].decode()
    assert process.returncode == 0, log[-500:]
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}


def test_help_imports_nothing_heavy():
    imported = imported_by("--help")
    assert "click" in imported
    assert not imported & {"duckdb", "pydantic", "numpy", "llama_cpp", "rich", "textual", "babel", "lark"}


def test_the_commands_load_no_terminal_app(whole):
    assert not imported_by("ask", "sample", "total balance") & {"textual", "torch"}
    assert not imported_by("run", "sample", whole) & {"textual", "llama_cpp"}


def test_every_command_and_option_is_documented():
    manual = (ROOT / "docs" / "cli.md").read_text(encoding="utf-8")
    assert [name for name in COMMANDS if f"`tez {name}" not in manual] == []
    commands = [main.get_command(None, name) for name in ("ask", "describe", "run", "diff")]
    flags = {
        parameter.opts[0] for each in commands for parameter in each.params if parameter.opts[0][0] == "-"
    }
    assert [flag for flag in flags if f"`{flag}" not in manual] == []


def test_diff_reads_both_files_in_the_named_encoding(cli, tmp_path):
    for name, amount in (("old.csv", 1), ("new.csv", 3)):
        (tmp_path / name).write_text(f"Städte,Amount\nKöln,{amount}\nBern,2\n", encoding="cp1252")
    printed = cli("diff", "old.csv", "new.csv", "--encoding", "cp1252", "--format", "csv").stdout
    assert "changed,Köln,Amount,1,3,2" in printed.splitlines()
