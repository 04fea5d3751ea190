"""The base model with a low-rank adapter, arranged to train quickly even on a CPU."""

from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from tez.planner import base
from tez.planner.encoding import Encoder
from tez.planner.vocabulary import OWN_WORDS, PLAN_WORDS
from tez.training.packing import QUESTIONS_A_TABLE

RANK = 32
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# A processor without bfloat16 instructions imitates them, many times slower than it does float32.
_HAS_BFLOAT16 = DEVICE == "cuda" or any(
    on for name, on in torch.cpu.get_capabilities().items() if "bf16" in name
)
_WORKING_TYPE = torch.bfloat16 if _HAS_BFLOAT16 else torch.float32
# Each new token starts from the embedding of a word that the base model knows.
_STARTS_FROM = {
    "avg": "average", "asc": "ascending", "desc": "descending", "pct": "percent", "wavg": "weighted",
    "change%": "percentage", "monthofyear": "season", "monthday": "date", "weekday": "Monday", "!=": "not",
    "<": "less", ">": "greater", "<=": "within", ">=": "least", "<plan>": ":", "<uz>": "Question",
    "<ru>": "question", "<en>": "Query", "<maybe>": "?", "end": ".", "AA": "Al", "BB": "Be", "CC": "Co",
    "DD": "De", "max": "maximum", "min": "minimum",
}  # fmt: skip
_HANDLE_STARTS = {
    "n": "One Two Three Four Five Six Seven Eight",
    "d": "March June July April October December",
    "v": "John Mary Paris London Peter Rome China Texas Sarah David India Boston",
    "#": "result second third fourth fifth sixth",
}


class _Adapted(torch.autograd.Function):  # type: ignore[misc]
    """One product with the already merged weight, with gradients for the low-rank pair alone."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, merged: Tensor, down: Tensor, up: Tensor) -> Tensor:
        context.save_for_backward(inputs, merged, down, up)
        return inputs @ merged.T

    @staticmethod
    def backward(context: Any, slope: Tensor) -> tuple[Tensor, None, Tensor, Tensor]:
        inputs, merged, down, up = context.saved_tensors
        return slope @ merged, None, (slope @ up).T @ inputs, slope.T @ (inputs @ down.T)


def _norm(hidden: Tensor, weight: Tensor) -> Tensor:
    return (hidden * torch.rsqrt(hidden.square().mean(-1, keepdim=True) + base.NORM_EPSILON) * weight).to(
        _WORKING_TYPE
    )


def _layer(
    hidden: Tensor, norms: Tensor, stacks: list[list[Tensor]], turn: Tensor, mask: Tensor, dropout: float
) -> Tensor:
    attend, merge, widen, narrow = stacks
    batch, _, length, _ = mask.shape
    heads = _Adapted.apply(_norm(hidden, norms[0]), *attend).view(batch, length, -1, base.HEAD_WIDTH)
    turning, values = heads.split([base.HEADS + base.KEY_HEADS, base.KEY_HEADS], dim=2)
    first, second = turning.chunk(2, dim=-1)
    turned = torch.cat([first * turn[0] - second * turn[1], second * turn[0] + first * turn[1]], -1).to(
        _WORKING_TYPE
    )
    queries, keys = turned.transpose(1, 2).split([base.HEADS, base.KEY_HEADS], dim=1)
    # Plain products: on short sequences PyTorch's fused CPU attention takes several times as long.
    scores = queries.reshape(batch, base.KEY_HEADS, -1, base.HEAD_WIDTH) @ keys.transpose(2, 3).contiguous()
    weights = (scores.view(batch, base.HEADS, length, length).float() * base.HEAD_WIDTH**-0.5 + mask).softmax(
        -1
    )
    seen = weights.to(_WORKING_TYPE).view_as(scores) @ values.transpose(1, 2).contiguous()
    seen = seen.view(batch, base.HEADS, length, -1).transpose(1, 2).reshape(-1, base.WIDTH)
    hidden = hidden + functional.dropout(_Adapted.apply(seen, *merge), dropout)
    gate, value = _Adapted.apply(_norm(hidden, norms[1]), *widen).chunk(2, dim=-1)
    return hidden + functional.dropout(_Adapted.apply(functional.silu(gate) * value, *narrow), dropout)


class Network:
    def __init__(self, seed: int) -> None:
        weights = load_file(base.fetch(base.WEIGHTS), DEVICE)
        chance = torch.Generator().manual_seed(seed)
        self._text_embeddings = weights["model.embed_tokens.weight"].float()
        self._final_norm = weights["model.norm.weight"].float()
        self._norms, self._frozen = [], {}
        self.adapter = {"embeddings": self._text_embeddings[_starting_tokens()].clone()}
        for layer in range(base.LAYERS):
            prefix = f"model.layers.{layer}"
            norms = [weights[f"{prefix}.{name}_layernorm.weight"] for name in ("input", "post_attention")]
            self._norms.append(torch.stack(norms).float())
            for stack, parts in base.STACKS.items():
                frozen = torch.cat([weights[f"{prefix}.{part}.weight"] for part in parts]).to(_WORKING_TYPE)
                rows, columns = frozen.shape
                self._frozen[f"{layer}.{stack}"] = frozen
                self.adapter[f"{layer}.{stack}.down"] = (
                    torch.randn(RANK, columns, generator=chance).to(DEVICE) / columns**0.5
                )
                self.adapter[f"{layer}.{stack}.up"] = torch.zeros(rows, RANK, device=DEVICE)
        self._merged = {name: frozen.clone() for name, frozen in self._frozen.items()}
        self._layer = torch.compile(_layer, dynamic=False)
        self.working: dict[str, Tensor] = {}

    def merge(self) -> None:
        """Brings the weights that the passes use up to date with the adapter."""
        self.working = {
            name: (
                master.detach().clone() if name == "embeddings" else master.detach().to(_WORKING_TYPE)
            ).requires_grad_()
            for name, master in self.adapter.items()
        }
        with torch.no_grad():
            for name, frozen in self._frozen.items():
                torch.addmm(
                    frozen, self.working[f"{name}.up"], self.working[f"{name}.down"], out=self._merged[name]
                )

    def logits(
        self, tokens: Tensor, parts: Tensor, positions: Tensor, wanted: Tensor, dropout: float
    ) -> Tensor:
        """Scores at the `wanted` places. A token sees its table's prefix and its own question."""
        own = self.working["embeddings"]
        flat = tokens.flatten()
        hidden = torch.where(
            (flat >= base.TEXT_TOKENS)[:, None],
            own[(flat - base.TEXT_TOKENS).clamp(min=0)],
            self._text_embeddings[flat.clamp(max=base.TEXT_TOKENS - 1)],
        )
        seeing, seen = parts[:, :, None], parts[:, None, :]
        visible = ((seen == seeing) | (seen == seeing - seeing % QUESTIONS_A_TABLE)).tril()
        mask = torch.where(visible, 0.0, -1e9)[:, None]
        angles = positions[:, :, None, None] * base.ROPE_BASE ** (
            -torch.arange(0, base.HEAD_WIDTH, 2, device=DEVICE) / base.HEAD_WIDTH
        )
        turn = torch.stack([angles.cos(), angles.sin()])
        for layer, norms in enumerate(self._norms):
            names = [f"{layer}.{stack}" for stack in base.STACKS]
            stacks = [
                [self._merged[name], self.working[f"{name}.down"], self.working[f"{name}.up"]]
                for name in names
            ]
            hidden = self._layer(hidden, norms, stacks, turn, mask, dropout)
        return _norm(hidden[wanted.flatten()], self._final_norm).float() @ own[: len(PLAN_WORDS)].T


def _starting_tokens() -> list[int]:
    encode = Encoder(base.fetch(base.TOKENIZER))
    starts = dict(_STARTS_FROM)
    for prefix, words in _HANDLE_STARTS.items():
        starts |= {f"{prefix}{number}": word for number, word in enumerate(words.split(), 1)}
    return [encode([starts.get(word, word.strip("<>"))])[-1] for word in OWN_WORDS]
