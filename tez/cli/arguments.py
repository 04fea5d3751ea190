"""Tells the files from the questions on a command line, and keeps --output off the files."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

import click

from tez.cli.options import names_table
from tez.errors import TezError
from tez.samples import resolve_sample

# One word with any extension, or a path.
_FILE_NAME = re.compile(r"\S+\.[a-z][a-z0-9]{1,6}|(\.{0,2}|~|[a-z]:)[/\\]\S+", re.IGNORECASE)
# A question may have spaces and end in "amazon.com", so here the extension must be near a table's.
_NAME_WITH_SPACES = re.compile(r".*\S\.([xlsm]{3,4}|[ctsv]{3}|txt|ods|parquet|jsonl|gz)", re.IGNORECASE)


def files_and_questions(file: str, arguments: Sequence[str]) -> tuple[list[str], Sequence[str]]:
    files = [file, *takewhile(names_table, arguments)]
    if not (questions := arguments[len(files) - 1 :]):
        raise click.UsageError("Missing argument 'QUESTION...'.")
    for place, question in enumerate(questions, 1):
        if _FILE_NAME.fullmatch(question) or (
            place < len(questions) and _NAME_WITH_SPACES.fullmatch(question)
        ):
            if names_table(question):
                raise click.UsageError(f"Put the file {question} before the questions.")
            raise TezError(f"There is no file {question}. If it is a question, end it with a question mark")
    if len(questions) > 1 and all(len(question.split()) == 1 for question in questions):
        raise click.UsageError(f'Put the question in quotes: "{" ".join(questions)}"')
    return files, questions


def files_in_use(files: Sequence[str | Path | None], opening: Mapping[str, Any]) -> list[Path]:
    """These, and the ones that the options for opening a table name."""
    return [resolve_sample(each) for each in (*files, opening.get("lookup"), opening.get("glossary")) if each]
