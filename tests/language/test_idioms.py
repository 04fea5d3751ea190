import pytest

from tez.language import read_question


def found(text, context=()):
    tokens = read_question(text, frozenset(context)).tokens
    return " ".join(token.gloss for token in tokens if token.kind in ("number", "period"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("in the eighties", "1980 1989"),
        ("в 90-е", "1990 1999"),
        ("в 1990-х годах", "1990 1999"),
        ("1980-yillarda", "1980 1989"),
        ("80-yillarda", "1980 1989"),
        ("2010 va 2020 yillarda", "2010 2020"),
        ("на 90-е место", "90"),
        ("people in their thirties", "30 39"),
        ("under-25s", "25"),
        ("since the 1980s", "1980"),
        ("после 1970-х", "1979"),
        ("с 90-х", "1990"),
        ("в 1980-1990-х годах", "1980 1999"),
        ("mid-1990s", "1994 1996"),
        ("в конце 1980-х", "1987 1989"),
        ("1990-yillar boshida", "1990 1993"),
        ("в XIX веке", "1801 1900"),
        ("past two decades", "last-20-years"),
        ("в 63 году", "1963"),
        ("старше 21 года", "21"),
        ("1990-95", "1990 1995"),
        ("с 2010 по 15", "2010 2015"),
        ("sales in 2020 to 30 stores", "2020 30"),
        ("Jan '21", "2021-01"),
        ("Jan '21 500 units", "2021-01 500"),
        ("4Q 2020", "2020-Q4"),
        ("Q1-Q3 2021", "2021-Q1 2021-Q3"),
        ("last quarter of 2020", "2020-Q4"),
        ("2020 yilning oxirgi oyida", "2020-12"),
        ("за 9 месяцев 2020 года", "2020-01 2020-09"),
        ("from the first to the second half of 2024", "2024-H1 2024-H2"),
        ("во 2 квартале 2025, чем в первом", "2025-Q2 2025-Q1"),
        ("this year against last", "this-year last-year"),
        ("летом 2020 года", "2020-06 2020-08"),
        ("winter 2023/24", "2023-12 2024-02"),
        ("выручка в 2021 к прошлому году", "2021 2020"),
        ("2020 yilda o'tgan yildagidan qancha ko'p", "2020 2019"),
        ("2020 versus last year", "2020 last-year"),
        ("с 2015 года рост к прошлому году", "2015 last-year"),
        ("в 1 квартале 25 года", "2025-Q1"),
        ("в марте 25 года", "2025-03"),
        ("more than half", "50%"),
        ("более трёх четвертей", "75%"),
        ("yarmidan ko'p", "50%"),
        ("5 per cent", "5%"),
        ("longer than an hour", "1"),
        ("дольше получаса", "0.5"),
        ("больше часов", ""),
        ("two and a half million", "2500000"),
        ("два с половиной", "2.5"),
        ("one hundred and twenty thousand", "120000"),
        ("one thousand and two thousand", "1000 2000"),
        ("between a hundred and two hundred", "100 200"),
        ("fifteen hundred", "1500"),
        ("1'000", "1000"),
        ("top 5 by 10 million", "5 10000000"),
        ("ундан катта", ""),
        ("ўндан катта", "10"),
    ],
)
def test_idioms(text, expected):
    assert found(text) == expected


def test_a_word_that_the_table_has_stays_a_word():
    assert found("summer 2016", ["summer"]) == "2016"
    assert [token.key for token in read_question("в 80-е", frozenset(["1980s"])).tokens][-1] == "1980s"


def test_a_season_is_its_months_only_in_a_table_of_dates():
    assert found("продажи зимой", ["date"]) == "month-12 month-2"
    assert found("sales in the summer", ["date"]) == "month-6 month-8"
    assert found("продажи зимой") == ""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("over 20 and under 30", "over|20|and|under|30"),
        ("over 500 and under 2000", "over|500|and|under|2000"),
        ("below 5 or above 10", "below|5|or|above|10"),
        ("less than 5 or more than 10", "less than|5|or|more than|10"),
        ("Bukhara and over 40", "bukhara|and|over|40"),
        ("65 and over", "65|or more"),
        ("65 and over 2020", "65|or more|2020"),
    ],
)
def test_a_second_bound_is_not_the_end_of_the_first(text, expected):
    assert "|".join(token.gloss for token in read_question(text).tokens) == expected
