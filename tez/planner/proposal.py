"""A plan as the model proposed it."""

from tez.plan.expressions import Node
from tez.plan.steps import AskBack, Plan

UNFINISHED = "the plan did not end"  # the failure of a decode that ran out of words


class Proposal(Node):
    """Probabilities are taken before the grammar's mask, which would hide a forbidden first choice."""

    plan: Plan | AskBack | None  # None when the words did not make a plan
    words: str = ""  # the model's own output
    failure: str = ""
    probability: float = 1.0  # of the whole plan
    mean_probability: float = 1.0  # geometric mean over its words
    lowest_probability: float = 1.0
    masked_mean_probability: float = 1.0
    support: float | None = None  # of its result, among the plans that no guard ruled out
    smallest_margin: float = 1.0  # between the chosen word and the next allowed one
