"""Makes a GGUF of a stock SmolLM2 from its publisher's weights, for the baseline and for tests.

    python -m benchmarks.stock [135M | 360M | 1.7B] [--quantisation Q4_K_M]

Prints the file's path. It is made once, and kept with Tez's built models.
"""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import gguf
import llama_cpp
import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
import numpy as np
from safetensors import safe_open

from tez.planner.hub import download
from tez.planner.runtime import thread_count
from tez.resources import models_folder

_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")


def stock_model(size: str = "1.7B", quantisation: str = "Q4_K_M") -> Path:
    name = f"SmolLM2-{size}-Instruct"
    target = models_folder() / "stock" / f"{name}-{quantisation}.gguf"
    if not target.is_file():
        downloaded = [download(f"HuggingFaceTB/{name}", file, "main")[0] for file in _FILES]
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=target.parent) as scratch:
            _convert(downloaded[0].parent, Path(scratch, "whole.gguf"))
            _quantise(Path(scratch, "whole.gguf"), Path(scratch, target.name), quantisation)
            Path(scratch, target.name).replace(target)
    return target


def _convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    _add_vocabulary(writer, source)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    half_head = config["hidden_size"] // config["num_attention_heads"] // 2
    with safe_open(source / "model.safetensors", "numpy") as weights:
        for name in weights.offset_keys():
            weight: Any = weights.get_tensor(name)
            if name.endswith(("q_proj.weight", "k_proj.weight")):  # into llama.cpp's order of rotated rows
                weight = (
                    weight.reshape(-1, 2, half_head, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)
                )
            weight = weight.astype(np.float16 if weight.ndim > 1 else np.float32)
            writer.add_tensor(str(names.get_name(name, try_suffixes=[".weight"])), weight)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_vocabulary(writer: gguf.GGUFWriter, source: Path) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    numbers = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    tokens = sorted(numbers, key=numbers.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in tokens]
    )
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer, quiet=True)


def _quantise(source: Path, target: Path, quantisation: str) -> None:
    settings = llama_cpp.llama_model_quantize_default_params()
    settings.ftype = getattr(llama_cpp, f"LLAMA_FTYPE_MOSTLY_{quantisation}")
    settings.nthread = thread_count()
    if llama_cpp.llama_model_quantize(str(source).encode(), str(target).encode(), settings):
        raise RuntimeError(f"llama.cpp could not quantise {source}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", nargs="?", choices=["135M", "360M", "1.7B"], default="1.7B")
    parser.add_argument("--quantisation", choices=["Q4_K_M", "Q8_0"], default="Q4_K_M")
    options = parser.parse_args()
    print(stock_model(options.size, options.quantisation))


if __name__ == "__main__":
    main()
