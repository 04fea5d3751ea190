import pytest

from tez.engine import run_plan
from tez.guards.gate import Calibration
from tez.link import Linker
from tez.plan.notation import parse_plan
from tez.planner.proposal import Proposal
from tez.reading import open_table
from tez.review import Reviewer

PAY = "[Maosh, ming so'm]"
ASSETS = "[Активы, млрд сум]"
HALF = Calibration(model="", bias=0, weights={"log_odds": 1}, threshold=0.5)


def review(path, question, notation, probability=0.99, **settings):
    reviewer = Reviewer(Linker(open_table(path)), **{"calibration": HALF} | settings)
    proposal = Proposal(plan=parse_plan(notation), probability=probability)
    reply = reviewer.review(proposal, reviewer.linker.link(question), None)
    return reply if reply.status == "answer" else reviewer.with_options(reply, ())


def codes(reply):
    return {reason.code for reason in reply.reasons}


@pytest.mark.parametrize(
    ("question", "notation", "code"),
    [
        ("salary of people over 40", f"avg {PAY}", "unused_literal"),
        ("salary in Bukhara", f"avg {PAY}", "unused_literal"),
        ("salary except Bukhara", f'where [Shahar] = "Buxoro" avg {PAY}', "unused_negation"),
        (
            "salary except Bukhara, age under 50",
            f'where [Shahar] = "Buxoro" where [Yosh] < 50 avg {PAY}',
            "unused_negation",
        ),
        ("salary in Bukhara", f'where [Shahar] != "Buxoro" avg {PAY}', "operator_mismatch"),
        ("lowest salary", f"max {PAY}", "operator_mismatch"),
        ("top 5 by salary with age over 5", f"top 5 {PAY}", "unused_literal"),
        ("how many have a share above 1%", "count", "unused_literal"),
        ("salary over 5000 dollars", f"where {PAY} > 5000", "unused_literal"),
        ("average salary by department", f"avg {PAY}", "unused_column"),
        ("average salary", "avg [Yosh]", "unused_column"),
        ("salary in Termez", f"avg {PAY}", "unknown_word"),
        ("salary in Tashkent", f'where [Shahar] = "Toshkent shahri" avg {PAY}', "ambiguous_value"),
        ("how many men", "where [JINS] = 1 count", "unknown_code"),
        ("hired in 2010", "where [Ishga kirgan sana] = @2010", "period_outside"),
        ("salary over 40", f"where {PAY} > 40 count", "filter_kept_all"),
        ("women in the warehouse", 'where [JINS] = 2 where [Bo\'lim] = "Ombor" count', "empty_result"),
        ("age by department", "by [Bo'lim] sum [Yosh]", "meaningless_sum"),
    ],
)
def test_a_doubtful_plan_is_held_with_its_reason_and_no_rows(staff_file, question, notation, code):
    reply = review(staff_file, question, notation)
    assert code in codes(reply)
    assert (reply.status, list(reply.rows)) == ("confirm", [])
    assert reply.messages


@pytest.mark.parametrize(
    ("question", "notation"),
    [
        ("salary of women over 30", f"where [JINS] = 2 where [Yosh] > 30 avg {PAY}"),
        ("salary except Bukhara", f'where [Shahar] != "Buxoro" avg {PAY}'),
        ("top 2 by salary over 5 mln so'm", f"where {PAY} > 5000 top 2 {PAY}"),
    ],
)
def test_a_plan_that_accounts_for_the_question_is_answered(staff_file, question, notation):
    assert review(staff_file, question, notation).status == "answer"


@pytest.mark.parametrize(
    ("question", "notation", "found"),
    [
        ("lowest maximum", "min [Max price]", set()),
        ("maximum of max price", "show [Max price]", {"operator_mismatch"}),
        ("pupils in grades 5-11", "sum [Pupils 5-11]", set()),
        ("pupils over 12", "sum [Pupils 5-11]", {"unused_literal"}),
        ("what is the last year covered", "max [Year]", set()),
        ("do urban have more pupils than not urban", "by [Urban] avg [Pupils 5-11]", set()),
        ("pupils by year, not urban", "by [Year] avg [Pupils 5-11]", {"unused_negation", "unused_column"}),
    ],
)
def test_words_that_a_header_or_a_pair_of_groups_accounts_for(tmp_path, question, notation, found):
    path = tmp_path / "towns.csv"
    path.write_text(
        "Year,Max price,Pupils 5-11,Urban\n2020,5,300,yes\n2021,7,200,no\n2021,8,250,yes\n", encoding="utf-8"
    )
    assert codes(review(path, question, notation)) == found


def test_a_bound_on_ranges_needs_every_range_within_it(tmp_path):
    path = tmp_path / "people.csv"
    path.write_text("Age,People\n18-24,5\n25-34,7\n35-49,9\n50+,4\n", encoding="utf-8")
    assert codes(review(path, "people aged under 35", 'where [Age] = "18-24" sum [People]')) == {
        "unused_literal"
    }
    assert (
        review(path, "people aged under 35", 'where [Age] = "18-24" "25-34" sum [People]').status == "answer"
    )


@pytest.mark.parametrize(
    ("question", "test", "found"),
    [
        ("since July 2021", "[Year] >= @2021-07", {"period_too_fine"}),
        ("in July 2021", "[Year] = @2021-07", {"period_too_fine"}),
        ("except July 2021", "[Year] != @2021-07", {"period_too_fine"}),
        ("in winter 2020/21", "[Year] between @2020-12 @2021-02", {"period_too_fine"}),
        ("last month", "[Year] = @last-month", {"period_too_fine"}),
        ("since January 2021", "[Year] >= @2021-01", set()),
        ("until December 2021", "[Year] <= @2021-12", set()),
        ("from January 2020 to December 2021", "[Year] between @2020-01 @2021-12", set()),
        ("in the last 2 years", "[Year] = @last-2-years", set()),
        ("in Q1 2021", "[Year] = @2021 where [Quarter] = 1", set()),
        ("in Q1 2021", "[Quarter] = 1", {"unused_literal"}),
    ],
)
def test_part_of_a_year_is_not_taken_for_all_of_it_nor_for_every_year(tmp_path, question, test, found):
    path = tmp_path / "sales.csv"
    rows = "".join(f"{2020 + n // 4},{n % 4 + 1},{n * 7}\n" for n in range(12))
    path.write_text("Year,Quarter,Sales\n" + rows, encoding="utf-8")
    assert codes(review(path, f"sales {question}", f"where {test} sum [Sales]")) == found


@pytest.mark.parametrize(
    ("question", "wrong", "right"),
    [
        ("how many countries", "count", "distinct [country_name]"),
        ("average pay by country", "avg [pay]", "by [country_name] avg [pay]"),
        (
            "pay by year since 2021",
            "where [year] >= @2021 avg [pay]",
            "where [year] >= @2021 by [year] avg [pay]",
        ),
        ("average pay of married", "avg [pay]", "where [married] = 1 avg [pay]"),
        ("средняя зарплата по ремёслам", "avg [pay]", None),
        ("delete rows with pay over 6", "where [pay] > 6", None),
    ],
)
def test_a_plan_that_passes_over_part_of_the_question_is_held(tmp_path, question, wrong, right):
    path = tmp_path / "pay.csv"
    rows = "Chad,2020,1,5\nChad,2021,0,6\nChad,2021,0,4\nPeru,2021,1,7\nPeru,2022,0,8\nPeru,2022,1,9\n"
    path.write_text(f"country_name,year,married,pay\n{rows}", encoding="utf-8")
    assert review(path, question, wrong).status == "confirm"
    assert right is None or review(path, question, right).status == "answer"


def test_a_number_that_only_ends_a_header_must_have_its_effect(tmp_path):
    path = tmp_path / "people.csv"
    path.write_text("country_code_3,people\nUZB,5\nKAZ,7\nTJK,2\nKGZ,1\n", encoding="utf-8")
    assert "unused_literal" in codes(review(path, "3 countries with most people", "top [people]"))


def test_none_is_an_answer_when_every_word_linked(staff_file):
    reply = review(staff_file, "age over 90", "where [Yosh] > 90")
    assert (reply.status, [note.code for note in reply.notes]) == ("answer", ["none_found"])


def test_balances_are_not_summed_across_dates_and_the_latest_is_offered(balances_file):
    reply = review(balances_file, "общие активы", f"sum {ASSETS}")
    assert codes(reply) == {"balance_across_dates"}
    assert list(run_plan(reply.options[0].plan, reply.outcome.table).rows) == [(1008,)]


@pytest.mark.parametrize(
    "notation", [f"by [Дата] sum {ASSETS}", f"by year [Дата] sum {ASSETS}", f"avg {ASSETS}"]
)
def test_balances_are_summed_within_a_date(balances_file, notation):
    assert review(balances_file, "активы", notation).status == "answer"


@pytest.mark.parametrize(
    ("question", "notation"),
    [
        ("сколько банков", "count"),
        ("топ 3 по активам кроме Нур банка", f'where [Банк] != "Нур банк" top 3 {ASSETS}'),
        ("активы нарастающим итогом", f"by [Дата] sum {ASSETS} running #1"),
    ],
)
def test_items_that_repeat_on_each_date_are_not_counted_again(balances_file, question, notation):
    assert codes(review(balances_file, question, notation)) & {"rows_across_dates", "balance_across_dates"}


def test_months_are_not_compared_with_days(tmp_path):
    path = tmp_path / "loans.csv"
    path.write_text("Days overdue\n0\n5\n120\n", encoding="utf-8")
    assert codes(review(path, "просрочка более 3 месяцев", "where [Days overdue] > 3")) == {"other_unit"}


def test_each_value_that_a_name_fits_is_offered_and_then_both(staff_file):
    reply = review(staff_file, "salary in Tashkent", f'where [Shahar] = "Toshkent shahri" sum {PAY}')
    totals = {run_plan(option.plan, reply.outcome.table).rows[0][0] for option in reply.options}
    assert totals == {9500, 8100, 17600}


def test_amounts_in_different_currencies_are_not_added(tmp_path):
    path = tmp_path / "payments.csv"
    path.write_text("Amount (mln),Currency\n5,USD\n7,UZS\n9,USD\n", encoding="utf-8")
    assert codes(review(path, "total amount", "sum [Amount (mln)]")) == {"mixed_currencies"}
    assert review(path, "total amount by currency", "by [Currency] sum [Amount (mln)]").status == "answer"


def test_the_gate_holds_an_unlikely_plan_unless_it_is_switched_off(staff_file):
    assert codes(review(staff_file, "how many", "count", 0.3)) == {"low_confidence"}
    assert review(staff_file, "how many", "count", 0.3, guards=("validator", "accounting")).status == "answer"


def test_a_model_without_a_calibration_never_answers_outright(staff_file):
    assert codes(review(staff_file, "how many", "count", calibration=None)) == {"uncalibrated"}


@pytest.fixture(scope="module")
def book_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("book") / "book.csv"
    path.write_text(
        "Дата,Сезон,Работник,Валюта,Сумма кредита,Остаток (экв.),Дни просрочки\n"
        "2024-03-01,2023,1,USD,10,900,0\n2024-09-01,2024,2,UZS,500,400,12\n"
        "2025-02-01,2024,2,UZS,700,100,95\n2025-08-01,2025,3,USD,20,800,0\n2025-09-01,2025,1,UZS,5,5,3\n",
        encoding="utf-8",
    )
    return path


@pytest.mark.parametrize(
    ("question", "wrong", "right", "code"),
    [
        ("jami nechta kredit bor", "sum [Сумма кредита]", "count", "operator_mismatch"),
        (
            "count in the 2024 season",
            "where [Дата] = @2024 count",
            "where [Сезон] = @2024 count",
            "unused_column",
        ),
        (
            "сколько с остатком от 100 до 500",
            "where [Остаток (экв.)] <= 100 where [Остаток (экв.)] <= 500 count",
            "where [Остаток (экв.)] between 100 500 count",
            "unused_literal",
        ),
    ],
)
def test_a_misreading_is_held_and_the_true_reading_is_not(book_file, question, wrong, right, code):
    assert code in codes(review(book_file, question, wrong))
    assert review(book_file, question, right).status == "answer"


def test_an_identifier_that_the_table_lacks_is_not_answered_with_none(book_file):
    assert codes(review(book_file, "работник 7", "where [Работник] = 7")) == {"empty_result"}


@pytest.mark.parametrize("column", ["Остаток (экв.)", "Дни просрочки"])
def test_converted_amounts_and_days_add_up_across_currencies(book_file, column):
    assert review(book_file, column, f"sum [{column}]").status == "answer"


@pytest.mark.parametrize(
    ("question", "notation", "expected"),
    [
        ("sales by product type", "by [Product] sum [Sales]", {"unknown_word"}),
        ("sales by product", "by [Product] sum [Sales]", set()),
        ("which products are risky", "unique [Product]", {"unknown_word"}),
        ("which products are there", "unique [Product]", set()),
    ],
)
def test_every_item_is_no_answer_about_their_kinds(tmp_path, question, notation, expected):
    path = tmp_path / "sales.csv"
    path.write_text("Product,Sales\n" + "".join(f"P{n % 40},{n}\n" for n in range(80)), encoding="utf-8")
    assert codes(review(path, question, notation)) == expected


def test_a_header_that_may_be_a_count_or_money_is_not_added_across_currencies(tmp_path):
    path = tmp_path / "loans.csv"
    path.write_text("Kredit miqdori,Valyuta\n500,USD\n7000,UZS\n900,USD\n", encoding="utf-8")
    assert codes(review(path, "jami kredit miqdori", "sum [Kredit miqdori]")) == {"mixed_currencies"}
