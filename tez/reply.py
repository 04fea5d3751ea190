"""What a session gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from tez.engine import Outcome
from tez.explain import explain_reason, explain_report_date
from tez.guards.reasons import Reason
from tez.language.tokens import Language
from tez.link import Links
from tez.plan.steps import Plan
from tez.planner.proposal import Proposal

_ABOUT_NO_ROWS = ("period_outside", "empty_result", "none_found")


@dataclass(frozen=True)
class Option:
    """A reading that the analyst may confirm by running its plan."""

    plan: Plan
    explanation: str


@dataclass(frozen=True, eq=False)
class Reply:
    """A held reply ("confirm" or "ask") has no columns and no rows."""

    status: Literal["answer", "confirm", "ask"]
    language: Language
    question: str = ""
    columns: list[str] = field(default_factory=list)
    rows: Sequence[tuple[Any, ...]] = field(default=(), repr=False)  # the whole result, unrounded
    plan: Plan | None = None
    sql: str | None = None
    explanation: str = ""  # a numbered sentence a line
    confidence: float | None = None
    reasons: tuple[Reason, ...] = ()  # why it is held
    notes: tuple[Reason, ...] = ()  # what to know about an answer, such as a tie at the cut
    options: tuple[Option, ...] = ()
    # For showing and measuring how the reply came about.
    outcome: Outcome | None = field(default=None, repr=False)  # the plan's result, even when it is held
    links: Links | None = field(default=None, repr=False)
    proposal: Proposal | None = field(default=None, repr=False)
    previous: Plan | None = field(default=None, repr=False)  # the plan that the model was shown
    signals: dict[str, float] = field(default_factory=dict, repr=False)

    @property
    def messages(self) -> list[str]:
        """The reasons and notes in the reply's language."""
        return list(dict.fromkeys(map(self.message_for, (*self.reasons, *self.notes))))

    def message_for(self, reason: Reason) -> str:
        if self.outcome is None:
            return explain_reason(reason, self.language)
        plan, table = self.outcome.plan, self.outcome.table
        message = explain_reason(reason, self.language, table)
        about_no_rows = [each for each in (*self.reasons, *self.notes) if each.code in _ABOUT_NO_ROWS]
        if reason in about_no_rows[:1] and (dated := explain_report_date(plan, table, self.language)):
            return f"{message} {dated}"
        return message
