"""Merges the adapter into the base model and writes what llama.cpp loads. Needs no PyTorch."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file

from tez.planner import base
from tez.planner.store import EMBEDDINGS, NETWORK
from tez.planner.vocabulary import PLAN_WORDS

QUANTISATION = gguf.GGMLQuantizationType.Q8_0
_GGUF_NAMES = {
    "self_attn.q_proj": "attn_q", "self_attn.k_proj": "attn_k", "self_attn.v_proj": "attn_v",
    "self_attn.o_proj": "attn_output", "mlp.gate_proj": "ffn_gate", "mlp.up_proj": "ffn_up",
    "mlp.down_proj": "ffn_down", "input_layernorm": "attn_norm", "post_attention_layernorm": "ffn_norm",
}  # fmt: skip


def build(adapter_file: Path, folder: Path, progress: Callable[[int, int], None]) -> None:
    """The GGUF's vocabulary is the plan's words alone; text goes in as rows of a table of embeddings."""
    adapter = {name: weight.astype(np.float32) for name, weight in load_file(adapter_file).items()}
    shutil.copyfile(base.fetch(base.TOKENIZER), folder / base.TOKENIZER)
    writer = _writer(folder / NETWORK)
    with safe_open(base.fetch(base.WEIGHTS), "numpy") as weights:

        def read(name: str) -> Any:
            return weights.get_tensor(f"model.{name}.weight").astype(np.float32)

        np.save(
            folder / EMBEDDINGS,
            np.concatenate([read("embed_tokens"), adapter["embeddings"]], dtype=np.float16),
        )
        writer.add_tensor("token_embd.weight", adapter["embeddings"][: len(PLAN_WORDS)])
        writer.add_tensor("output_norm.weight", read("norm"))
        for layer in range(base.LAYERS):
            for norm in ("input_layernorm", "post_attention_layernorm"):
                writer.add_tensor(f"blk.{layer}.{_GGUF_NAMES[norm]}.weight", read(f"layers.{layer}.{norm}"))
            for stack, parts in base.STACKS.items():
                change = adapter[f"{layer}.{stack}.up"] @ adapter[f"{layer}.{stack}.down"]
                for part in parts:
                    weight = read(f"layers.{layer}.{part}")
                    weight, change = weight + change[: len(weight)], change[len(weight) :]
                    if part.endswith(("q_proj", "k_proj")):
                        weight = _interleaved(weight)
                    name = f"blk.{layer}.{_GGUF_NAMES[part]}.weight"
                    writer.add_tensor(name, gguf.quantize(weight, QUANTISATION), raw_dtype=QUANTISATION)
            progress(layer + 1, base.LAYERS)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _interleaved(weight: Any) -> Any:
    """llama.cpp rotates neighbouring rows of a head, where the base model rotates its two halves."""
    return weight.reshape(-1, 2, base.HEAD_WIDTH // 2, base.WIDTH).swapaxes(1, 2).reshape(weight.shape)


def _writer(path: Path) -> gguf.GGUFWriter:
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_tokenizer_model("none")
    writer.add_vocab_size(len(PLAN_WORDS))
    writer.add_context_length(8192)
    writer.add_block_count(base.LAYERS)
    writer.add_embedding_length(base.WIDTH)
    writer.add_feed_forward_length(base.FEED_FORWARD)
    writer.add_head_count(base.HEADS)
    writer.add_head_count_kv(base.KEY_HEADS)
    writer.add_rope_dimension_count(base.HEAD_WIDTH)
    writer.add_rope_freq_base(base.ROPE_BASE)
    writer.add_layer_norm_rms_eps(base.NORM_EPSILON)
    return writer
