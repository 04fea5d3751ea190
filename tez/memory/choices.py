"""A name that fits several values, and the analyst's standing choice among them."""

from collections.abc import Iterator, Sequence

from tez.guards.readings import suggested_plans
from tez.guards.reasons import Reason
from tez.memory.case import Case, Choice
from tez.plan import expressions as x
from tez.plan import steps as s

AMBIGUOUS = "ambiguous_value"


def choices_made(plan: s.Plan, reasons: Sequence[Reason]) -> Iterator[Choice]:
    for reason in reasons:
        if reason.code == AMBIGUOUS:
            yield _choice_in(plan, reason)


def standing_choice(plan: s.Plan, reason: Reason, cases: Sequence[Case]) -> tuple[s.Plan, Case] | None:
    """The plan with the choice that the newest of these cases made for the same values."""
    among = _choice_in(plan, reason).among
    for case in cases:
        for choice in case.choices:
            if choice.among == among:
                readings = suggested_plans(plan, [reason])
                return next(((each, case) for each in readings if _choice_in(each, reason) == choice), None)
    return None


def _choice_in(plan: s.Plan, reason: Reason) -> Choice:
    among = frozenset(reason.details["values"].splitlines())
    used = {str(value) for node in s.walk(plan) if isinstance(node, x.Comparison) for value in node.scalars}
    return Choice(among=among, chosen=among & used)
