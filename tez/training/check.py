"""Runs the plan of every written question: `python -m tez.training.check [FILE...]`."""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from tez.engine import run_plan
from tez.errors import TezError
from tez.plan.expressions import Comparison
from tez.plan.notation import parse_plan
from tez.plan.steps import Plan, walk
from tez.table import Table
from tez.training.invented import build_table, load_spec, spec_files, written_questions


def faults(path: Path) -> Iterator[str]:
    try:
        spec = load_spec(path)
        table = build_table(path.stem, spec)
    except (ValueError, TezError) as error:
        yield f"{path.name}: {error}"
        return
    for question in written_questions(spec):
        try:
            plan = parse_plan(question.notation)
            if isinstance(plan, Plan):
                _check_values(plan, table)
                len(run_plan(plan, table).rows)
        except TezError as error:
            yield f"{path.name}: {question.text}: {error}"
    table.close()


def _check_values(plan: Plan, table: Table) -> None:
    for node in walk(plan):
        if (
            isinstance(node, Comparison)
            and isinstance(node.column, str)
            and node.op in ("=", "!=", "in", "not_in")
        ):
            column = table.column(node.column)
            for value in node.scalars:
                if column.kind == "text" and value not in column.values:
                    raise TezError(f"{value!r} is not a value of {column.name!r}")


@click.command(help=__doc__)
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
def main(files: tuple[Path, ...]) -> None:
    found = [fault for path in files or spec_files() for fault in faults(path)]
    click.echo("\n".join(found) or "Every plan runs.")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
