"""`tez suite`: measure accuracy, and keep the measurement honest."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_ANY_FILE = click.Path(dir_okay=False, path_type=Path)
_model = click.option("--model", type=_FOLDER, help="A model folder, in place of the shipped one.")
_hypothesis = click.option("--hypothesis", help="What is being tried. Puts the result in the ledger.")
_ledger_beside = click.option("--ledger", type=_ANY_FILE, help="[default: ledger.jsonl beside the suite]")


def _show(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo("".join(letter if letter.isprintable() or letter == "\n" else " " for letter in line))


@click.group()
def command() -> None:
    """Measure accuracy on a suite of questions."""


@command.command()
@click.argument("folder", type=_FOLDER)
@_model
@click.option("--record", type=_ANY_FILE, help="Write a line of JSON for each case to this new file.")
@click.option("--resume", is_flag=True, help="Go on with an interrupted --record.")
@click.option("--table", "tables", multiple=True, help="Run only this table. May be repeated.")
@click.option("--errors", is_flag=True, help="List the failures. This spends a frozen suite for good.")
@click.option("--replay", type=_FILE, help="Judge this record's model outputs with today's engine and guards.")
@_hypothesis
@_ledger_beside
def run(
    folder: Path,
    model: Path | None,
    record: Path | None,
    resume: bool,
    tables: tuple[str, ...],
    errors: bool,
    replay: Path | None,
    hypothesis: str | None,
    ledger: Path | None,
) -> None:
    """Ask a suite's questions and report the figures."""
    from tez.scoring import report
    from tez.scoring.bookkeeping import log_run, spend, standing
    from tez.scoring.ledger import ledger_beside
    from tez.scoring.runner import Run

    if resume and not record:
        raise click.UsageError("--resume needs --record")
    ledger = ledger or ledger_beside(folder)
    running = Run(folder, tables, model, record, replay, resume)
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
