"""Settles which of the matches that claim the same words are worth proposing."""

from collections import defaultdict
from decimal import Decimal

from tez.language import read_label
from tez.language.tokens import Token
from tez.link.knowledge import searches_text
from tez.link.labels import Match
from tez.link.links import SURE, Literal, Mention, is_negation, looks_like_name
from tez.link.units import column_units, spans
from tez.link.values import FEW_VALUES, TYPED_EXACTLY, Owner
from tez.plan.expressions import Comparison
from tez.table import Table, Term
from tez.table.roles import is_converted
from tez.table.units import currency_named, scale_of

_MAX_COLUMNS_A_WORD = 4
_MAX_VALUES_A_NAME = 3
_SOME_YEARS = Decimal(10)
_LONG_NUMBER = 4  # digits
_WEAKEST, _DOUBTFUL, _DIRECT = 0.2, 0.3, 0.9
_MANY_NAMES, _FREE_TEXT = 40, 150  # different values


def is_stray(value: Match[Owner], names: list[Match[str]], tokens: tuple[Token, ...], table: Table) -> bool:
    """Whether a value was matched by a word that is far likelier to be just a word."""
    column, word = table.column(value.owner[0]), tokens[min(value.tokens)]
    if len(value.tokens) > 1 or word.text == value.owner[1]:
        return False
    (index,) = value.tokens
    own = [name for name in names if name.owner == column.name]
    if word.kind == "number" and not value.complete and column.distinct > FEW_VALUES:
        # "Over 15 days" is not the contract K-15, but "contract 15" is.
        is_named = any({index - 2, index - 1, index + 1} & name.tokens for name in own)
        return word.multiplied or (len(word.text) < _LONG_NUMBER and not is_named)
    if word.kind != "word":
        return False
    if column.is_currency and _is_money_unit(index, tokens, table):
        return True
    if column.distinct > 3 and any(index in n.tokens and n.sureness > value.sureness + 0.05 for n in own):
        return True  # "accidents" names the column of their kinds, not the kind "collision"
    if column.distinct > FEW_VALUES and any(index in name.tokens and name.score >= SURE for name in own):
        return True
    if word.use != "content":
        # "Average" is the class "medium" only beside the word for that column.
        return not any(n.score >= SURE and {index - 1, index + 1} & n.tokens for n in own)
    if not word.known or looks_like_name(tokens, index) or value.score >= TYPED_EXACTLY:
        return False
    if value.complete:
        is_surname = column.role == "name" and column.distinct > _MANY_NAMES
        return value.score < SURE or is_surname or (column.distinct > _FREE_TEXT and value.score <= _DIRECT)
    # Nearly every everyday word is part of some value in a column of free text.
    return column.distinct > _MANY_NAMES and not (searches_text(tokens) and column.distinct > _FREE_TEXT)


def _is_money_unit(index: int, tokens: tuple[Token, ...], table: Table) -> bool:
    """Where every amount is given in soums, "over 5 million soums" does not choose the loans in soums."""
    if not index or not (tokens[index - 1].kind == "number" or scale_of(tokens[index - 1].gloss) > 1):
        return False
    named = {currency_named(word) for word in (tokens[index].text, *tokens[index].senses)} - {None}
    return any(named & column.currencies or is_converted(column.name) for column in table.columns)


def is_length_of_time(
    name: Match[str], names: list[Match[str]], tokens: tuple[Token, ...], table: Table
) -> bool:
    """The years of "over 20 years" and of "years of schooling" are not those of the calendar."""
    index = min(name.tokens)
    if len(name.tokens) > 1 or table.column_roles.get(name.owner) != "year":
        return False
    if index and tokens[index - 1].kind == "number" and not tokens[index - 1].period:
        return not tokens[index - 1].ordinal
    after = next((at for at in range(index + 1, len(tokens)) if tokens[at].use != "function"), None)
    measured = [
        table.column(other.owner)
        for other in names
        if after in other.tokens and table.column_roles.get(other.owner) in ("amount", "rate")
    ]
    if index + 1 < len(tokens) and tokens[index + 1].gloss == "of":
        return any(spans(column, _SOME_YEARS) for column in measured)
    return tokens[index].gloss == "years" and any("months" in column_units(column) for column in measured)


def is_outdone_by_columns(value: Match[Owner], names: list[Match[str]], table: Table) -> bool:
    """In "each bank's capital" the words name two columns, not the value "Capital Bank"."""
    if value.score > 1:
        return False
    rivals = [name for name in names if name.complete and name.tokens <= value.tokens]
    if len(value.tokens) == 1:
        others = [name for name in names if name.tokens == value.tokens and name.owner != value.owner[0]]
        # Where the rows are workers, "worker" is not the category "manual worker".
        things = () if isinstance(value.owner[1], Term) else ("identifier", "name", "category")
        return any(name.score > value.score + 0.1 for name in rivals) or any(
            name.sureness > value.sureness + 0.05
            or (name.score >= value.score and table.column_roles.get(name.owner) in things)
            for name in others
        )
    return {
        index for name in rivals if name.score > 0.75 and name.tokens != value.tokens for index in name.tokens
    } == value.tokens


def hides(value: Match[Owner], name: Match[str]) -> bool:
    is_better = value.score > name.score + 0.15 and value.owner[0] != name.owner
    return name.tokens < value.tokens or (name.tokens == value.tokens and is_better and name.sureness < 0.9)


def best_mentions(matches: list[Match[str]]) -> list[Mention]:
    """Drops a match when another explains the same words better, or more words as well."""

    def beats(other: Match[str], match: Match[str]) -> bool:
        if other.tokens == match.tokens:
            if other.owner == match.owner:
                return other.score > match.score
            if other.score >= max(match.score, _DIRECT) and other.sureness > match.sureness + 0.05:
                return True  # the word's first sense against a rarer one
            return other.score > match.score + 0.15 and other.sureness > match.sureness - 0.1
        if other.tokens > match.tokens:
            return other.score >= min(SURE, match.score) or other.owner == match.owner
        shares_words = bool(other.tokens & match.tokens) and len(other.tokens) >= len(match.tokens)
        return shares_words and other.complete and not match.complete and other.score >= SURE

    def score(match: Match[str]) -> float:
        """Region is no surer a meaning of "area" than Land area is."""
        rivals = (other for other in matches if other.tokens == match.tokens and other.owner != match.owner)
        is_outspoken = any(other.sureness > match.sureness + 0.15 and other.score > 0.3 for other in rivals)
        return min(match.score, _DOUBTFUL) if is_outspoken else match.score

    kept = dict.fromkeys(
        Mention(match.owner, match.tokens, score(match))
        for match in matches
        if match.score >= _WEAKEST and not any(beats(other, match) for other in matches)
    )
    by_span = defaultdict(list)
    for mention in sorted(kept, key=lambda each: -each.score):
        by_span[mention.tokens].append(mention)
    return [mention for span in by_span.values() for mention in span[:_MAX_COLUMNS_A_WORD]]


def value_literals(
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
            enough = _DIRECT if whole[span] >= TYPED_EXACTLY else min(SURE, whole[span])
            beaten = any(span < other and score >= enough for other, score in whole.items())
            beaten |= whole[span] < SURE and any(
                span & o and score > whole[span] for o, score in whole.items()
            )
            # "Airlines from USA" has the value USA as typed, and American Airlines only loosely.
            beaten |= whole[span] < _DIRECT and any(o < span and whole[o] >= TYPED_EXACTLY for o in whole)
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
    literal = Literal("value", span, loose=best < _DIRECT, near=best < SURE)
    is_taught = any(isinstance(match.owner[1], Term) and match.score >= min(best, 1.0) for match in matches)
    least = min(best, 1.0) - (0 if is_taught else 0.15)
    for column, found in _by_column([match for match in matches if match.score >= least]).items():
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
