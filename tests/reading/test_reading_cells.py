from datetime import date, datetime
from decimal import Decimal

import pytest


def column(*cells, header="Value", delimiter=";"):
    return f"Key{delimiter}{header}\n" + "".join(f'k{n}{delimiter}"{cell}"\n' for n, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1 234,5", "12\xa0000", "7\u202f000\u202f000,25"], ["1234.5", "12000", "7000000.25"]),
        (["1.234,56", "1.250", "9"], ["1234.56", "1250", "9"]),
        (["$1,234.50", "$1,250", "-$3", "($4.10)"], ["1234.5", "1250", "-3", "-4.1"]),
        (["1,234,567", "1,250"], ["1234567", "1250"]),
        (["1,200", "8,850*"], ["1.2", "8.85"]),
        (["0,125", "1,250"], ["0.125", "1.25"]),
        (["(1 200)", "−5,5", "30-", "+7", "- 8"], ["-1200", "-5.5", "-30", "7", "-8"]),
        (["12,5%", "7 %", "0"], ["12.5", "7", "0"]),
        (["1 500 so‘m", "20 сум", "3 UZS", "(40 сум)"], ["1500", "20", "3", "-40"]),
        (["1.5e3", "2E-2", "4"], ["1500", "0.02", "4"]),
        (["1'234.5", ".5", "-.25"], ["1234.5", "0.5", "-0.25"]),
        (["12,5", "12.5", "3"], ["12.5", "12.5", "3"]),
        (["98765432109876543.21", "0.01"], ["98765432109876543.21", "0.01"]),
        (["5", "-", "н/д", "N/A", "#DIV/0!", "", "0"], ["5", None, None, None, None, None, "0"]),
    ],
)
def test_numbers_are_read_exactly(read, cells, expected):
    opened = read(column(*cells))
    assert opened["Value"] == [text and Decimal(text) for text in expected]
    assert not opened.doubts


@pytest.mark.parametrize(
    "cells",
    [
        ["427", "040", "913"],
        ["40817810500000000001", "40817810500000000002"],
        ["8600123412341234", "8600123412341235"],
        ["+998901234567", "+998931234567"],
        ["101", "102", "103", "104", "105", "C106"],
        ["1.2.10", "1.3.11"],
        ["2009-10", "2010-11"],
        ["10-20", "20-30"],
        ["3G", "4G"],
        ["NA", "None", "-", "UZ"],
        ["true", "false"],
        ["=1+1", "'; DROP TABLE t; --"],
    ],
)
def test_labels_stay_text(read, cells):
    opened = read(column(*cells))
    assert opened["Value"] == cells
    assert not opened.doubts


def test_a_late_cell_decides_the_type(read):
    opened = read("code,kg\n" + "17,5\n" * 30_000 + "017,1.25\n")
    assert opened["code"][-2:] == ["17", "017"]
    assert sum(opened["kg"]) == Decimal("150001.25")


def test_a_column_filled_only_near_the_end_is_typed(read):
    assert read("a,b\n" + "1,\n" * 999 + "2,3.5\n" + "1,\n" * 7).table.column("b").maximum == Decimal("3.5")


def test_a_word_among_numbers_is_doubted_and_can_be_settled(read):
    text = column("1", "2", "3", "4", "5", "about 6")
    assert read(text).doubts == {"Value": "stray_cells"}
    assert read(text)["Value"][-1] == "about 6"
    assert read(text, glossary='reading.Value.type = "number"')["Value"] == [1, 2, 3, 4, 5, None]
    assert not read(text, glossary='reading.Value.type = "text"').doubts


def test_an_open_mark_follows_the_rest_of_the_file(read):
    assert read("a;b\n1,250;3,5\n2,500;4\n")["a"] == [Decimal("1.25"), Decimal("2.5")]
    assert read("a;b\n1,250;3.5\n2,500;4\n")["a"] == [1250, 2500]
    assert read("a,b\n1.250,3\n2.500,4\n")["a"] == [Decimal("1.25"), Decimal("2.5")]


def test_an_open_mark_with_no_evidence_is_doubted_and_can_be_settled(read):
    text = column("1,250", "12,500", delimiter=",")
    assert read(text).doubts == {"Value": "decimal_mark"}
    settled = read(text, glossary='reading.Value.decimal = ","')
    assert (settled["Value"], settled.doubts) == ([Decimal("1.25"), Decimal("12.5")], {})
    assert read(text, decimal=".")["Value"] == [1250, 12500]


def test_mixed_currencies_are_doubted_and_can_be_split(read):
    text = column("1 000 сум", "$20", "3 000 so'm")
    assert read(text).doubts == {"Value": "mixed_currencies"}
    split = read(text, glossary='reading.Value.currencies = "split"')
    assert (split["Value"], split["Value currency"]) == ([1000, 20, 3000], ["UZS", "USD", "UZS"])
    assert split.table.column("Value currency").is_currency


@pytest.mark.parametrize("cells", [["1,5 млн", "300 тыс"], ["12%", "0,15"], ["5 кг", "2 т"]])
def test_mixed_units_are_doubted(read, cells):
    assert read(column(*cells)).doubts == {"Value": "mixed_units"}


@pytest.mark.parametrize(
    "cell",
    [
        "2025-03-14", "2025/3/14", "14.03.2025", "14.03.25", "14.03.2025 г.", "14/03/2025",
        "3/14/2025", "14-03-2025", "14 марта 2025 г.", "2025-yil 14-mart", "2025 йил 14 март",
        "14-Mar-25", "March 14th, 2025", "14.03.2025 0:00:00",
    ],
)  # fmt: skip
def test_date_spellings(read, cell):
    opened = read(column(cell, "-", cell))
    assert opened["Value"] == [date(2025, 3, 14), None, date(2025, 3, 14)]
    assert not opened.doubts


def test_times_are_kept(read):
    opened = read(column("3/14/2025 1:05 PM", "3/15/2025 12:30 AM", "2025-03-16T08:00:09+05:00", "3/17/2025"))
    expected = [(14, 13, 5), (15, 0, 30), (16, 8, 0, 9), (17,)]
    assert opened["Value"] == [datetime(2025, 3, *rest) for rest in expected]
    assert opened.table.column("Value").has_time


def test_numbers_are_dates_only_under_a_date_header(read):
    assert read(column("45730", "20250315", header="Дата"))["Дата"] == [date(2025, 3, 14), date(2025, 3, 15)]
    assert read(column("45730", "45731"))["Value"] == [45730, 45731]


def test_months_become_their_first_day(read):
    assert read(column("январь 2025", "2025-02"))["Value"] == [date(2025, 1, 1), date(2025, 2, 1)]


def test_open_day_and_month_are_doubted_and_can_be_settled(read):
    text = column("03/04/2025", "05/01/2025")
    assert read(text).doubts == {"Value": "date_order"}
    assert "Value" in str(read(text).notice("date_order"))
    settled = read(text, glossary='reading.Value.dates = "month first"')
    assert (settled["Value"][0], settled.doubts) == (date(2025, 3, 4), {})
    assert read(text, dates="day first")["Value"][0] == date(2025, 4, 3)


def test_another_column_can_prove_the_order(read):
    opened = read("from,to\n03/04/2025,03/24/2025\n05/01/2025,05/02/2025\n")
    assert (opened["from"][0], opened.doubts) == (date(2025, 3, 4), {})


def test_both_orders_in_one_column_are_doubted(read):
    assert read(column("13/04/2025", "04/13/2025", "03/04/2025")).doubts == {"Value": "date_order"}


def test_an_impossible_date_is_doubted(read):
    assert read(column(*["2025-02-27"] * 6, "2025-02-30")).doubts == {"Value": "stray_cells"}


def test_spellings_of_one_value_are_unified(read):
    opened = read(
        column("Qo‘qon", "QO'QON", " qo`qon\xa0", "Qo‘qon", "Yangi  yer", "Yangi yer", "Yangi yer", "Qoqon")
    )
    assert opened["Value"] == ["Qo‘qon"] * 4 + ["Yangi yer"] * 3 + ["Qoqon"]
    assert opened.notice("spellings_unified").columns == ("Value",)


def test_case_tells_keys_apart(read):
    assert read(column("7aB", "7Ab", header="Order ID"))["Order ID"] == ["7aB", "7Ab"]


@pytest.mark.parametrize("other", ["2,0206E+19", "20208000900123456001", "00418"])
def test_accounts_that_excel_shortened_stay_text_and_are_doubted(read, other):
    opened = read(f"Счет;Сумма\n2,0208E+19;10\n{other};20\n")
    assert (opened["Счет"], opened.doubts) == (["2,0208E+19", other], {"Счет": "lost_digits"})


def test_shortened_amounts_are_doubted_and_other_exponents_are_not(read):
    text = "Amount,Mass,Size\n1.23457E+11,5.97e+24,1.5E+03\n20,3.3e+23,2.5E-12\n"
    assert read(text).doubts == {"Amount": "lost_digits"}
    settled = read(text, glossary='reading.Amount.type = "number"')
    assert (settled["Amount"], settled.doubts) == ([123_457_000_000, 20], {})


def test_accounts_stored_as_numbers_are_doubted(read, workbook):
    rows = [["Счет клиента", "Остаток на счете"], [20208000900123456001, 2e15], [20208000900123457002, 1]]
    assert read(workbook(rows)).doubts == {"Счет клиента": "lost_digits"}
