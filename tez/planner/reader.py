"""What the planner needs of a model, tuned or general."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from tez.link import Links
from tez.plan.steps import Plan
from tez.planner.handles import Handles

LONGEST_PLAN = 60  # words
# From the words written so far and those allowed next, to the log probability of each of PLAN_WORDS.
# The probabilities are the model's own, not spread over the allowed words.
Scorer = Callable[[Sequence[str], NDArray[np.bool_]], NDArray[np.float64]]


class Reader(Protocol):
    def read(self, links: Links, handles: Handles, previous: Plan | None) -> Scorer: ...
