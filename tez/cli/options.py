"""The options that several commands share, and opening the table that they name."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, get_args

import click

from tez.cli.terminal import progress_line, tell
from tez.errors import TezError
from tez.language.tokens import Language
from tez.samples import names_sample
lazy import tez
lazy from tez.reply import Option, Reply
lazy from tez.session import Session

Decorator = Callable[[Any], Any]

_TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".jsonl", ".gz"}


def _together[Command: Callable[..., Any]](*options: Decorator) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _as_date(context: click.Context, option: click.Parameter, moment: datetime | None) -> object:
    return moment.date() if moment else None


def _as_order(context: click.Context, option: click.Parameter, order: str | None) -> str | None:
    return order.replace("-", " ") if order else None


# The names of these options are keywords of `tez.open`.
reading_options = _together(
    click.option("--glossary", metavar="FILE", help="Default: <stem>.glossary.toml beside the table."),
    click.option(
        "--sheet", "sheets", multiple=True, metavar="NAME", help='The sheet to read. Several, or "*", stack.'
    ),
    click.option("--unpivot", is_flag=True, help="Turn columns that are months or years into rows."),
    click.option(
        "--dates",
        type=click.Choice(["day-first", "month-first"]),
        callback=_as_order,
        help="How to read 03/04/2025 where the file leaves it open.",
    ),
    click.option("--decimal", type=click.Choice([".", ","]), help="Likewise, the decimal mark in 1,250."),
    click.option(
        "--encoding", metavar="NAME", help="A text file's encoding, such as cp1252. Default: guessed."
    ),
)
key_option = click.option(
    "--key", multiple=True, metavar="COLUMN", help="The column that matches rows; A=B if its names differ."
)
table_options = _together(
    reading_options,
    click.option("--with", "lookup", metavar="FILE", help="Add this table's columns, as VLOOKUP does."),
    click.option("--with-sheet", "lookup_sheet", metavar="NAME", help="The sheet of that table."),
    key_option,
    click.option(
        "--report-date",
        type=click.DateTime(["%Y-%m-%d", "%d.%m.%Y"]),
        metavar="DATE",
        callback=_as_date,
        help='The day that "this month" counts from. Default: the table\'s own.',
    ),
)
model_option = click.option(
    "--model",
    metavar="MODEL",
    help="Another model: a folder, a GGUF file, a Hugging Face REPO:FILE or a llama-server's URL.",
)
language_option = click.option(
    "--language", type=click.Choice(get_args(Language)), help="The language of explanations and headers."
)
crosstab_option = click.option(
    "--crosstab", is_flag=True, help="Lay out a result grouped two ways as a grid with totals."
)
output_options = _together(
    click.option(
        "--format",
        "style",
        type=click.Choice(["table", "csv", "json", "markdown"]),
        default="table",
        help="What to print. Only the default, table, cuts a long result.",
    ),
    click.option(
        "--output",
        "-o",
        type=click.Path(path_type=Path),
        metavar="FILE",
        help="Also write the result to an .xlsx, .csv, .json, .md or .parquet file.",
    ),
    click.option("--overwrite", is_flag=True, help="Let --output replace a file."),
)


def chosen_reading(reply: Reply, number: int) -> Option:
    """The one that --choose names."""
    if number > len(reply.options):
        raise TezError(f"There is no reading {number} to choose: the question has {len(reply.options)}")
    return reply.options[number - 1]


def names_table(argument: str) -> bool:
    """Whether an argument is a file rather than a question."""
    try:
        is_file = Path(argument).is_file() or names_sample(argument)
    except OSError:  # too long for a name
        return False
    return is_file or (Path(argument).suffix.lower() in _TABLE_SUFFIXES and " " not in argument)


@contextmanager
def opened(files: Sequence[str], **options: Any) -> Iterator[Session]:
    """Opens the table with a progress line, and tells its notices."""
    with progress_line(f"Reading {Path(files[0]).name}") as progress:
        session = tez.open(files, progress=progress, **options)
    with session:
        for notice in session.table.notices:
            tell(notice.message)
        yield session
