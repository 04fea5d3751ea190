"""Marks the words of a question that may be a column, a value, a number or a period."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz, process

from tez.language import fold, read_label, read_question
from tez.language.tokens import Token
from tez.link.fields import fields_of
from tez.link.knowledge import is_below_zero, searches_text, unit_of
from tez.link.labels import LabelIndex, Match
from tez.link.links import SURE, Links, Literal, Mention, is_negation, looks_like_name
from tez.link.long_columns import candidate_values
from tez.link.meanings import header_slots, question_slots
from tez.link.units import spans
from tez.link.values import Owner, ValueIndex
from tez.plan.expressions import Comparison
from tez.table import Table, Term

_MAX_COLUMNS_A_WORD = 4
_MAX_VALUES_A_NAME = 3
_WEAKEST = 0.2
_FREE_TEXT = 150  # different values


class Linker:
    """Linking proposes, with several candidates where there is doubt; the model decides."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.fields = tuple(fields_of(table))
        self._names: LabelIndex[str] = LabelIndex()
        self._values = ValueIndex()
        for field in self.fields:
            for label in field.labels:
                self._names.add(field.name, header_slots(label, field.language_of(label)))
        for term in table.glossary.terms:
            self._values.add_term(term)
        texts = [column for column in table.columns if column.kind == "text" and not column.flag]
        self._long = [column for column in texts if column.distinct and not column.values]
        for column in texts:
            self._values.add_values(column, [str(value) for value in column.values])
        headers = {word for field in self.fields for label in field.labels for word in fold(label).split()}
        self._context = frozenset(self._names.words | self._values.labels.words | headers)

    def link(self, question: str) -> Links:
        phrase = read_question(question, self._context)
        tokens, slots = phrase.tokens, question_slots(phrase.tokens)
        indexes = [self._values, *self._long_indexes(tokens)]
        values = [match for index in indexes for match in index.matches(tokens, slots)]
        names = list(self._names.matches(slots))
        if not searches_text(tokens):
            values = [match for match in values if not self._is_stray_word(match, tokens)]
        values = [match for match in values if not _is_outdone_by_columns(match, names)]
        whole = [match for match in values if match.complete and match.score >= SURE]
        mentions = _best_mentions([name for name in names if not any(_hides(value, name) for value in whole)])
        literals = [*self._numbers_and_periods(tokens, names), *_value_literals(values, mentions, tokens)]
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

    def _is_stray_word(self, match: Match[Owner], tokens: tuple[Token, ...]) -> bool:
        """Nearly every everyday word is part of some value in a column of free text."""
        if (
            match.score > 1
            or len(match.tokens) > 1
            or self.table.column(match.owner[0]).distinct <= _FREE_TEXT
        ):
            return False
        (index,) = match.tokens
        is_everyday = tokens[index].known and not looks_like_name(tokens, index)
        return (
            is_everyday
            and not isinstance(match.owner[1], Term)
            and not (match.complete and match.score > 0.9)
        )

    def _long_indexes(self, tokens: tuple[Token, ...]) -> Iterator[ValueIndex]:
        for column in self._long:
            index = ValueIndex()
            index.add_values(column, candidate_values(self.table, column, tokens))
            yield index

    def _numbers_and_periods(self, tokens: tuple[Token, ...], names: list[Match[str]]) -> Iterator[Literal]:
        years = [
            int(str(bound)[:4])
            for column in self.table.columns
            if column.role in ("date", "year")
            for bound in (column.minimum, column.maximum)
            if str(bound)[:4].isdigit()
        ]
        of_time = {column.name for column in self.table.columns if column.role in ("date", "year", "month")}
        names = [name for name in names if name.owner not in of_time]
        for index, token in enumerate(tokens):
            if token.kind not in ("number", "period"):
                continue
            # "September bill" and "sales 2024" can be the names of columns.
            if token.period and any(
                index in n.tokens and n.complete and (n.together or not years) for n in names
            ):
                continue
            if token.period and token.number and not years and any(index in name.tokens for name in names):
                continue
            slack = 1 if any(spans(column, token.number) for column in self.table.columns) else 30
            is_year = (
                token.period and years and min(years) - slack <= (token.number or 0) <= max(years) + slack
            )
            yield Literal(
                "period" if token.kind == "period" or is_year else "number",
                frozenset([index]),
                -token.number if token.number and is_below_zero(tokens[:index]) else token.number,
                token.multiplied,
                token.percent,
                token.period,
                unit_of(tokens[index + 1]) if index + 1 < len(tokens) else None,
            )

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
            is_letter = index and token.kind == "word" and len(token.text) == 1 and token.text.isupper()
            is_letter = is_letter or (index and tokens[index - 1].senses[:1] == ("letter",))
            is_odd = looks_like_name(tokens, index) or (token.kind == "word" and not token.known)
            if token.kind != "quoted" and not is_letter and (index in linked or not is_odd):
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


def _is_outdone_by_columns(value: Match[Owner], names: list[Match[str]]) -> bool:
    """In "each bank's capital" the words name two columns, not the value "Capital Bank"."""
    if value.score > 1:
        return False
    rivals = [name for name in names if name.complete and name.tokens <= value.tokens]
    if len(value.tokens) == 1:
        others = [name for name in names if name.tokens == value.tokens and name.owner != value.owner[0]]
        return any(name.score > value.score + 0.1 for name in rivals) or any(
            name.sureness > value.sureness + 0.05 for name in others
        )
    return {
        index for name in rivals if name.score > 0.9 and name.tokens != value.tokens for index in name.tokens
    } == value.tokens


def _hides(value: Match[Owner], name: Match[str]) -> bool:
    is_better = value.score > name.score + 0.15 and value.owner[0] != name.owner
    return name.tokens < value.tokens or (name.tokens == value.tokens and is_better and name.sureness < 0.9)


def _best_mentions(matches: list[Match[str]]) -> list[Mention]:
    """Drops a match when another explains the same words better, or more words as well."""

    def beats(other: Match[str], match: Match[str]) -> bool:
        if other.tokens == match.tokens:
            if other.owner == match.owner:
                return other.score > match.score
            return other.score > match.score + 0.15 and other.sureness > match.sureness - 0.1
        if other.tokens > match.tokens:
            return other.score >= min(SURE, match.score) or other.owner == match.owner
        shares_words = bool(other.tokens & match.tokens) and len(other.tokens) >= len(match.tokens)
        return shares_words and other.complete and not match.complete and other.score >= SURE

    kept = dict.fromkeys(
        Mention(match.owner, match.tokens, match.score)
        for match in matches
        if match.score >= _WEAKEST and not any(beats(other, match) for other in matches)
    )
    by_span = defaultdict(list)
    for mention in sorted(kept, key=lambda each: -each.score):
        by_span[mention.tokens].append(mention)
    return [mention for span in by_span.values() for mention in span[:_MAX_COLUMNS_A_WORD]]


def _value_literals(
    matches: list[Match[Owner]], mentions: list[Mention], tokens: tuple[Token, ...]
) -> list[Literal]:
    by_span: dict[frozenset[int], list[Match[Owner]]] = defaultdict(list)
    for match in matches:
        by_span[match.tokens].append(match)
    whole = {
        span: best for span, found in by_span.items() if (best := max(m.score * m.complete for m in found))
    }
    named = [mention.tokens for mention in mentions if mention.is_sure]
    mentioned = {index for mention in mentions for index in mention.tokens}
    literals = []
    for span, found in by_span.items():
        if span in whole:
            beaten = any(span < other and score >= min(SURE, whole[span]) for other, score in whole.items())
            beaten |= whole[span] < SURE and any(
                span & o and score > whole[span] for o, score in whole.items()
            )
            if not beaten and not any(span < other for other in named):
                literals.append(_whole_value(span, [m for m in found if m.complete], whole[span]))
        elif not any(span < other for other in by_span) and not span <= mentioned:
            neighbours = {min(span) - 1, max(span) + 1} & set(range(len(tokens))) - mentioned
            # "South Korea" is not "South Africa".
            is_other_name = any(
                looks_like_name(tokens, index) or not tokens[index].known for index in neighbours
            )
            if literal := _part_of_value(span, found, is_other_name):
                literals.append(literal)
    return literals


def _whole_value(span: frozenset[int], matches: list[Match[Owner]], best: float) -> Literal:
    literal = Literal("value", span, near=best < SURE)
    for column, found in _by_column(
        [match for match in matches if match.score >= min(best, 1.0) - 0.15]
    ).items():
        terms = [match.owner[1] for match in found if isinstance(match.owner[1], Term)]
        top = max(found, key=lambda match: match.score)
        term = top.owner[1] if isinstance(top.owner[1], Term) else None
        names = term.words if term else (str(top.owner[1]),)
        literal.negative |= any(is_negation(token) for name in names for token in read_label(name))
        if term and term.op != "=":
            literal.terms[column] = Comparison(column=column, op=term.op, value=term.value)
            continue
        meant = [match.owner[1] for match in found if match.score > top.score - 0.05]
        literal.values[column] = tuple(
            dict.fromkeys(each if isinstance(each, str) else each.value for each in meant)
        )
        if not terms:
            literal.fragments[column] = str(top.owner[1])
    return literal


def _part_of_value(span: frozenset[int], matches: list[Match[Owner]], is_other_name: bool) -> Literal | None:
    literal = Literal("value", span, partial=True, near=is_other_name)
    for column, found in _by_column(matches).items():
        top = max(found, key=lambda match: match.score)
        values = tuple(dict.fromkeys(str(match.owner[1]) for match in sorted(found, key=lambda m: -m.score)))
        if top.score < _WEAKEST - 0.05:
            continue
        literal.fragments[column] = str(top.owner[1])[slice(*top.span)] or str(top.owner[1])
        if len(values) <= _MAX_VALUES_A_NAME:
            literal.values[column] = values
            literal.near |= top.score < 0.3
            literal.partial &= top.score < SURE
    return literal if literal.fragments else None


def _by_column(matches: list[Match[Owner]]) -> dict[str, list[Match[Owner]]]:
    grouped = defaultdict(list)
    for match in matches:
        grouped[match.owner[0]].append(match)
    return grouped
