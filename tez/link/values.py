"""Finds a table's values and glossary terms in a question."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from tez.language import language_of_headers, read_header, read_label, skeleton
from tez.language.english import is_everyday, sounds
from tez.language.tokens import Token
from tez.link.fields import Field
from tez.link.knowledge import code_names, opposites
from tez.link.labels import LabelIndex, Match
from tez.link.links import is_negation, looks_like_name
from tez.link.meanings import Slot, label_slots, spelling_slots, value_slots
from tez.table import Column, Term

# A column, and one of its values or a term about it.
Owner = tuple[str, str | Term]
FEW_VALUES, MAX_GLOSSED_VALUES = 12, 300
MISSPELT, MENDED, SPELLED_ALIKE, TYPED_EXACTLY = 0.6, 0.9, 1.15, 1.3
_COMMON_WORD_WEIGHT = 0.15
_LONGEST_NAME, _MOST_SLIPS = 8, 2
_LONGEST_LABEL = 120


class ValueIndex:
    def __init__(self) -> None:
        self.labels: LabelIndex[Owner] = LabelIndex()
        self._spellings: dict[str, list[Owner]] = defaultdict(list)
        self._texts: dict[str, str] = {}

    def add_term(self, term: Term) -> None:
        for word in term.words:
            self._spellings[skeleton(word)].append((term.column, term))
            self.labels.add((term.column, term), label_slots(word))

    def add_values(self, column: Column, values: Sequence[str]) -> None:
        self._texts[column.name] = "\n".join(values).lower()
        values = [value for value in values if len(value) <= _LONGEST_LABEL]
        for value in values:
            self._spellings[skeleton(value) or value].append((column.name, value))
        if column.role == "identifier" and len(values) > MAX_GLOSSED_VALUES:
            return
        if column.distinct <= MAX_GLOSSED_VALUES:
            language = language_of_headers([column.name, *values[:20]])
            is_coded = (
                len(values) > 3
                and sum(len(value) < 3 or (len(value) == 3 and value.isupper()) for value in values)
                > len(values) / 2
            )
            slots = {
                value: value_slots(value, language, is_coded, column.distinct <= FEW_VALUES)
                for value in values
            }
        else:
            slots = {value: spelling_slots(value) for value in values}
        for code, name in code_names(read_header(column.name), values).items():
            self.labels.add((column.name, code), label_slots(name, "en"))
        # "Andijon" names "Andijon viloyati", since so many values have the second word.
        uses = Counter(_spelling(slot) for each in slots.values() for slot in each)
        common = {word for word, count in uses.items() if count >= max(3, 0.3 * column.distinct)}
        common |= {_spelling(slot) for slot in label_slots(column.name)}
        for value, each in slots.items():
            if any(_spelling(slot) not in common for slot in each):
                each = [replace(s, weight=_COMMON_WORD_WEIGHT) if _spelling(s) in common else s for s in each]
            self.labels.add((column.name, value), each)

    def columns_containing(self, text: str) -> list[str]:
        return [name for name, values in self._texts.items() if text.lower() in values]

    def matches(self, tokens: tuple[Token, ...], slots: Sequence[Slot]) -> list[Match[Owner]]:
        found = [*self._spelled_alike(tokens), *self._terms_in_phrases(tokens)]
        for match in self.labels.matches(slots):
            is_term = isinstance(match.owner[1], Term)
            if (match.complete or (match.together and not is_term)) and _is_credible(match, tokens):
                found.append(match)
        named = {index for match in found if match.complete for index in match.tokens}
        found += self._heard(tokens, named)
        named = {index for match in found if match.complete for index in match.tokens}
        return found + list(self._misspelt(tokens, named))

    def _terms_in_phrases(self, tokens: tuple[Token, ...]) -> Iterator[Match[Owner]]:
        """A taught word keeps its meaning where the lexicon reads it together with the next."""
        for index, token in enumerate(tokens):
            first, *rest = token.key.split() or [""]
            for owner in self._spellings.get(skeleton(first), ()) if rest and token.use == "content" else ():
                if isinstance(owner[1], Term):
                    yield Match(owner, frozenset([index]), 1.0, True, True, (0, 0))

    def _heard(self, tokens: tuple[Token, ...], named: set[int]) -> Iterator[Match[Owner]]:
        """An English name that the table spells by ear: Wright as Райт."""
        for index, token in enumerate(tokens):
            if index in named or len(token.key) < 5 or not token.text.isascii() or is_everyday(token.key):
                continue
            for sound in map(skeleton, sounds(token.key)):
                close = process.extractOne(sound, self._spellings.keys(), scorer=fuzz.ratio, score_cutoff=85)
                for owner in self._spellings[close[0]] if close else ():
                    if not str(owner[1]).isascii() and isinstance(owner[1], str):
                        yield Match(owner, frozenset([index]), MENDED, True, True, (0, 0))

    def _spelled_alike(self, tokens: tuple[Token, ...]) -> Iterator[Match[Owner]]:
        for span, spelling in _spellings(tokens):
            for owner in self._spellings.get(spelling, ()):
                typed = " ".join(tokens[index].text for index in span)
                # Of values that share a loose spelling, the one typed exactly wins.
                score = TYPED_EXACTLY if typed.lower() == str(owner[1]).lower() else SPELLED_ALIKE
                match = Match(owner, frozenset(span), score, True, True, (0, 0))
                if _is_credible(match, tokens):
                    yield match

    def _misspelt(self, tokens: tuple[Token, ...], named: set[int]) -> Iterator[Match[Owner]]:
        odd = {
            index
            for index, token in enumerate(tokens)
            if token.kind == "quoted" or not token.known or token.corrected or looks_like_name(tokens, index)
        }
        for span, spelling in _spellings(tokens):
            is_whole = all(tokens[index].use == "content" for index in (span[0], span[-1]))
            if len(span) > 3 or len(spelling) < 4 or not is_whole or named & set(span) or not odd & set(span):
                continue
            if any(letter.isdigit() for letter in spelling):
                continue  # a number that is nearly right is another number
            close = process.extract(
                spelling, self._spellings.keys(), scorer=fuzz.ratio, score_cutoff=80, limit=3
            )
            for other, likeness, _ in close:
                if len(span) > 1 and OSA.distance(spelling, other) > _MOST_SLIPS:
                    continue  # a long name with one short word changed is another name
                is_slip = (
                    likeness >= 85 and len(close) == 1 and not all(tokens[index].known for index in span)
                )
                score = MENDED if is_slip else MISSPELT
                for owner in self._spellings[other]:
                    yield Match(owner, frozenset(span), score + likeness / 10_000, True, True, (0, 0))


def implied_terms(fields: Iterable[Field], taken: set[str]) -> Iterator[Term]:
    """Where `female` is yes or no, "men" is its no, unless the table has men elsewhere."""
    for field in fields:
        tokens = read_header(field.labels[0], field.language)
        named = [token for token in tokens if token.use != "function"]
        if not field.column.flag or not named or is_negation(named[0]):
            continue
        # A word that is read as a negation would be negated twice.
        words = [word for word in opposites(named) if not any(map(is_negation, read_label(word, "en")))]
        if words and taken.isdisjoint(words) and isinstance(no := field.column.flag[0], int | str):
            yield Term(words=tuple(words), column=field.name, value=no)


def _spelling(slot: Slot) -> str:
    return next(iter(slot.meanings))


def _spellings(tokens: tuple[Token, ...]) -> Iterator[tuple[range, str]]:
    """Every run of words as one loose spelling, with and without the last word's endings."""
    for first in range(len(tokens)):
        before = ""
        for last in range(first, min(first + _LONGEST_NAME, len(tokens))):
            token = tokens[last]
            if token.kind == "symbol":
                if last == first:
                    break
                continue
            for form in dict.fromkeys((token.key, *token.stems)):
                yield range(first, last + 1), skeleton(before + form) or token.text
            before += token.key


def _is_credible(match: Match[Owner], tokens: tuple[Token, ...]) -> bool:
    """Little words and lone numbers name a value only when they are all of it, typed as the table has it."""
    words = [tokens[index] for index in match.tokens]
    if match.score < 0.85 and not match.complete and match.sureness < 0.9:
        return False  # part of a name, and through a synonym at that
    if any(word.use == "content" and word.kind in ("word", "quoted") for word in words):
        return True
    if all(word.use == "function" for word in words):
        typed_alike = " ".join(word.text for word in words) == match.owner[1]
        is_code = len(words[0].text) > 1 and words[0].text.isupper()
        return typed_alike and words[0].text[0].isupper() and (is_code or match.tokens != {0})
    return match.score > (0.73 if match.complete else 0.65)
