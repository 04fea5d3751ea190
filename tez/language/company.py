"""Glosses that depend on the words around them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tez.language.data import settings
from tez.language.neighbours import gloss_by_rules
from tez.language.tokens import Token

_REACH = 4
_MILLION = 1_000_000
_METRES_OR_MILLIONS = re.compile(r"[\d.,]+m")
_COMPARING = {"from", "versus", "than"}


def _is_among(words: Sequence[str], name: str) -> bool:
    return not set(words).isdisjoint(settings("en/forms")[name].split())


def _how_much(token: Token, after: Sequence[Token]) -> Token:
    """Russian has one word for "how many" and "how much"."""
    if token.gloss != "how many" or "how much" not in token.senses or (after and after[0].gloss == "times"):
        return token
    counted = [each.gloss for each in after[:2] if each.use == "content" and not each.endings][:1]
    return replace(token, gloss="how much") if _is_among(counted, "uncountable") else token


def _money_unit(token: Token, before: Sequence[Token], context: frozenset[str]) -> Token:
    """A currency after a number names nothing, unless the table has it to choose rows or a column by."""
    counted = next((each for each in reversed(before) if each.gloss != "of"), None)
    is_counted = counted and (counted.kind == "number" or _is_among(counted.senses, "scales"))
    is_unit = is_counted and _is_among(token.senses, "money_units")
    if is_unit and context.isdisjoint((*token.senses, *token.stems)):
        return replace(token, use="function", place_or_currency=False)
    return token


def _metres(token: Token, near: Sequence[Token]) -> Token:
    if not token.number or not _METRES_OR_MILLIONS.fullmatch(token.key):
        return token
    if not any(_is_among(each.senses, "lengths") for each in near):
        return token
    metres = token.number / _MILLION
    return replace(token, number=metres, gloss=f"{metres:f}", multiplied=False)


def _uncompared(token: Token, before: Sequence[Token], after: Sequence[Token]) -> Token:
    """Uzbek has one word for "large" and "greater"."""
    plain = settings("uz/endings")["uncompared"].get(token.key)
    if (
        not plain
        or token.use != "operator"
        or not after
        or (after[0].kind, after[0].use) != ("word", "content")
    ):
        return token
    if any(each.kind == "number" or _COMPARING & {*each.endings, *each.gloss.split()} for each in before):
        return token
    return replace(token, gloss=plain)


def gloss_in_company(tokens: Sequence[Token], context: frozenset[str]) -> Iterator[Token]:
    tokens = gloss_by_rules(tokens, context)
    for index, token in enumerate(tokens):
        before, after = tokens[:index], tokens[index + 1 :]
        token = _money_unit(_how_much(token, after), before, context)
        yield _uncompared(_metres(token, [*before[-_REACH:], *after[:1]]), before, after)
