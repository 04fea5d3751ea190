"""Wording that the reader's notices share."""

import json
from collections.abc import Iterable

from tez.table import Notice

_SHOWN_CHARACTERS = 60


def shown(text: str) -> str:
    return repr(text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "…")


def listed(texts: Iterable[str], most: int = 3) -> str:
    unique = list(dict.fromkeys(texts))
    return ", ".join(map(shown, unique[:most])) + (
        f" and {len(unique) - most} more" if len(unique) > most else ""
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def about(column: str, code: str, message: str, /, **details: str) -> Notice:
    return Notice(code, f"Column {column!r}: {message}.", (column,), details)


def doubt(column: str, code: str, cause: str, setting: str, *choices: object, **details: str) -> Notice:
    """A notice that says how to settle it: `setting` under [reading.<column>] in the glossary."""
    spelled = " or ".join(f"{setting} = {json.dumps(choice, ensure_ascii=False)}" for choice in choices)
    section = f"[reading.{json.dumps(column, ensure_ascii=False)}]"
    settle = {"column": column, "setting": setting, "choices": json.dumps(choices, ensure_ascii=False)}
    return about(
        column,
        code,
        f"{cause}. To settle it, put {spelled} under {section} in the glossary",
        **details | settle,
    )
