"""Words a calibration and draws its curve."""

import math
from collections.abc import Iterator, Sequence

from tez.scoring.calibrate import BLEND, Point, Study
from tez.scoring.layout import aligned

_WIDTH, _HEIGHT = 50, 10
_TARGETS = (0.99, 0.95, 0.9, 0.85, 0.8, 0.7)


def study_report(study: Study, chosen: Point | None) -> Iterator[str]:
    rankings = [
        (name, *("-" if each is None else f"{each:.3f}" for each in ranking))
        for name, ranking in study.rankings.items()
    ]
    yield from aligned([("AUC", "every plan", "past the other guards"), *rankings])
    if BLEND in study.rankings:
        yield f"The blend is scored on tables that it was not fitted on, {study.tables} in turn."
    else:
        yield "The blend needs runs on two tables or more, to be scored on one that it was not fitted on."
    weights = ", ".join(f"{name} {weight:+.2f}" for name, weight in study.calibration.weights.items())
    yield f"\nThe gate uses the {study.signal}: bias {study.calibration.bias:+.2f}, {weights}\n"
    yield from _drawn(study.curve, chosen)
    best = max(map(_precision, study.curve))
    points = {study.for_precision(target) for target in _TARGETS if target <= best} | {study.curve[-1]}
    rows = [
        (f"{point.threshold:.3f}", *point[1:], "chosen" if point == chosen else "")
        for point in sorted(points | ({chosen} if chosen else set()), reverse=True)
    ]
    yield ""
    yield from aligned([("threshold", "precision", "coverage", "right answers held"), *rows])


def _precision(point: Point) -> float:
    return point.precision.part / point.precision.whole


def _drawn(curve: Sequence[Point], chosen: Point | None) -> Iterator[str]:
    floor = min(math.floor(10 * min(map(_precision, curve))) / 10, 0.9)
    canvas = [[" "] * (_WIDTH + 1) for _ in range(_HEIGHT + 1)]
    for point in sorted(curve, key=lambda point: point == chosen):
        row = round(_HEIGHT * (1 - _precision(point)) / (1 - floor))
        canvas[row][round(_WIDTH * point.coverage.part / point.coverage.whole)] = (
            "O" if point == chosen else "*"
        )
    yield "precision"
    for row, marks in enumerate(canvas):
        yield f"{1 - (1 - floor) * row / _HEIGHT:5.0%} |{''.join(marks)}".rstrip()
    yield "      +" + "-" * (_WIDTH + 1)
    yield "       " + "".join(f"{f'{share}%':{_WIDTH // 5}}" for share in range(0, 101, 20)) + "coverage"
