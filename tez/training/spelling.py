"""How columns, text and numbers are spelled in the plan notation."""

from decimal import Decimal


def spell_column(name: str) -> str:
    return "[" + name.replace("]", "]]") + "]"


def spell_text(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def spell_number(number: int | Decimal) -> str:
    return f"{Decimal(number).normalize():f}"
