"""What runs, comparisons and freezing put in the ledger, and what a report must say because of it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tez.scoring.compare import Comparison, Scored
from tez.scoring.compare_report import verdict_of
from tez.scoring.figures import figures_of
from tez.scoring.freezing import Seal, new_seal, write_seal
from tez.scoring.intervals import Share
from tez.scoring.ledger import Entry, Kind, is_spent, looks, read_ledger
from tez.scoring.lines import append_line
from tez.scoring.records import Record
from tez.scoring.report import SPENT
from tez.scoring.runner import Run
from tez.scoring.suite import digest


def freeze(ledger: Path, folder: Path) -> Seal:
    seal = new_seal(folder)
    seal.spent = is_spent(read_ledger(ledger), seal.hash)  # freezing again does not make it fresh
    _log_seal(ledger, "frozen", folder, seal)
    return seal


def spend(ledger: Path, folder: Path, seal: Seal) -> None:
    seal.spent = True
    _log_seal(ledger, "spent", folder, seal)


def _log_seal(ledger: Path, kind: Kind, folder: Path, seal: Seal) -> None:
    append_line(ledger, Entry(kind=kind, suite=folder.resolve().name, suite_hash=seal.hash, frozen=seal.hash))
    write_seal(folder, seal)


def log_run(ledger: Path, run: Run, records: Sequence[Record], hypothesis: str, file: Path | None) -> None:
    entry = Entry(
        kind="replay" if run.is_replay else "frozen run" if run.seal else "development run",
        hypothesis=hypothesis,
        models=[run.model],
        suite=run.name,
        suite_hash=_suite_hash(records),
        frozen=run.seal.hash if run.seal else None,
        runs=[file.name] if file else [],
        figures=figures_of(records)._asdict(),
    )
    append_line(ledger, entry)


def log_comparison(ledger: Path, comparison: Comparison, hypothesis: str, files: Sequence[Path]) -> None:
    figures: dict[str, Share] = {}
    for name, breakdown in (("correct", comparison.correct), ("silent_errors", comparison.silent_errors)):
        if breakdown:
            figures |= {f"{name}_before": breakdown.overall.before, f"{name}_after": breakdown.overall.after}
    entry = Entry(
        kind="comparison",
        hypothesis=hypothesis,
        models=[run[0].model for run in (comparison.before, comparison.after) if run[0].model],
        suite=comparison.before[0].suite,
        suite_hash=_suite_hash(comparison.before),
        frozen=comparison.frozen,
        runs=[file.name for file in files],
        figures=figures,
        verdict=verdict_of(comparison),
    )
    append_line(ledger, entry)


def _suite_hash(records: Sequence[Record | Scored]) -> str:
    hashes = {record.table: record.table_hash for record in records if record.table_hash}
    return digest(hashes) if hashes else ""


def standing(ledger: Path, run: Run) -> Iterator[str]:
    """What was measured, and how far the figures can be trusted."""
    yield f"{run.name}: {len(run)} cases, model {run.model[:12]}{', replayed' if run.is_replay else ''}"
    if run.model != run.chosen.sha256:
        yield f"The gate is that of another model, {run.chosen.sha256[:12]}: pass the run's own as --model."
    if run.seal is None:
        yield "A development suite: fixes may have looked at these questions."
        return
    entries = read_ledger(ledger)
    yield f"A frozen suite. This is look {looks(entries, run.seal.hash)}."
    if run.seal.spent or is_spent(entries, run.seal.hash):
        yield SPENT
