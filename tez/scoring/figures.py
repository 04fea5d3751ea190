"""The figures of a run. None blends the others, since a wrong answer and a question back are not alike."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from tez.guards.reasons import GUARDS, Guard
from tez.scoring.intervals import Share
from tez.scoring.records import Record


class Figures(NamedTuple):
    precision: Share
    coverage: Share
    asks_caught: Share
    silent_errors: Share
    right_held: Share  # of the model's right plans
    right_or_offered: Share


def figures_of(records: Sequence[Record], guards: Collection[Guard] = GUARDS) -> Figures:
    """As they would be with only these guards; `right_or_offered` is always with all of them."""
    answers = [record for record in records if record.passes(guards)]
    asks = [record for record in records if record.expect == "ask"]
    right = sum(record.plan_right for record in answers)
    right_plans = sum(record.plan_right for record in records)
    clear = len(records) - len(asks)
    return Figures(
        precision=Share(right, len(answers)),
        coverage=Share(right, clear),
        asks_caught=Share(
            sum(each.status != "error" and not each.passes(guards) for each in asks), len(asks)
        ),
        silent_errors=Share(len(answers) - right, len(records)),
        right_held=Share(right_plans - right, right_plans),
        right_or_offered=Share(sum(record.right_or_offered for record in records), clear),
    )
