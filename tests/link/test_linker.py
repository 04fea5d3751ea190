import pytest

from tez.link import Linker
from tez.reading import open_table
from tez.table.schema import MAX_LISTED_VALUES

PAY = "Maosh, ming so'm"


@pytest.fixture(scope="module")
def linker(staff_file):
    return Linker(open_table(staff_file))


def values_in(links):
    return {name: found for literal in links.literals for name, found in literal.values.items()}


@pytest.mark.parametrize(
    "question", ["average salary", "средняя зарплата", "ўртача маош", "ortacha ish haqi"]
)
def test_a_column_is_found_in_any_language(linker, question):
    assert PAY in {mention.column for mention in linker.link(question).mentions}


@pytest.mark.parametrize(
    "question", ["staff in Samarkand", "в Самарканде", "Самарқанддаги ходимлар", "samarqantda"]
)
def test_a_name_is_found_across_scripts_endings_and_slips(linker, question):
    assert values_in(linker.link(question))["Shahar"] == ("Samarqand",)


def test_a_value_is_found_through_its_meaning(linker):
    assert values_in(linker.link("сколько человек на складе"))["Bo'lim"] == ("Ombor",)


def test_a_name_that_fits_two_values_keeps_both(linker):
    assert set(values_in(linker.link("salary in Tashkent"))["Shahar"]) == {
        "Toshkent shahri",
        "Toshkent viloyati",
    }


def test_a_glossary_term_is_found_in_another_form(linker):
    assert values_in(linker.link("ayollarning yoshi"))["JINS"] == (2,)


def test_a_name_that_the_table_lacks_stays_unlinked(linker):
    assert not linker.link("salary in Termez").literals


def test_a_name_is_found_among_more_values_than_are_listed(tmp_path):
    path = tmp_path / "clients.csv"
    names = [f"Client {number}" for number in range(MAX_LISTED_VALUES + 1)] + ["Зафар Тошматов"]
    path.write_text("Name,Debt\n" + "".join(f"{name},5\n" for name in names), encoding="utf-8")
    assert values_in(Linker(open_table(path)).link("Zafar Toshmatovning qarzi"))["Name"] == (
        "Зафар Тошматов",
    )


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    path = tmp_path_factory.mktemp("survey") / "survey.csv"
    names = ["Wright", "Alex", "Johnson", "Williams", "Blake"]
    regions, stores = ["NE", "MW", "S", "W"], ["conven", "super", "kiosk"]
    rows = [
        f"K-{n},{names[n % 5]},{n % 2},{regions[n % 4]},{stores[n % 3]},{['JPY', 'CHF'][n // 20]},"
        f"{n * 7.5},{n % 6},{n * 1.1}\n"
        for n in range(40)
    ]
    header = "contract,surname,female,region,format,currency,faminc,nkids,lnwage\n"
    path.write_text(header + "".join(rows), encoding="utf-8")
    return Linker(open_table(path))


@pytest.mark.parametrize(
    ("question", "column"),
    [
        ("средний доход семьи", "faminc"),
        ("average faminc", "faminc"),
        ("who has the most children", "nkids"),
        ("mean log wage", "lnwage"),
    ],
)
def test_a_run_together_header_is_found(survey, question, column):
    assert column in {mention.column for mention in survey.link(question).mentions if mention.is_sure}


@pytest.mark.parametrize(
    ("question", "column", "value"),
    [
        ("доход у Райта", "surname", "Wright"),
        ("Алекснинг даромади", "surname", "Alex"),
        ("сколько детей у Уильямса", "surname", "Williams"),
        ("доход Блейка", "surname", "Blake"),
        ("how many men", "female", 0),
        ("сколько мужчин", "female", 0),
        ("income in the midwest", "region", "MW"),
        ("доход на юге", "region", "S"),
        ("income in convenience stores", "format", "conven"),
        ("доход в Японии", "currency", "JPY"),
        ("show contract 15", "contract", "K-15"),
    ],
)
def test_a_value_is_found_by_sound_code_or_opposite(survey, question, column, value):
    assert values_in(survey.link(question))[column] == (value,)


@pytest.mark.parametrize("question", ["income of more than 15", "what would I earn"])
def test_a_number_or_a_pronoun_is_no_part_of_a_value(survey, question):
    assert all(literal.kind != "value" for literal in survey.link(question).literals)


@pytest.fixture(scope="module")
def banded(tmp_path_factory):
    path = tmp_path_factory.mktemp("banded") / "banded.csv"
    bands = ["<25", "25-34", "35-49", "50+"]
    rows = "".join(f"{bands[n % 4]},{n * 3.5}\n" for n in range(20))
    path.write_text("agegrp,price\n" + rows, encoding="utf-8")
    return Linker(open_table(path))


@pytest.mark.parametrize(
    ("question", "bands"),
    [
        ("people aged 35 and older", ("35-49", "50+")),
        ("люди моложе 35", ("<25", "25-34")),
        ("from 25 to 49", ("25-34", "35-49")),
        ("aged 34 or less", ("<25", "25-34")),
        ("aged 35 or less", ()),
        ("aged under 34", ()),
        ("aged 34 and older", ()),
        ("under 25 and from 50", ("<25", "50+")),
        ("older than 30", ()),
        ("price over 35", ()),
    ],
)
def test_a_bound_takes_in_whole_bands(banded, question, bands):
    literals = banded.link(question).literals
    assert tuple(band for each in literals for band in each.values.get("agegrp", ())) == bands


@pytest.mark.parametrize(
    ("question", "values", "count"),
    [
        ("under 6 months", "1-3 months,3-6 months,6-12 months", 2),
        ("under 6 years", "1-3 months,3-6 months,6-12 months", 0),
        ("under 6", "1-3 years,3-6 months,6-11 months", 0),
        ("over 5", "1-5 mln,5-10 mln,100-500 thousand", 0),
        ("over 35", "25 yoshgacha,25-35 yosh,35 yoshdan katta", 1),
        ("under 60", "до 30,от 30 до 59,60 и старше", 2),
        ("under 65", "18-39,40-64,18-64,65+", 0),
    ],
)
def test_a_bound_takes_in_no_bands_that_overlap_or_differ_in_unit(tmp_path, question, values, count):
    path = tmp_path / "terms.csv"
    rows = "".join(f"{value},{n * 3.5}\n" for n, value in enumerate(values.split(",") * 3))
    path.write_text("term,price\n" + rows, encoding="utf-8")
    literals = Linker(open_table(path)).link(question).literals
    bands = [each for each in literals if each.values and not each.partial]
    assert len(bands) == count


def test_a_superlative_hints_at_its_measure(banded):
    assert [(each.column, each.is_sure) for each in banded.link("the cheapest").mentions] == [
        ("price", False)
    ]
