"""`tez diff`."""

from pathlib import Path
from typing import Any

import click

from tez.cli import options
from tez.cli.arguments import files_in_use
from tez.cli.printing import Style, deliver
from tez.cli.terminal import progress_line, tell
from tez.export import check_target
from tez.language.tokens import Language
from tez.monthend import diff


@click.command()
@click.argument("old")
@click.argument("new")
@options.key_option
@options.reading_options
@options.language_option
@options.output_options
def command(
    old: str,
    new: str,
    key: tuple[str, ...],
    language: Language | None,
    style: Style,
    output: Path | None,
    overwrite: bool,
    **reading: Any,
) -> None:
    """Compare two versions of a table: its columns, its totals, and its rows by key."""
    if output:
        check_target(output, overwrite, files_in_use([old, new], reading))
    with progress_line("Reading") as progress:
        reply = diff(old, new, key, language or "en", progress=progress, **reading)
    for notice in reply.outcome.table.notices if reply.outcome else ():
        tell(notice.message)
    deliver(reply, style, output, overwrite)
