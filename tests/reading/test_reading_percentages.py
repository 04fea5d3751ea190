import zipfile
from decimal import Decimal

import pytest
import xlsxwriter

from tez.reading import percent_cells


@pytest.fixture
def rates(tmp_path):
    """A column of numbers in one format, on a second sheet and away from A1."""

    def write(values, number_format, header="Ставка, %"):
        path = tmp_path / "rates.xlsx"
        with xlsxwriter.Workbook(path) as book:
            style = book.add_format({"num_format": number_format})
            book.add_worksheet("Cover").write("C4", 0.5, book.add_format({"num_format": "0%"}))
            sheet = book.add_worksheet("Loans & rates")
            sheet.write_row("B3", ["Остаток", header])
            sheet.write_column("B4", [0.5] * len(values))
            sheet.write_column("C4", [*values, None], style)
        return path

    return write


@pytest.mark.parametrize("number_format", [9, 10, "0.0%", "0.0%;[Red]-0.0%"])
@pytest.mark.parametrize("header", ["Ставка, %", "Выполнение"])
def test_percent_cells_are_read_as_shown(read, rates, monkeypatch, number_format, header):
    monkeypatch.setattr(percent_cells, "BLOCK_BYTES", 7)
    opened = read(rates([0.07, 0.12345, -0.2, 1.5], number_format, header))
    assert opened[header] == [7, Decimal("12.345"), -20, 150]
    assert (opened.table.column(header).unit, opened.table.column(header).role) == ("%", "rate")
    assert (opened["Остаток"], opened.doubts) == ([Decimal("0.5")] * 4, {})


@pytest.mark.parametrize("number_format", ["0.00", '0.00"%"', r"0.00\%", "0.00_%"])
def test_a_percent_sign_that_is_a_label_does_not_multiply(read, rates, number_format):
    opened = read(rates([0.25, 0.5], number_format))
    assert (opened["Ставка, %"], opened.doubts) == ([Decimal("0.25"), Decimal("0.5")], {})


def without_styles(path):
    copy = path.with_name("bare.xlsx")
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(copy, "w") as target:
        for name in set(source.namelist()) - {"xl/styles.xml"}:
            target.writestr(name, source.read(name))
    return copy


def test_fractions_of_unknown_format_are_doubted_until_the_glossary_settles_them(read, rates):
    assert read(without_styles(rates([16, 0.5], "0.0"))).doubts == {}
    path = without_styles(rates([0.16, 0.205], "0.0%"))
    assert read(path).doubts == {"Ставка, %": "percent_scale"}
    for choice, last in [("fractions", "20.5"), ("as written", "0.205")]:
        opened = read(path, glossary=f'reading."Ставка, %".percent = "{choice}"')
        assert (opened["Ставка, %"][-1], opened.doubts) == (Decimal(last), {})


def test_fractions_are_multiplied_once(read, rates):
    opened = read(rates([0.16, 0.2], "0%"), glossary='reading."Ставка, %".percent = "fractions"')
    assert opened["Ставка, %"] == [16, 20]


def test_long_fractions_are_multiplied_exactly(read):
    opened = read("k,x\na,0.33333333333333331\nb,9.5\n", glossary='reading.x.percent = "fractions"')
    assert (opened["x"], opened.table.column("x").unit) == ([Decimal("33.333333333333331"), 950], "%")


def test_open_document_percentages(read, tmp_path):
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    names = "".join(
        f'<table:table-cell office:value-type="string"><text:p>{name}</text:p></table:table-cell>'
        for name in ("Plan", "Fact")
    )
    path = tmp_path / "book.ods"
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml",
            f'<office:document-content {spaces}><table:table table:name="S">'
            f'<table:table-row>{names}</table:table-row><table:table-row table:number-rows-repeated="2">'
            '<table:table-cell table:number-columns-repeated="2" office:value-type="percentage"'
            ' office:value="0.16"/></table:table-row></table:table></office:document-content>',
        )
    assert read(path)["Fact"] == [16, 16]
