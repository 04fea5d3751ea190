"""Numbers, in digits or in words."""

import re
from collections.abc import Sequence
from decimal import Decimal

from tez.language.data import settings
from tez.language.forms import ORDINAL
from tez.language.literals import Literal, matches
from tez.language.script import spell
from tez.language.words import Word

_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?:(,)\d{3}(?:,\d{3})*(?:\.\d+)?|(\.)\d{3}(?:\.\d{3})+(?:,\d+)?)")
_LONGEST = 12


def read_digits(text: str) -> Decimal:
    text = re.sub(r"[\s'’]", "", text).replace("−", "-")
    if grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1] or grouped[2], "")
    return Decimal(text.replace(",", "."))


def _class(word: Word) -> str | None:
    if spell(word.spelling) in settings("digits")["no_numbers"]:
        return None
    if word.role in ("cardinal", "ordinal") and not (word.form.plural and word.form.tongue == "en"):
        value = Decimal(word.value)
        if value % 1 or not value:
            return "exact"
        return "ones" if value < 10 else "hundreds" if value >= 100 else "teen" if value % 10 else "tens"
    if word.role == "scale" and word.form.plural:
        return "abbreviation"  # "in millions" is no number, and "5 millions" is
    return (
        word.role
        if word.role in ("digits", "hundred", "scale", "abbreviation", "half", "a", "percent")
        else None
    )


def _endings(word: Word) -> tuple[str, ...]:
    return word.form.endings + ((ORDINAL,) if word.role == "ordinal" else ())


def _evaluate(words: Sequence[Word], first: int) -> Literal | None:
    literal = Literal(first, first + len(words), _endings(words[-1]))
    total, group, last_scale = Decimal(0), None, None
    for word in words:
        scale = settings("digits")["scales"].get(word.piece.tail)
        if word.role == "digits":
            group = read_digits(word.piece.text)
        elif word.role in ("cardinal", "ordinal", "half"):
            group = (group or 0) + Decimal(word.value)
        elif word.role == "hundred":
            group = (group or Decimal(1)) * 100
        elif word.role in ("scale", "abbreviation"):
            scale = int(word.value)
        literal.percent = word.role == "percent"
        if scale:
            if last_scale and scale >= last_scale:
                return None
            total, group, last_scale = total + (1 if group is None else group) * scale, None, scale
            literal.scale = max(literal.scale, scale)
    if last_scale is None:
        literal.number = group
    else:
        total += group or 0
        literal.number = Decimal(int(total)) if total == int(total) else total
    return literal


def _joins(words: Sequence[Word], first: int, position: int) -> bool:
    """Whether this is the "and" of "two and a half" or "a hundred and ten"."""
    word, rest = words[position], [each.role for each in words[position + 1 :][:3]]
    if position == first or word.token.gloss not in ("and", "with"):
        return False
    if rest[:2] == ["a", "half"] or (word.role == "since" and rest[:1] == ["half"]):  # два с половиной
        return True
    is_range = first > 0 and words[first - 1].token.gloss == "between"
    repeats = "hundred" in rest or words[position - 1].role in rest  # one thousand and two thousand
    return word.token.key == "and" and not is_range and not repeats


def number_at(words: Sequence[Word], first: int) -> Literal | None:
    classes = []
    for position, word in enumerate(words[first : first + _LONGEST], first):
        if (name := "and" if _joins(words, first, position) else _class(word)) is None:
            break
        classes.append(name)
        if _endings(word):
            break
    if classes == ["digits"]:  # the commonest case, spared the loading of the grammar
        return _evaluate(words[first : first + 1], first)
    for length, _ in matches(classes, "number") if classes not in (["a"], ["percent"]) else ():
        if literal := _evaluate(words[first : first + length], first):
            return literal
    return None
