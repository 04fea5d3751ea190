"""Why an answer is held, or what goes with one."""

from dataclasses import dataclass, field
from typing import Literal

Guard = Literal["validator", "accounting", "gate"]
GUARDS: tuple[Guard, ...] = ("validator", "accounting", "gate")


@dataclass(frozen=True)
class Reason:
    code: str
    details: dict[str, str] = field(default_factory=dict, hash=False)
    guard: Guard | None = None  # None when the model asked back, or for a note
