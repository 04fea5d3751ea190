import pytest

from tez.language import fold, skeleton, to_cyrillic


@pytest.mark.parametrize(
    ("text", "folded"),
    [("Ўртача", "ortacha"), ("O‘rtacha", "ortacha"), ("Евро", "yevro"), ("Café", "cafe"), ("Щука", "shuka")],
)
def test_fold(text, folded):
    assert fold(text) == folded


@pytest.mark.parametrize(
    "spellings",
    [
        ("Самарқанд", "Samarkand", "Samarqand"),
        ("Hamkorbank", "Хамкор банк", "Khamkor-bank"),
        ("Toshkent", "Ташкент"),
        ("Qo'qon", "Кукон"),
        ("Buxoro", "Bukhara"),
    ],
)
def test_spellings_of_a_name_share_a_skeleton(spellings):
    assert len({skeleton(spelling) for spelling in spellings}) == 1


def test_short_codes_keep_their_own_skeletons():
    assert len({skeleton(code) for code in ("A", "AA", "AAA", "O", "U")}) == 5


def test_to_cyrillic():
    assert (
        to_cyrillic("Eng o'rtacha ma'lumot yo'q, yetti 'SHAHAR'") == "Энг ўртача маълумот йўқ, етти 'ШАҲАР'"
    )
