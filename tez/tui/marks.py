"""The question shown back, with what each word was taken for."""

from collections.abc import Iterator
from typing import NamedTuple

from textual.content import Content

from tez.explain.literals import spell_period
from tez.explain.texts import texts_for
from tez.language import fold
from tez.link import Links, Literal
from tez.tui.interface import MARK_STYLES, plain

_MEANINGS_SHOWN = 2


class Mark(NamedTuple):
    state: str  # a key of MARK_STYLES
    meaning: str = ""


def marked(links: Links) -> Content:
    """Doubt also shows as a question mark, for screens without colour."""
    pieces, position = [], 0
    for start, end, mark in spans(links):
        words = links.question[start:end]
        pieces += [plain(links.question[position:start]), plain(words, MARK_STYLES[mark.state])]
        meaning = "" if fold(mark.meaning) == fold(words) else mark.meaning
        if note := meaning + ("?" if mark.state in ("doubtful", "unknown") else ""):
            pieces.append(plain(f" ‹{note}›", "$foreground-muted"))
        position = end
    return Content.assemble(*pieces, plain(links.question[position:]))


def spans(links: Links) -> list[tuple[int, int, Mark]]:
    """Neighbouring words that mean one thing are one span."""
    found: list[tuple[int, int, Mark]] = []
    for index, token in enumerate(links.phrase.tokens):
        mark = _mark(links, index)
        is_continued = bool(found) and mark.meaning != "" and found[-1][2] == mark
        found.append((found.pop()[0] if is_continued else token.start, token.end, mark))
    return found


def _mark(links: Links, index: int) -> Mark:
    token = links.phrase.tokens[index]
    literals = [literal for literal in links.literals if index in literal.tokens]
    mentions = sorted((each for each in links.mentions if index in each.tokens), key=lambda each: -each.score)
    if literals:
        meanings = [meaning for literal in literals for meaning in _meanings(literal, links)]
        is_sure = not any(
            each.near or each.partial or any(len(fits) > 1 for fits in each.values.values())
            for each in literals
        )
    elif mentions:
        meanings = [mention.column for mention in mentions if mention.score == mentions[0].score]
        is_sure = mentions[0].is_sure and len(meanings) == 1
    elif token.kind == "symbol" or token.use == "function":
        return Mark("plain")
    elif token.use != "content":
        return Mark("understood")
    else:
        return Mark("plain" if token.known and not links.is_name(index) else "unknown")
    meanings = list(dict.fromkeys(meanings))
    shown = " | ".join(meanings[:_MEANINGS_SHOWN]) + (" …" if len(meanings) > _MEANINGS_SHOWN else "")
    return Mark("understood" if is_sure and not token.corrected else "doubtful", shown)


def _meanings(literal: Literal, links: Links) -> Iterator[str]:
    texts = texts_for(links.phrase.language)
    if literal.kind == "period" and literal.period:
        yield spell_period(literal.period, texts)
    elif literal.kind == "number" and literal.number is not None:
        is_as_typed = not literal.multiplied and any(sign.isdigit() for sign in links.text_of(literal.tokens))
        yield from () if is_as_typed else [texts.figure(f"{literal.number.normalize():,f}")]
    else:
        yield from (f"{column}: {value}" for column, values in literal.values.items() for value in values)
        yield from (f"{column} {term.op} {term.value}" for column, term in literal.terms.items())
        if not literal.values and not literal.terms:
            yield from (f"{column}: …{part}…" for column, part in literal.fragments.items())
