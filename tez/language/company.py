"""Glosses that depend on the words around them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tez.language.data import settings
from tez.language.tokens import Token

_REACH = 4
_MILLION = 1_000_000


def _is_among(token: Token, name: str) -> bool:
    return not set(token.senses).isdisjoint(settings("en/forms")[name].split())


def _in_company(
    token: Token, before: Sequence[Token], after: Sequence[Token], context: frozenset[str]
) -> Token:
    following = next((each for each in after if each.use == "content"), None)
    if token.gloss == "how many" and "how much" in token.senses and following:
        is_mass = following.gloss in settings("en/forms")["uncountable"].split()
        return replace(token, gloss="how much") if is_mass and following in after[:2] else token
    if before and before[-1].kind == "number" and _is_among(token, "money_units"):
        # It stays a name where the table has it, since it may then choose rows or a column.
        is_unit = context.isdisjoint((*token.senses, *token.stems))
        return replace(token, use="function", place_or_currency=False) if is_unit else token
    if token.number and token.multiplied and token.key.rstrip("m")[-1:].isdigit() and token.key.endswith("m"):
        if any(_is_among(each, "lengths") for each in (*before[-_REACH:], *after[:1])):
            metres = token.number / _MILLION
            return replace(token, number=metres, gloss=f"{metres:f}", multiplied=False)
    plain = settings("uz/endings")["uncompared"].get(token.key)
    if plain and token.use == "operator" and after and after[0] is following and following.kind == "word":
        is_compared = any(
            each.kind == "number" or {"from", "versus"} & {*each.endings, each.gloss} for each in before
        )
        is_compared |= any("than" in each.gloss for each in before)
        return token if is_compared else replace(token, gloss=plain)
    return token


def gloss_in_company(tokens: Sequence[Token], context: frozenset[str]) -> Iterator[Token]:
    for index, token in enumerate(tokens):
        yield _in_company(token, tokens[:index], tokens[index + 1 :], context)
