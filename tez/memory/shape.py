"""A question without its filler and its constants: what two questions must share to have one plan."""

import hashlib
import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from tez.language import fold
from tez.language.tokens import Token
from tez.link import Links, Literal
from tez.resources import resource

# Under this a word only resembles the column's name ("employer", "employed"), so the word itself counts.
_NAMES_EXACTLY = 0.93


@dataclass(frozen=True)
class Shape:
    wording: str  # the question as typed, folded
    parts: tuple[str, ...]  # operators, negations, endings, columns, kinds of literal and other words
    plurals: tuple[bool, ...]  # "the region with the most" is one row, "the regions" are several
    literals: dict[tuple[str, int], Literal]  # by kind, and by place among those of that kind
    words: frozenset[str]  # normalised, without numbers and dates, with the filler

    @property
    def signature(self) -> str:
        """The same for questions that have the same parts, in whatever order."""
        return digest(sorted(self.parts))

    def reads_like(self, other: Shape) -> bool:
        return (self.parts, self.plurals) == (other.parts, other.plurals)


def digest(things: Iterable[object]) -> str:
    return hashlib.sha256(ascii(list(things)).encode()).hexdigest()[:24]


def shape_of(links: Links) -> Shape:
    tokens = links.phrase.tokens
    # 100 may also be part of the identifier C100, which says nothing about the question's shape.
    figures = {each.tokens for each in links.literals if each.kind != "value"}
    plain = [each for each in links.literals if each.kind != "value" or each.tokens not in figures]
    links = replace(links, literals=tuple(plain))
    literals: dict[tuple[str, int], Literal] = {}
    for literal in links.literals:
        kind = _kind(literal, links)
        literals[kind, sum(other == kind for other, _ in literals)] = literal
    parts = [(part, tokens[index]) for index in range(len(tokens)) for part in _parts(index, links)]
    return Shape(
        " ".join(fold(links.question).split()).rstrip("?!. "),
        tuple(part for part, _ in parts),
        tuple(_is_plural(token) and not part.startswith("<") for part, token in parts),
        literals,
        frozenset(token.gloss for token in tokens if token.kind == "word"),
    )


@cache
def _wording() -> tuple[frozenset[str], dict[str, str]]:
    data = tomllib.loads(resource("domains/memory/recall.toml").read_text(encoding="utf-8"))
    return frozenset(data["filler"]), {word: head for head, words in data["same"].items() for word in words}


def _parts(index: int, links: Links) -> Iterator[str]:
    token, (filler, same) = links.phrase.tokens[index], _wording()
    literals = [each for each in links.literals if index in each.tokens]
    mentions = [each for each in links.mentions if index in each.tokens and each.is_sure]
    yield from sorted(_kind(each, links) for each in literals if index == min(each.tokens))
    yield from sorted({_column(each.column, links) for each in mentions if index == min(each.tokens)})
    is_linked = literals or any(each.score >= _NAMES_EXACTLY for each in mentions)
    if not (token.use == "content" and is_linked) and not (token.use == "function" and token.gloss in filler):
        yield token.senses[0] if _is_plural(token) else same.get(token.gloss, token.gloss)
    yield from (f"-{ending}" for ending in token.endings)


def _is_plural(token: Token) -> bool:
    is_inflected = bool(token.senses) and token.gloss != token.senses[0]
    return token.use == "content" and is_inflected and token.gloss.endswith("s")


def _column(name: str, links: Links) -> str:
    """With its definition, so that a case does not outlive the formula that it was confirmed with."""
    definition = next(field.definition for field in links.fields if field.name == name)
    return f"[{name}]{definition.model_dump_json(exclude={'words'}) if definition else ''}"


def _kind(literal: Literal, links: Links) -> str:
    if literal.kind == "period":
        return f"<period {re.sub(r'[0-9]+', '#', literal.period or '')}>"
    if literal.kind == "number":
        is_ordinal = any(links.phrase.tokens[index].ordinal for index in literal.tokens)
        return f"<number{'%' * literal.percent}{'th' * is_ordinal} {literal.unit}>"
    if literal.values or literal.terms:
        return f"<value {sorted(literal.values)} {sorted(literal.terms)}>"
    return f"<text {sorted(literal.fragments)}>"
