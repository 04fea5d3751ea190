"""Names of countries and currencies, with their ISO codes."""

from collections.abc import Iterator
from functools import cache

lazy from babel import Locale
lazy from babel.core import get_global
lazy from babel.numbers import get_territory_currencies

from tez.language.data import Tongue, settings
from tez.language.tokens import Token


def is_place_or_currency(token: Token) -> bool:
    return token.place_or_currency


@cache
def _meanings() -> dict[str, str]:
    """The senses of each country and currency code."""
    english = Locale("en")
    three_letter = {
        codes[0]: alias
        for alias, codes in get_global("territory_aliases").items()
        if len(alias) == 3 and alias.isalpha() and len(codes) == 1
        if alias not in settings("places")["retired"]
    }
    countries = {
        code: f"{name}, {code}, {three_letter[code]}"
        for code, name in english.territories.items()
        if code in three_letter and code not in settings("places")["retired"]
    }
    currencies = {code: f"{name}, {code}" for code, name in english.currencies.items() if " " in name}
    return {code: meaning.lower() for code, meaning in (countries | currencies).items()}


def place_names(tongue: Tongue) -> Iterator[tuple[str, str]]:
    """Each name with its senses: the everyday short names, then the official ones."""
    meanings, locale = _meanings(), Locale(tongue)
    for code, names in settings("places")["currencies"].items():
        english = names["en"][0]
        for name in names[tongue]:
            yield name, f"{english}, {code.lower()}"
        if tongue == "en" and code not in settings("places")["also_words"]:
            yield code, f"{code.lower()}, {english}"
    for code, names in settings("places")["countries"].items():
        for name in names.get(tongue, ()):
            yield name, meanings[code]
    for code, name in (*locale.territories.items(), *locale.currencies.items()):
        if code in meanings and "(" not in name and (len(code) == 2 or " " in name):
            yield name, meanings[code]


def currencies_by_country() -> Iterator[tuple[str, str]]:
    """Each country's name with the code of a currency that is its own: Japan and JPY."""
    for country, meaning in _meanings().items():
        for code in get_territory_currencies(country) if len(country) == 2 else ():
            if code.startswith(country) and code not in settings("places")["also_words"]:
                yield meaning.partition(",")[0], code.lower()
