"""`tez ask`."""

import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from tez import monthend
from tez.cli import ANSWERED, HELD, options
from tez.cli.arguments import files_and_questions, files_in_use
from tez.cli.printing import Style, deliver
from tez.cli.terminal import tell
from tez.export import check_target
from tez.memory import Tutor
from tez.planner.store import Adapter
from tez.reply import Reply
from tez.session import Session
lazy from tez.planner.planner import load_planner


@click.command()
@click.argument("file")
@click.argument("arguments", metavar="QUESTION...", nargs=-1, required=True)
@options.table_options
@options.model_option
@click.option(
    "--choose", type=click.IntRange(1), metavar="N", help="If the answer is held, confirm reading N."
)
@options.crosstab_option
@click.option("--save", metavar="NAME", help="Keep the answer's plan in the pack under this name.")
@click.option("--pack", type=click.Path(path_type=Path), metavar="FILE", help="The pack that --save adds to.")
@options.output_options
def command(
    file: str,
    arguments: tuple[str, ...],
    choose: int | None,
    crosstab: bool,
    save: str | None,
    pack: Path | None,
    style: Style,
    output: Path | None,
    overwrite: bool,
    **opening: Any,
) -> None:
    """Ask a table a question, in quotes. Further questions are follow-ups, and the last is printed.

    FILE may be several files to stack, - for standard input, or the word "sample".
    """
    files, questions = files_and_questions(file, arguments)
    if (save is None) != (pack is None):
        raise click.UsageError("--save and --pack go together.")
    if output:
        check_target(output, overwrite, files_in_use([*files, pack], opening))
    with ThreadPoolExecutor(1) as background:
        # Its errors are raised again when the first question needs the model.
        background.submit(_load_if_built, opening["model"])
        with options.opened(files, **opening) as session:
            reply = _converse(session, questions, choose)
            if crosstab and reply.status == "answer":
                reply = monthend.crosstab(reply)
            if pack and save is not None and reply.status == "answer":
                monthend.save_answer(pack, save, reply, overwrite)
                tell(f"Saved {save!r} in {pack}")
            deliver(reply, style, output, overwrite)
    sys.exit(ANSWERED if reply.status == "answer" else HELD)


def _load_if_built(model: str | None) -> None:
    adapter = Adapter.find(model)
    if adapter.is_built:
        load_planner(adapter, Adapter.build)


def _converse(session: Session, questions: Sequence[str], choose: int | None) -> Reply:
    for question in questions[:-1]:
        for message in session.ask(question).messages:
            tell(f"{question}: {message}")
    reply = session.ask(questions[-1])
    if choose and reply.status != "answer":
        reply = Tutor(session).confirm(reply, options.chosen_reading(reply, choose))
    return replace(reply, question=" → ".join(questions)) if reply.status == "answer" else reply
