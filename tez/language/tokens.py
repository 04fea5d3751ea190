"""What reading a question, a header or a value yields."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

Language = Literal["uz_latin", "uz_cyrillic", "ru", "en"]
LANGUAGES: tuple[Language, ...] = ("uz_latin", "uz_cyrillic", "ru", "en")


@dataclass(frozen=True, slots=True)
class Token:
    """A word, a lexicon phrase, a number, a period, a quotation or a symbol."""

    kind: Literal["word", "number", "period", "quoted", "symbol"]
    text: str  # as typed; a quotation without its marks
    start: int
    end: int
    key: str  # `fold(text)`: lower case, Latin letters, no apostrophes
    gloss: str  # what the model reads: English, inflected; the key itself when unknown
    stems: tuple[str, ...] = ()  # folded forms it may have without endings, for matching names
    senses: tuple[str, ...] = ()  # English dictionary forms, likeliest first
    endings: tuple[str, ...] = ()  # English for what its endings mean: "from", "until", "in", "not"
    known: bool = True
    corrected: bool = False  # understood only after mending its spelling
    # "function" words (of, show, please) and "operator" words (average, most, per) name nothing alone.
    use: Literal["content", "function", "operator", "negation"] = "content"
    number: Decimal | None = None  # with its multiplier applied; also set on a bare year
    multiplied: bool = False  # "5 mln", as against "5"
    percent: bool = False
    ordinal: bool = False
    period: str | None = None  # in the spelling of tez.plan.period
    place_or_currency: bool = False  # its senses then include ISO codes


@dataclass(frozen=True, slots=True)
class Phrase:
    language: Language
    tokens: tuple[Token, ...]
