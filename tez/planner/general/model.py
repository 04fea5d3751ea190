"""What every general model has, wherever it runs."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Protocol

from tez.planner.general.prompt import lesson_hash
from tez.planner.store import format_hash
from tez.resources import home_folder


class Network(Protocol):
    context: int  # how many tokens it can hold

    def in_template(self, messages: list[dict[str, str]]) -> str:
        """The conversation in the model's chat template, up to the start of its reply."""

    def tokenize(self, text: str, starts: bool = False, special: bool = False) -> list[int]:
        """`starts` adds what begins a prompt. Without `special`, a control token's name is plain text."""

    def log_probabilities(self, tokens: Sequence[int], candidates: Collection[int]) -> Mapping[int, float]:
        """Of candidates for the next token, among all tokens. Unlikely ones may be absent, the best never."""

    def check(self) -> None:
        """Raises if it is no longer the model that was opened."""


@dataclass(frozen=True)
class GeneralModel(ABC):
    source: str  # what to give as --model
    weights_hash: str

    @cached_property
    def sha256(self) -> str:
        """A calibration holds only for these weights with this prompt and notation."""
        return hashlib.sha256(f"{self.weights_hash} {lesson_hash()} {format_hash()}".encode()).hexdigest()

    @property
    def calibration_folder(self) -> Path:
        return home_folder() / "calibrations" / self.sha256[:16]

    @abstractmethod
    def open(self) -> Network: ...

    @abstractmethod
    def verify(self) -> None:
        """Raises unless the model is whole."""
