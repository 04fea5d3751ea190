"""Holds plans that leave part of the question out, or that guessed at a name."""

from collections.abc import Iterator
from itertools import combinations

from tez.guards.evidence import Evidence
from tez.guards.mentions import (
    hold_summed_rows,
    hold_swapped_calendar,
    hold_swapped_number,
    hold_uncounted_kinds,
    hold_unknown_key,
    hold_unknown_kind,
    hold_unused_flag,
    hold_unused_key,
)
from tez.guards.negations import hold_unasked_exclusion, hold_unused_negation
from tez.guards.reasons import Reason
from tez.guards.snapshots import hold_count_across_dates
from tez.guards.units import hold_other_currency, hold_other_duration
from tez.link import Links
from tez.link.knowledge import demands, listed
from tez.link.links import is_negation
from tez.plan import expressions as x
from tez.plan import steps as s
from tez.plan.spelling import Speller

Reasons = Iterator[Reason]


def _reason(code: str, **details: str) -> Reason:
    return Reason(code, details, "accounting")


def hold_unused_literal(evidence: Evidence, links: Links) -> Reasons:
    named = {index for mention in links.mentions for index in mention.tokens}
    for literal in links.literals:
        words = [links.phrase.tokens[index] for index in literal.tokens]
        is_article = literal.number == 1 and words[0].text.isalpha()  # "one", "bir"
        numbers_column = literal.kind == "number" and str(literal.number) in evidence.header_words
        if literal.tokens & evidence.used_tokens or is_article or numbers_column:
            continue
        if literal.kind == "value":
            is_name = any(map(links.is_name, literal.tokens))
            is_loose = literal.tokens <= named or not any(word.use == "content" for word in words)
            if (
                is_loose
                or ((literal.partial or literal.loose) and not is_name)
                or _is_covered(literal.values, evidence)
            ):
                continue
        yield _reason("unused_literal", text=links.text_of(literal.tokens))


def hold_dropped_band(evidence: Evidence, links: Links) -> Reasons:
    """One bound can stand for several ranges, "under 35" for 18-24 and 25-34, and then each must be there."""
    used = [literal for literal in evidence.used_literals if literal.kind == "value"]
    for literal in links.literals:
        if literal.kind == "value" and literal not in used and any(literal.tokens == e.tokens for e in used):
            yield _reason("unused_literal", text=links.text_of(literal.tokens))


def _is_covered(values: dict[str, tuple[str | int | float, ...]], evidence: Evidence) -> bool:
    """Whether naming the value says nothing more: it is the column's only one, or one of two groups shown."""
    named = dict.fromkeys(values, 0)
    for literal in evidence.links.literals if evidence.links else ():
        for name in named.keys() & literal.values.keys():
            named[name] += 1
    distinct = {name: evidence.table.column(name).distinct for name in values}
    return any(
        distinct[name] == 1 or (name in evidence.group_keys and count >= distinct[name])
        for name, count in named.items()
    )


def hold_guessed_name(evidence: Evidence, links: Links) -> Reasons:
    for literal in evidence.used_literals:
        for test in evidence.comparisons:
            fitting = literal.values.get(test.column, ()) if isinstance(test.column, str) else ()
            if test.op in x.TEXT_OPERATORS or not any(value in fitting for value in test.scalars):
                continue
            text = links.text_of(literal.tokens)
            if len(fitting) > 1:
                yield _reason("ambiguous_value", text=text, values="\n".join(map(str, fitting)))
            elif literal.near:
                yield _reason("near_match", text=text, value=str(fitting[0]))


def hold_unknown_name(evidence: Evidence, links: Links) -> Reasons:
    tokens = links.phrase.tokens
    if names := [
        tokens[i].text
        for i in evidence.unlinked_words
        if tokens[i].kind == "quoted" or _is_foreign(i, evidence, links)
    ]:
        yield _reason("unknown_word", words="\n".join(names), nearest="")


def _is_foreign(index: int, evidence: Evidence, links: Links) -> bool:
    """A name that the table does not have. A currency is more often the unit than a condition."""
    token = links.phrase.tokens[index]
    is_currency = token.place_or_currency and not token.text[0].isupper()
    return links.is_name(index) and not is_currency


def hold_needless_bound(evidence: Evidence, links: Links) -> Reasons:
    """Of two upper bounds on one column, one was meant as the lower."""
    filters = [step.args for step in evidence.plan.steps if isinstance(step, s.Filter)]
    bounds = [test for test in filters if isinstance(test, x.Comparison) and test.op[0] in "<>"]
    for first, second in combinations(bounds, 2):
        are_constant = not any(isinstance(test.value, x.Computed) for test in (first, second))
        if (
            (first.column, first.op[0]) == (second.column, second.op[0])
            and are_constant
            and not evidence.previous
        ):
            yield _reason(
                "unused_literal", text=" ".join(links.text_of(each.tokens) for each in evidence.used_literals)
            )


def hold_reversed_arithmetic(evidence: Evidence, links: Links) -> Reasons:
    """In "the ratio of A to B" and "A minus B", A comes first in all four languages."""
    cue = next((token for token in links.phrase.tokens if token.gloss in listed("ordered_arithmetic")), None)
    for node in s.walk(evidence.plan) if cue else ():
        if cue and isinstance(node, x.Arithmetic) and node.op in ("/", "-", "percent"):
            left, right = (
                [min(m.tokens) for m in links.mentions if m.is_sure and [m.column] == s.columns_used(side)]
                for side in (node.left, node.right)
            )
            if left and right and min(left) > max(right):
                yield _reason("operator_mismatch", text=cue.text)


def hold_unmet_operator(evidence: Evidence, links: Links) -> Reasons:
    written, tokens = set(Speller().plan(evidence.plan)), links.phrase.tokens
    for index, token in enumerate(tokens):
        is_negated = any(
            map(is_negation, tokens[max(index - 1, 0) : index + 2])
        )  # "not the average, the total"
        if index in evidence.used_tokens or is_negated:
            continue
        # "The lowest maximum" of a column of maximums asks for no second one.
        if token.gloss in evidence.header_words and not _mentions_header_word(token.gloss, evidence, links):
            continue
        with_next = " ".join(each.gloss for each in tokens[index : index + 2])
        if any(written.isdisjoint(words) for gloss in {token.gloss, with_next} for words in demands(gloss)):
            yield _reason("operator_mismatch", text=token.text)


def _mentions_header_word(word: str, evidence: Evidence, links: Links) -> bool:
    return any(links.phrase.tokens[index].gloss == word for index in evidence.used_tokens)


RULES = (
    hold_guessed_name,
    hold_unknown_name,
    hold_unused_literal,
    hold_dropped_band,
    hold_unused_negation,
    hold_unused_key,
    hold_unknown_key,
    hold_unknown_kind,
    hold_uncounted_kinds,
    hold_summed_rows,
    hold_unused_flag,
    hold_swapped_number,
    hold_swapped_calendar,
    hold_needless_bound,
    hold_unmet_operator,
    hold_reversed_arithmetic,
    hold_unasked_exclusion,
    hold_count_across_dates,
    hold_other_currency,
    hold_other_duration,
)


def account(evidence: Evidence) -> list[Reason]:
    return [reason for rule in RULES for reason in rule(evidence, evidence.links)] if evidence.links else []
