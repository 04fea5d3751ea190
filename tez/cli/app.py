"""`tez [FILE...]`: the terminal app."""

import sys
from typing import Any

import click

from tez.cli.options import language_option, model_option, table_options
from tez.errors import TezError
from tez.language.tokens import Language
lazy from tez.tui.app import TezApp
lazy from tez.tui.source import Source


@click.command("app")
@click.argument("files", metavar="[FILE]...", nargs=-1)
@table_options
@model_option
@language_option
def command(files: tuple[str, ...], language: Language | None, **options: Any) -> None:
    """Open the terminal app. Several files are stacked; `sample` is a table to try it on."""
    if "-" in files or not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise TezError("The app needs a terminal; in a script or a pipe, use `tez ask FILE QUESTION`")
    given = {name: value for name, value in options.items() if value}
    app = TezApp(Source(files, given), language)
    app.run()
    sys.exit(app.return_code)
