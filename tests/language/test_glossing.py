import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tez.language import is_place_or_currency, language_of_headers, read_label, read_question, synonyms
from tez.plan.period import Period


def only(text, context=()):
    (token,) = read_question(text, frozenset(context)).tokens
    return token


def glosses(text):
    return [token.gloss for token in read_question(text).tokens]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("viloyatlar bo'yicha o'rtacha depozit", "uz_latin"),
        ("вилоятлар буйича уртача депозит", "uz_cyrillic"),
        ("средний balance по region", "ru"),
        ("average deposit in Toshkent", "en"),
    ],
)
def test_language(text, language):
    assert read_question(text).language == language


@pytest.mark.parametrize(
    ("text", "gloss"),
    [
        ("не менее", "at least"),
        ("ko'pi bilan", "at most"),
        ("no more than", "at most"),
        ("энг куп", "most"),
        ("самых больших", "largest"),
        ("наибольшей", "largest"),
        ("ne menee", "at least"),
        ("oyma-oy", "by each month"),
        ("кол-во", "count"),
        ("banklar", "banks"),
        ("страны", "countries"),
    ],
)
def test_gloss(text, gloss):
    assert only(text).gloss == gloss


def test_the_ends_of_a_russian_range():
    assert glosses("с 1 по 15 марта") == ["from", "day-03-01", "until", "day-03-15"]


def test_other_becomes_except_after_from():
    assert glosses("boshqa banklar")[0] == "other"
    assert read_question("Agrobankdan boshqa").tokens[-1].use == "negation"


def test_a_homograph_follows_the_language_of_the_question():
    assert "lower" in glosses("foizi 5 dan past kreditlar")
    assert "past" in glosses("loans that are past due")


@pytest.mark.parametrize(
    "text", ["to'lamagan", "to'lanmagan", "невыданные", "zumrashtirilmagan", "кроме", "isn't"]
)
def test_negation_stays_visible(text):
    token = only(text)
    assert token.use == "negation" or "not" in token.endings


@pytest.mark.parametrize(
    ("text", "stem", "endings"),
    [
        ("Agrobankning", "agrobank", ("of",)),
        ("Капиталбанка", "kapitalbank", ()),
        ("Zorbex's", "zorbex", ("of",)),
    ],
)
def test_unknown_names_lose_their_endings(text, stem, endings):
    token = only(text)
    assert (token.gloss, token.endings, token.known) == (stem, endings, False)
    assert stem in token.stems


def test_typos_are_mended_but_not_names_or_the_words_of_the_table():
    assert (only("custmers").gloss, only("custmers").corrected) == ("customers", True)
    assert not only("custmers", {"custmers"}).corrected
    assert not read_question("sales of Custmers").tokens[-1].corrected


def test_quotations_are_told_from_apostrophes():
    tokens = read_question("'Qo'qon' va «Ipak yo'li» bo'yicha o'rtacha").tokens
    assert [token.text for token in tokens if token.kind == "quoted"] == ["Qo'qon", "Ipak yo'li"]


@pytest.mark.parametrize(
    ("text", "senses"), [("тенге", ("tenge", "kzt")), ("Германия", ("germany", "de", "deu"))]
)
def test_places_and_currencies_carry_their_codes(text, senses):
    assert only(text).senses[: len(senses)] == senses
    assert is_place_or_currency(only(text))


@pytest.mark.parametrize(
    ("label", "gloss"),
    [
        ("BILL_AMT1", "bill amount 1"),
        ("loanamt", "loan amount"),
        ("lifeexpectancy", "life expectancy"),
        ("InvoiceNo", "invoice number"),
        ("Foiz stavkasi", "interest rate"),
        ("Сентябрь", "september"),
        ("custmers", "custmers"),
    ],
)
def test_labels(label, gloss):
    assert " ".join(token.gloss for token in read_label(label)) == gloss


@pytest.mark.parametrize(
    ("label", "gloss"),
    [
        ("area_m2", "area square meter"),
        ("temp_c", "temperature c"),
        ("n_passed", "n passed"),
        ("pH", "ph"),
        ("ndeaths", "n deaths"),
        ("unheated", "not heat"),
    ],
)
def test_a_label_gains_no_meaning_and_loses_none(label, gloss):
    assert " ".join(token.gloss for token in read_label(label)) == gloss


def test_a_letter_keeps_what_it_may_stand_for():
    assert "female" in read_label("F")[0].senses


@pytest.mark.parametrize(
    ("headers", "gloss", "other_sense"),
    [
        (["Туман", "Ташкилот", "Ўрнатилган"], "district", "fog"),
        (["Туман", "Осадки", "Влажность"], "fog", "district"),
        (["bal", "branch", "opened"], "balance", "score"),
    ],
)
def test_the_other_headers_decide_a_short_one(headers, gloss, other_sense):
    (token,) = read_label(headers[0], language_of_headers(headers))
    assert token.gloss == gloss
    assert other_sense in token.senses


@pytest.mark.parametrize("word", ["tashkil", "nazar", "qayta", "belgila", "borgan", "marraga"])
def test_real_uzbek_words_are_not_mended(word):
    assert not any(token.corrected for token in read_question(f"qaysi {word}").tokens)


@pytest.mark.parametrize(
    ("word", "sense"),
    [("shallowest", "shallow"), ("fattiest", "fatty"), ("резервного", "reserve"), ("bo'yi", "height")],
)
def test_derived_words_reach_their_root(word, sense):
    assert sense in only(word).senses


@pytest.mark.parametrize(
    ("text", "gloss"),
    [
        ("сколько денег", "how much"),
        ("сколько клиентов", "how many"),
        ("kichik banklar", "small"),
        ("5 dan kichik kreditlar", "smaller"),
    ],
)
def test_a_gloss_follows_its_company(text, gloss):
    assert gloss in glosses(text)


def test_a_currency_after_a_number_is_a_unit_unless_the_table_has_it():
    assert read_question("свыше 500 долларов").tokens[-1].use == "function"
    assert read_question("свыше 500 долларов", frozenset({"usd"})).tokens[-1].use == "content"


def test_weekend_stays_a_word_when_the_table_has_it():
    assert only("выходные", {"weekend"}).kind == "word"


def test_an_adjective_reaches_its_measure_but_not_its_opposite():
    assert "temperature" in synonyms("coldest")
    assert "hot" not in synonyms("cold") | synonyms("temperature")


def test_synonyms_go_both_ways():
    assert "client" in synonyms("customer")
    assert "customer" in synonyms("client")


FRAGMENTS = (
    "1 15 0 2024 1,5 31.12.99 0000-00-00 may mart yil dan chi va to - , ' % mln half I кв с конец last q1 İ ²"
)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.text(max_size=20) | st.lists(st.sampled_from(FRAGMENTS.split()), max_size=8).map(" ".join))
def test_any_text_gives_ordered_tokens_and_real_periods(text):
    for tokens in (read_question(text).tokens, read_label(text)):
        span = (0, 0)
        for token in tokens:
            # The parts of a compound share its place.
            assert span == (token.start, token.end) or span[1] <= token.start < token.end <= len(text)
            span = (token.start, token.end)
            if token.period:
                Period(period=token.period)
