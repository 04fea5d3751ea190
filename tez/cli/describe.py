"""`tez describe`."""

from dataclasses import asdict
from typing import Any

import click

from tez.cli import options
from tez.cli.printing import print_grid
from tez.cli.terminal import show
from tez.explain import format_cell
from tez.export.text import json_pieces
from tez.memory import unexplained_codes
from tez.table import Cell, Column, Glossary, Table
from tez.table.schema import QUANTITY_ROLES

_LISTED_VALUES = 6


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@options.table_options
@click.option("--format", "style", type=click.Choice(["table", "json"]), default="table")
def command(files: tuple[str, ...], style: str, **opening: Any) -> None:
    """Show each column's type, role, unit and values, and what the glossary adds."""
    with options.opened(files, **opening) as session:
        if style == "json":
            print("".join(json_pieces(_as_data(session.table))), flush=True)
        else:
            _print_description(session.table)


def _as_data(table: Table) -> dict[str, object]:
    return {
        "name": table.name,
        "row_count": table.row_count,
        "report_date": table.report_date,
        "snapshot_column": table.snapshot_column,
        "columns": list(map(asdict, table.columns)),
        "notices": list(map(asdict, table.notices)),
        "unexplained_codes": unexplained_codes(table),
        "glossary": table.glossary.model_dump(exclude_defaults=True),
    }


def _print_description(table: Table) -> None:
    dated = f", report date {table.report_date}" if table.report_date else ""
    show(f"{table.name}: {table.row_count:,} rows, {len(table.columns)} columns{dated}")
    if table.snapshot_column:
        show(f"The same items repeat for each {table.snapshot_column!r}.")
    show()
    print_grid(
        ["Column", "Type", "Role", "Unit", "Missing", "Distinct", "Values"],
        [
            [c.name, c.kind, c.role, c.unit or "", f"{c.missing:,}", f"{c.distinct:,}", _values(c)]
            for c in table.columns
        ],
        [False, False, False, False, True, True, False],
    )
    if entries := _entries(table.glossary):
        show()
        print_grid(["Glossary", "Means"], entries, [False, False])
    if coded := unexplained_codes(table):
        show()
        for name, codes in coded.items():
            show(f"Nothing explains these codes of {name!r}: {', '.join(map(str, codes))}")
        show("Give each a word with `tez teach FILE WORD --column COLUMN --value CODE`.")


def _values(column: Column) -> str:
    def spelled(cell: Cell | None) -> str:
        return format_cell(cell, "en") if column.role in QUANTITY_ROLES else str(cell)

    if column.values:
        more = ", …" if len(column.values) > _LISTED_VALUES else ""
        return ", ".join(map(spelled, column.values[:_LISTED_VALUES])) + more
    return f"{spelled(column.minimum)} to {spelled(column.maximum)}" if column.distinct else ""


def _entries(glossary: Glossary) -> list[list[str]]:
    meanings = [
        *((words, f"[{name}]") for name, words in glossary.columns.items()),
        *((term.words, f"[{term.column}] {term.op} {term.value}") for term in glossary.terms),
        *((measure.words, measure.formula) for measure in glossary.measures),
        *((each.words, f"bands [{each.column}] {' '.join(map(str, each.edges))}") for each in glossary.bands),
    ]
    return [[", ".join(words), meaning] for words, meaning in meanings]
