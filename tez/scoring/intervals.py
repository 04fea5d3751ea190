"""Confidence intervals for shares and for their paired differences."""

import math
from statistics import NormalDist
from typing import NamedTuple

_RISK = 0.05


def _z(comparisons: int = 1) -> float:
    return NormalDist().inv_cdf(1 - _RISK / 2 / comparisons)


class Share(NamedTuple):
    part: int
    whole: int

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays honest near 0 and 1 and for few cases."""
        if not self.whole:
            return 0.0, 1.0
        z = _z()
        centre = self.part + z**2 / 2
        reach = z * math.sqrt(self.part * (self.whole - self.part) / self.whole + z**2 / 4)
        return max((centre - reach) / (self.whole + z**2), 0.0), min(
            (centre + reach) / (self.whole + z**2), 1.0
        )

    def __str__(self) -> str:
        if not self.whole:
            return "-"
        low, high = self.interval
        return f"{100 * self.part / self.whole:5.1f} [{100 * low:.0f}, {100 * high:.0f}]"


def paired_interval(gained: int, lost: int, pairs: int, comparisons: int = 1) -> tuple[float, float]:
    """Bonett and Price's 95% interval for a change in a share, widened by Bonferroni's rule."""
    up, down = (gained + 1) / (pairs + 2), (lost + 1) / (pairs + 2)
    reach = _z(comparisons) * math.sqrt((up + down - (up - down) ** 2) / (pairs + 2))
    return max(up - down - reach, -1.0), min(up - down + reach, 1.0)
