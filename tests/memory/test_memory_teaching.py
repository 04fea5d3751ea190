import os

import pytest

import tez
from tez.memory import Lesson, Tutor, unexplained_codes
from tez.memory.lessons import with_lesson
from tez.table import glossary_beside, load_glossary, parse_glossary

COMMENTED = """# Kept by the retail team.
[columns]
Age = "yosh"  # in full years
Deposit = [
    "omonat",  # as the branches say
]

# Codes of the core system
[[terms]]
words = ["male"]  # since 2019
column = "SEX"
value = 1

# Units come last
[units]
Price = "USD"
"""


def values_in(session, question):
    return [literal.values for literal in session.link(question).literals]


@pytest.mark.parametrize(
    ("word", "forms"),
    [
        ("qarindosh", ["qarindoshlarning soni", "қариндошлар сони"]),
        ("бюджетник", ["сколько бюджетников", "доля среди бюджетниками"]),
        ("zorbik", ["how many zorbiks"]),
    ],
)
def test_a_taught_word_works_in_its_other_forms(session, tutor, word, forms):
    tutor.teach(Lesson(word, "sex", "2"))
    assert [values_in(session, form) for form in forms] == [[{"SEX": (2,)}]] * len(forms)


def test_one_suggestion_teaches_the_word_and_answers(clients, rows):
    with tez.open(clients, guards=("validator", "accounting")) as session:
        tutor, held = Tutor(session), session.ask("how many clients are Zorbik")
        unknown = tutor.suggest(held)[0]
        lesson = next(each for each in unknown.values if each.meaning == "SEX = 2")
        taught = tutor.teach(lesson, held)
    assert (unknown.word, taught.path) == ("Zorbik", glossary_beside(clients))
    assert list(taught.reply.rows) == [(sum(row["SEX"] == 2 for row in rows),)]


def test_comments_survive_and_a_word_has_one_meaning(clients):
    path = glossary_beside(clients)
    path.write_text(COMMENTED, encoding="utf-8")
    with tez.open(clients) as session:
        for lesson in [
            Lesson("возраст", "Age"),
            Lesson("вклад", "Deposit"),
            Lesson("erkak", "SEX", 1),
            Lesson("senior", "Age", "60", ">="),
            Lesson("senior", "Age", "65", ">="),
            Lesson("omonat", formula="price * quantity"),
        ]:
            Tutor(session).teach(lesson)
        assert session.table.glossary == load_glossary(path)
    written, glossary = path.read_text(encoding="utf-8"), load_glossary(path)
    for comment in ("retail team", "in full years", "core system", "since 2019", "Units come last"):
        assert comment in written
    assert glossary.columns == {"Age": ("yosh", "возраст"), "Deposit": ("вклад",)}
    assert [(term.words, term.value) for term in glossary.terms] == [
        (("male", "erkak"), 1),
        (("senior",), 65),
    ]
    assert glossary.measures[0].formula == "[Price] * [Quantity]"
    assert glossary.units == {"Price": "USD"}
    assert sorted(each.name for each in clients.parent.iterdir()) == ["clients.csv", path.name]


@pytest.mark.parametrize(
    "text",
    [
        'terms = [{words = "male", column = "SEX", value = 1}]\n',
        'columns.Age = ["yosh"]',
        "columns = {}\r\n",
        "",
    ],
)
def test_any_toml_layout_takes_a_lesson(text):
    text = with_lesson(with_lesson(text, Lesson('a "b"', "SEX", 2)), Lesson("c", "x.y ]"))
    glossary = parse_glossary(text)
    assert (glossary.terms[-1].words, glossary.columns["x.y ]"]) == (('a "b"',), ("c",))


def test_next_months_file_gets_the_words_and_carries_them_on(tutor, write_table):
    tutor.teach(Lesson("zorbik", "SEX", 2))
    later = write_table("february/export.csv")
    with tez.open(later) as session:
        assert values_in(session, "zorbik") == [{"SEX": (2,)}]
        assert "kept_glossary" in [notice.code for notice in session.table.notices]
        Tutor(session).teach(Lesson("blorp", "SEX", 1))
    assert len(load_glossary(glossary_beside(later)).terms) == 2
    with tez.open(write_table("march/export.csv"), memory=False) as session:
        assert not session.table.glossary.terms


def test_a_glossary_that_cannot_be_written_is_added_to_at_home(clients, temporary_home):
    glossary_beside(clients).mkdir()  # unlike a read-only folder, this stops an administrator too
    with tez.open(clients) as session:
        assert Tutor(session).teach(Lesson("zorbik", "SEX", 2)).path.is_relative_to(temporary_home)
    with tez.open(clients) as session:
        assert values_in(session, "zorbik") == [{"SEX": (2,)}]
    with tez.open(clients, memory=False) as session, pytest.raises(tez.TezError, match="Cannot write"):
        Tutor(session).teach(Lesson("zorbik", "SEX", 2))


def test_a_read_only_glossary_is_left_alone_and_overruled(clients):
    path = glossary_beside(clients)
    path.write_text(COMMENTED, encoding="utf-8")
    path.chmod(0o444)
    if os.access(path, os.W_OK):
        pytest.skip("an administrator may write any file")
    with tez.open(clients) as session:
        Tutor(session).teach(Lesson("male", "SEX", 2))
        assert values_in(session, "male") == [{"SEX": (2,)}]
    assert path.read_text(encoding="utf-8") == COMMENTED


def test_the_sample_is_never_written_to(temporary_home):
    with tez.open("sample") as session:
        known = len(session.table.glossary.terms)
        assert (
            Tutor(session)
            .teach(Lesson("zorbik", "Days overdue", 90, ">"))
            .path.is_relative_to(temporary_home)
        )
        assert len(session.table.glossary.terms) == known + 1


@pytest.mark.parametrize(
    ("lesson", "complaint"),
    [
        (Lesson("x", "Agee"), "nearest: 'Age'"),
        (Lesson("bux", "Region", "Buxara"), "nearest: 'Buxoro'"),
        (Lesson("old", "Age", "sixty-ish"), "holds numbers"),
        (Lesson("far", "Region", "Buxoro", ">"), "holds text"),
        (Lesson("recent", "Opened", "soon", ">"), "YYYY-MM-DD"),
        (Lesson("old", "Age", op=">"), "needs a value"),
        (Lesson("revenue", formula="[Price] * [Amount]"), "Amount"),
        (Lesson("revenue", formula="Price *"), "Cannot read"),
        (Lesson("42", "Age"), "must have letters"),
        (Lesson("the", "Age"), "too common"),
    ],
)
def test_a_bad_lesson_is_refused_and_nothing_written(clients, tutor, lesson, complaint):
    with pytest.raises(tez.TezError, match=complaint):
        tutor.teach(lesson)
    assert not glossary_beside(clients).exists()


def test_codes_are_listed_until_each_is_explained(session, tutor):
    assert unexplained_codes(session.table) == {"SEX": [1, 2]}
    tutor.teach(Lesson("male", "SEX", 1))
    assert unexplained_codes(session.table) == {"SEX": [2]}
    tutor.teach(Lesson("female", "SEX", 2))
    assert unexplained_codes(session.table) == {}


def test_a_reading_that_fails_to_be_written_leaves_the_glossary_whole(clients, monkeypatch):
    def fill_the_disk(descriptor):
        raise OSError(28, "No space left on device")

    glossary = glossary_beside(clients)
    glossary.write_text(COMMENTED, encoding="utf-8")
    with tez.open(clients) as session, monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fill_the_disk)
        assert session.memory.glossaries.write_reading("Opened", "dates", "day first") is None
    assert glossary.read_text(encoding="utf-8") == COMMENTED
