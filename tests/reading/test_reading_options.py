"""What `tez.open` is told about reading."""

from datetime import date, datetime

import pytest

import tez

WESTERN = "Kunde;Stadt;Betrag\r\nMüller GmbH;Köln;1.250,50 €\r\nSociété Générale;Zürich;12,00 €\r\n"


def table_of(path, **options):
    with tez.open(path, memory=False, **options) as session:
        return session.table


@pytest.fixture
def titled(workbook):
    def write(day="01.12.2026"):
        rows = [[f"Портфель на {day}"], [], ["Филиал", "Выдан", "Остаток"], ["Нукус", "03/04/2025", 1]]
        sheets = {"Loans": [*rows, ["Хива", "05/06/2025", 2]], "2025": [["a", "b"], ["x", 1]]}
        return workbook(sheets, name=f"{day}.xlsx")

    return write


@pytest.mark.parametrize("encoding", ["cp1252", "Windows-1252", "utf-16-le", "utf-8-sig"])
def test_a_named_encoding(tmp_path, encoding):
    path = tmp_path / "west.csv"
    path.write_bytes(WESTERN.encode(encoding))
    table = table_of(path, encoding=encoding)
    assert (set(table.column("Stadt").values), table.column("Betrag").unit) == ({"Köln", "Zürich"}, "€")
    assert "encoding" not in [notice.code for notice in table.notices]


def test_a_guessed_encoding_says_how_to_name_another(read, tmp_path):
    assert "--encoding" in str(read(WESTERN.encode("cp1252")).notice("encoding"))
    with pytest.raises(tez.TezError, match="not utf_8 text"):
        table_of(tmp_path / "data.csv", encoding="utf-8")
    assert read("Город;Сумма\nНукус;1\n".encode("cp1251")).names == ["Город", "Сумма"]


@pytest.mark.parametrize(
    "given", ["31.12.2026", "2026-12-31", "12/31/2026", date(2026, 12, 31), datetime(2026, 12, 31, 9)]
)
def test_spellings_of_the_report_date(titled, given):
    assert table_of(titled(), report_date=given).report_date == date(2026, 12, 31)


def test_a_given_report_date_silences_the_titles(titled):
    assert "title_date" in [notice.code for notice in table_of(titled()).notices]
    for paths in (titled(), [titled(), titled("01.11.2026")]):
        table = table_of(paths, report_date="31.12.2026")
        assert "title_date" not in [notice.code for notice in table.notices]


def test_sheets_and_date_orders(titled):
    assert table_of(titled(), sheet=0, dates="day-first").column("Выдан").minimum == date(2025, 4, 3)
    assert table_of(titled(), sheets="Loans", dates="month_first").column("Выдан").minimum == date(2025, 3, 4)
    assert table_of(titled(), sheet=2025).row_count == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"report_date": "03/04/2026"}, "report_date"),
        ({"report_date": "2026-12"}, "report_date"),
        ({"report_date": "31.02.2026"}, "report_date"),
        ({"report_date": 2026}, "report_date"),
        ({"sheet": 1}, "its sheets are 'Loans'"),
        ({"dates": "dmy"}, "day first"),
        ({"decimal": ";"}, "decimal"),
        ({"encoding": "western"}, "no text encoding"),
        ({"encoding": "base64"}, "no text encoding"),
    ],
)
def test_unclear_options_are_refused(titled, options, cause):
    with pytest.raises(tez.TezError, match=cause):
        table_of(titled(), **options)


def test_only_paths_are_opened():
    with pytest.raises(tez.TezError, match="dict"):
        table_of({"a": [1]})
