"""Rules that match a question's negations with a plan's."""

from collections.abc import Iterator

from tez.guards.evidence import Evidence
from tez.guards.reasons import Reason
from tez.link import Links, Literal
from tez.link.knowledge import listed
from tez.link.links import is_negation
from tez.plan import expressions as x
from tez.plan import steps as s

_EXCLUDING = ("!=", "not_in", "not_contains")
# "Not more than" is <=.
_NEGATING = (*_EXCLUDING, "empty", "not_empty", "<=", ">=", "<")


def hold_unused_negation(evidence: Evidence, links: Links) -> Iterator[Reason]:
    is_negated = any(test.op in _NEGATING or _is_no(test, evidence) for test in evidence.comparisons)
    # "With and without" asks for both groups.
    flags = {key for key in evidence.group_keys if isinstance(key, str) and evidence.table.column(key).flag}
    is_paired = any(token.gloss in listed("pairing") for token in links.phrase.tokens)
    is_named_twice = sum(mention.column in flags for mention in links.mentions) > len(flags)
    is_negated |= bool(flags) and (is_paired or is_named_twice)
    inside_values = {
        index for literal in evidence.used_literals for index in literal.tokens if literal.negative
    }
    for index, token in enumerate(links.phrase.tokens):
        is_accounted = index in inside_values or (token.use == "negation" and index in evidence.used_tokens)
        # In a follow-up, "not the total" turns down the last measure.
        neighbours = links.phrase.tokens[max(index - 1, 0) : index + 2]
        is_accounted |= bool(evidence.previous) and any(
            each.gloss in listed("aggregates") for each in neighbours
        )
        if (
            is_negation(token)
            and not is_accounted
            and (not is_negated or _keeps_excepted(index, evidence, links))
        ):
            yield Reason("unused_negation", {"text": token.text}, "accounting")


def _is_no(test: x.Comparison, evidence: Evidence) -> bool:
    flag = evidence.table.column(test.column).flag if isinstance(test.column, str) else None
    return test.op == "=" and (test.value == 0 or (flag is not None and test.value == flag[0]))


def _keeps_excepted(index: int, evidence: Evidence, links: Links) -> bool:
    """Whether the plan keeps the very value that this word, or its ending, leaves out."""
    token = links.phrase.tokens[index]
    if token.use == "negation" and token.gloss not in listed("excepting"):
        return False
    beside = (
        index if token.use != "negation" else index + (-1 if links.phrase.language.startswith("uz") else 1)
    )
    return any(beside in literal.tokens and _is_kept(literal, evidence) for literal in evidence.used_literals)


def _is_kept(literal: Literal, evidence: Evidence) -> bool:
    return any(
        test.op in ("=", "in") and value in literal.values.get(str(test.column), ())
        for test in evidence.comparisons
        for value in test.scalars
    )


def hold_unasked_exclusion(evidence: Evidence, links: Links) -> Iterator[Reason]:
    cues = {*listed("excepting"), *listed("contrasting"), "!="}
    tokens = links.phrase.tokens
    if evidence.previous or any(
        is_negation(token) or not cues.isdisjoint((token.gloss, *token.senses)) for token in tokens
    ):
        return
    named = {term for literal in links.literals for term in literal.terms.values()}
    for test in evidence.comparisons:
        if test.op in _EXCLUDING and test not in named and test.value != 0:
            text = " ".join(map(str, test.scalars or s.columns_used(test)))
            yield Reason("operator_mismatch", {"text": text}, "accounting")
