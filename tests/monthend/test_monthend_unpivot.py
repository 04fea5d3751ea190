from datetime import date

import pytest

from tez import TezError


@pytest.mark.parametrize(
    ("headers", "column", "periods"),
    [
        ("2024;2025", "Year", [2024, 2025]),
        ("2024 г.;2025-yil", "Year", [2024, 2025]),
        ("Yanvar;Февраль", "Month", [1, 2]),
        ("декабрь 2024;2025-01", "Date", [date(2024, 12, 1), date(2025, 1, 1)]),
        ("01.02.2025;01.03.2025", "Date", [date(2025, 2, 1), date(2025, 3, 1)]),
    ],
)
def test_periods_become_rows(write, opened, run, notices, headers, column, periods):
    path = write("wide.csv", f"City;{headers} / Nukus;10;25 / Khiva;30;")
    assert "unpivot_offered" in notices(opened(path))
    reply = run(opened(path, unpivot=True), "all")
    first, second = periods
    assert reply.columns == ["City", column, "Value"]
    assert list(reply.rows) == [
        ("Nukus", first, 10),
        ("Nukus", second, 25),
        ("Khiva", first, 30),
        ("Khiva", second, None),
    ]


def test_each_measure_gets_a_column(write, opened, run):
    path = write(
        "wide.csv", "Filial,2024 Reja,2024 Fakt,2025 Reja,2025 Fakt / Nukus,11,12,13,14 / Khiva,5,6,7,8"
    )
    assert list(run(opened(path, unpivot=True), "by [Year] sum [Reja] sum [Fakt]").rows) == [
        (2024, 16, 18),
        (2025, 20, 22),
    ]


def test_a_total_column_goes_and_another_amount_counts_once(write, opened, run, notices):
    path = write("wide.csv", "City,Budget,Jan,Feb,Mar,Total / Nukus,50,1,2,4,7 / Khiva,60,10,20,40,70")
    session = opened(path, unpivot=True)
    assert notices(session)["total_column_skipped"].columns == ("Total",)
    assert list(run(session, "sum [Value] sum [Budget]").rows) == [(77, 110)]


def test_day_or_month_first_is_asked(write, opened, run):
    path = write("wide.csv", "City,01/02/2025,01/03/2025 / Nukus,10,25 / Khiva,30,45")
    with pytest.raises(TezError, match="--dates"):
        opened(path, unpivot=True)
    assert list(run(opened(path, unpivot=True, dates="month first"), "max [Date]").rows) == [
        (date(2025, 1, 3),)
    ]


def test_an_ordinary_table_is_neither_offered_nor_unpivoted(opened, notices):
    assert "unpivot_offered" not in notices(opened("sample"))
    with pytest.raises(TezError, match="not years, months or dates"):
        opened("sample", unpivot=True)


def test_balances_are_not_added_up_across_periods(write, opened, run):
    path = write("wide.csv", "Остатки вкладов, млн сум;; /  / Филиал;2024;2025 / Нукус;10;25 / Хива;30;45")
    reply = run(opened(path, unpivot=True), "sum [Остатки]")
    assert [note.code for note in reply.notes] == ["balance_across_dates"]
    assert reply.columns[0].endswith("млн сум")
