"""Turns a chat model's probabilities of tokens into probabilities of the plan's words."""

import heapq
import math
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from tez.errors import TezError
from tez.link import Links
from tez.plan.steps import Plan
from tez.planner.general.model import GeneralModel
from tez.planner.general.prompt import REPLY_START, conversation, request
from tez.planner.handles import Handles
from tez.planner.reader import LONGEST_PLAN, Scorer
from tez.planner.vocabulary import OWN_INDEX, PLAN_WORDS

_PLACE = "TEZREQUEST"
_DIVIDER = "the"  # one token in any vocabulary, and no part of a plan's word
_FAINTEST_RIVAL = math.log(0.02)  # a word's first tokens are followed up only if this near the best word
_LEAST = 1e-9

Spelling = tuple[int, ...]


class ChatReader:
    def __init__(self, model: GeneralModel) -> None:
        self._source, self._network = model.source, model.open()
        # The template is filled once, so that no text of a table or question can pass for a control token.
        before, found, after = self._network.in_template(conversation(_PLACE)).partition(_PLACE)
        if not found:
            raise TezError(f"The chat template of {model.source} drops the question")
        self._before = self._network.tokenize(before, starts=True, special=True)
        self._after = self._network.tokenize(after + REPLY_START, special=True)
        self._spellings = self._spell_words()

    def read(self, links: Links, handles: Handles, previous: Plan | None) -> Scorer:
        self._network.check()
        prompt = [*self._before, *self._network.tokenize(request(links, handles, previous)), *self._after]
        needed = len(prompt) + LONGEST_PLAN * max(map(len, self._spellings))
        if needed > self._network.context:
            raise TezError(
                f"This table and question need a context of {needed} tokens, "
                f"and {self._source} has {self._network.context}"
            )
        return partial(self._score, prompt)

    def _spell_words(self) -> list[Spelling]:
        """Each word's tokens, as it is spelt after a space."""
        tokens = self._network.tokenize(" ".join(f"{word} {_DIVIDER}" for word in ("so", *PLAN_WORDS)))
        runs = groupby(tokens, lambda token: token == tokens[-1])
        spellings = [tuple(run) for divides, run in runs if not divides][1:]
        if not len(set(spellings)) == len(spellings) == len(PLAN_WORDS):
            raise TezError(f"The tokenizer of {self._source} cannot spell a plan word by word")
        return spellings

    def _score(
        self, prompt: list[int], words: Sequence[str], allowed: NDArray[np.bool_]
    ) -> NDArray[np.float64]:
        """Walks the allowed words' tokens, likeliest first. A word too unlikely to reach gets no score."""
        written = [*prompt, *(token for word in words for token in self._spellings[OWN_INDEX[word]])]
        indexes = {self._spellings[index]: index for index in np.flatnonzero(allowed)}
        scores = np.full(len(PLAN_WORDS), -np.inf)
        starts: list[tuple[float, Spelling]] = [(0.0, ())]
        while starts and -starts[0][0] > scores.max() + _FAINTEST_RIVAL:
            cost, start = heapq.heappop(starts)
            candidates = _continuations(start, indexes)
            onward = self._network.log_probabilities([*written, *start], candidates) if candidates else {}
            for token, score in onward.items():
                heapq.heappush(starts, (cost - score, (*start, token)))
            if start in indexes:  # "v1" is what is left after "v10", "v11" and "v12"
                scores[indexes[start]] = math.log(max(1 - sum(map(math.exp, onward.values())), _LEAST)) - cost
        # Whole words that the walk stopped short of cost nothing more to score.
        for cost, start in starts:
            if start in indexes and not _continuations(start, indexes):
                scores[indexes[start]] = -cost
        return scores


def _continuations(start: Spelling, spellings: Iterable[Spelling]) -> set[int]:
    return {each[len(start)] for each in spellings if each[: len(start)] == start != each}
