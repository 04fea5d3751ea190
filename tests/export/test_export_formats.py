import csv
import hashlib
import json
import zipfile
from dataclasses import replace
from datetime import date
from decimal import Decimal

import duckdb
import pytest
from python_calamine import CalamineWorkbook

import tez
from tez.export import export_reply, export_workbook, render
from tez.plan.notation import parse_plan

TABLE = """Name,Account,Day,Amount
=1+1,00418,2025-03-14,1234567890123456.78
Ўринов | [b]x[/b],20208000900123456001,2025-04-01,-0.10
<r>x</r>,00500,1850-01-02,
"""


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text(TABLE, encoding="utf-8")
    return path


@pytest.fixture
def reply(source):
    with tez.open(source) as session:
        yield replace(session.run({"steps": []}), question="=everything")


def sheets(path):
    book = CalamineWorkbook.from_path(path)
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names
    }


def test_csv_for_programs_is_exact(reply):
    assert render(reply, "csv") == TABLE


def test_json_keeps_every_digit(reply):
    printed = json.loads(render(reply, "json"), parse_float=Decimal)
    assert printed["rows"][0] == ["=1+1", "00418", "2025-03-14", Decimal("1234567890123456.78")]
    assert printed["rows"][2][3] is None
    assert (printed["status"], printed["plan"]) == ("answer", {"steps": []})


def test_markdown_shows_markup_as_text(reply):
    lines = render(reply, "markdown").splitlines()
    assert lines[1] == "| --- | --- | --- | ---: |"
    assert lines[3] == r"| Ўринов \| \[b\]x\[/b\] | 20208000900123456001 | 1 Apr 2025 | -0.10 |"


@pytest.mark.parametrize(("mark", "separator"), [(".", ","), (",", ";")])
def test_a_csv_file_suits_excel(reply, tmp_path, monkeypatch, mark, separator):
    monkeypatch.setattr("locale.localeconv", lambda: {"decimal_point": mark})
    content = export_reply(reply, tmp_path / "out.csv").read_bytes()
    rows = list(csv.reader(content.decode("utf-8-sig").splitlines(), delimiter=separator))
    assert content.startswith(b"\xef\xbb\xbf")
    assert rows[1][:2] == ["'=1+1", '="00418"']
    assert rows[2][3] == f"-0{mark}10"
    assert render(reply, "tsv").splitlines()[1].startswith("'=1+1\t")


def test_accounts_in_a_csv_file_read_back_unchanged(reply, tmp_path):
    with tez.open(export_reply(reply, tmp_path / "out.csv")) as again:
        assert [row[1:] for row in again.run({"steps": []}).rows] == [row[1:] for row in reply.rows]


def test_xlsx_has_numbers_dates_text_and_its_source(reply, source, tmp_path):
    path = export_reply(reply, tmp_path / "out.xlsx")
    result, about = sheets(path).values()
    assert result[1][:3] == ["=1+1", "00418", date(2025, 3, 14)]
    assert result[2][1:] == ["20208000900123456001", date(2025, 4, 1), -0.1]
    assert result[3] == ["<r>x</r>", "00500", "1850-01-02", ""]
    assert ["Question", "=everything"] in about
    assert ["How it was worked out", reply.explanation] in about
    assert ["Source file", "table.csv"] in about
    assert ["SHA-256", hashlib.sha256(source.read_bytes()).hexdigest()] in about
    with zipfile.ZipFile(path) as archive:
        assert not any(b"<f>" in archive.read(name) for name in archive.namelist())


@pytest.mark.parametrize(
    ("notation", "chart"),
    [
        ("by [Region] sum [Balance (mln UZS)] count", b"<c:barChart>"),
        ("by month [Issue date] count", b"<c:lineChart>"),
        ("by [Region] [Product] count", None),
        ("count", None),
        ("all", None),
    ],
)
def test_a_chart_is_drawn_where_one_suits(tmp_path, notation, chart):
    with tez.open("sample") as session:
        path = export_reply(session.run(parse_plan(notation)), tmp_path / "out.xlsx")
    with zipfile.ZipFile(path) as archive:
        charts = [archive.read(name) for name in archive.namelist() if name.startswith("xl/charts/")]
    assert [(chart in each, each.count(b"<c:ser>")) for each in charts] == ([(True, 1)] if chart else [])


def test_sheet_names_are_made_to_fit(reply, tmp_path):
    names = ["a/b: [c]?", "x" * 40, "X" * 41, "About", "'History'"]
    path = export_workbook(dict.fromkeys(names, reply), tmp_path / "out.xlsx")
    assert list(sheets(path)) == ["a b   c", "x" * 31, "X" * 27 + " (2)", "About", "’History’", "About (2)"]


def test_parquet_is_typed_and_exact(reply, tmp_path):
    path = export_reply(reply, tmp_path / "out.parquet")
    assert duckdb.read_parquet(str(path)).fetchall() == list(reply.rows)


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet", ".csv"])
def test_a_long_result_is_written_whole(tmp_path, suffix):
    source = tmp_path / "long.csv"
    source.write_text("Amount\n" + "".join(f"{n % 977}\n" for n in range(20_500)), encoding="utf-8")
    with tez.open(source) as session:
        path = export_reply(session.run({"steps": []}), tmp_path / f"out{suffix}")
    with tez.open(path) as again:
        assert list(again.run(parse_plan("count sum [Amount]")).rows) == [
            (20_500, sum(n % 977 for n in range(20_500)))
        ]


def test_nothing_is_replaced_unasked_and_the_source_never(reply, source, tmp_path):
    target = tmp_path / "out.md"
    target.write_text("mine", encoding="utf-8")
    with pytest.raises(tez.TezError, match="already exists"):
        export_reply(reply, target)
    with pytest.raises(tez.TezError, match="being read"):
        export_reply(reply, source, overwrite=True)
    assert target.read_text(encoding="utf-8") == "mine"
    assert export_reply(reply, target, overwrite=True).read_text(encoding="utf-8").startswith("| Name")


def test_a_failed_write_leaves_the_old_file_and_no_other(reply, tmp_path):
    target = tmp_path / "out.xlsx"
    target.write_bytes(b"mine")
    with pytest.raises(tez.TezError, match="too long for Excel"):
        export_reply(replace(reply, rows=[("x" * 40_000, None, None, 1)]), target, overwrite=True)
    assert target.read_bytes() == b"mine"
    assert {path.name for path in tmp_path.iterdir()} == {"out.xlsx", "table.csv"}


@pytest.mark.parametrize(("name", "cause"), [("out.pdf", "must end in"), ("absent/out.csv", "no folder")])
def test_a_bad_target_is_refused(reply, tmp_path, name, cause):
    with pytest.raises(tez.TezError, match=cause):
        export_reply(reply, tmp_path / name)
