"""`tez cases`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tez.cli import HELD, options
from tez.cli.printing import deliver, print_grid
from tez.cli.terminal import show, tell
from tez.errors import TezError
from tez.memory import CaseStore, Tutor
from tez.memory.case import Schema, schema_of
from tez.plan.spelling import Speller
from tez.session import Session

_file_argument: Callable[[Any], Any] = click.argument("file", required=False)


@click.group()
def command() -> None:
    """The questions on which you gave a verdict."""


@command.command("list")
@_file_argument
@click.option("--limit", type=click.IntRange(1), default=50, show_default=True, help="How many to show.")
@options.table_options
def list_cases(file: str | None, limit: int, **opening: Any) -> None:
    """Show the newest cases: those of FILE's table, or all."""
    schema = _schema(file, opening)
    cases = CaseStore(notify=tell).cases(schema, limit)
    if not cases:
        tell("There are no cases.")
        return
    rows = [
        [
            str(case.id),
            f"{case.recorded:%Y-%m-%d}",
            case.table,
            case.verdict
            + ", always" * bool(case.choices)
            + ", stale" * bool(schema and case.is_stale(schema)),
            case.question,
            " ".join(Speller().plan(case.plan)),
        ]
        for case in cases
    ]
    print_grid(["Case", "Day", "Table", "Verdict", "Question", "Plan"], rows, [True] + [False] * 5)


@command.command()
@click.argument("numbers", metavar="[CASE]...", nargs=-1, type=click.IntRange(1, 2**62))
@click.option("--table", "file", metavar="FILE", help="Forget every case of this table.")
@click.option("--all", "everything", is_flag=True, help="Forget every case.")
@options.table_options
def forget(numbers: tuple[int, ...], file: str | None, everything: bool, **opening: Any) -> None:
    """Erase cases, by the numbers that `list` shows."""
    if bool(numbers) + bool(file) + everything != 1:
        raise click.UsageError("Give case numbers, or --table, or --all.")
    count = CaseStore(notify=tell).forget(numbers or None, _schema(file, opening))
    if numbers and not count:
        raise TezError(f"There is no case {', '.join(map(str, numbers))}")
    tell(f"Cases forgotten: {count}")


@command.command()
@_file_argument
@options.table_options
def stats(file: str | None, **opening: Any) -> None:
    """Count the verdicts by day. The pass rate is of the answers that you marked right or wrong."""
    counted = CaseStore(notify=tell).stats(_schema(file, opening))
    if not counted.days:
        show("no data")
        return
    rows = [
        [
            str(day),
            *map(str, (each.cases, each.confirmed, each.rejected, each.right, each.wrong)),
            each.pass_rate_text,
        ]
        for day, each in (*counted.days.items(), ("Total", counted.total))
    ]
    print_grid(
        ["Day", "Cases", "Confirmed", "Rejected", "Right", "Wrong", "Pass rate"], rows, [False] + [True] * 6
    )


@command.command()
@click.argument("file")
@click.argument("folder", type=click.Path(path_type=Path))
@options.table_options
def export(file: str, folder: Path, **opening: Any) -> None:
    """Write FILE's accepted questions, with a copy of the table, as a suite in FOLDER."""
    with options.opened([file], **opening) as session:
        exported = _tutor(session).export(folder)
    skipped = f" Left out as follow-ups or stale: {exported.skipped}." if exported.skipped else ""
    tell(f"Questions written to {exported.folder}: {exported.questions}.{skipped}")


@command.command()
@click.argument("file")
@click.argument("question")
@click.option("--choose", type=click.IntRange(1), metavar="N", help="The reading, as `tez ask` numbered it.")
@click.option("--always", is_flag=True, help="Remember a choice between values that one name fits.")
@options.table_options
@options.model_option
def confirm(file: str, question: str, choose: int | None, always: bool, **opening: Any) -> None:
    """Mark the answer to QUESTION right, or confirm one of its readings."""
    with options.opened([file], **opening) as session:
        tutor, reply = _tutor(session), session.ask(question)
        if reply.status == "answer":
            tutor.mark(reply, right=True)
        elif choose:
            reply = tutor.confirm(reply, options.chosen_reading(reply, choose), always)
        deliver(reply, "table", None, False)
    if reply.status != "answer":
        tell("Nothing was stored. Pick a reading with --choose.")
        sys.exit(HELD)


@command.command()
@click.argument("file")
@click.argument("question")
@options.table_options
@options.model_option
def reject(file: str, question: str, **opening: Any) -> None:
    """Mark the answer to QUESTION wrong, or its first reading, so that it is not given again."""
    with options.opened([file], **opening) as session:
        tutor, reply = _tutor(session), session.ask(question)
        if tutor.mark(reply, right=False) is None:
            raise TezError("Tez has no reading of this question to reject")
    tell(f"This reading will not be given again:\n{reply.explanation}")


def _schema(file: str | None, opening: dict[str, Any]) -> Schema | None:
    if file is None:
        return None
    with options.opened([file], **opening) as session:
        return schema_of(session.table)


def _tutor(session: Session) -> Tutor:
    tutor = Tutor(session)
    if not tutor.remembers:
        raise TezError("Memory is off, so there are no cases")
    return tutor
