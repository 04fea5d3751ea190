"""Marks the words of a question that may be a column, a value, a number or a period."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rapidfuzz import fuzz, process

from tez.language import fold, read_label, read_question
from tez.language.tokens import Token
from tez.link.bands import band_literals, bands_of, is_beyond_bound
from tez.link.constants import numbers_and_periods
from tez.link.fields import fields_of
from tez.link.knowledge import searches_text
from tez.link.labels import LabelIndex, Match
from tez.link.links import SURE, Links, Literal, Mention, looks_like_name
from tez.link.long_columns import candidate_values
from tez.link.meanings import Slot, header_slots, joined_slots, question_slots
from tez.link.rivals import (
    best_mentions,
    hides,
    is_length_of_time,
    is_outdone_by_columns,
    is_stray,
    value_literals,
)
from tez.link.values import Owner, ValueIndex, implied_terms
from tez.table import Table

_FAR_APART = 0.85


class Linker:
    """Linking proposes, with several candidates where there is doubt; the model decides."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.fields = tuple(fields_of(table))
        self._names: LabelIndex[str] = LabelIndex()
        self._values = ValueIndex()
        for field in self.fields:
            for label in field.labels:
                self._names.add(field.name, header_slots(label, field.language_of(label), field.names_things))
            if " " not in field.name and (not field.name.isalpha() or len(read_label(field.name)) > 1):
                self._names.add(field.name, joined_slots(field.name))
        for term in table.glossary.terms:
            self._values.add_term(term)
        texts = [column for column in table.columns if column.kind == "text" and not column.flag]
        self._long = [column for column in texts if column.distinct and not column.values]
        self._bands = {column.name: bands for column in texts if (bands := bands_of(column))}
        for column in texts:
            self._values.add_values(column, [str(value) for value in column.values])
        for term in implied_terms(self.fields, self._names.words | self._values.labels.words):
            self._values.add_term(term)
        headers = {word for field in self.fields for label in field.labels for word in fold(label).split()}
        self._context = frozenset(self._names.words | self._values.labels.words | headers)

    def link(self, question: str) -> Links:
        phrase = read_question(question, self._context)
        tokens, slots = phrase.tokens, question_slots(phrase.tokens)
        indexes = [self._values, *self._long_indexes(tokens)]
        values = [match for index in indexes for match in index.matches(tokens, slots)]
        names = list(self._names.matches(slots))
        values = [
            match
            for match in values
            if not is_stray(match, names, tokens, self.table)
            and not is_outdone_by_columns(match, names, self.table)
        ]
        whole = [match for match in values if match.complete and match.score >= SURE]
        names += self._scattered_names(slots, names, whole)
        mentions = best_mentions(
            [
                name
                for name in names
                if not any(hides(value, name) for value in whole)
                and not is_length_of_time(name, names, tokens, self.table)
            ]
        )
        literals = [
            *numbers_and_periods(tokens, names, self.table),
            *(each for each in value_literals(values, mentions, tokens) if not is_beyond_bound(each, tokens)),
        ]
        for name, bands in self._bands.items():
            found = list(band_literals(name, bands, tokens, mentions))
            # Alone, the 60 of "60 and above" looks like the one band 60-90.
            taken = {index for band in found for index in band.tokens}
            literals = [each for each in literals if each.kind != "value" or not each.tokens & taken] + found
        literals += self._typed_text(tokens, literals, mentions, indexes)
        literals.sort(key=lambda literal: min(literal.tokens))
        return Links(question, phrase, self.fields, tuple(mentions), tuple(literals))

    def nearest_columns(self, words: Sequence[Token], count: int = 3) -> list[str]:
        """For telling the analyst what the table does have."""
        glosses = {field.name: f"{field.gloss} {fold(field.name)}" for field in self.fields}
        wanted = " ".join(word.gloss for word in words)
        return [
            name for _, _, name in process.extract(wanted, glosses, scorer=fuzz.partial_ratio, limit=count)
        ]

    def _scattered_names(
        self, slots: Sequence[Slot], names: list[Match[str]], values: list[Match[Owner]]
    ) -> list[Match[str]]:
        """Headers whose words are all there, but far apart: "in trade, what is the average wage"."""
        taken = {index for match in (*names, *values) if match.score >= SURE for index in match.tokens}
        free = {index for name in names for index in name.tokens} - taken
        left = [replace(slot, clause=0) for slot in slots if slot.token in free]
        return [
            replace(name, score=round(name.score * _FAR_APART, 3))
            for name in self._names.matches(left)
            if name.complete and len(name.tokens) > 1 and name.score * _FAR_APART >= SURE
        ]

    def _long_indexes(self, tokens: tuple[Token, ...]) -> Iterator[ValueIndex]:
        for column in self._long:
            index = ValueIndex()
            index.add_values(column, candidate_values(self.table, column, tokens))
            yield index

    def _typed_text(
        self,
        tokens: tuple[Token, ...],
        literals: list[Literal],
        mentions: list[Mention],
        indexes: list[ValueIndex],
    ) -> list[Literal]:
        """Text to look for inside values: a quotation, a letter, or a name that is no value."""
        by_span = {literal.tokens: literal for literal in literals if literal.kind == "value"}
        linked = {index for links in (literals, mentions) for link in links for index in link.tokens}
        added = []
        for index, token in enumerate(tokens):
            is_odd = looks_like_name(tokens, index) or (token.kind == "word" and not token.known)
            if token.kind != "quoted" and not _is_letter(tokens, index) and (index in linked or not is_odd):
                continue
            text = token.text.strip("%*")
            columns = [name for each in indexes for name in each.columns_containing(text)] if text else []
            if columns:
                literal = by_span.get(frozenset([index])) or Literal(
                    "value", frozenset([index]), partial=True
                )
                literal.fragments |= dict.fromkeys(columns, text)
                added += [] if literal.tokens in by_span else [literal]
        return added


def _is_letter(tokens: tuple[Token, ...], index: int) -> bool:
    token = tokens[index]
    if index and tokens[index - 1].senses[:1] == ("letter",):
        return True
    if token.kind != "word" or len(token.text) > 1:
        return False
    if any(after.senses[:1] == ("letter",) for after in tokens[index + 1 : index + 2]):
        return token.text.isupper() or token.use != "function"
    return (
        bool(index)
        and token.text.isupper()
        and (token.text != "I" or searches_text(tokens[index - 1 : index]))
    )
