"""`tez suite`: measure accuracy, and keep the measurement honest."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

from tez.cli.options import model_option
from tez.errors import TezError
lazy from tez.planner.models import find_model
lazy from tez.scoring import bookkeeping, report
lazy from tez.scoring.bookkeeping import log_comparison, log_run, spend, standing
lazy from tez.scoring.calibrate import development_records, save_calibration, study
lazy from tez.scoring.calibrate_report import study_report
lazy from tez.scoring.compare import compare as compare_runs
lazy from tez.scoring.compare_report import comparison_report
lazy from tez.scoring.layout import aligned
lazy from tez.scoring.leaks import find_leaks
lazy from tez.scoring.ledger import is_spent, ledger_beside, read_ledger, show_ledger
lazy from tez.scoring.report import SPENT
lazy from tez.scoring.runner import Run
lazy from tez.scoring.suite import find_tables

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_ANY_FILE = click.Path(dir_okay=False, path_type=Path)
_hypothesis = click.option("--hypothesis", help="What is being tried. Puts the result in the ledger.")
_ledger_beside = click.option("--ledger", type=_ANY_FILE, help="[default: ledger.jsonl beside the suite]")
_ledger = click.option("--ledger", type=_ANY_FILE, default="suites/ledger.jsonl", show_default=True)
_PRECISION = 0.9


def _show(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo("".join(letter if letter.isprintable() or letter == "\n" else " " for letter in line))


@click.group()
def command() -> None:
    """Measure accuracy on a suite of questions."""


@command.command()
@click.argument("folder", type=_FOLDER)
@model_option
@click.option("--record", type=_ANY_FILE, help="Write a line of JSON for each case to this new file.")
@click.option("--resume", is_flag=True, help="Go on with an interrupted --record.")
@click.option("--table", "tables", multiple=True, help="Run only this table. May be repeated.")
@click.option("--errors", is_flag=True, help="List the failures. This spends a frozen suite for good.")
@click.option(
    "--replay", type=_FILE, help="Judge this record's model outputs with today's engine and guards."
)
@_hypothesis
@_ledger_beside
def run(
    folder: Path,
    model: str | None,
    record: Path | None,
    resume: bool,
    tables: tuple[str, ...],
    errors: bool,
    replay: Path | None,
    hypothesis: str | None,
    ledger: Path | None,
) -> None:
    """Ask a suite's questions and report the figures."""
    if resume and not record:
        raise click.UsageError("--resume needs --record")
    ledger = ledger or ledger_beside(folder)
    running = Run(folder, tables, model, record, replay, resume, spends=errors)
    with click.progressbar(running, label=running.name, show_pos=True, file=sys.stderr) as progress:
        records = list(progress)
    if running.seal or hypothesis:
        log_run(ledger, running, records, hypothesis or "", record)
    if running.seal and errors:
        spend(ledger, folder, running.seal)
    _show(standing(ledger, running))
    _show(report.report(records))
    if errors:
        _show(report.errors(records, running.cases))


@command.command()
@click.argument("folder", type=_FOLDER)
@_ledger_beside
def freeze(folder: Path, ledger: Path | None) -> None:
    """Seal a suite against changes, training and calibration."""
    seal = bookkeeping.freeze(ledger or ledger_beside(folder), folder)
    _show([f"Froze {len(seal.files)} files as {seal.hash}.", *[SPENT] * seal.spent])


@command.command()
@click.argument("folder", type=_FOLDER)
@click.option("--corpora", type=_FOLDER, help="Also search these training corpora.")
def leaks(folder: Path, corpora: Path | None) -> None:
    """Look for a suite's questions and tables in the training data."""
    found = list(find_leaks(find_tables(folder), corpora))
    _show(aligned(found) or ["No question or table of the suite was found in the training data."])
    if found:
        raise TezError(f"Matches in the training data: {len(found)}")


@command.command()
@click.argument("baseline", type=_FILE)
@click.argument("candidate", type=_FILE)
@_hypothesis
@_ledger
def compare(baseline: Path, candidate: Path, hypothesis: str | None, ledger: Path) -> None:
    """Compare two records case by case, and advise."""
    comparison = compare_runs(baseline, candidate)
    _show(comparison_report(comparison))
    if comparison.spent or (comparison.frozen and is_spent(read_ledger(ledger), comparison.frozen)):
        _show([SPENT])
    if hypothesis:
        log_comparison(ledger, comparison, hypothesis, (baseline, candidate))


@command.command()
@click.argument("runs", type=_FILE, nargs=-1, required=True)
@model_option
@click.option(
    "--precision", type=click.FloatRange(0, 1), help=f"The precision to reach. [default: {_PRECISION}]"
)
@click.option(
    "--max-held", type=click.FloatRange(0, 1), help="Or the share of right answers that may be held."
)
@click.option("--dry-run", is_flag=True, help="Show the result, and store nothing.")
def calibrate(
    runs: tuple[Path, ...], model: str | None, precision: float | None, max_held: float | None, dry_run: bool
) -> None:
    """Set the confidence gate from development records."""
    if precision is not None and max_held is not None:
        raise click.UsageError("Give --precision or --max-held, not both")
    chosen = find_model(model)
    found, point = study(development_records(runs, chosen)), None
    try:
        if max_held is None:
            target = _PRECISION if precision is None else precision
            point, rule = found.for_precision(target), f"the most coverage at {100 * target:g}% precision"
        else:
            point, rule = found.for_held(max_held), f"at most {100 * max_held:g}% of right answers held"
    finally:  # the curve shows what can be reached when the target cannot
        _show(study_report(found, point))
    stored = "Not stored." if dry_run else f"Stored in {save_calibration(found, point, rule, chosen)}."
    _show([f"\nThreshold {point.threshold:.3f}: {rule}. {stored}"])


@command.command("ledger")
@_ledger
def show(ledger: Path) -> None:
    """Show what was tried, and each frozen suite's looks."""
    _show(list(show_ledger(read_ledger(ledger))) or [f"Nothing is recorded in {ledger}."])
