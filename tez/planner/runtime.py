"""The network in llama.cpp: tokens in, scores for the next word of the plan out."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from tez.errors import TezError
from tez.planner import base
from tez.planner.store import EMBEDDINGS, NETWORK
from tez.planner.vocabulary import PLAN_WORDS

CONTEXT = 1024
_BATCH = 128
_MOST_THREADS = 4  # a network this small gains nothing from more


@llama_cpp.llama_log_callback  # type: ignore[untyped-decorator]
def _silence(level: int, text: bytes, data: Any) -> None:
    pass


def thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    chosen = os.environ.get("TEZ_THREADS", "")
    return int(chosen) if chosen.isdigit() and int(chosen) else min(cores, _MOST_THREADS)


class Runtime:
    """Remembers the tokens it last read, and reads only what differs from them. Not safe across threads."""

    def __init__(self, folder: Path) -> None:
        llama_cpp.llama_log_set(_silence, None)
        llama_cpp.llama_backend_init()
        model_settings = llama_cpp.llama_model_default_params()
        model_settings.n_gpu_layers = 0
        self._model = llama_cpp.llama_model_load_from_file(str(folder / NETWORK).encode(), model_settings)
        if not self._model:
            raise TezError(f"llama.cpp cannot load {folder / NETWORK}: run `tez model pull`")
        settings = llama_cpp.llama_context_default_params()
        settings.n_ctx, settings.n_batch, settings.n_ubatch = CONTEXT, _BATCH, _BATCH
        settings.n_threads = settings.n_threads_batch = thread_count()
        self._context: Any = llama_cpp.llama_init_from_model(self._model, settings)
        if not self._context:
            raise TezError("There is not enough memory for the model")
        self._embeddings = np.load(folder / EMBEDDINGS, mmap_mode="r")
        self._batch = llama_cpp.llama_batch_init(_BATCH, base.WIDTH, 1)
        self._input = np.ctypeslib.as_array(self._batch.embd, (_BATCH, base.WIDTH))
        self._read: list[int] = []

    def log_probabilities(self, tokens: Sequence[int]) -> NDArray[np.float64]:
        shared = 0
        while shared < min(len(self._read), len(tokens) - 1) and self._read[shared] == tokens[shared]:
            shared += 1
        llama_cpp.llama_memory_seq_rm(llama_cpp.llama_get_memory(self._context), 0, shared, -1)
        del self._read[shared:]
        for start in range(shared, len(tokens), _BATCH):
            self._decode(list(tokens[start : start + _BATCH]))
        scores = llama_cpp.llama_get_logits_ith(self._context, -1)
        logits = np.ctypeslib.as_array(scores, (len(PLAN_WORDS),)).astype(np.float64)
        return np.asarray(logits - np.logaddexp.reduce(logits))

    def _decode(self, tokens: list[int]) -> None:
        batch = self._batch
        batch.n_tokens = len(tokens)
        self._input[: len(tokens)] = self._embeddings[tokens]
        for index in range(len(tokens)):
            batch.pos[index] = len(self._read) + index
            batch.n_seq_id[index] = 1
            batch.seq_id[index][0] = 0
            batch.logits[index] = index == len(tokens) - 1
        if status := llama_cpp.llama_decode(self._context, batch):
            raise TezError(f"llama.cpp could not read the question (status {status})")
        self._read += tokens
