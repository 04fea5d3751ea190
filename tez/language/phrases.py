"""Finding the lexicon's phrases among the words of a text."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache

from tez.language.data import TONGUES, Tongue
from tez.language.english import english_forms
from tez.language.forms import Form
from tez.language.lexicon import Entry, lexicon
from tez.language.readings import Reading
from tez.language.russian import romanise, rough_stem, russian_forms
from tez.language.script import CYRILLIC, fold
from tez.language.tokens import Token
from tez.language.uzbek import loose, uzbek_forms
from tez.language.words import Word, gloss_readings

_PREFIX = 3
_ROUGH = "~"


def _folder(tongue: Tongue) -> Callable[[str], str]:
    return romanise if tongue == "ru" else fold


@cache
def _by_prefix(tongue: Tongue) -> dict[str, list[Entry]]:
    phrases = lexicon(tongue).phrases
    index = defaultdict(list)
    openings = _folder(tongue)("\n".join(entry.parts[0][: _PREFIX + 2] for entry in phrases))
    for opening, entry in zip(openings.split("\n"), phrases, strict=True):
        index[(loose(opening) if tongue == "uz" else opening)[:_PREFIX]].append(entry)
    return dict(index)


def _accepted(part: str, tongue: Tongue, entry: Entry) -> frozenset[str]:
    """The keys that stand for one word of a phrase. Grammar is held to its exact words."""
    key = _folder(tongue)(part)
    if tongue == "uz":  # several words in a row are evidence enough to forgive every lost letter
        unowned = () if entry.source == "grammar" else (key.removesuffix("si"), key.removesuffix("i"))
        return frozenset(map(loose, (key, *unowned)))
    return frozenset({_ROUGH + rough_stem(key) if tongue == "ru" and entry.source != "grammar" else key})


@cache
def _opening_with(tongue: Tongue, prefix: str) -> dict[str, list[tuple[Entry, list[frozenset[str]]]]]:
    index = defaultdict(list)
    for entry in _by_prefix(tongue).get(prefix, ()):
        first, *rest = (_accepted(part, tongue, entry) for part in entry.parts)
        for key in first:
            index[key].append((entry, rest))
    return dict(index)


@lru_cache(maxsize=32768)
def _keys(word: str, tongue: Tongue) -> dict[str, Form]:
    """Each key a typed word answers to, with the plainest form that gives it."""
    key = _folder(tongue)(word)
    if tongue == "uz":
        pairs = [(loose(form.stem), form) for form in uzbek_forms(key)]
    elif tongue == "en":
        pairs = [(form.stem, form) for form in english_forms(key) if form.plural or form.stem == key]
    else:
        forms = russian_forms(word) if CYRILLIC.search(word) else (Form("ru", key),)
        pairs = [(romanise(form.stem), form) for form in forms]
        pairs += [(_ROUGH + rough_stem(stem), form) for stem, form in pairs]
    return dict(reversed(pairs))


def _matches(words: Sequence[Word], tongue: Tongue) -> Iterator[tuple[int, Entry, list[Form]]]:
    for key, first in _keys(words[0].spelling, tongue).items():
        for entry, rest in _opening_with(tongue, key.lstrip(_ROUGH)[:_PREFIX]).get(key, ()):
            forms = [first]
            for accepted, word in zip(rest, words[1:], strict=False):
                form = next((f for k, f in _keys(word.spelling, tongue).items() if k in accepted), None)
                # An ending in mid-phrase would be lost, and it may belong to another construction.
                if form is None or set(forms[-1].endings) - {"of"}:
                    break
                forms.append(form)
            if len(forms) == len(rest) + 1:
                yield len(forms), entry, forms


def phrases_at(words: Sequence[Word], tongue: Tongue) -> list[tuple[int, Reading]]:
    """The phrases that these words begin with, and their lengths, best first."""
    if len(words) < 2 or not words[0].spelling or not words[1].spelling:
        return []
    found = []
    for other in TONGUES:
        for length, entry, forms in _matches(words, other):
            if (
                other == "uz"
                and entry.use == "content"
                and any(w.token.gloss == "no" for w in words[:length])
            ):
                continue  # "qarzi yo'q" has no debt, and is no "qarz yuki"
            # A Russian phrase takes its number from its first noun: "сроки кредита".
            plural = any(form.plural for form in forms[:1]) if other == "ru" else False
            if other == "ru" and fold(entry.spelled) != " ".join(word.token.key for word in words[:length]):
                plural = plural or (forms[-1].plural and fold(entry.parts[-1]) != words[length - 1].token.key)
            form = forms[-1]._replace(plural=plural if other == "ru" else forms[-1].plural, degree=None)
            cost = sum(form.cost for form in forms) / 4 + (other != tongue) - (entry.source == "grammar")
            found.append((length, Reading(form, entry, cost, other)))
    return sorted(found, key=lambda match: (-match[0], match[1].cost))


def phrase_token(
    text: str, words: Sequence[Word], found: Sequence[Reading], context: frozenset[str]
) -> Token:
    start, end = words[0].piece.start, words[-1].piece.end
    opening = fold(text[start : words[-1].piece.start])
    stems = tuple(opening + stem for stem in words[-1].token.stems)
    corrected = any(word.token.corrected for word in words)
    token = Token("word", text[start:end], start, end, fold(text[start:end]), "", stems, corrected=corrected)
    if found[0].entry.source == "subject" and context.isdisjoint(found[0].entry.senses):
        # "married, not" names the table's column, and "single" does not.
        negated = [r for r in found if "not" in r.form.endings and not context.isdisjoint(r.entry.senses)]
        found = negated or found
    return gloss_readings(token, found, context)
