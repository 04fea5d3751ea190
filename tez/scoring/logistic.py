"""A regularised logistic regression, and how well a score ranks right plans above wrong ones."""

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]

_PENALTY = 2.0  # on the weights of standardised signals
_BIAS_PENALTY = 1e-3  # only keeps the bias finite when every plan is right
_MOST_STEPS = 100


def fit(signals: Numbers, right: Flags) -> tuple[float, Numbers]:
    """The bias and the weights, for signals on their own scales."""
    centre, spread = signals.mean(axis=0), signals.std(axis=0)
    spread[spread < 1e-9] = 1
    design = np.column_stack([np.ones(len(signals)), (signals - centre) / spread])
    penalty = np.diag([_BIAS_PENALTY, *[_PENALTY] * signals.shape[1]])
    weights = np.zeros(design.shape[1])
    for _ in range(_MOST_STEPS):
        chance = (1 + np.tanh(design @ weights / 2)) / 2
        curvature = design.T * (chance * (1 - chance)) @ design + penalty
        step = np.linalg.solve(curvature, design.T @ (right - chance) - penalty @ weights)
        weights += step
        if np.abs(step).max() < 1e-9:
            break
    slopes = weights[1:] / spread
    return float(weights[0] - slopes @ centre), slopes


def auc(scores: Numbers, right: Flags) -> float | None:
    """The chance that a right plan outscores a wrong one, a tie counting half. None without both kinds."""
    good, bad = scores[right], np.sort(scores[~right])
    if not (good.size and bad.size):
        return None
    beaten = np.searchsorted(bad, good, "left") + np.searchsorted(bad, good, "right")
    return float(beaten.mean() / 2 / bad.size)
