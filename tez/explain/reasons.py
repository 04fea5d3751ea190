"""Why an answer is held and what would help, and the notes that go with an answer."""

from collections.abc import Mapping
from datetime import date
from typing import Protocol

from tez.explain.literals import spell_period
from tez.explain.names import shown_name
from tez.explain.texts import Texts, texts_for
from tez.language.tokens import Language
from tez.plan.period import Period
from tez.plan.steps import Plan, walk
from tez.table import Table

_COLUMNS = {"column", "currency_column", "date_column"}
_QUOTED = {*_COLUMNS, "text", "value", "question"}
_UNITS = {"old", "new"}
_LISTS = {"words", "nearest", "values"}  # one item a line, since a name may hold a comma
_PERIODS = {"period", "first", "last", "latest"}


class Reason(Protocol):
    @property
    def code(self) -> str: ...
    @property
    def details(self) -> Mapping[str, str]: ...


def explain_reason(reason: Reason, language: Language, table: Table | None = None) -> str:
    texts = texts_for(language)
    details = {
        name: _spelled(
            name, shown_name(detail, table, texts) if table and name in _COLUMNS else detail, texts
        )
        for name, detail in reason.details.items()
    }
    is_unnamed = reason.code == "ask_missing" and not details.get("words")
    sentences = texts.say("reason.ask_missing_unnamed" if is_unnamed else f"reason.{reason.code}", **details)
    return f"{sentences} {texts.say('reason.nearest', **details)}" if details.get("nearest") else sentences


def explain_report_date(plan: Plan, table: Table, language: Language) -> str | None:
    """Which day the plan's "this month" was counted from, and how to set another."""
    day, texts = table.report_date, texts_for(language)
    if day is None or not any(isinstance(node, Period) and node.is_relative for node in walk(plan)):
        return None
    # A report "as of 1 January" is about December.
    month_before = date.fromordinal(max(day.replace(day=1).toordinal() - 1, 1))
    return texts.say("reason.report_date_used", date=texts.day(day), option=f"--report-date {month_before}")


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
