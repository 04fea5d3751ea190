"""The pretrained model under the adapter."""

import hashlib
from pathlib import Path

from tez.errors import TezError
from tez.planner.hub import download

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
SHA256 = {
    WEIGHTS: "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
    TOKENIZER: "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
}

LAYERS, WIDTH, FEED_FORWARD = 30, 576, 1536
HEADS, KEY_HEADS, HEAD_WIDTH = 9, 3, 64
ROPE_BASE, NORM_EPSILON = 100_000.0, 1e-5
TEXT_TOKENS, START_TOKEN = 49_152, 1
# The adapter has one low-rank pair for each of these stacks of projections.
STACKS = {
    "attend": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "merge": ("self_attn.o_proj",),
    "widen": ("mlp.gate_proj", "mlp.up_proj"),
    "narrow": ("mlp.down_proj",),
}


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fetch(name: str) -> Path:
    """One of the base model's files, downloaded unless it is already in the hub's cache."""
    path, _ = download(REPOSITORY, name, REVISION)
    if sha256(path) != SHA256[name]:
        raise TezError(f"{path} is damaged (its SHA-256 is wrong): delete it and run `tez model pull`")
    return path
