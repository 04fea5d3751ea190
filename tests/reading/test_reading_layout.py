from datetime import date
from decimal import Decimal

import pytest

from tez.errors import TezError
from tez.reading import hidden_totals, odd_rows

REGIONS = "Andijon;1204;17\nBuxoro;977;21\nJizzax;3310;8\nNavoiy;452;40\n"
AMOUNTS = [1204, 977, 3310, 452]
HEADER = "Hudud;Summa;Soni\n"


@pytest.mark.parametrize(
    "above",
    [
        "Hisobot\n",
        "Hisobot;;\n;;\n",
        "Hisobot, 2025 yil, yanvar\n\n",
        "Davr:;2025\nValyuta:;UZS\n",
        "Exported;2025-02-01\nUser;ali\nRows;4\n\n",
        "Hisobot;;\n;;(ming so‘m)\n",
        "Mijoz;Olma MChJ;301234567\nDavr;01.03.2025;31.03.2025\n",
        "sep=;\nHisobot\n",
    ],
)
def test_lines_above_the_table_are_skipped(read, above):
    opened = read(above + HEADER + REGIONS)
    assert (opened.names, opened["Summa"]) == (["Hudud", "Summa", "Soni"], AMOUNTS)
    assert "titles_skipped" in opened.codes


def test_details_above_a_table_of_two_columns_are_skipped(read):
    opened = read("Report,Sales\nRows,3\n\nCity,Amount\nNukus,5\nXiva,6\nTermiz,7\n")
    assert opened["Amount"] == [5, 6, 7]


@pytest.mark.parametrize(
    "title",
    [
        "Кредиты на 01.10.2026 (в тыс. сум)",
        "Кредиты свыше 100 млн сум по состоянию на 1 октября 2026 года\nтыс. сум",
        "2026-yil 1-oktabr holatiga, ming so‘m\nСформировано 05.10.2026",
    ],
)
def test_titles_give_the_unit_and_the_report_date(read, title):
    table = read(f"{title}\n{HEADER}{REGIONS}").table
    assert table.report_date == date(2026, 10, 1)
    assert (table.column("Summa").scale, table.column("Soni").scale) == (1000, 1)


def test_the_users_report_date_wins(read):
    assert (
        read(f"на 01.10.2026\n{HEADER}{REGIONS}", report_date=date(2020, 1, 2)).table.report_date.year == 2020
    )


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Hudud;2025;\n;Reja;Amalda\n", ["Hudud", "2025 Reja", "2025 Amalda"]),
        ("Hudud;Kredit;\n;2024;2025\n", ["Hudud", "Kredit 2024", "Kredit 2025"]),
        ("Joy;;Kredit\nHudud;Summa;Soni\n", ["Joy Hudud", "Joy Summa", "Kredit Soni"]),
        ("Hudud;Summa;Soni\n;mln so‘m;dona\n", ["Hudud", "Summa, mln so‘m", "Soni, dona"]),
        ("Hudud;Summa;Soni\n;-;-\n", ["Hudud", "Summa", "Soni"]),
        ("Hudud;Summa;Soni\n1;2;3\n", ["Hudud", "Summa", "Soni"]),
        ("Hudud;Summa;Soni\nA;1;2\n", ["Hudud", "Summa", "Soni"]),
        ("Hudud;2024;2025\n", ["Hudud", "2024", "2025"]),
        ("Hudud;01.01.2024;01.01.2025\n", ["Hudud", "01.01.2024", "01.01.2025"]),
        (";x;X\n", ["Column 1", "x", "X (2)"]),
        ('rowid;c0;"a ""b""\nc"\n', ["rowid (2)", "c0", 'a "b" c']),
        ("", ["Column 1", "Column 2", "Column 3"]),
    ],
)
def test_headers(read, header, names):
    opened = read(header + REGIONS)
    assert (opened.names, opened[names[1]]) == (names, AMOUNTS)


@pytest.mark.parametrize(
    "below",
    [
        "Jami;5943;86\n",
        "Итого:;5943;86\n\n* Dastlabki ma’lumot\nManba: hisobotlar\n",
        "Respublika bo‘yicha jami;5943;86\nBosh hisobchi;;A. Karimov\n",
        "TOTAL;5 943;\n",
        ";5943;86\n",
        "Всего;5943;86\nСреднее;1485,75;21,5\n",
        ";;\n;;\nManba: hisobotlar;;\n",
    ],
)
def test_totals_and_notes_under_the_table_are_left_out(read, below):
    opened = read(HEADER + REGIONS + below)
    assert opened["Summa"] == AMOUNTS
    assert not opened.doubts and "total_differs" not in opened.codes


def test_last_rows_with_a_gap_and_a_code_in_letters_are_data(read):
    rows = "".join(f"Part {number},{1150 + number % 2},{number},5,2\n" for number in range(300))
    opened = read(f"Name,Socket,Price,Cache,Cores\n{rows}Odd part,PCIe x16,7,,4\nLast part,PCIe x16,8,,4\n")
    assert opened["Price"][-3:] == [299, 7, 8]


def test_a_total_above_its_rows_is_left_out(read):
    assert read(f"{HEADER}Всего;5943;86\nв том числе:;;\n{REGIONS}")["Summa"] == AMOUNTS


def test_a_total_that_differs_is_reported(read):
    opened = read(f"{HEADER}{REGIONS}Jami;6043;86\n")
    notice = opened.notice("total_differs")
    assert opened["Summa"] == AMOUNTS
    assert (notice.columns, notice.details["stated"], notice.details["computed"]) == (
        ("Summa",),
        "6043",
        "5943",
    )


def test_subtotals_and_repeated_headers_are_left_out(read):
    header = "№;Склад;Товар;Цена;Сумма\n"
    opened = read(
        f"{header}1;Нукус;Рис;10;100\n2;Нукус;Чай;20;250\n;Нукус Итог;;;350\n"
        f"{header}3;Хива;Рис;10;70\nИтого по Хиве;;;;70\nВсего;;;13;420\n"
    )
    assert (opened["№"], opened["Сумма"]) == ([1, 2, 3], [100, 250, 70])
    assert "total_differs" not in opened.codes


def test_totals_are_found_in_a_table_too_long_to_search_whole(read, monkeypatch):
    monkeypatch.setattr(odd_rows, "_SEARCHED_WHOLE", 10)
    group = "Нукус;Рис;7\n" * 50
    opened = read(f"Склад;Товар;Сумма\n{group}Итого;;350\n{group}Итого;;350\nВсего;все;700\n")
    assert opened["Сумма"] == [7] * 100


def test_subtotals_with_no_label_are_left_out(read):
    assert read("Name,Sum\na,120\nb,75\n,195\nc,40\n,40\nd,300\ne,11\n,311\n")["Sum"] == [
        120,
        75,
        40,
        300,
        11,
    ]
    assert read("Year,Sum\n2021,120\n2022,75\n2023,40\n,235\n")["Sum"] == [120, 75, 40]


def test_totals_of_a_panel_are_found_in_any_order(read):
    rows = [
        "A,2024,11",
        "A,2025,12",
        "B,2024,23",
        "B,2025,25",
        "C,2024,5",
        "C,2025,9",
        "Total,2024,39",
        "Total,2025,46",
    ]
    for order in (rows, sorted(rows, key=lambda row: row.split(",")[1])):
        assert sum(read("Region,Year,Sales\n" + "\n".join(order))["Sales"]) == 85


@pytest.mark.parametrize(
    "text",
    [
        "Name,City,Pay\nAnn,Rome,120\nBob,Oslo,340\nCid,Bern,95\nJami,Riga,210\n",
        "Name,Pay\nShell,120\nEni,340\nBP,95\nTotal Energies,900\n",
        "Name,Pay\nShell,120\nEni,340\nBP,95\nTotal,130\n",
        "Name,City,Pay\nAnn,,\nBob,Oslo,340\nCid,,\nDan,,\n",
        "Name,Pay\nAnn,unknown to us\nBob,340\nCid,95\nDan,7\n",
        "Name,City\nAnn,\nBob,Oslo\nCid,Bern\nDan,\n",
        "Name\nAnn Lee, Jr.\nBob\nCid\nDan\n",
        "Name,Pay\n,5\nBob,2\nCid,3\nDan,9\n",
        "Grade,Shop,Pay\nAverage,,1\nGood,y,2\nOverall,z,2\nBad,x,9\n",
        "Name,From,To\nAnn,1990,2001\nBob,1995,2003\n\nCid,1991,2010\nDan,1999,2020\n",
        "Item,Old,New\nAnn,A1,B2\nBob,11,12\nCid,C3,D4\nDan,21,27\n",
        "a,b,c\n1,2,3\n4,5,6\n5,7,9\n1,1,1\n",
        "Name,Stars\nAnn,6\nBob,1\nCid,2\nDan,3\n",
        "Name,Pay,Age\nAnn,NA,NA\nBob,1,30\nCid,2,31\nDan,3,32\n",
        "Grade,Shop,Pay\nAverage,x,1\nGood,y,2\nAverage,z,4\nBad,x,9\n",
    ],
)
def test_rows_that_only_look_odd_are_kept(read, text):
    opened = read(text)
    assert opened.table.row_count == 4
    assert "hidden_totals" not in opened.codes


def test_a_total_not_called_one_is_doubted_and_can_be_settled(read):
    text = f"{HEADER}O‘zbekiston Respublikasi;5943;86\n{REGIONS}"
    opened = read(text)
    assert opened.doubts == {"Summa": "hidden_totals", "Soni": "hidden_totals"}
    assert "O‘zbekiston Respublikasi" in str(opened.notice("hidden_totals"))
    settled = read(text, glossary='reading.Hudud.totals = ["O‘zbekiston Respublikasi"]')
    assert (settled["Summa"], settled.doubts) == (AMOUNTS, {})
    denied = read(text, glossary="reading.Hudud.totals = []")
    assert (denied.table.row_count, denied.doubts) == (5, {})


@pytest.mark.parametrize("cell", ["O'zbekiston Respublikasi", "O‘ZBEKISTON \xa0respublikasi\u200b"])
def test_a_listed_total_is_left_out_however_it_is_spelled(read, cell):
    opened = read(
        f"{HEADER}{cell};5943;86\n{REGIONS}", glossary='reading.Hudud.totals = ["O‘zbekiston Respublikasi"]'
    )
    assert (opened["Summa"], opened.doubts) == (AMOUNTS, {})


def test_a_total_renamed_since_it_was_listed_is_doubted_again(read):
    opened = read(f"{HEADER}Mamlakat;5943;86\n{REGIONS}", glossary='reading.Hudud.totals = ["Respublika"]')
    assert opened.notice("hidden_totals").details["examples"] == "'Mamlakat'"


@pytest.mark.parametrize(
    ("rows", "label"),
    [
        (f"Respublika;5943;86\n{REGIONS}", "Respublika"),
        (f"{REGIONS}Respublika;11886;172\n{REGIONS}", "Respublika"),
        (f"{REGIONS}Respublika;5943;86\n" * 3 + "Xiva;0;0\n", "Respublika"),
        (f"{REGIONS}Xiva;-4706;-49\nRespublika;1237;37\n", "Respublika"),
        (f"{REGIONS}Respublika;5900;80\n", None),
    ],
    ids=["first", "in the middle", "for each date", "smaller than its parts", "only large"],
)
def test_a_total_not_called_one_is_doubted_in_a_long_table(read, monkeypatch, rows, label):
    monkeypatch.setattr(hidden_totals, "_SEARCHED_WHOLE", 2)
    notices = read(HEADER + rows).table.notices
    found = [notice.details["examples"] for notice in notices if notice.code == "hidden_totals"]
    assert found == ([repr(label)] if label else [])


def test_a_rounded_total_not_called_one_is_doubted(read):
    assert read("Hudud,Summa\nRespublika,7466.2\nA,1204.4\nB,977.3\nC,3310.6\nD,1973.8\n").doubts


def test_groups_under_their_own_totals_are_doubted(read):
    opened = read("Name;Sum\nNorth;1357\na;1000\nb;357\nSouth;2468\nc;2001\nd;400\ne;67\n")
    assert opened.notice("hidden_totals").details["examples"] == "'North', 'South'"


def test_of_which_rows_are_doubted(read):
    assert read("Статья;Сумма\nКредиты;900\nв т.ч. просроченные;40\nКасса;75\n").doubts == {
        "Сумма": "hidden_totals"
    }


def test_balances_of_a_statement_are_not_rows(read):
    opened = read(
        "Дата;Назначение;Дебет;Кредит\nВходящий остаток;;;500,00\n03.02.2025;Аренда;120,50;\n"
        "04.02.2025;Выручка;;80,00\n05.02.2025;Связь;9,50;\n"
        "Обороты за период;;130,00;80,00\nИсходящий остаток;;;450,00\n"
    )
    assert opened["Дебет"] == [Decimal("120.5"), None, Decimal("9.5")]


def test_merged_cells(read, workbook):
    rows = [
        ["Заказы, тыс. сум"],
        ["№ заказа", "Город", "Сумма", None, "Доставка"],
        [None, None, "план", "факт"],
        [41, "Нукус", 1.5, 2, 30],
        [None, None, 2.125, 3],
        [42, "Хива", 4, 5, 20],
    ]
    header = [(0, 0, 0, 4), (1, 0, 2, 0), (1, 1, 2, 1), (1, 2, 1, 3), (1, 4, 2, 4)]
    opened = read(workbook(rows, merges=[*header, (3, 0, 4, 0), (3, 1, 4, 1), (3, 4, 4, 4)]))
    assert opened.names == ["№ заказа", "Город", "Сумма план", "Сумма факт", "Доставка"]
    assert (opened["№ заказа"], opened["Город"]) == ([41, 41, 42], ["Нукус", "Нукус", "Хива"])
    assert opened["Доставка"] == [30, None, 20]


def test_section_headings_in_a_sheet_are_not_rows(read, workbook):
    rows = [["Филиал", "План", "Факт"], ["Север"], ["a", 1, 2], ["b", 3, 5], ["Юг"], ["c", 7, 11]]
    opened = read(workbook(rows))
    assert opened["Факт"] == [2, 5, 11]
    assert "Юг" in str(opened.notice("notes_skipped"))


def test_a_row_longer_than_the_header_is_refused(read):
    with pytest.raises(TezError, match="row 3 has more cells"):
        read("Name,City,Pay\nAnn,Rome,1\nLee, Bob,Oslo,2\nCid,Bern,3\n")


def test_the_titles_unit_is_not_for_time_or_people(read, workbook):
    others = ["Дни просрочки", "Срок", "Срок кредита", "Кун", "Kredit muddati", "Days past due", "Loan term"]
    others += ["Просрочка в днях", "Стаж", "Возраст", "Сотрудники"]
    money = ["Остаток", "Просрочка 30-60 дней", "Свыше пяти лет", "Оборот за период", "Term deposits"]
    money += ["Long term", "Muddati o‘tgan kreditlar", "Выдано за месяц", "Расходы на сотрудников"]
    names = others + money
    rows = [[city, *[number] * len(names)] for city, number in [("Нукус", 45), ("Хива", 120), ("Навои", 17)]]
    table = read(workbook([["Отчёт, млн сум"], [], ["Филиал", *names], *rows])).table
    assert [column.name for column in table.columns if column.unit] == money
