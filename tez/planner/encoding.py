"""Turns a prompt's pieces into tokens: text by the base model's tokenizer, the rest by Tez's own list."""

from functools import lru_cache
from pathlib import Path

from tokenizers import Tokenizer

from tez.planner import base
from tez.planner.vocabulary import OWN_INDEX


class Own(str):
    """One of the model's own tokens, as against text that only looks like one."""


class Encoder:
    def __init__(self, tokenizer_file: Path) -> None:
        tokenizer = Tokenizer.from_file(tokenizer_file).compile()
        self._text = lru_cache(50_000)(lambda text: tokenizer.encode(f" {text}").ids)

    def __call__(self, pieces: list[str]) -> list[int]:
        tokens = []
        for piece in pieces:
            tokens += [base.TEXT_TOKENS + OWN_INDEX[piece]] if isinstance(piece, Own) else self._text(piece)
        return tokens
