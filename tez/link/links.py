"""What linking found in a question."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal as OneOf

from tez.language import is_place_or_currency
from tez.language.lexicon import town_senses
from tez.language.tokens import Phrase, Token
from tez.link.fields import Field
from tez.plan.expressions import Comparison

SURE = 0.7


@dataclass(frozen=True)
class Mention:
    """Words that may name a column."""

    column: str
    tokens: frozenset[int]
    score: float

    @property
    def is_sure(self) -> bool:
        return self.score >= SURE


@dataclass(eq=False)
class Literal:
    """A number, period or value that a plan may use. One from the previous plan has no tokens."""

    kind: OneOf["number", "period", "value"]
    tokens: frozenset[int] = frozenset()
    number: Decimal | None = None
    multiplied: bool = False
    percent: bool = False
    period: str | None = None
    unit: tuple[str, int] | None = None  # of the word after a number: what it measures, and its size
    in_currency: bool = False  # "50000 soums" is never fifty thousand thousands
    # The rest is by column.
    values: dict[str, tuple[str | int | float, ...]] = field(
        default_factory=dict
    )  # several if it fits several
    terms: dict[str, Comparison] = field(default_factory=dict)  # glossary conditions other than equality
    fragments: dict[str, str] = field(default_factory=dict)  # text found inside values
    partial: bool = False  # the words are only part of the value's name
    negative: bool = False  # the value's own name has a negation in it: "not married"
    loose: bool = False  # found through a synonym or a rarer sense
    near: bool = False  # the words are only like the value's name


@dataclass(frozen=True)
class Links:
    question: str
    phrase: Phrase
    fields: tuple[Field, ...]
    mentions: tuple[Mention, ...]
    literals: tuple[Literal, ...]

    def text_of(self, tokens: frozenset[int]) -> str:
        return " ".join(self.phrase.tokens[index].text for index in sorted(tokens))

    @property
    def linked_tokens(self) -> set[int]:
        return {index for links in (self.mentions, self.literals) for link in links for index in link.tokens}

    def is_name(self, index: int) -> bool:
        return looks_like_name(self.phrase.tokens, index)


NEGATING_ENDINGS = frozenset(("not", "without"))


def is_negation(token: Token) -> bool:
    return token.use == "negation" or not NEGATING_ENDINGS.isdisjoint(token.endings)


def looks_like_name(tokens: tuple[Token, ...], index: int) -> bool:
    token = tokens[index]
    if token.kind != "word" or token.use != "content":
        return False
    if index and tokens[index - 1].kind == "number" and not token.text.istitle():
        return False  # a unit: 5 mln so'm, 200 USD
    is_ordinary = token.known and town_senses().isdisjoint(token.senses[:1])
    # A full stop or a question mark is no token, and shows only as a wider gap.
    starts_sentence = index == 0 or token.start - tokens[index - 1].end > 1
    starts_sentence |= all(each.text[:1].isupper() for each in tokens if each.kind == "word")
    return (token.text[0].isupper() and not (starts_sentence and is_ordinary)) or is_place_or_currency(token)
