"""What one number or period leaves unsaid because another says it: "10 to 20 mln", "1-15 March 2011"."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from tez.language.calendar import Moment
from tez.language.literals import Literal
from tez.language.tokens import Token
from tez.language.words import Word

_JOINING = {"to", "until", "through", "and", "or", "with", "by", "-"}
_SPANNING = _JOINING - {"and", "or", "with"}
_LONGEST_SPAN = 60  # in years
_BEFORE_YEAR = {"in", "of", "for", "during"}


def _joint(left: Literal, right: Literal, words: Sequence[Word]) -> str | None:
    between = [word for word in words[left.after : right.first] if "from" not in word.token.senses[:1]]
    if not between:
        return "to" if "from" in left.endings or right.first > left.after else None
    return between[0].token.gloss if len(between) == 1 and between[0].token.gloss in _JOINING else None


def _become(literal: Literal, moment: Moment) -> None:
    if moment.spelling():
        literal.moment, literal.number, literal.bare = moment, None, False


def _short_end(left: Literal, right: Literal, joint: str, words: Sequence[Word]) -> int | None:
    """The 1995 of "1990-95", and the 2000 of "1999-00"."""
    start, typed = left.whole or 0, words[right.first].piece.text
    if joint not in _SPANNING or right.whole is None or not (len(typed) == 2 and typed.isdigit()):
        return None
    counts = any(word.token.use == "content" and word.value != "year" for word in words[right.after :][:1])
    opened = left.first > 0 and words[left.first - 1].role == "since"
    if joint != "-" and (counts or not opened):  # "in 2020 to 30 stores"
        return None
    gap = (right.whole - start) % 100
    return start + gap if 0 < gap <= _LONGEST_SPAN else None


def _carry(left: Literal, right: Literal, joint: str, words: Sequence[Word]) -> None:
    if left.is_year and right.is_year:
        left.bare = right.bare = left.bare and right.bare and joint != "-"
    elif left.is_year and (year := _short_end(left, right, joint, words)):
        right.number, right.moment = Decimal(year), Moment(year)
        left.bare = right.bare = left.bare and joint != "-"
    elif left.number is not None and left.moment is None and not left.percent and left.scale == 1:
        if right.number is not None and right.moment is None:
            is_count = left.ordinal or (left.first > 0 and words[left.first - 1].role == "top")
            if left.number * right.scale <= right.number and not is_count:
                left.number, left.scale, left.percent = left.number * right.scale, right.scale, right.percent
        elif right.moment and left.whole and words[right.first].role in ("digits", "ordinal", "roman"):
            if right.moment.day and left.whole < right.moment.day:
                _become(left, right.moment._replace(day=left.whole))
            elif right.moment.unit in ("quarter", "half") and left.whole < right.moment.number:
                _become(left, right.moment._replace(number=left.whole))
    elif left.moment and left.moment.day and right.moment is None and joint in _SPANNING:
        ends_in_day = words[left.after - 1].role == "digits"
        if ends_in_day and right.whole and right.whole > left.moment.day:
            _become(right, left.moment._replace(day=right.whole))


def _lends_year(literal: Literal, words: Sequence[Word]) -> bool:
    """A bare 2000 may be an amount, unless it stands where a year does."""
    if literal.moment is None or literal.moment.year is None:
        return False
    before = words[literal.first - 1].token.gloss if literal.first else "in"
    return not literal.bare or before in _BEFORE_YEAR or "in" in literal.endings


def _borrow_years(literals: list[Literal], words: Sequence[Word]) -> None:
    lenders = [(lender, lender.moment) for lender in literals if lender.moment and _lends_year(lender, words)]
    # "March of 2020 and 2021" is about both years.
    if len({literal.whole for literal in literals if literal.is_year}) > 1 or not lenders:
        return
    for literal in literals:
        if literal.moment is None or literal.moment.year is not None:
            continue
        lender, lent = min(lenders, key=lambda pair: abs(pair[0].first - literal.after))
        year, later = lent.year or 0, literal.first > lender.first
        joint = _joint(*((lender, literal) if later else (literal, lender)), words)
        opening = lender if later else literal
        opened = "from" in opening.endings or any(
            "from" in w.token.senses for w in words[: opening.first][-1:]
        )
        # "October 2025 to September" without a "from" compares two months of one year.
        is_span = joint in _SPANNING and (joint != "to" or opened or not later)
        if is_span and lent.unit == literal.moment.unit:
            # "November to February 2021" starts in 2020.
            gap = literal.moment.number - lent.number
            year += (later and gap < 0) - (not later and gap > 0)
        _become(literal, literal.moment._replace(year=year))


def _absorb_years(literals: list[Literal], words: Sequence[Word]) -> list[Literal]:
    """Joins a year to the day beside it: "March 1 to 15, 2011", "2011-yil 1-15 mart"."""
    absorbed = []
    for left, right in pairwise(literals):
        if any(word.role != "comma" for word in words[left.after : right.first]) or left.endings:
            continue
        for year, day in ((left, right), (right, left)):
            if year.is_year and day.moment and day.moment.day and day.moment.year is None:
                _become(day, day.moment._replace(year=year.whole))
                day.first, day.after = left.first, right.after
                absorbed.append(year)
    return [literal for literal in literals if not any(literal is year for year in absorbed)]


def gloss_bounds(tokens: list[Token]) -> list[Token]:
    """Words that mark a bound only in company: elsewhere "с" and "по" mean "with" and "by"."""
    for index, (word, bound) in enumerate(pairwise(tokens)):
        if "from" in word.endings and "except" in bound.senses:  # Toshkentdan boshqa
            tokens[index + 1] = replace(bound, gloss="except", use="negation")
        if word.use == "content" or "from" not in word.senses[1:] or bound.kind not in ("number", "period"):
            continue
        closing = tokens[index + 2 : index + 4]
        is_closed = (
            len(closing) == 2 and "until" in closing[0].senses and closing[1].kind in ("number", "period")
        )
        if is_closed:
            tokens[index + 2] = replace(closing[0], gloss="until")
        if is_closed or (bound.period and word.gloss == "with"):
            tokens[index] = replace(word, gloss="from", use="operator")
    return tokens


def complete(literals: list[Literal], words: Sequence[Word]) -> list[Literal]:
    for left, right in reversed(list(pairwise(literals))):
        if joint := _joint(left, right, words):
            _carry(left, right, joint, words)
    literals = _absorb_years(literals, words)
    _borrow_years(literals, words)
    return literals
