"""`tez teach`."""

from typing import Any

import click

from tez.cli import options
from tez.cli.terminal import tell
from tez.memory import Lesson, Tutor
from tez.memory.lessons import OPERATORS


@click.command()
@click.argument("file")
@click.argument("word")
@click.option("--column", metavar="COLUMN", help="The column that the word names, or that it is a value of.")
@click.option("--op", type=click.Choice(OPERATORS), default="=", help="How --value is compared. Default: =")
@click.option("--value", metavar="VALUE", help="Makes the word stand for a condition on the column.")
@click.option("--formula", metavar="FORMULA", help='Makes it stand for a formula: "[Price] * [Quantity]".')
@options.table_options
def command(
    file: str, word: str, column: str | None, op: str, value: str | None, formula: str | None, **opening: Any
) -> None:
    """Add a word or phrase to a table's glossary. It replaces what the word meant there before."""
    if (column is None) == (formula is None):
        raise click.UsageError("Give either --column or --formula.")
    with options.opened([file], **opening) as session:
        taught = Tutor(session).teach(Lesson(word, column, value, op, formula))
    tell(f"{taught.lesson.word!r} now means {taught.lesson.meaning}. Written to {taught.path}")
