"""Glossing one word."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from tez.language.data import Tongue, settings
from tez.language.english import english_forms, grade, pluralise
from tez.language.forms import COUNTED, ORDINAL, Form
from tez.language.readings import Reading, is_real_word, ranked, readings
from tez.language.russian import is_plural_after, rough_stem, russian_forms
from tez.language.scan import Piece
from tez.language.script import CYRILLIC, fold, spell
from tez.language.tokens import Token
from tez.language.typos import mend
from tez.language.uzbek import compares_after, meaning_after, uzbek_forms

_RIVAL = 0.45  # a reading this close to the best one adds its senses
_SETTLED = 1.15  # a reading this close to the best one wins after the right word
_SHORTEST_NAME = 4


class Word(NamedTuple):
    """A piece of the text, with what is known about it alone."""

    piece: Piece
    token: Token
    spelling: str = ""  # in lower case, and mended if need be
    role: str = ""  # its class in grammars/literals.lark
    value: str = ""
    form: Form = Form("en", "")  # the form that has this role


def spoken(endings: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(ending for ending in endings if ending not in (ORDINAL, COUNTED)))


def _name_forms(word: str, tongue: Tongue) -> list[Form]:
    """The folded forms a word may have whether or not it is known, likeliest first."""
    key = fold(word)
    if tongue == "uz":
        forms = [form for form in uzbek_forms(key) if len(form.stem) > 2 and not form.stem.endswith("-")]
        # Even an unknown word must show that it is negated.
        forms += [
            form._replace(stem=form.stem.rstrip("-"), fits_name=True)
            for form in uzbek_forms(key)
            if {"not", "without"} & set(form.endings)
        ]
        return sorted(forms, key=lambda f: (not f.fits_name or len(f.stem) < _SHORTEST_NAME, len(f.stem)))
    if CYRILLIC.search(word):
        typed, *lemmas = russian_forms(word)
        rough = Form("ru", rough_stem(typed.stem))
        # The lemmas guessed for a word outside the dictionary are less use than its bare stem.
        forms = [*lemmas, typed, rough] if is_real_word(word, "ru") else [rough, typed, *lemmas]
        return [form._replace(stem=fold(form.stem)) for form in forms]
    return [*english_forms(key), Form("en", key.removesuffix("s") or key)]


def _lemmas(english: str) -> tuple[str, str]:
    return english_forms(english)[-1].stem, english.removesuffix("s")


def gloss_readings(token: Token, found: Sequence[Reading], context: frozenset[str]) -> Token:
    """The token with the meaning of the best reading, and the senses of its close rivals."""
    best = found[0]
    rivals = [
        reading.entry
        for reading in found
        if reading.cost <= best.cost + _RIVAL or reading.form.stem == best.form.stem
        if reading.tongue == best.tongue and reading.form.endings == best.form.endings
        if best.entry.source != "grammar" or reading.entry.source != "place"
    ]
    senses = list(dict.fromkeys(sense for entry in rivals for sense in entry.senses))
    is_place = any(entry.source == "place" for entry in rivals)
    if same := [entry for entry in rivals if entry.source == "place" and senses[0] in entry.senses]:
        senses = list(dict.fromkeys([*same[0].senses, *senses]))
    if best.entry.source == "subject" and best.tongue != "en" and not is_place:
        senses.sort(key=lambda sense: sense not in context)
    gloss, use = senses[0], best.entry.use
    if best.tongue == "en" and use == "content" and len(token.key) == 1:
        gloss = token.key  # what a letter stands for is a guess
    if use == "content" and gloss.partition(" ")[0] in settings("en/forms")["negations"]:
        use = "negation"
    is_noun = use == "content" or gloss in settings("en/forms")["countable"]
    if best.tongue == "en" and use == "content" and gloss in _lemmas(token.key):
        gloss = token.key
    elif best.form.degree and (best.tongue != "uz" or use != "operator"):  # kam is "less" already
        gloss = grade(gloss, best.form.degree)
    elif best.form.plural and is_noun and not is_place and not best.form.stem.endswith("-"):
        is_adjective = best.tongue == "uz" and gloss in settings("uz/endings")["no_plural"].split()
        gloss = gloss if is_adjective else pluralise(gloss)
    endings = spoken(best.form.endings)
    return replace(
        token, gloss=gloss, senses=tuple(senses), endings=endings, use=use, place_or_currency=is_place
    )


def _only_looks_literal(literal: Reading, word: Reading) -> bool:
    """birga is "together" and not "to one"; kechasi is "at night" and not "yesterday"."""
    if word.entry.source == "literal" or not literal.entry.meaning.startswith(("cardinal", "named")):
        return False
    if fold(literal.entry.spelled) == literal.form.stem:
        return word.form.cost < literal.form.cost
    # un may be o'n misspelt, unless the table is about flour.
    is_surer = word.entry.source == "grammar" or word.cost < word.form.cost
    return is_surer and spoken(literal.form.endings) == literal.form.endings


def _literal_reading(spelling: str, found: Sequence[Reading]) -> Reading | None:
    """The word as part of a number or a date, unless that is far-fetched."""
    best = next((reading for reading in found if reading.entry.source == "literal"), None)
    if best is None or best.tongue != found[0].tongue:
        return None
    if best.tongue == "uz" and _only_looks_literal(best, found[0]):
        return None
    plainest = min(reading.form.cost for reading in readings(spelling) if reading.tongue == best.tongue)
    is_unit = best.entry.meaning.startswith("unit")
    return best if is_unit or best.form.cost <= plainest + 0.35 else None


def _after(found: list[Reading], previous: str | None) -> list[Reading]:
    """The readings of an Uzbek word, as far as the word before it settles them."""
    for reading in found:
        is_close = reading.cost <= min(reading.form.cost, found[0].cost + _SETTLED)  # and spelt right
        if (is_close or reading is found[0]) and (entry := meaning_after(reading.entry, previous)):
            return [reading._replace(entry=entry)]
    if found and previous and compares_after(found[0].entry, previous):
        return [found[0]._replace(form=found[0].form._replace(degree="comparative")), *found[1:]]
    return found


def _mended(spelling: str, found: Sequence[Reading], tongue: Tongue, context: frozenset[str]) -> str | None:
    """ "Maried" could be made from Mary, but not in a table that has "married"."""
    if not found:
        return mend(spelling, tongue, context)
    best = found[0]
    is_strained = best.tongue == tongue == "en" and best.cost > 0 and context.isdisjoint(best.entry.senses)
    mended = mend(spelling, tongue, context) if is_strained and not spelling.endswith("s") else None
    return mended if mended in context else None


def read_word(piece: Piece, tongue: Tongue, context: frozenset[str], previous: str | None = None) -> Word:
    """`previous` is the word before it in a question, "" if there is none. Only questions are mended."""
    key, spelling = fold(piece.text), piece.text.lower()
    owned = spell(spelling).endswith("'s")
    if owned and not any(reading.entry.source == "grammar" for reading in readings(spelling)):
        spelling = spelling[:-2]
    else:
        owned = False
    forms = _name_forms(spelling, tongue)
    stems = [form.stem for form in forms]
    found = ranked(spelling, tongue, context)
    if piece.start > 0 and piece.text[0].isupper() and not is_real_word(spelling, tongue):
        # Most likely a name, which only looks like a strained or foreign word.
        found = [r for r in found if r.cost < 1.25 or r.entry.source == "place" or r.entry.use != "content"]
    mended = None
    may_mend = previous is not None and (piece.text.islower() or (not previous and piece.text.istitle()))
    if may_mend and context.isdisjoint(stems) and (mended := _mended(spelling, found, tongue, context)):
        spelling = mended
        found = ranked(spelling, tongue, context)
    literal = _literal_reading(spelling, found)
    role, _, value = literal.entry.meaning.partition(" ") if literal else ("", "", "")
    found = [reading for reading in found if reading.entry.source != "literal"]
    if tongue == "uz":
        found = _after(found, previous)
    if (
        found
        and found[0].tongue == "ru"
        and not spelling.isascii()
        and previous is not None
        and is_plural_after(previous, spelling)
    ):
        found[0] = found[0]._replace(form=found[0].form._replace(plural=True))
    if found:
        stems = [fold(found[0].form.stem).rstrip("-"), *stems]
    token = Token(
        "word", piece.text, piece.start, piece.end, fold(spelling), key, tuple(dict.fromkeys(stems))
    )
    if found:
        token = gloss_readings(token, found, context)
    else:
        named = (form for form in sorted(forms, key=lambda form: form.cost) if form.stem in context)
        form = next(named, forms[0] if forms else Form(tongue, key))
        token = replace(token, gloss=form.stem, endings=spoken(form.endings), known=literal is not None)
    endings = ("of",) if owned else token.endings
    token = replace(token, key=key, endings=endings, corrected=mended is not None)
    return Word(piece, token, spelling, role, value, literal.form if literal else Form(tongue, key))
