"""`tez run`."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from tez.cli import ANSWERED, HELD, options
from tez.cli.printing import Style, deliver
from tez.errors import TezError
from tez.language.tokens import Language


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.argument("plan", type=click.Path(path_type=Path))
@options.table_options
@options.language_option
@options.output_options
def command(
    files: tuple[str, ...],
    plan: Path,
    language: Language | None,
    style: Style,
    output: Path | None,
    overwrite: bool,
    **opening: Any,
) -> None:
    """Run a saved plan without the model."""
    try:
        saved = json.loads(plan.read_bytes())
    except (OSError, ValueError) as error:
        raise TezError(f"Cannot read {plan}: {error}") from error
    with options.opened(files, **opening) as session:
        reply = session.run(saved, language)
        deliver(reply, style, output, overwrite)
    sys.exit(ANSWERED if reply.status == "answer" else HELD)
