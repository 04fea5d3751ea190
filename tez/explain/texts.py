"""The templates of one language."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cache
from typing import Any

from babel import Locale
from babel.dates import format_date
from babel.numbers import get_decimal_symbol, get_group_symbol

from tez.language.tokens import Language
from tez.resources import resource

Forms = Mapping[str, str]  # by plural category; a template without plurals has only "other"


class Texts:
    def __init__(self, language: Language) -> None:
        self.language = language
        source = resource(f"domains/texts/{language}.toml").read_text(encoding="utf-8")
        self.templates = dict(_flattened(tomllib.loads(source), ""))
        self.locale = Locale.parse(self.say("format.locale"))
        self._separators = str.maketrans(
            {",": get_group_symbol(self.locale), ".": get_decimal_symbol(self.locale)}
        )

    def say(self, key: str, /, **details: object) -> str:
        """Fills a template; a whole number in `count` chooses the plural form."""
        forms = self.templates[key]
        template, count = forms["other"], details.get("count")
        if isinstance(count, int):
            template = forms.get(str(count)) or forms.get(self.locale.plural_form(count), template)
            details["count"] = self.figure(f"{count:,}")
        return template.format_map(details)

    def quote(self, text: str) -> str:
        return self.say("format.quote", text=text)

    def listed(self, items: Sequence[str], word: str = "and") -> str:
        if len(items) < 2:
            return "".join(items)
        return self.say(f"format.{word}", first=", ".join(items[:-1]), last=items[-1])

    def figure(self, spelled: str) -> str:
        """A number as Python spells it, with this language's separators."""
        return spelled.translate(self._separators)

    def day(self, day: date, pattern: str = "date") -> str:
        return format_date(day, self.say(f"format.{pattern}"), self.locale)

    def month_name(self, month: int) -> str:
        return self.day(date(2000, month, 1), "month_name")

    def weekday_name(self, weekday: int) -> str:
        return format_date(date.fromisocalendar(2000, 1, weekday), "EEEE", self.locale)


def _flattened(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Forms]]:
    for key, entry in table.items():
        if isinstance(entry, str):
            yield prefix + key, {"other": entry}
        elif "other" in entry:
            yield prefix + key, entry
        else:
            yield from _flattened(entry, f"{prefix}{key}.")


@cache
def texts_for(language: Language) -> Texts:
    return Texts(language)


def text(key: str, language: Language, /, **details: object) -> str:
    """One of the strings under [general]."""
    return texts_for(language).say(f"general.{key}", **details)
