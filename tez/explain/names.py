"""The columns that stacking and unpivoting make: English in plans, and translated for the reader."""

from collections.abc import Iterable

from tez.explain.texts import Texts
from tez.table import Table

_MADE = "made_columns"


def made_columns_detail(names: Iterable[str]) -> dict[str, str]:
    """For a notice, which is what tells Tez's "Source" from a file's own."""
    return {_MADE: "\n".join(names)}


def shown_name(name: str, table: Table, texts: Texts) -> str:
    key = f"made_column.{name}"
    if key not in texts.templates:
        return name
    is_made = any(name in notice.details.get(_MADE, "").splitlines() for notice in table.notices)
    translated = texts.say(key)
    return translated if is_made and all(each.name != translated for each in table.columns) else name
