"""Chooses the confidence gate's signal and threshold from development runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tez.errors import TezError
from tez.guards.gate import CALIBRATION, Calibration
from tez.guards.reasons import GUARDS
from tez.planner.models import Model
from tez.scoring.intervals import Share
from tez.scoring.lines import naming_faults
from tez.scoring.logistic import Numbers, auc, fit
from tez.scoring.records import Record, read_records
from tez.scoring.suite import refuse_duplicates

PLAIN, BLEND = "whole-plan probability", "blend of signals"
_OTHER_GUARDS = [guard for guard in GUARDS if guard != "gate"]
_FEWEST = 5  # of right plans, and of wrong ones


class Point(NamedTuple):
    """What a threshold would give."""

    threshold: float
    precision: Share
    coverage: Share
    right_held: Share  # of the right answers that the other guards let through


class Ranking(NamedTuple):
    """The AUC over every plan that ran, and over those that the other guards let through."""

    every: float | None
    let_through: float | None


@dataclass(frozen=True)
class Study:
    cases: int
    tables: int
    rankings: dict[str, Ranking]
    signal: str  # PLAIN or BLEND
    calibration: Calibration  # with no threshold yet
    curve: list[Point]  # from the strictest threshold to none

    def for_precision(self, target: float) -> Point:
        """The most coverage at this precision."""
        reaching = [point for point in self.curve if point.precision.part / point.precision.whole >= target]
        if not reaching:
            raise TezError(f"No threshold reaches {target:.0%} precision: choose a lower --precision")
        return max(reaching, key=lambda point: (point.coverage.part, point.threshold))

    def for_held(self, most: float) -> Point:
        """The strictest threshold that holds at most this share of the right answers."""
        return next(point for point in self.curve if point.right_held.part <= most * point.right_held.whole)


def development_records(paths: Sequence[Path], model: Model) -> list[Record]:
    records = []
    for path in paths:
        run = read_records(path)
        if any(record.frozen for record in run):
            raise TezError(f"{path} is a run of a frozen suite, which calibration must not read")
        if any(record.model != model.sha256 for record in run):
            raise TezError(f"{path} was made with another model than {model.source}: pass its own as --model")
        records += run
    refuse_duplicates((f"{record.suite}/{record.id}" for record in records), "This set of runs")
    return records


def study(records: Sequence[Record]) -> Study:
    """Weights are fitted on every plan that ran; the curve counts only what the other guards let through."""
    plans = [record for record in records if record.plan_ran]
    right = np.array([record.plan_right for record in plans], dtype=bool)
    through = np.array([record.passes(_OTHER_GUARDS) for record in plans], dtype=bool)
    if min((right & through).sum(), (~right).sum()) < _FEWEST:
        raise TezError(f"Calibration needs at least {_FEWEST} right plans and {_FEWEST} wrong ones")
    tables = len({_table(record) for record in plans})
    signals = {PLAIN: ["log_odds"], BLEND: sorted({name for record in plans for name in record.signals})}
    proposals = [record.proposal for record in plans if record.proposal]
    scores = {
        "mean probability": np.array([each.mean_probability for each in proposals]),
        "lowest probability": np.array([each.lowest_probability for each in proposals]),
        PLAIN: np.array([each.probability for each in proposals]),
    }
    if tables > 1:
        scores[BLEND] = _held_out(plans, signals[BLEND])
    rankings = {
        name: Ranking(auc(each, right), auc(each[through], right[through])) for name, each in scores.items()
    }
    is_blend_better = BLEND in rankings and (rankings[BLEND].let_through or 0) > (
        rankings[PLAIN].let_through or 0
    )
    signal = BLEND if is_blend_better else PLAIN
    calibration = _fitted(plans, signals[signal])
    # One signal keeps its order whatever its weight, so only the blend can flatter itself.
    confidence = (
        scores[BLEND] if is_blend_better else np.array([calibration.confidence(p.signals) for p in plans])
    )
    clear = sum(record.expect == "answer" for record in records)
    curve = _curve(list(zip(confidence[through].tolist(), right[through].tolist(), strict=True)), clear)
    return Study(len(records), tables, rankings, signal, calibration, curve)


def save_calibration(found: Study, point: Point, rule: str, model: Model) -> Path:
    stated = f"{rule}, by {found.signal}, on {found.cases} development cases (tables: {found.tables})"
    calibration = found.calibration.model_copy(update={"threshold": point.threshold, "rule": stated})
    path = model.calibration_folder / CALIBRATION
    with naming_faults(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(calibration.model_dump_json(indent=2) + "\n", encoding="utf-8", newline="\n")
    return path


def _table(record: Record) -> tuple[str, str]:
    return record.suite, record.table


def _fitted(plans: Sequence[Record], names: Sequence[str]) -> Calibration:
    signals = np.array([[record.signals.get(name, 0.0) for name in names] for record in plans])
    bias, slopes = fit(signals, np.array([record.plan_right for record in plans]))
    weights = dict(zip(names, slopes.tolist(), strict=True))
    return Calibration(model=plans[0].model, bias=bias, weights=weights, threshold=0.0)


def _held_out(plans: Sequence[Record], names: Sequence[str]) -> Numbers:
    """Each plan's confidence by weights that never saw its table."""
    without = {
        table: _fitted([record for record in plans if _table(record) != table], names)
        for table in set(map(_table, plans))
    }
    return np.array([without[_table(record)].confidence(record.signals) for record in plans])


def _curve(answers: list[tuple[float, bool]], clear: int) -> list[Point]:
    answers = sorted(answers, reverse=True)
    every_right, right, points = sum(is_right for _, is_right in answers), 0, []
    for given, (confidence, is_right) in enumerate(answers, 1):
        right += is_right
        is_last = given == len(answers)
        if is_last or answers[given][0] < confidence:
            threshold = 0.0 if is_last else (confidence + answers[given][0]) / 2
            held = Share(every_right - right, every_right)
            points.append(Point(threshold, Share(right, given), Share(right, clear), held))
    return points
