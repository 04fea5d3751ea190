"""Runs the commands of docs/month-end.md, and checks the output that the page shows."""

import re
import shlex
from pathlib import Path

from python_calamine import CalamineWorkbook

PAGE = (Path(__file__).parents[2] / "docs" / "month-end.md").read_text(encoding="utf-8")


def test_the_worked_month(cli):
    blocks = re.findall(r"```console\n(.*?)```", PAGE, re.DOTALL)
    examples = [example.splitlines() for block in blocks for example in block.split("$ tez ")[1:]]
    assert len(examples) >= 6
    for command, *shown in examples:
        result = cli(*shlex.split(command))
        assert result.exit_code == 0, result.output
        assert [line for line in shown if line not in (*result.output.splitlines(), "…")] == [], command
    assert CalamineWorkbook.from_path("december.xlsx").sheet_names == [
        "Overdue bands", "Weighted rate", "Plan against fact", "Issued this month", "About",
    ]  # fmt: skip


def test_a_pack_runs_what_still_fits_and_names_the_rest(cli):
    result = cli("run", "sample:november", "sample:pack", "--output", "november.xlsx")
    assert result.exit_code == 3
    assert "Plan against fact. The table no longer has the column “Plan (mln UZS)”" in result.stderr
    assert "November 2026" in result.stdout or "Nov 2026" in result.stdout
    book = CalamineWorkbook.from_path("november.xlsx")
    assert book.sheet_names == ["Overdue bands", "Weighted rate", "Issued this month", "About"]
    assert ["Plan against fact", ""] in book.get_sheet_by_name("About", load_merged_cells=False).to_python()
