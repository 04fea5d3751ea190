from datetime import date, datetime
from decimal import Decimal

import pytest

from tez.engine import run_plan
from tez.explain import column_labels, explain_plan, format_cell
from tez.language.tokens import LANGUAGES
from tez.plan.notation import parse_plan
from tez.plan.steps import Plan

UNITS = ("day", "week", "month", "quarter", "half", "year")
PERIODS = [
    *(
        "2024",
        "2024-H1",
        "2024-Q1",
        "2024-01",
        "2024-01-15",
        "month-1",
        "quarter-1",
        "half-1",
        "day-01-15",
        "weekday-1",
    ),
    *(
        form.format(unit)
        for unit in UNITS
        for form in ("this-{}", "last-{}", "next-{}", "last-3-{}s", "{}-to-date")
    ),
]
PARTS = ("year", "quarter", "month", "week", "day", "monthofyear", "monthday", "weekday", "hour")
ORDERINGS = ("<", "<=", ">", ">=")
# Every tool, operator and expression; no two of them mean the same.
PLANS = [
    "all",
    *(f"where [age] {op} {value}" for op in ("=", "!=", *ORDERINGS) for value in ("40", "avg [age]")),
    *(f"where [opened] {op} @2024-01" for op in ("!=", *ORDERINGS)),
    *(f"where [opened] = @{period}" for period in PERIODS if period != "day-to-date"),
    *(f'where [city] {op} "N"' for op in ("contains", "lacks", "starts", "ends", '= "X"', '!= "X"')),
    *(f"by {part} [closed] count" for part in PARTS),
    *(f"{word} [due]" for word in ("sum", "avg", "median", "min", "max", "distinct")),
    *(f"compute [due] {op} ([age] + 1)" for op in ("+", "-", "*", "/", "pct", "vs")),
    "where [city] empty or [age] filled and [age] between 30 40",
    "where [opened] between @month-11 @month-2",
    "where [opened] != @2023 @2024-Q2",
    "where [mo] >= @quarter-2",
    'where [{x} [b]]] = "{0}"',
    "compute [closed] - [opened] top 3 #1",
    "wavg [age] [due] min [opened] max [opened] sum ([due] * [age])",
    'sum [due] if [city] = "Xiva" / count',
    "share count if [sex] = 2 share sum [due] if [age] > 40",
    "delta sum [due] [yr] 2023 2024 growth avg [due] [opened] @2024-01 @2024-02",
    "by bands [age] 30 50 every [due] 0.5 count",
    "by [city] count where #1 > avg #1 desc #1 asc [city]",
    "by month [opened] [city] sum [due] change #1 change% #1 running #1 portion #1 per [opened]",
    "by month [opened] sum [due] avg #1",
    "bottom [opened] per [city] show [city] [age]",
    "top rank 2 [age]",
    "running [due] portion [due] first 5 unique [city]",
]


def explained(text, table, language):
    return explain_plan(parse_plan(text), table, language)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_plan_gets_its_own_sentences_and_unique_labels(deposits, language):
    seen = {}
    for text in PLANS:
        plan = parse_plan(text)
        sentences = tuple(explain_plan(plan, deposits, language))
        assert len(sentences) == max(len(plan.steps), 1), text
        assert all(each.endswith(".") and not each[0].islower() for each in sentences), text
        assert seen.setdefault(sentences, text) == text
        outcome = run_plan(plan, deposits)
        assert len(set(column_labels(outcome, deposits, language))) == len(outcome.fields), text


@pytest.mark.parametrize(
    ("text", "language", "sentence"),
    [
        ("where [age] > 40", "uz_latin", "«age» qiymati 40 dan katta bo‘lgan qatorlar qoldiriladi."),
        ("where [age] > [due]", "uz_cyrillic", "«age» қиймати «due»дан катта бўлган қаторлар қолдирилади."),
        ("where [age] > avg [age]", "ru", "Остаются строки, где «age» больше, чем среднее значение «age»."),
        ("where [opened] > @2023", "en", "Keep the rows where “opened” is later than 31 Dec 2023."),
        ("where [yr] = @last-year", "en", "Keep the rows where “yr” is last year (2023)."),
        ("where [yr] = @2024-03", "en", "Keep the rows where “yr” is 2024."),
        ("top 2 [age]", "ru", "Остаются 2 строки с наибольшим значением «age»."),
        ("top 5 [age]", "ru", "Остаются 5 строк с наибольшим значением «age»."),
        ("top [opened]", "en", "Keep the row with the latest “opened”."),
        ("share count if [age] < 40", "en", "Work out the percentage of rows where “age” is less than 40."),
    ],
)
def test_sentences(deposits, text, language, sentence):
    assert explained(text, deposits, language) == [sentence]


@pytest.mark.parametrize(
    ("text", "language", "part"),
    [
        ("where [opened] = @last-month", "ru", "прошлый месяц (01.02.2024 – 29.02.2024)"),
        ("where [opened] = @year-to-date", "en", "(1 Jan 2024 – 10 Mar 2024)"),
        ("where [sex] = 2", "ru", "2 (женщина)"),
        ("where [sex] != 2", "uz_latin", "2 (ayol)"),
        ("sum [due] pct sum [Сумма, USD]", "en", "“NPL” (in the glossary: the sum of “due” as a percentage"),
        ("by bands [age] 25 60 count", "en", "“generation”"),
        ('where [{x} [b]]] = "{0}"', "en", "“{x} [b]” is “{0}”"),
        ("where [due] > 1500000.125", "en", "1,500,000.125"),
    ],
)
def test_sentences_spell_out_what_the_plan_leaves_implicit(deposits, text, language, part):
    assert part in explained(text, deposits, language)[0]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("by [city] sum [due] portion #1", ["city", "Sum of due, USD", "Sum of due: share, %"]),
        (
            "sum [Сумма, USD] max ([closed] - [opened])",
            ["Sum of Сумма, USD", "Maximum (closed − opened), days"],
        ),
        ("by [Count] month [opened] count", ["Count", "Month (opened)", "Count (2)"]),
        ("sum [due] pct sum [Сумма, USD]", ["NPL, %"]),
    ],
)
def test_labels(deposits, text, labels):
    assert column_labels(run_plan(parse_plan(text), deposits), deposits, "en") == labels


@pytest.mark.parametrize(
    ("value", "language", "shown"),
    [
        (None, "en", ""),
        (1234567, "en", "1,234,567"),
        (2024, "en", "2024"),
        (Decimal("1234567.50"), "ru", "1\xa0234\xa0567,50"),
        (Decimal("9" * 35 + ".99"), "en", "99" + ",999" * 11 + ".99"),
        (35.485512, "uz_latin", "35,49"),
        (0.0000412, "en", "0.0000412"),
        (1200000.0, "en", "1,200,000"),
        (-0.0, "en", "0"),
        (date(2024, 3, 5), "ru", "05.03.2024"),
        (datetime(2024, 3, 5, 9, 30), "en", "5 Mar 2024 09:30:00"),
        ("1,5", "ru", "1,5"),
    ],
)
def test_cells(value, language, shown):
    assert format_cell(value, language) == shown


def test_a_field_tells_codes_and_weekdays_from_amounts(deposits):
    code, weekday, amount = run_plan(parse_plan("by [sex] weekday [opened] sum [due]"), deposits).fields
    shown = [
        format_cell(20208000, "en", code),
        format_cell(1, "en", weekday),
        format_cell(2024, "en", amount),
    ]
    assert shown == ["20208000", "Monday", "2,024"]


def test_a_line_break_in_a_value_does_not_start_a_new_step(deposits):
    step = {"tool": "filter", "args": {"column": "city", "op": "=", "value": "Nukus\r\n2. Xiva"}}
    (sentence,) = explain_plan(Plan.of({"steps": [step]}), deposits, "en")
    assert "“Nukus 2. Xiva”" in sentence
