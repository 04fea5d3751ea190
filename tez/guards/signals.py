"""What may tell a wrong plan from a right one, though no rule can hold an answer for it alone."""

import math

from tez.guards.evidence import Evidence
from tez.link import Links
from tez.plan import steps as s
from tez.planner.proposal import Proposal
from tez.table.schema import QUANTITY_ROLES

_LEAST = 1e-3
Signals = dict[str, float]


def signals_of(proposal: Proposal, evidence: Evidence) -> Signals:
    support = min(max(proposal.support or proposal.probability, _LEAST), 1 - _LEAST)
    signals = {
        "log_odds": math.log(support / (1 - support)),
        "log_probability": math.log(max(proposal.probability, _LEAST)),
    }
    if links := evidence.links:
        signals |= _of_columns(evidence, links) | _of_values(evidence, links)
    return signals


def _of_columns(evidence: Evidence, links: Links) -> Signals:
    roles = evidence.table.column_roles
    supported = {mention.column for mention in links.mentions} | set(s.columns_used(evidence.previous))
    supported |= {
        name for each in evidence.used_literals for name in (*each.values, *each.terms, *each.fragments)
    }
    supported |= {name for name, role in roles.items() if role in ("date", "year")}
    used = [mention for mention in links.mentions if mention.column in evidence.columns]
    sure = {mention.column for mention in used if mention.is_sure}
    weak = [mention for mention in used if mention.column not in sure]
    return {
        "unmentioned_columns": min(len(set(s.columns_used(evidence.plan)) - supported), 2),
        "qualified_mentions": any(min(mention.tokens) - 1 in evidence.unlinked_words for mention in weak),
        "similar_columns": any(
            one.tokens & other.tokens
            and other.score > one.score - 0.1
            and roles.get(one.column) == roles.get(other.column)
            for one in weak
            for other in links.mentions
            if other.column not in evidence.columns
        ),
        "unused_numbers": any(
            each.is_sure and roles.get(each.column) in QUANTITY_ROLES
            for each in links.mentions
            if not each.tokens & evidence.used_tokens
        ),
    }


def _of_values(evidence: Evidence, links: Links) -> Signals:
    return {
        "unused_values": any(
            each.loose and not each.tokens & evidence.used_tokens for each in links.literals
        ),
        "loose_values": any(literal.loose for literal in evidence.used_literals),
    }
