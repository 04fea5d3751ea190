"""Compares two runs case by case."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, StrictBool

from tez.errors import TezError
from tez.scoring.intervals import Share, paired_interval
from tez.scoring.lines import read_lines
from tez.scoring.records import SILENT_ERRORS
from tez.scoring.suite import refuse_duplicates

Verdict = Literal["PROMOTE", "RETAIN", "STOP"]


class Scored(BaseModel):
    """As much of a record as a comparison reads, so that another system's results can be compared too."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    slice: str
    correct: StrictBool
    outcome: str | None = None
    seconds: float | None = None
    model: str = ""
    suite: str = ""
    table: str = ""
    table_hash: str = ""
    frozen: str | None = None
    spent: bool = False


class Pair(NamedTuple):
    before: Scored
    after: Scored | None  # None when the candidate lacks the case


@dataclass(frozen=True)
class Difference:
    before: Share
    after: Share
    interval: tuple[float, float]
    more_is_better: bool = True

    @property
    def points(self) -> float:
        return 100 * (self.after.part - self.before.part) / self.before.whole

    @property
    def verdict(self) -> Verdict:
        low, high = self.interval
        if low <= 0 <= high:
            return "RETAIN"
        return "PROMOTE" if (low > 0) == self.more_is_better else "STOP"


@dataclass(frozen=True)
class Breakdown:
    overall: Difference
    slices: dict[str, Difference]


@dataclass(frozen=True)
class Comparison:
    """Over the baseline's cases. One that the candidate lacks is a failure and mends no silent error."""

    before: Sequence[Scored]
    after: Sequence[Scored]
    pairs: Sequence[Pair]

    @property
    def missing(self) -> list[str]:
        return [pair.before.id for pair in self.pairs if pair.after is None]

    @property
    def extra(self) -> list[str]:
        return sorted({each.id for each in self.after} - {each.id for each in self.before})

    @property
    def fixed(self) -> list[str]:
        return [after.id for before, after in self.pairs if after and after.correct and not before.correct]

    @property
    def broken(self) -> list[str]:
        return [after.id for before, after in self.pairs if after and before.correct and not after.correct]

    @property
    def changed_tables(self) -> list[str]:
        """Those whose questions, data or glossary were not the same in both runs."""
        hashed = [(one, other) for one, other in self.pairs if other and one.table_hash and other.table_hash]
        return sorted({one.table for one, other in hashed if one.table_hash != other.table_hash})

    @property
    def frozen(self) -> str | None:
        return next((each.frozen for each in (*self.before, *self.after) if each.frozen), None)

    @property
    def spent(self) -> bool:
        return any(each.spent for each in (*self.before, *self.after))

    @property
    def correct(self) -> Breakdown:
        return self._breakdown(lambda before, after: (before.correct, bool(after and after.correct)), True)

    @property
    def silent_errors(self) -> Breakdown | None:
        def silent(before: Scored, after: Scored | None) -> tuple[bool, bool]:
            return before.outcome in SILENT_ERRORS, (after or before).outcome in SILENT_ERRORS

        has_outcomes = all(each.outcome for each in (*self.before, *self.after))
        return self._breakdown(silent, False) if has_outcomes else None

    def _breakdown(
        self, marks: Callable[[Scored, Scored | None], tuple[bool, bool]], more_is_better: bool
    ) -> Breakdown:
        def difference(marked: Sequence[tuple[bool, bool]], comparisons: int) -> Difference:
            before, after = (Share(sum(side), len(marked)) for side in zip(*marked, strict=True))
            gained, lost = marked.count((False, True)), marked.count((True, False))
            return Difference(
                before, after, paired_interval(gained, lost, len(marked), comparisons), more_is_better
            )

        slices = defaultdict(list)
        for pair in self.pairs:
            slices[pair.before.slice].append(marks(*pair))
        return Breakdown(
            difference([each for group in slices.values() for each in group], 1),
            {name: difference(slices[name], len(slices)) for name in sorted(slices)},
        )


def compare(baseline: Path, candidate: Path) -> Comparison:
    before, after = _read(baseline), _read(candidate)
    pairs = [Pair(before[case], after.get(case)) for case in sorted(before)]
    for one, other in pairs:
        if other and one.slice != other.slice:
            raise TezError(f"The slice of {one.id} changed from {one.slice!r} to {other.slice!r}")
    return Comparison(list(before.values()), list(after.values()), pairs)


def _read(path: Path) -> dict[str, Scored]:
    lines = read_lines(path, Scored)
    if not lines:
        raise TezError(f"{path} has no records")
    refuse_duplicates((line.id for line in lines), path)
    return {line.id: line for line in lines}
