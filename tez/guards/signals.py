"""What may tell a wrong plan from a right one, though no rule can hold an answer for it alone."""

import math

from tez.guards.evidence import Evidence
from tez.link import Links
from tez.link.knowledge import listed
from tez.plan import expressions as x
from tez.plan import steps as s
from tez.planner.proposal import Proposal

_LEAST = 1e-3
Signals = dict[str, float]


def signals_of(proposal: Proposal, evidence: Evidence) -> Signals:
    support = min(max(proposal.support or proposal.probability, _LEAST), 1 - _LEAST)
    signals = {
        "log_odds": math.log(support / (1 - support)),
        "log_probability": math.log(max(proposal.probability, _LEAST)),
    }
    if evidence.links:
        for group in (_of_columns, _of_values, _of_words, _of_shape):
            signals |= group(evidence, evidence.links)
    return signals


def _of_columns(evidence: Evidence, links: Links) -> Signals:
    supported = {mention.column for mention in links.mentions} | set(s.columns_used(evidence.previous))
    supported |= {
        name for each in evidence.used_literals for name in (*each.values, *each.terms, *each.fragments)
    }
    supported |= {column.name for column in evidence.table.columns if column.role in ("date", "year")}
    unused = [mention for mention in links.mentions if not mention.tokens & evidence.used_tokens]
    is_listing = not any(isinstance(step, s.GroupAndTotal | s.Select) for step in evidence.plan.steps)
    mentions = [mention for mention in links.mentions if mention.column in evidence.columns]
    sure = {mention.column for mention in mentions if mention.is_sure}
    weak = [mention for mention in mentions if mention.column not in sure]
    rivals = [mention for mention in links.mentions if mention.column not in evidence.columns]
    roles = evidence.table.column_roles
    contests = [
        (one, other)
        for one in mentions
        for other in rivals
        if one.tokens & other.tokens and other.score > one.score - 0.1
    ]
    return {
        "weak_mentions": bool(weak),
        "qualified_mentions": any(min(mention.tokens) - 1 in evidence.unlinked_words for mention in weak),
        "x_qualified_sure": any(min(mention.tokens) - 1 in evidence.unlinked_words for mention in mentions),
        "x_after": any(max(mention.tokens) + 1 in evidence.unlinked_words for mention in mentions),
        "x_after_weak": any(max(mention.tokens) + 1 in evidence.unlinked_words for mention in weak),
        "contested_mentions": bool(contests),
        "x_contested_alike": any(
            roles.get(a.column) == roles.get(b.column) and a in weak for a, b in contests
        ),
        "unmentioned_columns": min(len(set(s.columns_used(evidence.plan)) - supported), 2),
        "unused_mentions": 0 if is_listing else min(len({each.tokens for each in unused if each.is_sure}), 2),
        "x_unused_weak": 0
        if is_listing
        else min(len({each.tokens for each in unused if not each.is_sure}), 2),
        "x_unused_number": any(
            roles.get(each.column) in ("amount", "balance", "rate") and each.is_sure for each in unused
        ),
        "x_unused_kind": not evidence.groupings
        and any(isinstance(step, s.Top) for step in evidence.plan.steps)
        and any(roles.get(each.column) == "category" for each in unused),
    }


def _of_values(evidence: Evidence, links: Links) -> Signals:
    unused = [each for each in links.literals if not each.tokens & evidence.used_tokens]
    return {
        "unused_values": any(each.loose for each in unused),
        "x_unused_any": bool(unused),
        "loose_values": any(literal.loose for literal in evidence.used_literals),
        "partial_values": any(literal.partial for literal in evidence.used_literals),
        "x_two_columns": any(len(literal.values) > 1 for literal in evidence.used_literals),
    }


def _of_words(evidence: Evidence, links: Links) -> Signals:
    tokens, unlinked, narrowing = links.phrase.tokens, evidence.unlinked_words, set(listed("narrowing"))
    return {
        "unlinked_words": min(len(unlinked), 3),
        "unknown_words": min(sum(not tokens[index].known for index in unlinked), 2),
        "x_unlinked_condition": any(
            narrowing & {*tokens[index].endings, *(each.gloss for each in tokens[:index][-1:])}
            for index in unlinked
        ),
        "x_unlinked_share": len(unlinked) / (1 + len(unlinked) + len(evidence.used_tokens)),
        "x_corrected": any(token.corrected for token in tokens),
        "x_length": math.log(len(tokens)),
    }


def _of_shape(evidence: Evidence, links: Links) -> Signals:
    nodes = list(s.walk(evidence.plan))
    return {
        "x_guessed_time": len(timed := {c.name for c in evidence.table.columns if c.role in ("date", "year")})
        > 1
        and bool(
            timed
            & evidence.columns - {m.column for m in links.mentions} - set(s.columns_used(evidence.previous))
        ),
        "x_arithmetic": any(isinstance(node, x.Arithmetic) for node in nodes),
        "x_distinct": any(
            isinstance(node, x.Measure) and node.aggregate == "count_distinct" for node in nodes
        ),
        "x_sum": any(isinstance(node, x.Measure) and node.aggregate == "sum" for node in nodes),
        "x_top": any(isinstance(node, s.Top) for node in nodes),
        "x_listing": not evidence.groupings,
        "x_follow_up": evidence.previous is not None,
        "x_no_literals": not evidence.used_literals,
    }
