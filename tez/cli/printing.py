"""Prints replies, and writes them where --output says."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from rich.cells import cell_len, set_cell_size

from tez.cli.terminal import show, tell
from tez.explain import format_cell, text
from tez.export import TextFormat, export_reply, render, write_text
from tez.export.cells import number_columns, shown_rows
from tez.reply import Reply
from tez.visible import visible

Style = Literal["table"] | TextFormat
SHOWN_ROWS = 50
_WIDEST_TEXT = 80


def print_grid(headers: Sequence[str], rows: Sequence[Sequence[str]], right: Sequence[bool]) -> None:
    """Never wraps, so that a number is always whole and on its row."""
    lines = [list(map(visible, headers)), *([_cut(visible(cell)) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["─" * width for width in widths])
    for line in lines:
        show("  ".join(map(_padded, line, widths, right, strict=False)).rstrip())


def _cut(cell: str) -> str:
    return cell if cell_len(cell) <= _WIDEST_TEXT else set_cell_size(cell, _WIDEST_TEXT - 1) + "…"


def _padded(cell: str, width: int, is_right: bool) -> str:
    gap = " " * (width - cell_len(cell))
    return gap + cell if is_right else cell + gap


def print_reply(reply: Reply, style: Style) -> None:
    if style != "table":
        if sys.stdout.isatty() and style == "csv":
            show(render(reply, style).rstrip("\n"))
        else:
            write_text(reply, style, sys.stdout)
            sys.stdout.flush()
    elif reply.status == "answer":
        _print_table(reply)
    tell_doubts(reply)


def _print_table(reply: Reply) -> None:
    if reply.explanation:
        show(reply.explanation + "\n")
    rows, language = reply.rows[:SHOWN_ROWS], reply.language
    print_grid(reply.columns, list(shown_rows(reply, rows)), number_columns(reply))
    if not rows:
        show(text("no_rows", language))
    elif len(rows) < len(reply.rows):
        show(text("rows_shown", language, shown=len(rows), total=format_cell(len(reply.rows), language)))


def tell_doubts(reply: Reply) -> None:
    """An answer's notes, or why it is held and how else the question might be read."""
    if reply.status != "answer":
        tell(text("answer_held", reply.language))
    for message in reply.messages:
        tell(message)
    if reply.options:
        tell("\n" + text("did_you_mean", reply.language))
    for number, option in enumerate(reply.options, 1):
        tell(f"{text('option', reply.language, number=number)} (--choose {number})")
        tell("\n".join(f"  {line}" for line in option.explanation.splitlines()))


def deliver(reply: Reply, style: Style, output: Path | None, overwrite: bool) -> None:
    """The file comes first, so that a closed pipe does not lose it."""
    if output and reply.status == "answer":
        tell(f"Wrote {export_reply(reply, output, overwrite)}")
    print_reply(reply, style)
