"""Why an answer is held and what would help, and the notes that go with an answer."""

from collections.abc import Mapping
from typing import Protocol

from tez.explain.literals import spell_period
from tez.explain.texts import Texts, texts_for
from tez.language.tokens import Language

_QUOTED = {"column", "currency_column", "date_column", "text", "value", "question"}
_UNITS = {"old", "new"}
_LISTS = {"words", "nearest", "values"}  # one item a line, since a name may hold a comma
_PERIODS = {"period", "first", "last", "latest"}


class Reason(Protocol):
    @property
    def code(self) -> str: ...
    @property
    def details(self) -> Mapping[str, str]: ...


def explain_reason(reason: Reason, language: Language) -> str:
    texts = texts_for(language)
    details = {name: _spelled(name, detail, texts) for name, detail in reason.details.items()}
    is_unnamed = reason.code == "ask_missing" and not details.get("words")
    sentences = texts.say("reason.ask_missing_unnamed" if is_unnamed else f"reason.{reason.code}", **details)
    return f"{sentences} {texts.say('reason.nearest', **details)}" if details.get("nearest") else sentences


def _spelled(name: str, detail: str, texts: Texts) -> str | int:
    if name in _UNITS and not detail:
        return texts.say("label.no_unit")
    if name in _QUOTED | _UNITS:
        return texts.quote(detail)
    if name in _LISTS:
        return ", ".join(map(texts.quote, detail.splitlines()))
    if name in _PERIODS:
        return spell_period(detail, texts)
    return int(detail) if name == "count" else detail
