"""Puts a question before Tez's own model."""

from tez.errors import TezError
from tez.link import Links
from tez.plan.steps import Plan
from tez.planner import base
from tez.planner.encoding import Encoder
from tez.planner.handles import Handles
from tez.planner.prompt import question_prompt, table_prefix
from tez.planner.reader import LONGEST_PLAN, Scorer
from tez.planner.runtime import CONTEXT, Runtime
from tez.planner.store import Adapter
from tez.planner.vocabulary import OWN_INDEX


class TunedReader:
    def __init__(self, adapter: Adapter) -> None:
        adapter.verify()
        self._runtime = Runtime(adapter.built_folder)
        self._encode = Encoder(adapter.built_folder / base.TOKENIZER)

    def read(self, links: Links, handles: Handles, previous: Plan | None) -> Scorer:
        prefix = [base.START_TOKEN, *self._encode(table_prefix(handles))]
        prompt = prefix + self._encode(question_prompt(links, handles, previous))
        if len(prompt) + LONGEST_PLAN > CONTEXT:
            raise TezError("The question is too long: ask one thing at a time")
        return lambda words, allowed: self._runtime.log_probabilities(
            prompt + [base.TEXT_TOKENS + OWN_INDEX[word] for word in words]
        )
