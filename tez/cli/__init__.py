"""The `tez` command. Each subcommand is a module, loaded only when it is called."""

import atexit
import gc
import io
import sys
from importlib import import_module

import click

from tez.errors import TezError
from tez.visible import visible

ANSWERED, ERROR, USAGE, HELD = 0, 1, 2, 3
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
# Name: the line in `tez --help`. The module tez.cli.<name> defines `command`.
COMMANDS = {
    "ask": "Ask a table a question; further questions are follow-ups.",
    "describe": "Show what Tez knows about a table's columns.",
    "run": "Run a saved plan or a pack of plans, without the model.",
    "diff": "Compare two versions of a table.",
    "teach": "Add a word to a table's glossary.",
    "cases": "List, forget, count or export confirmed questions.",
    "suite": "Measure accuracy on a suite of questions.",
    "model": "Fetch, list or verify the model.",
    "app": "Open the terminal app. `tez [FILE]` does the same.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"tez.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # Starting up makes many lasting objects, which are not worth searching for garbage.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)  # least of all on the way out
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="replace")
        is_app = not args or args[0] not in (*COMMANDS, "-h", "--help", "--version")
        return super().parse_args(ctx, ["app", *args] if is_app else args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except (TezError, OSError) as error:
            click.echo(f"tez: {visible(str(error))}", err=True)
            sys.exit(ERROR)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tez")
def main() -> None:
    """Ask a table a question in Uzbek, Russian or English, and get a checked, explained answer."""
