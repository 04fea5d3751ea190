import re
from string import Formatter
from typing import NamedTuple

import pytest

from tez.explain import explain_reason, text
from tez.explain.texts import texts_for
from tez.language.tokens import LANGUAGES

ENGLISH = texts_for("en").templates
CODES = [
    key.removeprefix("reason.") for key in ENGLISH if key.startswith("reason.") and key != "reason.nearest"
]


class Reason(NamedTuple):
    code: str
    details: dict[str, str]


def placeholders(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


@pytest.mark.parametrize("language", LANGUAGES)
def test_languages_have_the_same_keys_and_placeholders(language):
    templates = texts_for(language).templates
    assert templates.keys() == ENGLISH.keys()
    for key, forms in templates.items():
        expected = placeholders(ENGLISH[key]["other"])
        for category, template in forms.items():
            assert category in {"1", "other", *texts_for(language).locale.plural_form.tags}, key
            assert placeholders(template) == (expected - {"count"} if category == "1" else expected), key


@pytest.mark.parametrize("language", ["ru", "uz_cyrillic"])
def test_cyrillic_texts_have_no_stray_latin_letters(language):
    for key, forms in texts_for(language).templates.items():
        if not key.startswith("format."):
            assert not re.search("[a-zA-Z]", re.sub(r"\{\w+\}|tez [a-z ]+", "", " ".join(forms.values()))), (
                key
            )


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_reason_shows_its_details(language):
    for code in CODES:
        names = placeholders(ENGLISH[f"reason.{code}"]["other"])
        details = {name: "7" if name == "count" else f"{{{name}}}" for name in names}
        sentence = explain_reason(Reason(code, details), language)
        assert all(detail in sentence for detail in details.values()), code


def test_a_missing_name_is_said_with_or_without_the_nearest():
    bare = explain_reason(Reason("ask_missing", {"words": "", "nearest": ""}), "en")
    full = explain_reason(Reason("ask_missing", {"words": "salary", "nearest": "Pay, USD\nBonus"}), "en")
    assert "“" not in bare
    assert "“salary”" in full
    assert full.endswith("The nearest: “Pay, USD”, “Bonus”.")


def test_dates_in_reasons_are_spelled_in_the_language():
    details = {"column": "Дата", "period": "2019-Q2", "first": "2024-01-01", "last": "2024-03-31"}
    sentence = explain_reason(Reason("period_outside", details), "ru")
    assert "2-й квартал 2019 года" in sentence
    assert "01.01.2024 – 31.03.2024" in sentence


def test_counts_choose_plural_forms():
    assert [text("row_count", "ru", count=n) for n in (21, 3, 11)] == ["21 строка", "3 строки", "11 строк"]
