"""A question's numbers and periods, except those that are part of a column's or a value's name."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from tez.language.data import settings
from tez.language.tokens import Token
from tez.link.knowledge import is_below_zero, unit_of
from tez.link.labels import Match
from tez.link.links import Literal
from tez.link.units import spans
from tez.link.years import numbers_quarters, year_meant, years_in
from tez.table import Table
from tez.table.units import currency_named

_YEARS_BEYOND = 30


def numbers_and_periods(
    tokens: tuple[Token, ...], names: list[Match[str]], table: Table
) -> Iterator[Literal]:
    years = [
        span[end]
        for column in table.columns
        if column.role in ("date", "year") and (span := years_in(column))
        for end in (0, -1)
    ]
    of_time = {column.name for column in table.columns if column.role in ("date", "year", "month")}
    quarters = {column.name for column in table.columns if numbers_quarters(column)}
    names = [name for name in names if name.owner not in of_time | quarters]
    for index, token in enumerate(tokens):
        if token.kind not in ("number", "period"):
            continue
        if _sizes_the_whole(index, tokens, table):
            continue
        token = _in_century(token, table)
        if quarters and token.period and token.period.startswith("quarter-"):  # Q2 is 2 in such a column
            token = replace(token, number=Decimal(token.period[-1]))
        is_amount = any(spans(column, token.number) for column in table.columns)
        slack = 1 if is_amount else _YEARS_BEYOND
        is_year = token.period and years and min(years) - slack <= (token.number or 0) <= max(years) + slack
        is_bound = is_amount and index > 0 and tokens[index - 1].gloss in settings("digits")["bounds"]
        if _is_in_header(index, token, names, bool(years), bool(is_year), is_bound):
            continue
        # Where years are plain numbers, the model must treat "in the year 1970" as it does any number.
        is_plain = not years and any(token.number in years_in(column) for column in table.columns)
        following = tokens[index + 1] if index + 1 < len(tokens) else None
        yield Literal(
            "period" if (token.kind == "period" and not is_plain) or is_year else "number",
            frozenset([index]),
            -token.number if token.number and is_below_zero(tokens[:index]) else token.number,
            token.multiplied,
            token.percent or bool(following and following.gloss.startswith("percentage")),  # points
            token.period,
            unit_of(following) if following else None,
            bool(following and any(map(currency_named, (following.text, following.gloss)))),
        )


def _sizes_the_whole(index: int, tokens: tuple[Token, ...], table: Table) -> bool:
    """ "Over all six years" asks for nothing more than "over all years", if there are six."""
    if not index or tokens[index - 1].gloss != "all" or tokens[index].period:
        return False
    return any(tokens[index].number == column.distinct for column in table.columns)


def _in_century(token: Token, table: Table) -> Token:
    """The 80 of "the 80s" is the table's 1980 or 1880, or else a temperature or a score."""
    if token.kind != "number" or not token.period or token.number is None or token.number >= 100:
        return token
    year = year_meant(int(token.period), table)
    if year is None and any(spans(column, token.number) for column in table.columns):
        return replace(token, period=None)
    year = year or int(token.period)
    return replace(token, number=Decimal(year), period=str(year))


def _is_in_header(
    index: int, token: Token, names: list[Match[str]], has_dates: bool, is_year: bool, is_bound: bool
) -> bool:
    """ "September bill", "sales 2024" and "28-day audience" can be the names of columns."""
    matches = [name for name in names if index in name.tokens]
    if token.period is None:
        if token.multiplied or token.percent:  # of "4 million viewers" only the million is the header's
            matches = [name for name in matches if f"{token.number:f}"[0] in name.owner]
        # "3 countries" is not part of country_code_3.
        matches = [name for name in matches if name.complete or not name.owner.endswith(token.key)]
        return any(index + 1 in name.tokens and name.together for name in matches)
    if token.number and (not has_dates or (token.kind == "number" and not is_year)):
        return bool(matches) and not is_bound
    return any(name.complete and (name.together or not has_dates) for name in matches)
