"""Reading a question into tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from tez.language.calendar import Moment, english_name, full_year
from tez.language.company import gloss_in_company
from tez.language.compounds import spelled_out
from tez.language.data import Tongue, settings
from tez.language.detect import TONGUE_OF, detect_language
from tez.language.forms import ORDINAL, Form
from tez.language.idioms import read_idioms
from tez.language.labels import read_label
from tez.language.literals import Literal
from tez.language.numbers import number_at
from tez.language.periods import period_at
from tez.language.phrases import phrase_token, phrases_at
from tez.language.ranges import complete, gloss_bounds
from tez.language.scan import SHORT_YEAR, Piece, scan, tail_meanings
from tez.language.script import fold
from tez.language.tokens import Phrase, Token
from tez.language.uzbek import detached_endings
from tez.language.words import Word, read_word, spoken

_SYMBOLS = {"≥": ">=", "≤": "<=", "≠": "!=", "<>": "!=", "==": "=", "×": "*", ";": ","}
_ROLES = {"%": "percent", ",": "comma"}
_AMOUNT_ENDS = ("scale", "abbreviation", "percent")
_FOLLOW_UP = "what about"


def _read_piece(piece: Piece, tongue: Tongue, context: frozenset[str], previous: str) -> Word:
    key = fold(piece.text)
    token = Token("word", piece.text, piece.start, piece.end, key, key, (key,))
    if piece.kind == "word" and "_" in piece.text:
        gloss = " ".join(part.gloss for part in read_label(piece.text))
        return Word(piece, replace(token, gloss=gloss, senses=(gloss,)))
    if piece.kind == "word":
        word = read_word(piece, tongue, context, previous)
        return word._replace(role="") if word.role == "part" and key in context else word
    if piece.kind == "quoted":
        return Word(piece, replace(token, kind="quoted"))
    if piece.kind == "symbol":
        key = _SYMBOLS.get(key, key)
        symbol = replace(token, kind="symbol", gloss=key, stems=(), use="operator")
        return Word(
            piece, replace(symbol, use="function") if key == "," else symbol, role=_ROLES.get(key, "")
        )
    if piece.kind == "dash":
        return Word(piece, replace(token, gloss="-"), role="dash")
    form = Form(tongue, key, endings=tail_meanings(piece.tail) or ())
    return Word(piece, replace(token, known=False), "", piece.kind, piece.text, form)


def _is_range(left: Word, right: Word) -> bool:
    if right.role in ("digits", "date"):
        return left.role in ("digits", "date", "unit", *_AMOUNT_ENDS)
    return left.role == right.role and left.role in ("month", "weekday", "part", "roman")


def _join_up(words: Sequence[Word], tongue: Tongue) -> list[Word]:
    """Drops hyphens that are no range, and hands each detached ending to the word before it."""
    joined: list[Word] = []
    for word, following in zip(words, [*words[1:], None], strict=False):
        last = joined[-1] if joined else None
        # "2013 дачи" has nothing else to show that it is Uzbek.
        closes_name = (
            following is None and last is not None and (last.role == "digits" or not last.token.known)
        )
        may_be_ending = tongue == "uz" or (tongue == "ru" and closes_name and len(words) == 2)
        endings = detached_endings(word.token.key) if may_be_ending and word.spelling else None
        if word.role == "dash":
            if last and following and _is_range(last, following):
                joined.append(word._replace(role="range"))
            elif last and following and tongue == "uz" and last.role == "digits":
                is_counted = (
                    following.role in _AMOUNT_ENDS or detached_endings(following.token.key) is not None
                )
                if last.piece.end + 1 == following.piece.start and not is_counted:  # 2-o'rin
                    joined[-1] = last._replace(form=last.form._replace(endings=(ORDINAL,)))
        elif last and endings is not None:
            if last.role != "digits" or last.form.endings:
                endings = tuple(settings("uz/endings")["after_word"].get(word.token.key, endings))
            token = replace(last.token, endings=spoken(last.token.endings + endings))
            form = last.form._replace(endings=last.form.endings + endings)
            joined[-1] = last._replace(token=token, form=form)
        else:
            joined.append(word)
    return joined


def _picks_first(literal: Literal, words: Sequence[Word]) -> bool:
    """By itself "first" is no number, unless it opens a range: "first and second quarter"."""
    is_first = literal.after == literal.first + 1 and words[literal.first].token.senses[:1] == ("first",)
    return is_first and not any(word.role == "ordinal" for word in words[literal.after + 1 :][:1])


def _literals(words: Sequence[Word]) -> list[Literal]:
    found, position = [], 0
    while position < len(words):
        word = words[position]
        literal = (period_at(words, position) or number_at(words, position)) if word.role else None
        if word.role == "roman" and literal is None and word.token.text.isupper():
            following = words[position + 1 : position + 3]
            if following[1:] and following[1].role == "roman":  # I и II квартал
                literal = Literal(position, position + 1, (ORDINAL,), Decimal(word.value))
        if literal is None or _picks_first(literal, words):
            position += 1
            continue
        if literal.moment is None and literal.is_year:
            literal.moment, literal.bare = Moment(literal.whole), True
        elif word.piece.tail == SHORT_YEAR and literal.whole is not None:
            literal.moment, literal.bare = Moment(full_year(literal.whole)), True
        found.append(literal)
        position = literal.after
    return found


def _literal_token(text: str, literal: Literal, words: Sequence[Word]) -> Token:
    own = words[literal.first : literal.after]
    start, end = own[0].piece.start, own[-1].piece.end
    period = literal.moment.spelling() if literal.moment else literal.spelled
    names = [english_name(word.role, word.value) for word in own if word.role in ("month", "weekday")]
    is_period = period is not None and not literal.bare
    number = literal.number
    if number is not None and literal.scale > 1 and number == int(number):
        number = Decimal(int(number))
    if literal.count:  # "the last 5 days" may also ask for five rows
        number = Decimal(literal.count)
    asks_again = literal.bare and literal.ordinal and not fold(text[start:end]).endswith(("ye", "x"))
    return Token(
        kind="period" if is_period else "number",
        text=text[start:end],
        start=start,
        end=end,
        key=fold(text[start:end]),
        gloss=period or f"{number:f}" + "%" * literal.percent,
        stems=own[0].token.stems if len(own) == 1 else (),
        senses=tuple(names),
        endings=spoken(literal.endings) + (_FOLLOW_UP,) * asks_again,  # 2023-chi?, but not 1990-е
        corrected=any(word.token.corrected for word in own),
        number=number,
        multiplied=literal.scale > 1,
        percent=literal.percent,
        ordinal=literal.ordinal and period is None,
        period=period,
    )


def _opens_bound(words: Sequence[Word], first: int, after: int, literals: Sequence[Literal]) -> bool:
    """Whether the "and under" here belongs to what follows. That of "65 and under 2020" does not."""
    if any(word.token.key in settings("digits")["closing"]["not_before"] for word in words[after:][:1]):
        return True
    is_second = any(word.token.use == "operator" for word in words[:first][-3:])
    return any(lit.first == after and (is_second or lit.moment is None) for lit in literals)


def _phrase(
    text: str,
    words: Sequence[Word],
    first: int,
    literals: Sequence[Literal],
    tongue: Tongue,
    context: frozenset[str],
) -> tuple[int, Token] | None:
    """The longest phrase here that spoils no number or period. "har bir" may take its "bir"."""
    found = phrases_at(words[first:], tongue)
    for length, reading in found:
        closes = reading.tongue == "en" and reading.entry.senses[0] in settings("digits")["closing"]["senses"]
        if closes and _opens_bound(words, first, first + length, literals):
            continue
        touched = [lit for lit in literals if lit.first < first + length and lit.after > first]
        if all(
            lit.after - lit.first == 1 and (reading.entry.source != "subject" or lit.moment is None)
            for lit in touched
        ):
            rivals = [other for size, other in found if size == length and other.cost >= reading.cost]
            return length, phrase_token(text, words[first : first + length], rivals, context)
    return None


def _tokens(text: str, words: Sequence[Word], tongue: Tongue, context: frozenset[str]) -> Iterator[Token]:
    literals = _literals(words)
    phrases, position = {}, 0
    while position < len(words):
        if phrase := _phrase(text, words, position, literals, tongue, context):
            phrases[position] = phrase
            literals = [lit for lit in literals if not position <= lit.first < position + phrase[0]]
        position += phrase[0] if phrase else 1
    spans = phrases | {
        literal.first: (literal.after - literal.first, _literal_token(text, literal, words))
        for literal in complete(literals, words)
    }
    position = 0
    while position < len(words):
        length, token = spans.get(position, (1, words[position].token))
        if words[position].role == "range":
            token = replace(token, gloss="to", senses=("to",), use="operator")
        position += length
        if token.kind == "word" and length > 1:
            detached = words[position - 1].form.endings if not words[position - 1].role else ()
            token = replace(token, endings=spoken(token.endings + detached))
        # Elsewhere than at the end of a clause, -chi makes a noun: omonatchi, a depositor.
        if _FOLLOW_UP in token.endings and position < len(words) and words[position].role != "comma":
            token = replace(token, endings=tuple(end for end in token.endings if end != _FOLLOW_UP))
        yield token


def _typed_words(text: str, pieces: Sequence[Piece]) -> Iterator[str]:
    for piece in pieces:
        if piece.kind == "word":
            yield piece.text
        elif detached_endings(piece.tail) is not None:
            yield text[piece.start + len(piece.text) : piece.end].lstrip("-")


def _read_english(text: str, context: frozenset[str]) -> list[Token]:
    words = [_read_piece(piece, "en", context, "") for piece in scan(text)]
    return list(_tokens(text, words, "en", context))


def _unfolded(tokens: Sequence[Token], context: frozenset[str]) -> Iterator[Token]:
    """A compound becomes several tokens, which share its place in the text."""
    for previous, token in zip([None, *tokens], tokens, strict=False):
        english = spelled_out(token, previous, context)
        if english is None:
            yield token
            continue
        *parts, last = _read_english(english, context)
        for part in (*parts, replace(last, endings=token.endings)):
            yield replace(part, text=token.text, start=token.start, end=token.end)


def read_question(text: str, context: frozenset[str] = frozenset()) -> Phrase:
    """`context` holds the table's English senses and folded words."""
    pieces = list(scan(text))
    language = detect_language(_typed_words(text, pieces), context)
    tongue = TONGUE_OF[language]
    before = ["", *(piece.text for piece in pieces)]
    words = [_read_piece(piece, tongue, context, before[index]) for index, piece in enumerate(pieces)]
    tokens = list(_tokens(text, _join_up(words, tongue), tongue, context))
    tokens = read_idioms(tokens, context, lambda english: _read_english(english, context))
    tokens = gloss_bounds(list(_unfolded(tokens, context)))
    return Phrase(language, tuple(gloss_in_company(tokens, context)))
