import pytest

from tez.link import Linker
from tez.reading import open_table


@pytest.fixture
def link(tmp_path):
    def linked(table, question, glossary=""):
        path = tmp_path / "table.csv"
        path.write_text(table.replace("|", "\n"), encoding="utf-8")
        path.with_suffix(".glossary.toml").write_text(glossary, encoding="utf-8")
        return Linker(open_table(path)).link(question)

    return linked


def sure_columns(links):
    return {mention.column for mention in links.mentions if mention.is_sure}


def values(links):
    return {value for literal in links.literals for found in literal.values.values() for value in found}


@pytest.mark.parametrize(
    ("table", "question", "columns"),
    [
        ("Sales,Profit|5,1|7,2", "umumiy savdo", {"Sales"}),
        ("trade_wage,farm_wage|5,1|7,2", "in trade, what is the typical wage", {"trade_wage"}),
        ("country_name,country_code|Peru,PE|Chad,TD", "list the countries", {"country_name"}),
        ('Район,"Жилая площадь, кв. м"|А,50|Б,70', "average living area", {"Жилая площадь, кв. м"}),
        ("Region,SurfaceArea|North,5|South,7", "largest area", set()),
        ("l2_cache,l3_cache|1,8|2,16", "largest L3 cache", {"l3_cache"}),
        ("high,low,close|9,1,5|8,2,6", "закрытие выше 5", {"close"}),
        ("Год,Стаж|2020,5|2021,25", "стаж больше 20 лет", {"Стаж"}),
        ("Сумма кредита,Остаток|9,1|8,2", "остаток кредитов", {"Остаток"}),
        ("Женат,Стаж|да,5|нет,7", "list the maried", {"Женат"}),
        ("Площадь,Срок|9,1|8,2", "средняя плошадь по срокм", {"Площадь", "Срок"}),
        ("Yog'in,Shamol|9,1|8,2", "жами егин", {"Yog'in"}),
    ],
)
def test_the_columns_that_a_question_surely_names(link, table, question, columns):
    assert sure_columns(link(table, question)) == columns


@pytest.mark.parametrize(
    ("table", "question", "found"),
    [
        ("Район,Цена|Кроуфорд,5|Сомерсет,7", "prices in crawford", {"Кроуфорд"}),
        ("Jinsi,Ball|ayol,5|erkak,7", "средний балл студенток", {"ayol"}),
        ("is_full_time,pay|yes,5|no,7", "pay of part time staff", {"no"}),
        ("PetType,Weight|cat,5|dog,7", "weight by type", set()),
        ("Socket,Cores|AM4,4|LGA,8", "more than 4 cores", set()),
        ("Работник,Категория|1,рабочий|2,служащий|2,служащий", "how many workers", set()),
        ('Валюта,"Остаток, млн сум"|UZS,5|USD,7', "остаток больше 6 млн сум", set()),
        ("Валюта,Остаток|UZS,5|USD,7", "остаток больше 6 млн сум", {"UZS"}),
    ],
)
def test_the_values_that_a_question_names(link, table, question, found):
    assert values(link(table, question)) == found


@pytest.mark.parametrize("question", ["сколько проблемных кредитов", "muammoli kreditlar soni"])
def test_a_taught_word_comes_before_a_guess(link, question):
    glossary = '[[terms]]\nwords = ["проблемный", "muammoli"]\ncolumn = "Дни"\nop = ">"\nvalue = 90'
    (literal,) = link("Качество,Дни|Безнадежный,400|Стандартный,0", question, glossary).literals
    assert (list(literal.terms), literal.values) == (["Дни"], {})
