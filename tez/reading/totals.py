"""Decides which rows labelled as totals are totals, and checks them against the rows they sum."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tez.reading.figures import Figures, Floats
from tez.reading.notices import about, counted, listed, shown
from tez.reading.odd_rows import Suspect
from tez.table import Notice
from tez.table.vocabulary import word_list

_LEVELS = 40  # how many groups back a total of totals may reach
_MAX_REPORTED = 3
_TELLING = 100  # a smaller number is too easily a sum by chance
_NEARLY = 0.75


@dataclass(frozen=True)
class _Match:
    """A row's numbers beside the sums of a run of rows."""

    stated: Floats
    sums: Floats
    rows: int
    agreed: NDArray[np.bool_]

    def in_most_columns(self, holds: NDArray[np.bool_]) -> bool:
        return bool(holds.any() and holds.sum() * 2 >= np.count_nonzero(np.nan_to_num(self.stated)))

    @property
    def is_broad(self) -> bool:
        return self.in_most_columns(self.agreed)


class _Sums:
    """Sums over any run of the rows that are not suspects."""

    def __init__(self, figures: Figures, excluded: Sequence[int]) -> None:
        is_data = figures.without(excluded)
        values = np.where(is_data[:, None], np.nan_to_num(figures.values), 0)
        self.size = len(values)
        self._values = values
        self._sums = np.concatenate([np.zeros((1, values.shape[1])), np.cumsum(values, axis=0)])
        self._counts = np.concatenate([[0], np.cumsum(is_data)])

    def over(self, start: int, end: int) -> tuple[Floats, int]:
        # The difference of two long running sums would lose the last digits of a short run.
        sums = (
            self._values[start:end].sum(axis=0) if end - start < 1000 else self._sums[end] - self._sums[start]
        )
        return sums, int(self._counts[end] - self._counts[start])


def confirm_totals(
    figures: Figures, suspects: Sequence[Suspect], parts: Sequence[int], first_line: int
) -> tuple[list[Suspect], list[Notice]]:
    """The suspects that are totals, and what to tell the user."""
    for suspect in suspects:
        figures.reread(suspect.number, suspect.cells)
    numbers = [suspect.number for suspect in suspects]
    readings = [_Sums(figures, numbers), *([_Sums(figures, [*numbers, *parts])] if parts else [])]
    places = [figures.position(number) for number in numbers]
    scattered = _scattered_totals(figures, suspects, readings[0])
    matches = [_closest_run(figures, readings, places, index) for index in range(len(suspects))]
    pairs = list(zip(suspects, matches, strict=True))
    proven = {suspect.label for suspect, match in pairs if _is_convincing(suspect, match)}
    uses = Counter(suspect.label for suspect in suspects)
    totals, kept, differences = [], [], []
    for suspect, match in pairs:
        is_sum = (suspect.label in proven and match.is_broad) or _is_convincing(suspect, match)
        if suspect.number in scattered and not is_sum:
            totals.append(suspect)
        elif is_sum or _is_total_by_label(suspect, match, is_single=uses[suspect.label] == 1):
            totals.append(suspect)
            differences += _differences(figures, suspect, match, first_line)
        elif suspect.label and word_list("cells", "total").is_all_of(suspect.label):
            kept.append(suspect.label)
    notices = differences[:_MAX_REPORTED]
    if totals:
        labels = listed(total.label or f"row {total.number + first_line}" for total in totals)
        message = f"Left out {counted(len(totals), 'row')} of totals: {labels}."
        notices.insert(
            0, Notice("totals_skipped", message, details={"count": str(len(totals)), "examples": labels})
        )
    if kept:
        message = (
            f"Kept {counted(len(kept), 'row')} labelled {listed(kept)} as data: the numbers are not a sum."
        )
        notices.append(Notice("total_kept", message, details={"examples": listed(kept)}))
    return totals, notices


def _closest_run(figures: Figures, readings: Sequence[_Sums], places: Sequence[int], index: int) -> _Match:
    """Of the runs that end or start at a suspect, the one that adds up to it in the most columns."""
    place, size = places[index], readings[0].size
    above = [(start, place) for start in [*places[max(index - _LEVELS, 0) : index][::-1], 0]]
    below = [(place, end) for end in [*places[index + 1 : index + 1 + _LEVELS], size]]
    stated = figures.values[place]
    best, best_score = _Match(stated, np.zeros_like(stated), 0, np.zeros(len(stated), bool)), -np.inf
    for start, end in [above[0], (0, size), *above[1:], *below]:
        for reading in readings:
            sums, rows = reading.over(start, end)
            match = _Match(stated, sums, rows, figures.agree(stated, sums, rows))
            if rows and match.is_broad and (rows > 1 or match.agreed.sum() > 1):
                return match
            distance = np.nansum(np.abs(stated - sums) / (np.abs(stated) + np.abs(sums) + 1))
            score = match.agreed.sum() - distance / len(stated)
            if rows and score > best_score:
                best, best_score = match, score
    return best


def _is_convincing(suspect: Suspect, match: _Match) -> bool:
    """The more a row looks like any other, the further from chance its match must be."""
    if suspect.has_gaps or not match.is_broad:
        return suspect.has_gaps and bool(match.agreed.any())
    if word_list("cells", "total").is_all_of(suspect.label):
        return match.rows > 1
    return match.rows > 1 and bool(
        match.agreed.sum() > 1 or np.abs(match.stated[match.agreed]).max() >= _TELLING
    )


def _is_total_by_label(suspect: Suspect, match: _Match, is_single: bool) -> bool:
    """Whether a row whose numbers do not add up is a total all the same."""
    label = suspect.label
    if word_list("cells", "surely_total").starts(label):
        return True
    is_large = match.rows > 2 and match.in_most_columns(np.abs(match.stated) > _NEARLY * np.abs(match.sums))
    is_no_name = (
        word_list("cells", "total").is_all_of(label)
        or label.endswith(":")
        or word_list("cells", "total_of").occurs_in(label)
    )
    return (is_no_name or is_large) if suspect.has_gaps else (is_no_name and is_large and is_single)


def _scattered_totals(figures: Figures, suspects: Sequence[Suspect], sums: _Sums) -> set[int]:
    """Totals that stand apart from their rows, as in a table sorted by region: together they sum it all."""
    groups: dict[tuple[tuple[int, ...], str], list[int]] = {}
    for suspect in suspects:
        groups.setdefault((suspect.label_columns, suspect.label), []).append(suspect.number)
    whole, rows = sums.over(0, sums.size)
    return {
        number
        for numbers in groups.values()
        if len(numbers) > 1
        and figures.agree(np.nansum(figures.values[~figures.without(numbers)], axis=0), whole, rows).any()
        for number in numbers
    }


def _differences(figures: Figures, total: Suspect, match: _Match, first_line: int) -> list[Notice]:
    stated, sums, rows = match.stated, match.sums, match.rows
    # A figure near the rows' mean is an average, which a line of totals often has under prices.
    is_average = (rows > 2) & (np.abs(stated * rows - sums) < np.abs(stated - sums))
    differs = (np.abs(stated - sums) > figures.slack(stated, rows) * 1.01) & ~is_average
    notices = []
    for column, says, adds, is_off in zip(figures.columns, stated, sums, differs, strict=True):
        if is_off:
            details = {"stated": f"{says:.{column.decimals}f}", "computed": f"{adds:.{column.decimals}f}"}
            message = (
                f"the file's total {shown(total.label)} in row {total.number + first_line}"
                f" is {details['stated']}, but its rows add up to {details['computed']}"
            )
            notices.append(about(column.raw.name, "total_differs", message, **details))
    return notices
