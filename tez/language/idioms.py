"""Runs of words that stand for a number or a period: "two thirds", "в 90-е", "2020 yil yozida"."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from tez.language.calendar import english_name
from tez.language.data import settings
from tez.language.tokens import Token

_SLOT = re.compile(r"\{([^}]+)\}")
_NAME = re.compile(r"(?<!\?P)<([a-z]+)>")
_DECIMALS = 6


class _Idiom(NamedTuple):
    """See domains/lexicon/idioms.toml."""

    find: re.Pattern[str]
    say: str
    typed: str
    unless: str
    needs: str
    not_before: str


@cache
def _idioms() -> list[_Idiom]:
    data = settings("idioms")

    def pattern(text: str) -> str:
        return _NAME.sub(lambda name: f"(?:{data['names'][name[1]]})", text)

    def compiled(idiom: dict[str, str]) -> _Idiom:
        before = f"(?:{pattern(idiom['before'])}) " if "before" in idiom else ""
        after = f"(?= (?:{pattern(idiom['after'])})(?!\\S))" if "after" in idiom else ""
        never = f"(?! (?:{pattern(idiom['not_after'])})(?![^\\s+]))" if "not_after" in idiom else ""
        find = rf"(?<!\S){before}(?P<run>{pattern(idiom['find'])})(?:\+\S+)?(?!\S){after}{never}"
        typed, unless, behind = (pattern(idiom.get(key, "")) for key in ("typed", "unless", "not_before"))
        return _Idiom(re.compile(find), idiom["say"], typed, unless, idiom.get("needs", ""), behind)

    return list(map(compiled, data["idiom"]))


def _face(token: Token) -> str:
    """A token as the patterns see it: at_least, 3th, 2020-Q1, years+in."""
    gloss = '"' if token.kind == "quoted" else token.gloss or "_"
    return "+".join((gloss + "th" * token.ordinal, *token.endings)).replace(" ", "_")


def _filled(template: str, match: re.Match[str]) -> str:
    """{a} is what the group a matched, and {a 100 * b /} and {a 2 + month} work on it, operator last."""

    def value(slot: re.Match[str]) -> str:
        stack: list[str] = []
        for term in slot[1].split():
            if term in "+-*/":
                right, left = Decimal(stack.pop()), Decimal(stack.pop() or 1)
                results = {"+": left + right, "-": left - right, "*": left * right, "/": left / (right or 1)}
                stack.append(f"{Decimal(str(round(float(results[term]), _DECIMALS))).normalize():f}")
            elif term == "month":
                stack.append(english_name(term, stack.pop()))
            else:
                word = (match[term] or "") if term.isalpha() else term
                stack.append(str(settings("idioms")["values"].get(word, word)).replace("_", " "))
        return stack[0]

    return _SLOT.sub(value, template)


def read_idioms(
    tokens: Sequence[Token], context: frozenset[str], read: Callable[[str], Sequence[Token]]
) -> list[Token]:
    """Each idiom becomes the tokens that `read` makes of its English, which share its place in the text."""
    tokens = list(tokens)
    line = " ".join(["^", *map(_face, tokens), "$"])
    for idiom in _idioms():
        for match in reversed(list(idiom.find.finditer(line))):
            first, last = (line.count(" ", 0, place) - 1 for place in match.span("run"))
            run, before = tokens[first : last + 1], line[: match.start("run")]
            if (
                not re.search(idiom.typed, " ".join(token.key for token in run))
                or not context.isdisjoint(_filled(idiom.unless, match).split())
                or (idiom.needs and context.isdisjoint(idiom.needs.split()))
                or (idiom.not_before and re.search(rf"(?<!\S)(?:{idiom.not_before}) $", before))
            ):
                continue
            *parts, end = read(_filled(idiom.say, match))
            text = " ".join(dict.fromkeys(token.text for token in run))
            tokens[first : last + 1] = [
                replace(part, text=text, start=run[0].start, end=run[-1].end)
                for part in (*parts, replace(end, endings=run[-1].endings))
            ]
            line = " ".join(["^", *map(_face, tokens), "$"])
    return tokens
