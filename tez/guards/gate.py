"""Holds plans that are too likely to be wrong, by a calibration made on development runs."""

import math
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel, ValidationError

from tez.errors import TezError
from tez.guards.evidence import Evidence
from tez.guards.reasons import Reason
from tez.plan import steps as s
from tez.planner.proposal import Proposal

CALIBRATION = "calibration.json"
_LEAST = 1e-3


class Calibration(BaseModel):
    """Confidence is the logistic function of the signals' weighted sum."""

    model: str  # the SHA-256 of the weights that it was made for
    bias: float
    weights: dict[str, float]
    threshold: float
    rule: str = ""  # how the threshold was chosen

    def confidence(self, signals: Mapping[str, float]) -> float:
        total = self.bias + sum(weight * signals.get(name, 0.0) for name, weight in self.weights.items())
        return 1 / (1 + math.exp(-max(total, -50)))


def load_calibration(path: Path, model: str) -> Calibration | None:
    if not path.is_file():
        return None
    try:
        calibration = Calibration.model_validate_json(path.read_bytes())
    except (OSError, ValidationError) as error:
        raise TezError(f"{path} is damaged: delete it and run `tez suite calibrate`") from error
    return calibration if calibration.model == model else None


def signals_of(proposal: Proposal, evidence: Evidence) -> dict[str, float]:
    """What may tell a wrong plan from a right one, though no rule can hold an answer for it alone."""
    support = min(max(proposal.support or proposal.probability, _LEAST), 1 - _LEAST)
    signals = {
        "log_odds": math.log(support / (1 - support)),
        "log_probability": math.log(max(proposal.probability, _LEAST)),
    }
    links = evidence.links
    if links is None:
        return signals
    tokens, used = links.phrase.tokens, evidence.used_tokens
    supported = {mention.column for mention in links.mentions} | set(s.columns_used(evidence.previous))
    supported |= {
        name for each in evidence.used_literals for name in (*each.values, *each.terms, *each.fragments)
    }
    supported |= {column.name for column in evidence.table.columns if column.role in ("date", "year")}
    unused = {mention.tokens for mention in links.mentions if mention.is_sure and not mention.tokens & used}
    is_listing = not any(isinstance(step, s.GroupAndTotal | s.Select) for step in evidence.plan.steps)
    mentions = [mention for mention in links.mentions if mention.column in evidence.columns]
    sure = {mention.column for mention in mentions if mention.is_sure}
    weak = [mention for mention in mentions if mention.column not in sure]
    rivals = [mention for mention in links.mentions if mention.column not in evidence.columns]
    return signals | {
        "weak_mentions": bool(weak),
        "qualified_mentions": any(min(mention.tokens) - 1 in evidence.unlinked_words for mention in weak),
        "contested_mentions": any(
            one.tokens & other.tokens and other.score > one.score - 0.1
            for one in mentions
            for other in rivals
        ),
        "unlinked_words": min(len(evidence.unlinked_words), 3),
        "unknown_words": min(sum(not tokens[index].known for index in evidence.unlinked_words), 2),
        "unmentioned_columns": min(len(set(s.columns_used(evidence.plan)) - supported), 2),
        "unused_mentions": 0 if is_listing else min(len(unused), 2),
        "unused_values": any(each.loose and not each.tokens & used for each in links.literals),
        "loose_values": any(literal.loose for literal in evidence.used_literals),
        "partial_values": any(literal.partial for literal in evidence.used_literals),
    }


def gate(confidence: float, calibration: Calibration | None) -> list[Reason]:
    if calibration is None:
        return [Reason("uncalibrated", {}, "gate")]
    if confidence < calibration.threshold:
        return [Reason("low_confidence", {"confidence": f"{confidence:.0%}"}, "gate")]
    return []
