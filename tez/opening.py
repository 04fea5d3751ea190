"""`tez.open`: from a file to a session."""

from collections.abc import Collection
from datetime import date
from pathlib import Path

from tez.guards.reasons import GUARDS, Guard
from tez.reading import open_table
from tez.session import Session
from tez.table import Glossary


def open(
    path: str | Path,
    glossary: str | Path | Glossary | None = None,
    sheet: str | None = None,
    *,
    report_date: date | None = None,
    model: str | Path | None = None,
    guards: Collection[Guard] = GUARDS,
) -> Session:
    """Opens a table for questions. Without `glossary`, `<stem>.glossary.toml` beside the file is used if present."""
    return Session(open_table(path, glossary, sheet, report_date), model, guards)
