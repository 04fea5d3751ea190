import pytest

from tez.language import read_label, read_question


def said(text, context=()):
    tokens = read_question(text, frozenset(context)).tokens
    return " ".join(word for token in tokens for word in (token.gloss, *token.endings))


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("100 dan arzon uylar", "100 from cheaper houses"),
        ("arzon uylar", "cheap houses"),
        ("qaysi biri yengilroq", "which lighter"),
        ("qaysi biri kamroq", "which less"),
        ("65 yoshdan kattalar", "65 age from greater"),
        ("narxi 5 dan oshgan", "price 5 from exceeding"),
        ("narxi necha foiz oshgan", "price what percent increase"),
        ("vazni 90 va undan og'ir", "weight 90 or more"),
        ("narxni 60 ga bo'lib", "price 60 to divide"),
        ("uyga ega bo'lib", "house to having be"),
        ("narx kamayib ketgan", "price decrease do"),
        ("uy qancha turadi", "house how much cost"),
        ("uyda turadi", "house in stay"),
        ("kattasidan boshlab", "descending"),
        ("arzonlari qaysi", "cheap which"),
    ],
)
def test_the_word_before_settles_the_meaning(text, english):
    assert said(text) == english


@pytest.mark.parametrize("text", ["hammasi birga", "unda nechta", "kechasi ishlaydi", "ундан нечта"])
def test_words_that_only_look_like_numbers_or_days(text):
    assert all(token.kind == "word" for token in read_question(text).tokens)


def test_flour_or_ten():
    assert said("ун нархи канча", {"flour"}).startswith("flour")
    assert said("ун минг сумдан куп").startswith("10000")
    assert said("унта вилоят нечта", {"flour"}).startswith("10")


@pytest.mark.parametrize("text", ["AgroMash foydasi qancha", "tizimlamasi qancha"])
def test_no_negation_is_invented(text):
    assert "not" not in said(text).split()


@pytest.mark.parametrize(("text", "negation"), [("қарзи йўқлар", "no"), ("изохи йук", "no")])
def test_no_negation_is_lost(text, negation):
    assert negation in said(text).split()


def test_mending_keeps_a_negation():
    assert said("arxivlanmagan hujjatlar nechta").split()[1] == "not"


def test_a_negated_phrase_names_the_column_it_negates():
    assert said("turmushga chiqmagan") == "single"
    assert said("turmushga chiqmagan", {"married"}) == "married not"


def test_a_table_does_not_bend_a_plain_word():
    assert said("eng yosh o'yinchi", {"game"}) == "youngest player"
    assert said("uchtasini qoldir", {"lake"}) == "3 leave"


def test_the_spoken_plural():
    assert said("mijozla nechta") == "customers how many"
    assert said("shahar bo'yicha guruhla", {"group"}) == "city by group"


def test_hectares_in_a_header():
    assert [token.gloss for token in read_label("Maydon, ga", "uz_latin")] == ["area", "hectare"]


def test_inflected_words_outweigh_a_name():
    assert read_question("And tizmasidagi vulqonlar").language == "uz_latin"


def test_two_slips_make_no_operation():
    assert "cumulative" not in said("qaysi jadallangan")
