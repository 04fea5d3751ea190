"""A GGUF chat model in this process."""

from collections.abc import Collection, Sequence
from typing import Any

import llama_cpp
import numpy as np
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from tez.errors import TezError
from tez.planner.runtime import thread_count

_CONTEXT = 4096


class LocalNetwork:
    """Remembers the tokens it last read, and reads only what differs from them. Not safe across threads."""

    def __init__(self, path: str) -> None:
        self._path, threads = path, thread_count()
        try:
            self._llama = llama_cpp.Llama(
                path,
                n_ctx=_CONTEXT,
                n_threads=threads,
                n_threads_batch=threads,
                n_gpu_layers=0,
                verbose=False,
            )
        except Exception as error:  # loading also compiles the file's template, which can raise anything
            raise TezError(
                f"llama.cpp cannot load {path}: it is damaged, of too new a kind, or too large for memory"
            ) from error
        self.context = min(_CONTEXT, llama_cpp.llama_model_n_ctx_train(self._llama.model))

    def in_template(self, messages: list[dict[str, str]]) -> str:
        template = self._llama.metadata.get("tokenizer.chat_template")
        if not template:
            raise TezError(f"{self._path} has no chat template: use a chat or instruct model")
        start = "" if self.tokenize("", starts=True) else self._name_of(self._llama.token_bos())
        turns: Any = messages
        try:
            formatter = Jinja2ChatFormatter(template, self._name_of(self._llama.token_eos()), start)
            return formatter(messages=turns, enable_thinking=False).prompt
        except Exception as error:  # a template is a program
            raise TezError(f"The chat template of {self._path} failed: {error}") from error

    def tokenize(self, text: str, starts: bool = False, special: bool = False) -> list[int]:
        return self._llama.tokenize(text.encode(), starts, special)

    def log_probabilities(self, tokens: Sequence[int], candidates: Collection[int]) -> dict[int, float]:
        llama = self._llama
        memory: Any = llama_cpp.llama_get_memory(llama.ctx)
        llama.n_tokens = llama.longest_token_prefix(llama.input_ids[: llama.n_tokens].tolist(), tokens[:-1])
        if not llama_cpp.llama_memory_seq_rm(memory, 0, llama.n_tokens, -1):
            llama.reset()  # type: ignore[no-untyped-call]  # a recurrent model cannot step back
        try:
            llama.eval(tokens[llama.n_tokens :])
        except RuntimeError as error:
            raise TezError(f"llama.cpp could not read the question: {error}") from error
        last: Any = llama_cpp.llama_get_logits_ith(llama.ctx, -1)
        logits = np.ctypeslib.as_array(last, (llama.n_vocab(),)).astype(np.float64)
        total = np.logaddexp.reduce(logits)
        return {token: float(logits[token] - total) for token in candidates}

    def check(self) -> None:
        """A loaded model stays what it was."""

    def _name_of(self, token: int) -> str:
        return self._llama.detokenize([token], special=True).decode() if token >= 0 else ""
