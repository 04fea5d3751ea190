import re
import subprocess
import sys
from pathlib import Path
from string import Formatter
from typing import get_args

import pytest

import tez
from tez.language import LANGUAGES
from tez.plan.notation import parse_plan
from tez.resources import resource
from tez.table import Role
from tez.tui.edits import rows_behind, without_step
from tez.tui.interface import templates
from tez.tui.keys import COMMANDS, key_label
from tez.tui.sheet import Sheet
from tez.tui.source import dropped_file
from tez.tui.widgets.chart import Shape


@pytest.fixture
def session(sales):
    with tez.open(sales) as opened:
        yield opened


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_the_same_texts(language):
    def placeholders(texts):
        return {key: {part[1] for part in Formatter().parse(text)} - {None} for key, text in texts.items()}

    assert placeholders(templates(language)) == placeholders(templates("en"))


def test_every_text_that_the_code_names_exists():
    code = "".join(path.read_text(encoding="utf-8") for path in Path(tez.__file__).parent.glob("tui/**/*.py"))
    named = {*re.findall(r"say\(\s*[\"']([\w.]+)[\"']", code), *(f"command.{name}" for name in COMMANDS)}
    assert named | {f"role.{role}" for role in get_args(Role)} <= set(templates("en"))


def test_the_manual_names_every_key():
    manual = resource("docs/app.md").read_text(encoding="utf-8")
    assert [name for name in COMMANDS if key_label(name) not in manual] == []


def test_the_first_paint_waits_for_no_heavy_library():
    check = (
        "import sys, tez.cli.app, tez.tui.app; print({'duckdb', 'llama_cpp', 'plotext'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("plan", "step", "left"),
    [
        ('where [A] = "x" by [B] sum [C] top 3 #1', 0, "by [B] sum [C] top 3 #1"),
        ('where [A] = "x" by [B] sum [C] top 3 #1', 1, 'where [A] = "x"'),
        ("compute [A] * 2 compute [B] * 3 where #1 > 5 desc #2", 0, "compute [B] * 3 desc #1"),
    ],
)
def test_removing_a_step_takes_its_dependants_and_renumbers_the_rest(plan, step, left):
    assert without_step(parse_plan(plan), step) == parse_plan(left)


@pytest.mark.parametrize(
    "keys",
    [
        "[Region] [Product]",
        "[Sale date]",
        "[Discount rate]",
        "bands [Amount] 1000 2000",
        "every [Amount] 500",
        *(f"{part} [Sale date]" for part in ("year", "quarter", "month", "week", "day", "weekday")),
    ],
)
def test_the_rows_behind_a_group_add_up_to_it(session, keys):
    reply = session.run(parse_plan(f"where [Amount] > 500 by {keys} sum [Amount]"))
    for row in reply.rows:
        assert sum(behind[3] for behind in session.run(rows_behind(reply, row)).rows) == row[-1]


@pytest.mark.parametrize(
    ("plan", "kind"),
    [
        ("by [Region] count", "bars"),
        ("by month [Sale date] [Product] sum [Amount]", "line"),
        ("by quarter [Sale date] count", "bars"),  # two points make no line
        ("count", None),
        ("show [Region] [Amount]", None),
    ],
)
def test_the_chart_follows_the_shape(session, plan, kind):
    shape = Shape.of(Sheet.of(session.run(parse_plan(plan))))
    assert (shape and ("bars" if shape.time is None else "line")) == kind


def test_a_dropped_path_is_found_however_the_terminal_spells_it(tmp_path):
    path = tmp_path / "my отчёт.csv"
    path.touch()
    for text in (f"'{path}' ", f'"{path}"', path.as_posix().replace(" ", r"\ "), path.as_uri()):
        assert dropped_file(text) == path
    assert dropped_file("total by region " * 100) is None
