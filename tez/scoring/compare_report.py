"""Words a comparison."""

import statistics
from collections.abc import Iterator, Sequence

from tez.scoring.compare import Breakdown, Comparison, Difference, Pair
from tez.scoring.layout import aligned

_ADVICE = {
    "PROMOTE": "the candidate is better",
    "RETAIN": "not enough evidence",
    "STOP": "the candidate is worse",
}


def comparison_report(comparison: Comparison) -> Iterator[str]:
    yield _listed("Missing from the candidate, counted as failures", comparison.missing)
    yield _listed("Extra in the candidate, not counted", comparison.extra)
    if comparison.changed_tables:
        yield _listed("Tables whose files differ between the runs", comparison.changed_tables)
    yield "\nPercentages. The 95% intervals of slices are widened for their number.\n"
    yield from _table("correct", comparison.correct, ())
    if silent_errors := comparison.silent_errors:
        yield from _table("silent errors", silent_errors, comparison.pairs)
    for label, ids in (("Fixed", comparison.fixed), ("Broken", comparison.broken)):
        yield (
            f"{label}: {len(ids)} (a frozen suite's ids are not shown)"
            if comparison.frozen
            else _listed(label, ids)
        )
    yield f"\nVerdict: {verdict_of(comparison)}"


def verdict_of(comparison: Comparison) -> str:
    """The overall verdict, then whatever points another way."""
    correct, silent_errors = comparison.correct, comparison.silent_errors
    parts = [f"{correct.overall.verdict} ({_ADVICE[correct.overall.verdict]})"]
    parts += [f"STOP on slice {name}" for name, each in correct.slices.items() if each.verdict == "STOP"]
    if silent_errors:
        parts.append(f"on silent errors {silent_errors.overall.verdict}")
    if comparison.missing:
        parts.append(f"{len(comparison.missing)} missing")
    return "; ".join(parts)


def _listed(label: str, names: Sequence[str]) -> str:
    return f"{label}: {', '.join(names) or 'none'}"


def _table(title: str, breakdown: Breakdown, timed: Sequence[Pair]) -> list[str]:
    rows = [[*_row("overall", breakdown.overall), _times(timed)]]
    for name, difference in breakdown.slices.items():
        rows.append([*_row(name, difference), _times([pair for pair in timed if pair.before.slice == name])])
    heads = [
        title,
        "cases",
        "before",
        "after",
        "points",
        "interval",
        "verdict",
        rows[0][-1] and "median seconds",
    ]
    return [*aligned([heads, *rows]), ""]


def _row(name: str, difference: Difference) -> list[str]:
    shares = [f"{100 * share.part / share.whole:5.1f}" for share in (difference.before, difference.after)]
    low, high = difference.interval
    interval = f"[{100 * low:+.1f}, {100 * high:+.1f}]"
    return [
        name,
        str(difference.before.whole),
        *shares,
        f"{difference.points:+6.1f}",
        interval,
        difference.verdict,
    ]


def _times(pairs: Sequence[Pair]) -> str:
    times = [
        (before.seconds, after.seconds)
        for before, after in pairs
        if after and before.seconds is not None and after.seconds is not None
    ]
    return " to ".join(f"{statistics.median(side):.2f}" for side in zip(*times, strict=True))
