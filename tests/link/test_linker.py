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
