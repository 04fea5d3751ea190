"""Words reduced to what they may mean, so that a question and a label can be compared in any language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from tez.language import read_header, read_label, skeleton, synonyms
from tez.language.data import settings
from tez.language.english import english_forms, everyday_words, sounds
from tez.language.tokens import Language, Token
from tez.link.knowledge import bound_words, listed, listed_pairs, unit_of
from tez.link.links import is_negation

LATER_SENSE, SYNONYM, PART_OF_SENSE, SAME_ROOT, BY_EAR = 0.93, 0.8, 0.62, 0.82, 0.95
OPERATOR_WEIGHT, ASIDE_WEIGHT, UNIT_WEIGHT, OPERATOR_AS_NAME = 0.4, 0.25, 0.1, 0.74
_ROOT_LENGTH = 6
_ASIDE = re.compile(r"(?:,[^,]*|\([^()]*\))$")
_PARTING = {",", "and", "or", "but"}
_LATER_VOWELS = re.compile(r"(?<=.)[aeiou]")
_WORD = re.compile(r"[^\W_]+(?:['‘’ʻʼ`][^\W_]+)*")


@dataclass(frozen=True, slots=True)
class Slot:
    """One word's worth of meaning. A token whose sense is "date of birth" fills two slots."""

    token: int
    start: int
    end: int
    # How surely it means each. "=x" is a spelling, "*x" a name's sound, "~x" a root, "<x" a beginning,
    # "/x" the consonants and "!x" a negation.
    meanings: dict[str, float]
    weight: float = 1.0
    clause: int = 0  # a name never reaches across a comma or an "and"
    roams: bool = False  # may stand anywhere in the question


def header_slots(label: str, language: Language | None, names_things: bool) -> list[Slot]:
    """A unit says little about which column is meant, and a year says much."""
    tokens = read_header(label, language)
    slots = _label_slots(tokens)
    unsaid = listed("unsaid") + (listed("naming") if names_things else [])
    has_subject = any(t.kind == "word" and t.use == "content" and t.gloss not in unsaid for t in tokens)
    aside = found.start() if (found := _ASIDE.search(label)) else len(label)
    for place, slot in enumerate(slots):
        token = tokens[slot.token]
        if token.kind == "number" and len(token.key) == 4:
            slots[place] = replace(slot, weight=1.0, roams=True)
        elif not place and _opens_a_count(tokens):
            slots[place] = replace(slot, weight=UNIT_WEIGHT)  # "children" is all of num_children
        elif place and _is_of_unit(token, slots[place - 1], aside):
            slots[place] = replace(slot, weight=UNIT_WEIGHT)
        elif token.gloss in unsaid and has_subject:
            slots[place] = replace(slot, weight=ASIDE_WEIGHT)
        elif token.gloss == "sum" and "amount" in token.senses:
            slots[place] = replace(slot, weight=1.0)  # "loans" is not yet their amount
    return _with_codes_whole(slots, tokens)


def _is_of_unit(token: Token, before: Slot, aside: int) -> bool:
    if token.kind == "number":
        return before.weight == UNIT_WEIGHT
    return token.start >= aside or len(token.key) == 1 or (len(token.key) < 4 and bool(unit_of(token)))


def _with_codes_whole(slots: list[Slot], tokens: Sequence[Token]) -> list[Slot]:
    """A header is split between its letters and digits, and a question is not: "L3"."""
    for place, (first, second) in enumerate(pairwise(slots)):
        letters, digits = tokens[first.token], tokens[second.token]
        if (letters.kind, digits.kind) == ("word", "number") and letters.end == digits.start:
            whole = {f"={skeleton(letters.key + digits.key)}": 1.0}
            slots[place] = replace(slots[place], meanings=slots[place].meanings | whole)
            slots[place + 1] = replace(second, meanings=second.meanings | whole, token=first.token)
    return slots


def _opens_a_count(tokens: Sequence[Token]) -> bool:
    """As against an order number."""
    if len(tokens) < 2 or tokens[0].gloss != "number":
        return False
    return tokens[0].key == "n" or english_forms(tokens[-1].gloss)[-1].plural


def value_slots(label: str, language: Language | None, is_coded: bool, may_be_clipped: bool) -> list[Slot]:
    """In a column of codes, "C" and "MO" stand for themselves, not for what they abbreviate elsewhere."""
    if is_coded:
        return spelling_slots(label)
    dropped = () if may_be_clipped else ("<", "/")
    tokens = [_as_value(token) for token in read_label(label, language)]
    named = [token for token in tokens if token.use != "function"]
    if len(named) == 1 < len(tokens) and (named[0].kind == "number" or unit_of(named[0])):
        return spelling_slots(label)  # "4" is not AM4, nor "day" Same Day
    return [
        replace(
            slot,
            meanings={word: sure for word, sure in slot.meanings.items() if not word.startswith(dropped)}
            | _by_ear(label[slot.start : slot.end]),
        )
        for slot in _label_slots(tokens)
    ]


def _as_value(token: Token) -> Token:
    """The value "cat" is an animal and "Mon" a day, whatever they abbreviate in a header."""
    is_itself = token.senses[:1] == (token.key,) and token.key in everyday_words()
    if token.period or is_itself:
        longer = [sense for sense in token.senses[1:] if sense.startswith(token.key)]
        return replace(token, senses=tuple(sense for sense in token.senses if sense not in longer))
    return token


def _by_ear(word: str) -> dict[str, float]:
    if len(word) < 4 or not (word.isascii() and word.isalpha() and word[0].isupper()):
        return {}
    return {f"*{skeleton(sound)}": BY_EAR for sound in sounds(word)}


def label_slots(label: str, language: Language | None = None) -> list[Slot]:
    return _label_slots(read_label(label, language))


def _label_slots(tokens: Sequence[Token]) -> list[Slot]:
    return _slots(tokens, widen=False) or [
        Slot(index, token.start, token.end, {f"={skeleton(token.key)}": 1.0}, OPERATOR_WEIGHT)
        for index, token in enumerate(tokens)
        if token.kind != "symbol"
    ]


def spelling_slots(label: str) -> list[Slot]:
    """Without the lexicon, for columns with too many values to gloss."""
    return [
        Slot(
            index,
            word.start(),
            word.end(),
            {f"={skeleton(word[0])}": 1.0, word[0].lower(): 1.0} | _by_ear(word[0]),
        )
        for index, word in enumerate(_WORD.finditer(label))
    ]


def joined_slots(header: str) -> list[Slot]:
    """For a header such as BILL_AMT1, typed as it stands."""
    return [Slot(0, 0, len(header), {f"={skeleton(header)}": 1.0})]


def question_slots(tokens: Sequence[Token]) -> list[Slot]:
    return _slots(tokens, widen=True)


def _slots(tokens: Sequence[Token], widen: bool) -> list[Slot]:
    slots, clause = [], 0
    for index, token in enumerate(tokens):
        clause += token.gloss in _PARTING
        if token.kind == "symbol" or token.use == "function":
            continue
        is_content = token.use == "content" and token.kind != "number"
        for meanings in [_as_name(token)] if widen and token.use != "content" else _meanings(token, widen):
            if token.use == "content" and is_negation(token):
                # "Without collateral" in a label is not found by "collateral".
                meanings = {f"!{word}": sure for word, sure in meanings.items()} | (meanings if widen else {})
            slots.append(
                Slot(index, token.start, token.end, meanings, 1.0 if is_content else OPERATOR_WEIGHT, clause)
            )
    return slots


def _as_name(operator: Token) -> dict[str, float]:
    """ "Highest" seldom means the column High, nor "number of" the column of account numbers."""
    senses = [
        sense
        for sense in operator.senses
        if sense == operator.gloss or not operator.gloss.startswith(sense[:3])
    ]
    # "Youngest" and "more expensive" hint at the age and the price.
    degree, _, adjective = operator.gloss.rpartition(" ")
    is_graded = degree in ("more", "most") or any(
        adjective in forms for forms in settings("en/forms")["degrees"].values()
    )
    hints = dict.fromkeys(synonyms(adjective) if is_graded and operator.kind == "word" else (), PART_OF_SENSE)
    if any(operator.gloss in bound_words(side) for side in ("above", "below")):
        senses = senses[:1]  # "close above 600" is not about the column High
    if extreme := listed_pairs("extremes").get(operator.gloss):
        hints[extreme] = PART_OF_SENSE
    return hints | dict.fromkeys(senses, OPERATOR_AS_NAME) | {f"={skeleton(operator.key)}": 1.0}


def _meanings(token: Token, widen: bool) -> list[dict[str, float]]:
    shared = {f"={skeleton(form)}": 1.0 for form in (token.key, *token.stems)}
    if token.number is not None and token.period:
        return [{f"={token.number}": 1.0}]
    if widen and token.period and token.period.startswith("quarter-"):
        # Quarters may be columns: "Q3", "3-chorak".
        return [{f"={token.period[-1]}": 1.0}, {"quarter": 1.0, "=q": 1.0}]
    if widen and token.period and not token.period.startswith(("month-", "weekday-")):
        # A whole date names no column, but its month may be a value.
        return [shared | dict.fromkeys(token.senses[:1], SYNONYM * SYNONYM)]
    senses = token.senses or (token.key,)
    if token.kind == "quoted":
        inside = read_label(token.text)
        return [shared | dict.fromkeys(inside[0].senses[:1] if len(inside) == 1 else (), 1.0)]
    for rank, sense in enumerate(senses):
        strength = LATER_SENSE if rank else 1.0
        _add(shared, sense, strength, widen)
        if rank and " " in sense and " " not in senses[0]:
            for word in _content_words(sense):
                _add(shared, word, PART_OF_SENSE, widen=False)
    if widen and token.kind == "word":
        # Headers are often cut short: "temp", "pop", "educ".
        shared |= {f"<{senses[0][:size]}": SAME_ROOT for size in range(3, len(senses[0]))}
        shared[f"/{_LATER_VOWELS.sub('', senses[0])}"] = SAME_ROOT
        if not token.known or (token.text.istitle() and not token.text.isascii()):
            shared |= {f"*{skeleton(form)}": 1.0 for form in (token.key, *token.stems)}
    elif not token.known:
        shared[f"<{token.key}"] = 1.0
        if len(token.key) > 2 and not _LATER_VOWELS.search(token.key):
            shared[f"/{token.key}"] = 1.0  # "dflt", "wrkr"
    if " " not in senses[0]:
        return [shared]
    parts = []
    for word in _content_words(senses[0]):
        parts.append(dict(shared))
        _add(parts[-1], word, 1.0, widen)
    return parts or [shared]


def _content_words(sense: str) -> list[str]:
    return [(token.senses or (token.key,))[0] for token in read_label(sense) if token.use != "function"]


def _add(meanings: dict[str, float], word: str, strength: float, widen: bool) -> None:
    found = {word: strength}
    if (lemma := english_forms(word)[-1]).plural:  # the lexicon has "sales", and a header's sense is "sale"
        _add(meanings, lemma.stem, strength, widen)
    if widen:
        found = dict.fromkeys(synonyms(word), strength * SYNONYM) | found
    if len(word) >= _ROOT_LENGTH and " " not in word and word not in listed("rootless"):
        found[f"~{word[:_ROOT_LENGTH]}"] = strength * SAME_ROOT
    for meaning, sureness in found.items():
        meanings[meaning] = max(sureness, meanings.get(meaning, 0.0))
