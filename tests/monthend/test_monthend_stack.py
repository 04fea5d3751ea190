from datetime import date
from decimal import Decimal

import pytest
import xlsxwriter

from tez import TezError


def test_columns_match_by_name_and_a_mismatch_is_reported(write, opened, run, notices):
    jan = write("jan.csv", "City,Sales,Account / Nukus,1.25,00418 / Khiva,2,00500")
    feb = write("feb.csv", "sales,CITY,Note / 10,NUKUS,late / 20,Termez,")
    session = opened([jan, feb])
    reply = run(session, "all")
    assert reply.columns == ["City", "Sales", "Account", "Note", "Source"]
    assert list(reply.rows) == [
        ("Nukus", Decimal("1.25"), "00418", None, "jan"),
        ("Khiva", 2, "00500", None, "jan"),
        ("Nukus", 10, None, "late", "feb"),
        ("Termez", 20, None, None, "feb"),
    ]
    missing = [notice.columns for notice in session.table.notices if notice.code == "stack_column_missing"]
    assert missing == [("Account",), ("Note",)]
    assert "spellings_unified" in notices(session)


def test_sources_keep_their_order_for_a_change(write, opened, run):
    files = [
        write(f"{name}.csv", f"City,Sales / A,{n} / B,{n}")
        for name, n in (("jan", 1), ("feb", 5), ("apr", 6))
    ]
    reply = run(opened(files), "by [Source] sum [Sales] change #1")
    assert list(reply.rows) == [("jan", 2, None), ("feb", 10, 8), ("apr", 12, 2)]
    assert list(run(opened(files), 'where [Source] contains "EB" count').rows) == [(2,)]


def test_dates_in_titles_become_a_column_and_guard_balances(write, opened, run):
    body = " /  / Филиал;Остаток / Нукус;{0} / Хива;{0}5 / Термез;7"
    feb = write("feb.csv", "Остатки на 01.02.2026;" + body.format(2))
    jan = write("jan.csv", "Остатки на 01.01.2026;" + body.format(1))
    session = opened([feb, jan])
    assert session.table.report_date == date(2026, 2, 1)
    assert [row[0] for row in run(session, "by [Source] count").rows] == ["jan", "feb"]
    assert [note.code for note in run(session, "sum [Остаток]").notes] == ["balance_across_dates"]


def test_the_same_loans_in_two_months_are_not_added_up(opened, run):
    session = opened(["sample:november", "sample"])
    for doubtful in ("sum [Balance (mln UZS)]", "by [Region] sum [Loan amount (mln UZS)]", "count"):
        assert [note.code for note in run(session, doubtful).notes] == ["across_sources"]
    for sound in (
        "by [Source] sum [Balance (mln UZS)]",
        'count if [Source] = "loans"',
        "avg [Interest rate (%)]",
    ):
        assert not run(session, sound).notes
    assert session.ask("total balance").status != "answer"


def test_sales_of_several_months_add_up(write, opened, run):
    files = [write("a.csv", "City,Sales / A,1 / B,2"), write("b.csv", "City,Sales / A,3 / B,4")]
    reply = run(opened(files), "sum [Sales]")
    assert (list(reply.rows), reply.notes) == ([(10,)], ())


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("City,Sales / A,1 / B,2", "City,Sales / A,many / B,few"),
        ("Продажи в тыс. сум, /  / City,Sales / A,1 / B,2", "Продажи в млн сум, /  / City,Sales / A,1 / B,3"),
    ],
)
def test_a_column_of_mixed_types_or_units_holds_its_answers(write, opened, run, first, second):
    reply = run(opened([write("a.csv", first), write("b.csv", second)]), "max [Sales]")
    assert (reply.status, reply.reasons[0].code) == ("ask", "doubtful_column")


def test_sheets_stack(tmp_path, opened, run):
    with xlsxwriter.Workbook(tmp_path / "year.xlsx") as book:
        for number, name in enumerate(["Yanvar", "Fevral", "O'tgan"], 1):
            sheet = book.add_worksheet(name)
            for line, row in enumerate([["City", "Sales"], ["Nukus", number], ["Khiva", 10 * number]]):
                sheet.write_row(line, 0, row)
    totals = "by [Source] sum [Sales]"
    assert list(run(opened(tmp_path / "year.xlsx", sheets=["*"]), totals).rows)[1:] == [
        ("Fevral", 22),
        ("O'tgan", 33),
    ]
    assert len(run(opened(tmp_path / "year.xlsx", sheets=["Yanvar", "Fevral"]), totals).rows) == 2


def test_what_cannot_be_stacked_is_refused(write, opened):
    sales, people = write("a.csv", "City,Sales / A,1"), write("b.csv", "Name,Age / Ali,30")
    with pytest.raises(TezError, match="no column in common"):
        opened([sales, people])
    with pytest.raises(TezError, match="twice"):
        opened([sales, sales])


def loan_book(month, title="", headers="Остаток;Обесценение;Погашено;Выручка;Взнос"):
    """Forty contracts, all of whose figures change each month. The first is entered twice."""
    rows = (
        f"КД-{number};" + ";".join(str(1000 * month + 7 * number + place) for place in range(5))
        for number in (0, *range(40))
    )
    return f"{title}Номер договора;{headers} / {' / '.join(rows)}"


@pytest.mark.parametrize("dated", [(), (1,), (1, 2)])
def test_beside_a_balance_only_flows_add_up_across_snapshots(write, opened, run, dated):
    titles = {month: f"Отчёт на 01.0{month}.2026; /  / " for month in dated}
    files = [write(f"{month}.csv", loan_book(month, titles.get(month, ""))) for month in (1, 2)]
    session = opened(files, write("words.toml", '[roles] / "Взнос" = "amount"'))
    assert [note.code for note in run(session, "sum [Обесценение]").notes] == ["across_sources"]
    for sound in ("by [Source] sum [Обесценение]", "sum [Погашено]", "sum [Выручка]", "sum [Взнос]"):
        assert not run(session, sound).notes


def test_without_a_balance_the_same_contracts_add_up(write, opened, run):
    files = [write(f"{month}.csv", loan_book(month, headers="Пеня;А;Б;В;Г")) for month in (1, 2)]
    assert not run(opened(files), "sum [Пеня]").notes
