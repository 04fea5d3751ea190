from decimal import Decimal

import pytest

from tez.language import read_question
from tez.plan.period import Period


def numbers(text):
    return [token.number for token in read_question(text).tokens if token.kind == "number"]


def periods(text):
    return [token.period for token in read_question(text).tokens if token.kind == "period"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,5 mln", "1500000"),
        ("10 тыс", "10000"),
        ("500k", "500000"),
        ("1 000 000", "1000000"),
        ("1,000.5", "1000.5"),
        ("below -5", "-5"),
        ("yarim million", "500000"),
        ("полтора", "1.5"),
        ("beshta", "5"),
        ("ikki yuz yigirma besh ming", "225000"),
        ("более ста", "100"),
        ("двух", "2"),
        ("zero", "0"),
        ("half a million", "500000"),
        ("10-20", "10 20"),
        ("10 va 20 trln", "10e12 20e12"),
        ("от 1 до 5 млн", "1e6 5e6"),
        ("от 500 до 1 млн", "500 1e6"),
        ("10 dan 20 mlngacha", "1e7 2e7"),
        ("more than twice", "2"),
        ("пятизвёздочные", "5"),
        ("under-30s", "30"),
        ("the 1990s", "1990 1999"),
        ("30/60/90", "30 60 90"),
        ("taller than 300m", "300"),
        ("revenue over 3m", "3e6"),
        ("top10", "10"),
        ("har bir mijoz", ""),
        ("which one is first", ""),
        ("loans on time, in millions", ""),
        ("A-1023 B2B CA-2019-15 85123A", ""),
    ],
)
def test_numbers(text, expected):
    assert numbers(text) == [Decimal(number) for number in expected.split()]


@pytest.mark.parametrize("text", ["второй", "ikkinchi", "2nd", "2-й"])
def test_ordinals(text):
    (token,) = read_question(text).tokens
    assert (token.number, token.ordinal) == (2, True)


@pytest.mark.parametrize("text", ["15%", "15 foiz", "15 процентов"])
def test_percentages(text):
    (token,) = read_question(text).tokens
    assert (token.number, token.percent) == (15, True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("01.02.24", "2024-02-01"),
        ("12/31/2020", "2020-12-31"),
        ("31.02.2024", ""),
        ("March 5th 2020", "2020-03-05"),
        ("2025-yil 1-yanvardagi", "2025-01-01"),
        ("2026 йил 1 январь", "2026-01-01"),
        ("I и II квартал 2023", "2023-Q1 2023-Q2"),
        ("2-chorak", "quarter-2"),
        ("в 1-м квартале", "quarter-1"),
        ("2024Q1", "2024-Q1"),
        ("Q3 2024", "2024-Q3"),
        ("первое полугодие 2022", "2022-H1"),
        ("2026 yil boshida", "2026-01-01"),
        ("на начало 2026", "2026-01-01"),
        ("end of February 2024", "2024-02-29"),
        ("1 to 15 March 2011", "2011-03-01 2011-03-15"),
        ("March 1 to 15, 2011", "2011-03-01 2011-03-15"),
        ("2020-2022", "2020 2022"),
        ("from November to February 2021", "2020-11 2021-02"),
        ("September bill over 2000", "month-9"),
        ("sales in 2020 and 2021 for March", "month-3"),
        ("May I see sales in May", "month-5"),
        ("по понедельникам", "weekday-1"),
        ("o'tgan yil", "last-year"),
        ("с начала года", "year-to-date"),
        ("last 30 days", "last-30-days"),
        ("joriy yilgi", "this-year"),
        ("oldingi oydagi", "last-month"),
        ("в предыдущем году", "last-year"),
        ("previous quarter", "last-quarter"),
        ("депозиты Коканда на 1 марта 2025", "2025-03-01"),
        ("weekend", "weekday-6 weekday-7"),
        ("yesterday", "last-day"),
        ("top 3 quarters", ""),
    ],
)
def test_periods(text, expected):
    assert [Period(period=period).period for period in periods(text)] == expected.split()


def test_a_year_is_a_number_until_a_year_word_says_otherwise():
    (bare,), (named,) = read_question("2024").tokens, read_question("2024-yildan").tokens
    assert (bare.kind, bare.number, bare.period) == ("number", 2024, "2024")
    assert (named.kind, named.number, named.period, named.endings) == ("period", 2024, "2024", ("from",))


def test_a_trailing_period_keeps_its_count():
    (token,) = read_question("oxirgi beshta kun").tokens
    assert (token.period, token.number) == ("last-5-days", 5)
