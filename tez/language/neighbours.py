"""Applies domains/lexicon/ru/company.toml: Russian words whose sense depends on their neighbours."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from tez.language.data import settings, split_list
from tez.language.english import grade
from tez.language.russian import plain, russian_forms, word_classes
from tez.language.script import CYRILLIC
from tez.language.tokens import Token

Traits = frozenset[str]
_NOTHING = frozenset({"<nothing>"})
_AGES = range(14, 101)
_ROUND = {10**power for power in range(2, 7)}


def _traits(token: Token, context: frozenset[str]) -> Iterator[str]:
    text = plain(token.text)
    yield from ("_".join(text.split()), "=" + "_".join(token.gloss.split()))
    if token.period:
        yield from ("<period>", *text.split())  # "конца сентября" is one token
    elif token.kind == "number":
        yield "<number>"
        yield from ["<age>"] * (token.number in _AGES and not token.percent and not token.ordinal)
    yield from ["<round>"] * (token.number in _ROUND)
    if token.kind == "word" and token.use == "content":
        yield "<content>"
        yield from ["<column>"] * (not context.isdisjoint((*token.senses, *token.gloss.split())))
    if text.isalpha() and CYRILLIC.search(text):
        yield from (form.stem for form in russian_forms(text))
        yield from (f"<{name}>" for name in word_classes(text))


def _passes(test: str, traits: Traits) -> bool:
    sets = settings("ru/company")["sets"]
    for part in test.split("&"):
        words = [
            each for word in part.split() for each in (sets[word[1:]] if word[0] == "$" else word).split()
        ]
        if traits.isdisjoint(words) != (words[0] == "!"):
            return False
    return True


def _fits(rule: dict[str, Any], index: int, traits: Sequence[Traits], context: frozenset[str]) -> bool:
    if not _passes(rule["word"], traits[index]):
        return False
    sides = {"before": traits[:index][::-1], "after": traits[index + 1 :]}
    for side, near in sides.items():
        if not all(map(_passes, rule.get(side, ()), [*near, _NOTHING, _NOTHING], strict=False)):
            return False
    wide = {"earlier": traits[:index], "anywhere": traits, "table": [context]}
    return all(_passes(rule[name], frozenset().union(*wide[name])) for name in wide if name in rule)


def _applied(rule: dict[str, Any], token: Token) -> Token:
    if "degree" in rule:
        plainest = token.senses[-1 if token.use == "operator" else 0] if token.senses else None
        return replace(token, gloss=grade(plainest, rule["degree"])) if plainest else token
    if senses := split_list(rule.get("senses", "")):
        return replace(token, gloss=senses[0], senses=senses, use=rule.get("use", "operator"))
    return replace(token, gloss="", senses=(), use="function")


def gloss_by_rules(tokens: Sequence[Token], context: frozenset[str]) -> list[Token]:
    glossed = list(tokens)
    russian = [i for i, token in enumerate(tokens) if token.kind == "word" and CYRILLIC.search(token.text)]
    traits = [frozenset(_traits(token, context)) for token in tokens] if russian else []
    for index in russian:
        rules = settings("ru/company")["rules"]
        if rule := next((rule for rule in rules if _fits(rule, index, traits, context)), None):
            glossed[index] = _applied(rule, tokens[index])
    return glossed
