from datetime import date

import duckdb
import pytest

from tez.errors import TezError
from tez.table import describe, parse_glossary, quote_name
from tez.table.schema import MAX_LISTED_VALUES


def table_of(columns, glossary="", rows=24):
    """`columns` maps each name to SQL over the row number `i`."""
    connection = duckdb.connect()
    cells = ", ".join(f"{sql} AS {quote_name(name)}" for name, sql in columns.items())
    connection.execute(f"CREATE TABLE t AS SELECT {cells} FROM range({rows}) numbers(i)")
    return describe(connection, "test", parse_glossary(glossary))


@pytest.mark.parametrize(
    ("name", "sql", "role"),
    [
        ("Выручка", "i * 1.5", "amount"),
        ("rooms", "i % 4 + 1", "amount"),
        ("Number of children", "i % 2", "amount"),
        ("TotalPrice", "i * 1.5", "amount"),
        ("Процентные доходы", "i * 1.5", "amount"),
        ("UnitPrice", "i * 1.5", "rate"),
        ("Foiz stavkasi", "i * 1.5", "rate"),
        ("Ёши", "i + 20", "rate"),
        ("Bajarilishi (%)", "i", "rate"),
        ("customer_id", "i % 9", "identifier"),
        ("Invoice number", "i + 500", "identifier"),
        ("Счёт", "'2020800000000000' || (i + 1000)", "identifier"),
        ("Education", "i % 4 + 1", "code"),
        ("Йил", "2020 + i % 4", "year"),
        ("Years of service", "i", "amount"),
        ("Built", "1850 + i * 7", "year"),
        ("Основан", "1900 + i", "year"),
        ("Tashkil etilgan", "1991 + i", "year"),
        ("Completed", "1500 + i * 40", "amount"),
        ("Amount released", "1900 + i", "amount"),
        ("Number of accounts opened", "1900 + i", "amount"),
        ("Месяц", "i % 12 + 1", "month"),
        ("churned", "i % 2", "flag"),
        ("Faol", "['ha', 'yo‘q'][i % 2 + 1]", "flag"),
        ("Sex", "['F', 'M'][i % 2 + 1]", "category"),
        ("Client", "'Name ' || i", "name"),
        ("Opened", "DATE '2025-01-01' + i::INT", "date"),
    ],
)
def test_roles(name, sql, role):
    assert table_of({name: sql}).columns[0].role == role


@pytest.mark.parametrize(
    ("name", "unit", "scale"),
    [
        ("Активы, млрд сум", "млрд сум", 10**9),
        ("Hajmi (mlrd so‘m)", "mlrd so‘m", 10**9),
        ("pop_thousands", "thousands", 1000),
        ("Оборот, тыс. долл. США", "тыс. долл. США", 1000),
        ("Вес, кг", "кг", 1),
        ("fee_usd", "usd", 1),
        ("Кредиты свыше 100 млн", None, 1),
        ("Курс доллара", None, 1),
        ("Sum", None, 1),
    ],
)
def test_units(name, unit, scale):
    column = table_of({name: "i * 1.5"}).columns[0]
    assert (column.unit, column.scale) == (unit, scale)


def test_stocks_are_balances_only_in_a_panel():
    amounts = {"Кредиты": "i * 1.5", "Выдано кредитов": "i * 2.5"}
    panel = table_of({"Дата": "make_date(2022 + i // 6, 1, 1)", "Банк": "'b' || i % 6", **amounts})
    assert (panel.snapshot_column, panel.report_date) == ("Дата", date(2025, 1, 1))
    assert [column.role for column in panel.columns[2:]] == ["balance", "amount"]
    register = table_of({"Дата": "make_date(2022 + i // 6, 1, 1)", "Банк": "'b' || i % 2", **amounts})
    assert (register.snapshot_column, register.column("Кредиты").role) == (None, "amount")


def test_report_date():
    assert table_of({"Yil": "2020 + i % 4"}).report_date == date(2023, 12, 31)
    assert table_of({"Due date": "DATE '2030-01-01'", "Issued": "DATE '2025-02-03'"}).report_date == date(
        2025, 2, 3
    )
    assert table_of({"x": "i"}).report_date is None


def test_values_are_listed_commonest_first():
    column = table_of({"City": "CASE WHEN i < 4 THEN 'A' WHEN i < 20 THEN 'B' END"}).columns[0]
    assert (column.values, column.distinct, column.missing) == (("B", "A"), 2, 4)


def test_too_many_values_are_counted_and_not_listed():
    rows = 2 * MAX_LISTED_VALUES
    name, amount = table_of({"Client": "'n' || i", "Sum": "i * 0.5"}, rows=rows).columns
    assert (name.values, name.distinct, name.role) == ((), rows, "name")
    assert (amount.minimum, amount.maximum) == (0, (rows - 1) / 2)


def test_a_column_with_no_values():
    column = table_of({"x": "NULL::VARCHAR"}).columns[0]
    assert (column.distinct, column.missing, column.minimum) == (0, 24, None)


def test_a_glossary_changes_the_description_and_not_the_data():
    table = table_of({"K": "i % 3 + 1", "V": "i * 1.5"})
    glossary = (
        'units.V = "thousand USD"\nroles.V = "rate"\n[[terms]]\nwords = ["gold"]\ncolumn = "K"\nvalue = 1'
    )
    taught = table.with_glossary(parse_glossary(glossary))
    assert taught.connection is table.connection
    assert [column.role for column in table.columns] == ["amount", "amount"]
    assert [(column.role, column.scale) for column in taught.columns] == [("code", 1), ("rate", 1000)]


def test_entries_for_absent_columns_are_skipped_with_a_notice():
    table = table_of(
        {"V": "i"}, 'columns.W = ["w"]\n[[measures]]\nwords = ["m"]\nformula = "sum [V] / sum [X]"'
    )
    assert (table.glossary.columns, table.glossary.measures) == ({}, ())
    assert table.notices[0].columns == ("W", "X")
    with pytest.raises(TezError, match="no column 'W'"):
        table.column("W")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[columns", "not valid TOML"),
        ("[colums]", "colums: unknown key"),
        ('roles.V = "money"', "roles V"),
        ('[[terms]]\nwords = ["a"]\nvalue = 1', "terms #1 column"),
        ('[[measures]]\nwords = ["a"]\nformula = "sum ["', "not a formula"),
        ('[[bands]]\nwords = ["a"]\ncolumn = "V"\nedges = [5, 1]', "must rise"),
    ],
)
def test_a_broken_glossary_is_refused_in_one_line(text, cause):
    with pytest.raises(TezError, match=cause) as refusal:
        parse_glossary(text)
    assert "\n" not in str(refusal.value)
