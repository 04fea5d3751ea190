"""Decodes plans from the model under the question's grammar, likeliest first."""

import heapq
import math
import threading
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from tez.errors import TezError
from tez.link import Links
from tez.plan.steps import Plan
from tez.planner.codec import read_words
from tez.planner.handles import Handles, assign_handles
from tez.planner.mask import Mask
from tez.planner.models import Model
from tez.planner.proposal import UNFINISHED, Proposal
from tez.planner.reader import LONGEST_PLAN, Reader, Scorer
from tez.planner.store import Adapter
from tez.planner.tuned import TunedReader
from tez.planner.vocabulary import END, PLAN_WORDS
from tez.table import Table
lazy from tez.planner.general.reader import ChatReader

_FAINTEST_BRANCH = math.log(0.0003)
_loading = threading.Lock()


class _Choice(NamedTuple):
    word: str
    score: float  # log probability
    masked_score: float
    margin: float


_Path = tuple[_Choice, ...]


class Planner:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._lock = threading.Lock()

    def propose(self, table: Table, links: Links, previous: Plan | None) -> Iterator[Proposal]:
        """The greedy plan, then lazily one for each likely turning that it did not take."""
        handles = assign_handles(table, links, previous)
        scorer = self._reader.read(links, handles, previous)
        mask = Mask(handles)
        turnings: list[tuple[float, _Path]] = [(0.0, ())]
        while turnings:
            with self._lock:
                path = self._finish(scorer, heapq.heappop(turnings)[1], mask, turnings)
            yield _proposal(path, handles)

    def _finish(self, scorer: Scorer, path: _Path, mask: Mask, turnings: list[tuple[float, _Path]]) -> _Path:
        mask.restart([choice.word for choice in path])
        while len(path) < LONGEST_PLAN and not (path and path[-1].word == END):
            is_allowed = mask.allowed()
            scores = scorer([choice.word for choice in path], is_allowed)
            allowed = np.where(is_allowed, scores, -np.inf)
            masked = allowed - np.logaddexp.reduce(allowed)
            best, *others = (int(index) for index in np.argsort(-allowed)[:4])
            so_far = sum(choice.score for choice in path)
            for other in others:
                if so_far + allowed[other] > _FAINTEST_BRANCH:
                    turning = _Choice(PLAN_WORDS[other], scores[other], masked[other], 0.0)
                    heapq.heappush(turnings, (-so_far - turning.score, (*path, turning)))
            margin = math.exp(masked[best]) - math.exp(masked[others[0]])
            path += (_Choice(PLAN_WORDS[best], scores[best], masked[best], margin),)
            mask.take(PLAN_WORDS[best])
        return path


def _proposal(path: _Path, handles: Handles) -> Proposal:
    words = [choice.word for choice in path if choice.word != END]
    plan, failure = None, UNFINISHED
    if path[-1].word == END:
        try:
            plan, failure = read_words(words, handles), ""
        except TezError as error:
            failure = str(error)
    total = sum(choice.score for choice in path)
    return Proposal(
        plan=plan,
        words=" ".join(words),
        failure=failure,
        probability=math.exp(total),
        mean_probability=math.exp(total / len(path)),
        lowest_probability=math.exp(min(choice.score for choice in path)),
        masked_mean_probability=math.exp(sum(choice.masked_score for choice in path) / len(path)),
        smallest_margin=min(choice.margin for choice in path),
    )


@cache
def _loaded(model: Model) -> Planner:
    if isinstance(model, Adapter):
        return Planner(TunedReader(model))
    return Planner(ChatReader(model))


def load_planner(model: Model, build: Callable[[Adapter], None]) -> Planner:
    """One loaded model serves every session of a process."""
    with _loading:
        if isinstance(model, Adapter) and not model.is_built:
            build(model)
        return _loaded(model)
