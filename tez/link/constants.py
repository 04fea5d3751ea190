"""A question's numbers and periods, except those that are part of a column's or a value's name."""

from collections.abc import Iterator

from tez.language.tokens import Token
from tez.link.knowledge import is_below_zero, unit_of
from tez.link.labels import Match
from tez.link.links import Literal
from tez.link.units import spans
from tez.table import Table
from tez.table.units import currency_named

_YEARS_BEYOND = 30


def numbers_and_periods(
    tokens: tuple[Token, ...], names: list[Match[str]], table: Table
) -> Iterator[Literal]:
    years = [
        int(str(bound)[:4])
        for column in table.columns
        if column.role in ("date", "year")
        for bound in (column.minimum, column.maximum)
        if str(bound)[:4].isdigit()
    ]
    of_time = {column.name for column in table.columns if column.role in ("date", "year", "month")}
    names = [name for name in names if name.owner not in of_time]
    for index, token in enumerate(tokens):
        if token.kind not in ("number", "period") or _is_in_header(index, token, names, bool(years)):
            continue
        slack = 1 if any(spans(column, token.number) for column in table.columns) else _YEARS_BEYOND
        is_year = token.period and years and min(years) - slack <= (token.number or 0) <= max(years) + slack
        following = tokens[index + 1] if index + 1 < len(tokens) else None
        yield Literal(
            "period" if token.kind == "period" or is_year else "number",
            frozenset([index]),
            -token.number if token.number and is_below_zero(tokens[:index]) else token.number,
            token.multiplied,
            token.percent,
            token.period,
            unit_of(following) if following else None,
            bool(following and any(map(currency_named, (following.text, following.gloss)))),
        )


def _is_in_header(index: int, token: Token, names: list[Match[str]], has_dates: bool) -> bool:
    """ "September bill", "sales 2024" and "28-day audience" can be the names of columns."""
    matches = [name for name in names if index in name.tokens]
    if token.period is None:
        return any(index + 1 in name.tokens and name.together for name in matches)
    if token.number and not has_dates:
        return bool(matches)
    return any(name.complete and (name.together or not has_dates) for name in matches)
