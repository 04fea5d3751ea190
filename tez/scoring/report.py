"""Words a run's figures and its errors."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import get_args

from tez.guards.reasons import GUARDS, Guard
from tez.scoring.cases import Case
from tez.scoring.figures import figures_of
from tez.scoring.layout import aligned
from tez.scoring.records import Record, Result

SPENT = (
    "SPENT: this frozen suite's errors have been opened, so its figures no longer speak for fresh questions."
)
_HEADS = ("precision", "coverage", "asks caught", "silent errors")
_SETTINGS: dict[str, tuple[Guard, ...]] = {
    "model alone": (),
    **{f"with {guard}": (guard,) for guard in GUARDS},
    "all guards": GUARDS,
}


def report(records: Sequence[Record]) -> Iterator[str]:
    yield "Percentages, with 95% intervals.\n"
    yield from aligned(_by_guard(records))
    yield ""
    yield from aligned(_by_group(records))
    yield from aligned(_by_reason(records))
    outcomes = Counter(record.outcome for record in records)
    yield "\nOutcomes: " + ", ".join(f"{name} {outcomes[name]}" for name in get_args(Result))
    seconds = sorted(record.seconds for record in records)
    slow = seconds[(95 * len(seconds) - 1) // 100]
    yield f"Seconds a question: median {statistics.median(seconds):.2f}, 95th percentile {slow:.2f}"


def _by_guard(records: Sequence[Record]) -> Iterator[Sequence[object]]:
    yield "", *_HEADS, "right plans held"
    for name, guards in _SETTINGS.items():
        figures = figures_of(records, guards)
        yield name, *figures[:4], f"{figures.right_held.part} of {figures.right_held.whole}"


def _by_group(records: Sequence[Record]) -> Iterator[Sequence[object]]:
    def row(name: str, group: Sequence[Record]) -> Sequence[object]:
        figures = figures_of(group)
        return name, len(group), *figures[:4], figures.right_or_offered, figures_of(group, ()).coverage

    yield "", "cases", *_HEADS, "right or offered", "model's coverage"
    yield row("overall", records)
    for field in ("language", "slice", "table", "noisy"):
        groups = defaultdict(list)
        for record in records:
            label = getattr(record, field)
            groups[("clean", "noisy")[label] if field == "noisy" else label].append(record)
        yield from (row(label, groups[label]) for label in sorted(groups))
        yield ()


def _by_reason(records: Sequence[Record]) -> Iterator[Sequence[object]]:
    held: dict[tuple[str, str], list[Record]] = defaultdict(list)
    for record in records:
        for reason in {(reason.guard or "model", reason.code) for reason in record.reasons}:
            held[reason].append(record)
    yield "held by", "reason", "right plans", "wrong or no plan", "ask cases"
    for cause, group in sorted(held.items()):
        right, asks = sum(each.plan_right for each in group), sum(each.expect == "ask" for each in group)
        yield *cause, right, len(group) - right - asks, asks


def errors(records: Sequence[Record], cases: Mapping[str, Case]) -> Iterator[str]:
    for record in (record for record in records if not record.correct):
        case = cases[record.id]
        remark = (
            ", its plan was right" if record.plan_right else ", offered" if record.right_or_offered else ""
        )
        confidence = "" if record.confidence is None else f", confidence {record.confidence:.2f}"
        yield f"\n{record.id} ({record.slice}, {record.language}): {record.outcome}{remark}{confidence}"
        details = {
            "earlier": case.earlier,
            "asked": [case.text],
            "gold": [*case.sql, *map(str, case.plan)]
            if case.expect == "answer"
            else [f"ask back. {case.why}"],
            "model": [record.proposal.words] if record.proposal else [],
            "plan": record.explanation.splitlines(),
            "held": [", ".join(reason.code for reason in record.reasons)] if record.reasons else [],
            "said": record.messages,
        }
        yield from (f"  {label:8}{line}" for label, lines in details.items() for line in lines)
