"""Builds the training examples: `python -m tez.training.dataset FOLDER [--corpora FOLDER]`."""

import random
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import click

from tez.errors import TezError
from tez.link import Linker
from tez.scoring.freezing import refuse_frozen
from tez.table import Table
from tez.training.examples import make_example
from tez.training.invented import Written, build_table, load_spec, spec_files, written_questions
from tez.training.stored import example_line
lazy from tez.training.corpora import load_corpora
lazy from tez.training.generator import generate

SOURCES = ("written", "generated", "corpora")
_NEW_TOPICS = {"written": 0.25, "generated": 0.04, "corpora": 0.05}


def _questions(
    source: str, corpora: Path | None, generated: int, seed: int
) -> Iterator[tuple[Table, list[Written]]]:
    if source == "corpora":
        yield from load_corpora(corpora, seed) if corpora else ()
        return
    paths = spec_files()
    for path in paths:
        spec = load_spec(path)
        table = build_table(path.stem, spec)
        if source == "written":
            yield table, written_questions(spec)
        else:
            yield table, generate(spec, table, generated // len(paths), seed + zlib.crc32(path.stem.encode()))


def _after_another_topic(questions: list[Written], seed: str, share: float) -> Iterator[Written]:
    """Whole questions again, behind a plan that has nothing to do with them."""
    chance = random.Random(seed)
    plans = [question.notation for question in questions if not question.notation.startswith("ask ")]
    for question in questions:
        if plans and question.previous is None and chance.random() < share:
            yield replace(question, previous=chance.choice(plans))


def _write(path: Path, tables: Iterable[tuple[Table, list[Written]]], source: str) -> Counter[str]:
    tally: Counter[str] = Counter()
    partial = path.with_suffix(".partial")
    with (
        partial.open("w", encoding="utf-8") as kept,
        path.with_suffix(".log").open("w", encoding="utf-8") as dropped,
    ):
        for table, questions in tables:
            linker = Linker(table)
            for question in [*questions, *_after_another_topic(questions, table.name, _NEW_TOPICS[source])]:
                try:
                    kept.write(
                        example_line(
                            make_example(question, linker, source == "written", source != "generated")
                        )
                    )
                    tally["kept"] += 1
                except TezError as error:
                    dropped.write(f"{question.text} => {question.notation}: {error}\n")
                    tally["dropped"] += 1
            table.close()
    partial.replace(path)
    return tally


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--corpora", type=click.Path(exists=True, path_type=Path), help="Questions with SQL, as JSON Lines."
)
@click.option("--generated", default=50_000, show_default=True, help="How many questions to generate.")
@click.option("--source", "sources", multiple=True, type=click.Choice(SOURCES), default=SOURCES)
@click.option("--seed", default=0, show_default=True)
def main(folder: Path, corpora: Path | None, generated: int, sources: tuple[str, ...], seed: int) -> None:
    if corpora:
        try:
            refuse_frozen(corpora, "training")
        except TezError as error:
            raise click.BadParameter(str(error), param_hint="--corpora") from error
    folder.mkdir(parents=True, exist_ok=True)
    for source in sources:
        tally = _write(folder / f"{source}.jsonl", _questions(source, corpora, generated, seed), source)
        click.echo(f"{source}: {tally['kept']} kept, {tally['dropped']} dropped")


if __name__ == "__main__":
    main()
