import pytest

from tez.language import read_question

TABLE = frozenset({"age", "height", "weight", "medium", "wage"})


@pytest.mark.parametrize(
    ("text", "gloss"),
    [
        ("кому за 60", "who over 60"),
        ("выручка за 20 лет", "revenue for 20 years"),
        ("купили за 50", "buy for 50"),
        ("кому нет тридцати", "who under 30"),
        ("до 1950 года", "before 1950"),
        ("не позже 1950 года", "until 1950"),
        ("до конца мая 2020", "until 2020-05-31"),
        ("кто получает больше 500", "who earn more 500"),
        ("кто получает пособие", "who receive benefit"),
        ("минимум 3 года", "at least 3 years"),
        ("дети до 5 лет", "children under 5 years"),
        ("от 15 дней", "at least 15 days"),
        ("от 15 до 20", "from 15 until 20"),
        ("ниже 10 или выше 100", "below 10 or above 100"),
        ("старше 40 и больше 3 детей", "older 40 and more 3 children"),
        ("трое и больше детей", "3 or more children"),
        ("300 и дороже", "300 or more expensive"),
        ("выручка на сотрудника", "revenue per employee"),
        ("расходы на детей", "expenses on children"),
        ("врачей на 1000 жителей", "doctors per 1000 residents"),
        ("выросло на 1000 жителей", "grow on 1000 residents"),
        ("самого опытного", "most experienced"),
        ("тяжелее всех", "heaviest"),
        ("второй по величине", "2 largest"),
        ("выше среднего", "above average"),
        ("средний рост", "average height"),
        ("сколько лет матерям", "how old mothers"),
        ("сколько лет учились", "how many years study"),
        ("сколько раз платили", "how many times pay"),
    ],
)
def test_a_russian_word_follows_its_neighbours(text, gloss):
    assert " ".join(token.gloss for token in read_question(text, TABLE).tokens if token.gloss) == gloss


@pytest.mark.parametrize(
    ("word", "sense"),
    [("работница", "employee"), ("горожанка", "urban"), ("малообразованный", "low educated")],
)
def test_a_derived_word_reaches_a_listed_one(word, sense):
    assert sense in read_question(word).tokens[0].senses
