"""How many verdicts there were, and how often Tez's answers passed."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Tally:
    right: int = 0
    wrong: int = 0
    confirmed: int = 0
    rejected: int = 0

    @property
    def cases(self) -> int:
        return self.right + self.wrong + self.confirmed + self.rejected

    @property
    def pass_rate(self) -> float | None:
        """Of the answers that the analyst marked. A held reading was never given as an answer."""
        marked = self.right + self.wrong
        return self.right / marked if marked else None

    @property
    def pass_rate_text(self) -> str:
        return "no data" if self.pass_rate is None else f"{self.pass_rate:.0%}"


@dataclass(frozen=True)
class Stats:
    total: Tally
    days: dict[date, Tally]  # oldest first


def stats_of(counts: Iterable[tuple[str, str, int]]) -> Stats:
    """From (day, verdict, count)."""
    days: dict[date, Counter[str]] = defaultdict(Counter)
    for day, verdict, count in counts:
        days[date.fromisoformat(day)][verdict] += count
    total = sum(days.values(), Counter[str]())
    return Stats(Tally(**total), {day: Tally(**days[day]) for day in sorted(days)})
