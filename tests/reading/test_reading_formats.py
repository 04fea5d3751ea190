import gzip
import io
import random
import zipfile
from datetime import date
from decimal import Decimal
from pathlib import Path

import duckdb
import pytest

from tez.errors import TezError
from tez.reading import archive, limits, open_table, sheet_names, text_file

RUSSIAN = "Город;Товар;Сумма\r\nТашкент;Чай зелёный;10,5\r\nБухара;Мука высшего сорта;20\r\nНукус;Рис;3\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251", "cp866"])
def test_encodings(read, encoding):
    assert read(RUSSIAN.encode(encoding))["Товар"][0] == "Чай зелёный"


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|", ", "])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_delimiters_and_line_ends(read, delimiter, ending):
    rows = [["name", "note", "n"], ["a", '"x, ""y""; z"', "1"], ["b", 'pipe 2"', "2"]]
    opened = read(ending.join(delimiter.join(row) for row in rows))
    assert (opened["note"], opened["n"]) == (['x, "y"; z', 'pipe 2"'], [1, 2])


def test_commas_in_every_row_do_not_hide_semicolons(read):
    assert read("Вес, кг;Сумма, руб\n1,5;2,25\n3,5;4,75\n")["Вес, кг"] == [Decimal("1.5"), Decimal("3.5")]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251"])
@pytest.mark.parametrize("text", ["Товар;Вес\nx;1,200\ny;8,850\n", 'Товар;Вес\n"Рис";"45730"\n"Чай";"12"\n'])
def test_the_encoding_of_a_very_short_file(read, text, encoding):
    assert read(text.encode(encoding)).names == ["Товар", "Вес"]


def test_a_wide_table(read):
    rows = [[f"h{n}" for n in range(300)], *([str(row * n % 97) for n in range(300)] for row in range(7, 40))]
    table = read("\n".join(map(",".join, rows))).table
    assert (table.row_count, len(table.columns), table.column("h1").maximum) == (33, 300, 39)


def test_one_column_with_decimal_commas(read):
    assert read("Сумма\n1,5\n2,25\n3\n")["Сумма"] == [Decimal("1.5"), Decimal("2.25"), 3]


def test_gzip_and_odd_file_names(read, tmp_path):
    (tmp_path / "a1's.csv.gz").write_text("other\n1\n", encoding="utf-8")
    assert read(gzip.compress(RUSSIAN.encode("cp1251")), name="a[1]'s.csv.gz").table.row_count == 3


def test_standard_input(read, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(RUSSIAN.encode("utf-8")), encoding="utf-8"))
    opened = read(Path("-"))
    assert (opened.table.row_count, opened.table.source) == (3, None)


@pytest.mark.parametrize("tail", ["", "Итого,,{total}\n", "\r\nИсточник: учёт\r\n"])
def test_a_large_file_is_read_like_a_small_one(read, monkeypatch, tail):
    monkeypatch.setattr(text_file, "MAX_ROW_BYTES", 2_001)
    rows = "".join(f'{"Нукус" if n % 3 else " нукус"},"a\nb", {n}.5 \n' for n in range(400))
    opened = read("Отчёт\n\nГород,Заметка,Сумма\n" + rows + tail.format(total=80_000), name="[large].csv")
    assert (sum(opened["Сумма"]), set(opened["Город"]), opened.table.row_count) == (80_000, {"Нукус"}, 400)


def test_a_clean_file_agrees_with_duckdb(read, tmp_path):
    rng = random.Random(1)
    rows = [
        f"{n},{date.fromordinal(738000 + rng.randrange(400))},{rng.choice(['a', 'None', 'NA', '-', ''])},"
        f"{rng.randrange(-999, 9999) / 1000},{rng.choice(['', rng.randrange(50)])}\n"
        for n in range(500)
    ]
    ours = read("id,day,label,x,n\n" + "".join(rows)).table.connection
    query = "SELECT id, day, label, x::DOUBLE, n FROM {}"
    theirs = duckdb.connect().execute(query.format("read_csv(?)"), [str(tmp_path / "data.csv")])
    assert ours.execute(query.format("t")).fetchall() == theirs.fetchall()


def test_json_lines_and_arrays(read):
    records = [
        '{"code": "007", "sum": 1.250, "who": {"city": "Nukus"}}',
        '{"ok": true, "sum": null, "code": "12"}',
    ]
    for text in ("\n".join(records), f"[{', '.join(records)}]"):
        opened = read(text, name="data.jsonl")
        assert opened.names == ["code", "sum", "who.city", "ok"]
        assert (opened["code"], opened["sum"], opened["ok"]) == (
            ["007", "12"],
            [Decimal("1.25"), None],
            [None, "true"],
        )


def test_parquet_keeps_declared_types(read, tmp_path):
    path = tmp_path / "data.parquet"
    values = "'123' AS code, 1.250::DECIMAL(20, 3) AS x, 0.1::DOUBLE AS y, DATE '2025-01-02' AS day, [1] AS z"
    duckdb.connect().sql(f"SELECT {values}").write_parquet(str(path))
    row = read(path).table.connection.execute("FROM t").fetchone()
    assert row == ("123", Decimal("1.25"), Decimal("0.1"), date(2025, 1, 2), "[1]")


def test_sheet_cells_are_read_as_excel_shows_them(read, workbook):
    rows = [[None, "Day", None, "Qty", "Weight", "Paid"]]
    rows += [
        [None, date(2025, 1, 2), None, "12", 0.1 + 0.2, True],
        [None, "03.01.2025", None, 5, 1.234, False],
    ]
    opened = read(workbook([[], *rows], name="misnamed.xls"))
    assert opened.table.connection.execute("FROM t").fetchall() == [
        (date(2025, 1, 2), 12, Decimal("0.3"), "true"),
        (date(2025, 1, 3), 5, Decimal("1.234"), "false"),
    ]


def test_the_sheet_with_the_table_is_chosen(read, workbook):
    data = [["City", "Sum"], ["Nukus", 1], ["Xiva", 2]]
    path = workbook(
        {"Cover": [["Report"], ["Period:", "2025"]], "May": data, "June": [*data, ["Termiz", 3]], "Empty": []}
    )
    assert sheet_names(path) == ["Cover", "May", "June", "Empty"]
    assert read(path)["Sum"] == [1, 2]
    assert "June" in str(read(path).notice("sheet_chosen"))
    assert read(path, sheet="june")["Sum"] == [1, 2, 3]
    with pytest.raises(TezError, match=r"no sheet 'July'.*'May'"):
        read(path, sheet="July")


def test_open_document_with_a_merged_label(read, tmp_path):
    def cell(text, span=""):
        return (
            f'<table:table-cell office:value-type="string" {span}><text:p>{text}</text:p></table:table-cell>'
        )

    rows = [
        cell("City") + cell("Sum"),
        cell("Nukus", 'table:number-rows-spanned="2"') + cell("1"),
        "<table:covered-table-cell/>" + cell("2"),
    ]
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    path = tmp_path / "book.ods"
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml",
            f'<office:document-content {spaces}><table:table table:name="S">{table}</table:table>'
            "</office:document-content>",
        )
    assert read(path)["City"] == ["Nukus", "Nukus"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("\n ,\n", "empty"),
        ("a;b\r\n\r\n", "no data rows"),
        ('a,b\n1,"x\n2,y\n', "never closed"),
        ('{"a": 1}\n{"a": \n', "line 2"),
        ("<html><table></table></html>", "web page"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"PAR1 cut short", "Cannot read"),
        (gzip.compress(b"a,b\n1,2\n" * 50)[:-12], "Cannot read"),
        (random.Random(1).randbytes(4000), "not a table"),
        (",".join(["a"] * (limits.MAX_COLUMNS + 1)), "columns, and the limit"),
        ("a\n" + "x" * (limits.MAX_CELL_CHARACTERS + 1), "characters"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_refusals_name_their_cause_in_one_line(read, content, cause):
    with pytest.raises(TezError, match=cause) as refusal:
        read(content)
    assert "\n" not in str(refusal.value)


def test_an_absent_file_is_refused(tmp_path):
    with pytest.raises(TezError, match="no such file"):
        open_table(tmp_path / "absent.csv")


def test_oversized_workbooks_are_refused(read, workbook, monkeypatch):
    path = workbook([["a"], [1], *[[]] * 97, [*[None] * 99, "stray"]])
    monkeypatch.setattr(archive, "MAX_SHEET_CELLS", 9_999)
    with pytest.raises(TezError, match="100 rows by 100 columns"):
        read(path)
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(TezError, match="unpacks"):
        read(path)


def test_no_query_reaches_a_file_after_loading(read, tmp_path):
    connection = read(RUSSIAN).table.connection
    for query in (f"FROM read_text('{tmp_path / 'data.csv'}')", "SET enable_external_access = true"):
        with pytest.raises(duckdb.Error):
            connection.cursor().execute(query)


def test_the_private_folder_holds_no_copy_and_goes_on_closing(read):
    table = read(RUSSIAN).table
    folder = Path(table.connection.execute("SELECT current_setting('temp_directory')").fetchone()[0]).parent
    assert list(folder.iterdir()) == []
    table.close()
    assert not folder.exists()


def test_progress_rises_to_one(read):
    shares = []
    read(RUSSIAN, progress=shares.append)
    assert shares == sorted(shares) and shares[0] < shares[-1] == 1


def test_the_glossary_beside_the_file_is_used(read, tmp_path):
    (tmp_path / "data.glossary.toml").write_text('[units]\n"Сумма" = "млн сум"', encoding="utf-8-sig")
    assert read(RUSSIAN).table.column("Сумма").scale == 1_000_000
