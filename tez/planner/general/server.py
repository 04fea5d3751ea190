"""A chat model on a llama-server.

The server is asked for one token at a time and Tez applies the grammar itself: the server's own GBNF
cannot express the mask's parameters, and its usual builds lack llguidance.
"""

import hashlib
import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath

from pydantic import BaseModel, Field

from tez.errors import TezError
from tez.planner.general.connection import Address
from tez.planner.general.model import GeneralModel, Network

_RIVALS = 40  # the likeliest tokens, whose probabilities come with the chosen one's
_FAVOUR = 1000.0  # makes greedy sampling take the best candidate; reported probabilities are taken before it


class _Settings(BaseModel):
    n_ctx: int = Field(gt=0)


class _Properties(BaseModel):
    model_path: str
    chat_template: str
    default_generation_settings: _Settings


class _Sizes(BaseModel):
    n_vocab: int
    n_embd: int
    n_params: int
    size: int


class _Listed(BaseModel):
    meta: _Sizes


class _Listing(BaseModel):
    data: tuple[_Listed]


class _Prompt(BaseModel):
    prompt: str


class _Tokens(BaseModel):
    tokens: list[int]


class _Scored(BaseModel):
    id: int
    logprob: float = Field(le=0)


class _Chosen(_Scored):
    top_logprobs: list[_Scored]


class _Completion(BaseModel):
    completion_probabilities: list[_Chosen] = Field(min_length=1)


@dataclass(frozen=True)
class ServedModel(GeneralModel):
    """A server gives no hash of its weights, so their file name, sizes and template stand for them."""

    name: str
    context: int

    def open(self) -> Network:
        return _ServerNetwork(self)

    def verify(self) -> None:
        """Makes each kind of request that a question makes."""
        network = self.open()
        tokens = network.tokenize(
            network.in_template([{"role": "user", "content": "?"}]), starts=True, special=True
        )
        network.log_probabilities(tokens, network.tokenize("yes"))


def served_model(url: str) -> ServedModel:
    address = Address.parse(url)
    properties = address.call("/props", _Properties)
    sizes = address.call("/v1/models", _Listing).data[0].meta
    name = PureWindowsPath(properties.model_path).name  # which reads either kind of slash
    facts = json.dumps([name, sizes.model_dump(), properties.chat_template])
    context = properties.default_generation_settings.n_ctx
    return ServedModel(address.url, hashlib.sha256(facts.encode()).hexdigest(), name, context)


class _ServerNetwork:
    def __init__(self, model: ServedModel) -> None:
        self._model, self._address = model, Address.parse(model.source)
        self.context = model.context

    def in_template(self, messages: list[dict[str, str]]) -> str:
        body = {"messages": messages, "chat_template_kwargs": {"enable_thinking": False}}
        return self._address.call("/apply-template", _Prompt, body).prompt

    def tokenize(self, text: str, starts: bool = False, special: bool = False) -> list[int]:
        body = {"content": text, "add_special": starts, "parse_special": special}
        return self._address.call("/tokenize", _Tokens, body).tokens

    def log_probabilities(self, tokens: Sequence[int], candidates: Collection[int]) -> dict[int, float]:
        body = {
            "prompt": list(tokens),
            "n_predict": 1,
            "cache_prompt": True,
            "logit_bias": [[token, _FAVOUR] for token in candidates],
            "samplers": ["temperature"],
            "temperature": 0,
            "mirostat": 0,
            "n_probs": _RIVALS,
            "post_sampling_probs": False,
            "response_fields": ["completion_probabilities"],
        }
        chosen = self._address.call("/completion", _Completion, body).completion_probabilities[0]
        if chosen.id not in candidates:
            raise TezError(
                f"The server at {self._address.url} ignores logit_bias, so it cannot keep to the grammar"
            )
        return {each.id: each.logprob for each in (*chosen.top_logprobs, chosen) if each.id in candidates}

    def check(self) -> None:
        if served_model(self._address.url).weights_hash != self._model.weights_hash:
            raise TezError(f"The server at {self._address.url} now runs another model: open the table again")
