"""Decides which rows labelled as totals are totals, and checks them against the rows they sum."""

from collections.abc import Sequence

import numpy as np

from tez.reading.figures import Figures, Floats
from tez.reading.notices import about, counted, listed, shown
from tez.reading.odd_rows import Suspect
from tez.table import Notice
from tez.table.vocabulary import word_list

_LEVELS = 40  # how many groups back a total of totals may reach
_MAX_REPORTED = 3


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
        sums = self._values[start:end].sum(axis=0) if end - start < 1000 else self._sums[end] - self._sums[start]
        return sums, int(self._counts[end] - self._counts[start])


def confirm_totals(
    figures: Figures, suspects: Sequence[Suspect], parts: Sequence[int], first_line: int
) -> tuple[list[Suspect], list[Notice]]:
    """The suspects that are totals, and what to tell the user."""
    numbers = [suspect.number for suspect in suspects]
    readings = [_Sums(figures, numbers), *([_Sums(figures, [*numbers, *parts])] if parts else [])]
    places = [figures.position(number) for number in numbers]
    scattered = _scattered_totals(figures, suspects, readings[0])
    totals, kept, differences = [], [], []
    for index, suspect in enumerate(suspects):
        stated = figures.values[places[index]]
        sums, rows, agreed = _closest_run(figures, readings, places, index)
        is_sum = bool(agreed.any()) and (suspect.has_gaps or _is_convincing(suspect, stated, rows, agreed))
        if is_sum or (suspect.number not in scattered and _is_total_by_label(suspect, stated, sums, rows)):
            totals.append(suspect)
            differences += _differences(figures, suspect, stated, sums, rows, first_line)
        elif suspect.number in scattered:
            totals.append(suspect)
        elif word_list("cells", "total").is_all_of(suspect.label):
            kept.append(suspect.label)
    notices = differences[:_MAX_REPORTED]
    if totals:
        labels = listed(total.label or f"row {total.number + first_line}" for total in totals)
        message = f"Left out {counted(len(totals), 'row')} of totals: {labels}."
        notices.insert(0, Notice("totals_skipped", message, details={"count": str(len(totals)), "examples": labels}))
    if kept:
        message = f"Kept {counted(len(kept), 'row')} labelled {listed(kept)} as data: the numbers are not a sum."
        notices.append(Notice("total_kept", message, details={"examples": listed(kept)}))
    return totals, notices


def _closest_run(
    figures: Figures, readings: Sequence[_Sums], places: Sequence[int], index: int
) -> tuple[Floats, int, np.ndarray]:
    """Of the runs that end or start at a suspect, the one that adds up to it in the most columns."""
    place, size = places[index], readings[0].size
    above = [(start, place) for start in [*places[max(index - _LEVELS, 0) : index][::-1], 0]]
    below = [(place, end) for end in [*places[index + 1 : index + 1 + _LEVELS], size]]
    stated = figures.values[place]
    best: tuple[float, Floats, int, np.ndarray] = (-np.inf, np.zeros_like(stated), 0, np.zeros(len(stated), bool))
    for start, end in [above[0], (0, size), *above[1:], *below]:
        for reading in readings:
            sums, rows = reading.over(start, end)
            agreed = figures.agree(stated, sums, rows)
            distance = np.nansum(np.abs(stated - sums) / (np.abs(stated) + np.abs(sums) + 1))
            score = float(agreed.sum() - distance / len(stated))
            if rows and score > best[0]:
                best = score, sums, rows, agreed
            if rows > 1 and agreed.sum() == np.count_nonzero(np.nan_to_num(stated)):
                return sums, rows, agreed
    return best[1:]


def _is_convincing(suspect: Suspect, stated: Floats, rows: int, agreed: np.ndarray) -> bool:
    """For a row that looks like any other, a match must be more than chance."""
    if word_list("cells", "total").is_all_of(suspect.label):
        return True
    return agreed.sum() * 2 >= np.count_nonzero(np.nan_to_num(stated)) and (
        agreed.sum() > 1 or (rows > 1 and bool(np.abs(stated[agreed]).max() >= 100))
    )


def _is_total_by_label(suspect: Suspect, stated: Floats, sums: Floats, rows: int) -> bool:
    """Whether a row whose numbers do not add up is a total all the same."""
    if not suspect.label:
        return False
    if word_list("cells", "surely_total").starts(suspect.label):
        return True
    is_near = rows > 2 and bool((np.abs(stated - sums) < np.abs(sums) / 4).any())
    is_bare = word_list("cells", "total").is_all_of(suspect.label)
    is_phrase = suspect.label.endswith(":") or word_list("cells", "total_of").occurs_in(suspect.label)
    return (is_bare or is_phrase) and (suspect.has_gaps or is_near) or (suspect.has_gaps and is_near)


def _scattered_totals(figures: Figures, suspects: Sequence[Suspect], sums: _Sums) -> set[int]:
    """Totals that stand apart from their rows, as in a table sorted by region: together they sum it all."""
    groups: dict[tuple[tuple[int, ...], str], list[int]] = {}
    for suspect in suspects:
        groups.setdefault((suspect.label_columns, suspect.label), []).append(suspect.number)
    whole, rows = sums.over(0, sums.size)
    return {
        number
        for numbers in groups.values()
        if len(numbers) > 1 and figures.agree(np.nansum(figures.values[~figures.without(numbers)], axis=0), whole, rows).any()
        for number in numbers
    }


def _differences(
    figures: Figures, total: Suspect, stated: Floats, sums: Floats, rows: int, first_line: int
) -> list[Notice]:
    # A figure near the rows' mean is an average, which a line of totals often has under prices.
    is_average = (rows > 2) & (np.abs(stated * rows - sums) < np.abs(stated - sums))
    differs = (np.abs(stated - sums) > figures.slack(stated, rows) * 1.01) & ~is_average
    notices = []
    for column, says, adds, is_off in zip(figures.columns, stated, sums, differs, strict=True):
        if is_off:
            details = {"stated": f"{says:.{column.decimals}f}", "computed": f"{adds:.{column.decimals}f}"}
            message = (
                f"the file's total {shown(total.label)} in row {total.number + first_line} is {details['stated']},"
                f" but its rows add up to {details['computed']}"
            )
            notices.append(about(column.raw.name, "total_differs", message, **details))
    return notices
