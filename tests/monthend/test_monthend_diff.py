from decimal import Decimal

import pytest
from python_calamine import CalamineWorkbook

from tez.export import export_reply
from tez.monthend import KeyNeeded, diff

OLD = "ID,Name,Amount,Fax / 7,Ali,10.10,a / 8,Vali,20,b / 9,Gani,30,c"
NEW = "Amount,ID,Name,City / 5,12,Soli,x / 20,8,,y / 10.30,7,Ali,z"


def test_rows_match_by_key_wherever_they_stand(write):
    reply = diff(write("old.csv", OLD), write("new.csv", NEW))
    assert reply.columns == ["Change", "ID", "Column", "Old", "New", "Difference"]
    assert list(reply.rows) == [
        ("column gone", None, "Fax", None, None, None),
        ("column added", None, "City", None, None, None),
        ("rows", None, None, 3, 3, 0),
        ("rows added", None, None, None, 1, None),
        ("rows removed", None, None, 1, None, None),
        ("rows changed", None, None, None, 2, None),
        ("total", None, "Amount", Decimal("60.1"), Decimal("35.3"), Decimal("-24.8")),
        ("changed", 8, "Name", "Vali", None, None),
        ("changed", 7, "Amount", Decimal("10.1"), Decimal("10.3"), Decimal("0.2")),
        ("added", 12, None, None, None, None),
        ("removed", 9, None, None, None, None),
    ]


def test_row_numbers_are_never_the_key(write):
    old = write("old.csv", "№,Branch,Product,Sum / 1,A,Car,1 / 2,A,Home,2 / 3,B,Car,4")
    new = write("new.csv", "№,Branch,Product,Sum / 1,A,Home,2 / 2,B,Car,9 / 3,B,Home,4")
    rows = diff(old, new).rows
    assert ("changed", "B", "Car", "Sum", 4, 9, 5) in rows
    assert [row[:3] for row in rows[-2:]] == [("added", "B", "Home"), ("removed", "A", "Car")]


def test_without_a_key_tez_asks(write):
    table = write("a.csv", "Branch,Sum / A,1 / A,2 / B,3")
    with pytest.raises(KeyNeeded):
        diff(table, table)


@pytest.mark.parametrize("suffix", [".xlsx", ".csv", ".json", ".md", ".parquet"])
def test_it_exports_like_any_result(write, tmp_path, suffix):
    reply = diff(write("old.csv", OLD), write("new.csv", NEW), "ID", "ru")
    path = export_reply(reply, tmp_path / f"moved{suffix}")
    assert path.stat().st_size
    if suffix == ".xlsx":
        about = CalamineWorkbook.from_path(path).get_sheet_by_index(1, load_merged_cells=False).to_python()
        assert [said for label, said in about if label == "Исходный файл"] == ["old.csv", "new.csv"]


def test_counts_are_totalled_and_durations_are_not(write):
    header = "ID;Остаток;Дни просрочки;Количество дней просрочки;Number of term loans;Overdue 30-60 days"
    old = write("old.csv", f"{header} / 7;10;3;3;2;50 / 8;20;95;95;4;60")
    new = write("new.csv", f"{header} / 7;11;34;34;3;55 / 8;20;95;95;4;60")
    rows = diff(old, new).rows
    assert [row[2] for row in rows if row[0] == "total"] == [
        "Остаток",
        "Number of term loans",
        "Overdue 30-60 days",
    ]
    assert ("changed", 7, "Дни просрочки", 3, 34, 31) in rows
