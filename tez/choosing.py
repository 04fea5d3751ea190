"""Chooses among the model's likeliest plans when it is unsure, or when a guard rules its first out."""

from collections.abc import Iterator
from itertools import chain, islice

from tez.link import Links
from tez.plan.steps import Plan
from tez.planner.proposal import Proposal
from tez.reply import Reply
from tez.review import Reviewer

_SURE = 0.9
_OTHER_DECODES = 4
_LEAST_LEFT = 0.05  # a plan that the model barely considered does not become sure for want of rivals
_ROWS_COMPARED = 50
# Reasons that show a plan to be a misreading, as against a true reading with a doubtful result.
_RULING_OUT = {
    "unused_literal",
    "unused_column",
    "operator_mismatch",
    "unused_negation",
    "meaningless_sum",
    "grouping_changed_nothing",
    "plan_failed",
}


def choose(reviewer: Reviewer, proposals: Iterator[Proposal], links: Links, previous: Plan | None) -> Reply:
    """The reply to the best proposal; when it is held, with the others as its options."""
    weighed: list[tuple[Proposal, Reply]] = []
    for proposal in islice(proposals, 1 + _OTHER_DECODES):
        weighed.append((proposal, reviewer.review(proposal, links, previous)))
        standing = [each for each in weighed if not _is_ruled_out(each[1])]
        left = max(1 - sum(each.probability for each, reply in weighed if _is_ruled_out(reply)), _LEAST_LEFT)
        if sum(each.probability for each, _ in standing) >= _SURE * left:
            break
    proposal, reply = max(standing or weighed[:1], key=lambda each: each[0].probability)
    if standing and len(weighed) > 1:
        if reply.outcome and (len(reply.outcome.rows), len(reply.outcome.fields)) != (1, 1):
            fuller = [each for each in standing if _shows_all_of(each[1], reply)]
            proposal, reply = max(fuller, key=lambda each: (_support(each[1], standing), each[0].probability))
        support = min(_support(reply, standing) / left, 1.0) if reply.outcome else None
        reply = reviewer.review(proposal.model_copy(update={"support": support}), links, previous)
    if reply.status == "answer":
        return reply
    likeliest = sorted(weighed, key=lambda each: (_is_ruled_out(each[1]), -each[0].probability))
    unseen = islice(proposals, max(0, _OTHER_DECODES - 1 - len(weighed)))
    return reviewer.with_options(reply, chain((each for each, _ in likeliest), unseen))


def _is_ruled_out(reply: Reply) -> bool:
    return any(reason.code in _RULING_OUT for reason in reply.reasons)


def _support(reply: Reply, standing: list[tuple[Proposal, Reply]]) -> float:
    return sum(proposal.probability for proposal, other in standing if _shows_all_of(reply, other))


def _shows_all_of(reply: Reply, other: Reply) -> bool:
    """Whether a result holds another's rows and columns, so that it is right whenever the other is."""
    if reply.outcome is None or other.outcome is None or len(reply.outcome.rows) != len(other.outcome.rows):
        return False
    shown, wanted = (
        set(zip(*each.rows[:_ROWS_COMPARED], strict=True)) for each in (reply.outcome, other.outcome)
    )
    return wanted <= shown
