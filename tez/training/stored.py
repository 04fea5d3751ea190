"""Examples on disk. Reading them needs none of the product's libraries, so another machine can train."""

import json
from dataclasses import dataclass
from pathlib import Path

from tez.planner.encoding import Own

_OWN_MARK = "\t"  # no gloss starts with one


@dataclass(frozen=True)
class Example:
    """Prompt pieces and plan words, with handles in their natural order until they are packed."""

    prefix: tuple[str, ...]
    prompt: tuple[str, ...]
    answer: tuple[str, ...]


def load_examples(path: Path) -> list[Example]:
    def pieces(stored: list[str]) -> tuple[str, ...]:
        return tuple(Own(piece[1:]) if piece.startswith(_OWN_MARK) else piece for piece in stored)

    with path.open(encoding="utf-8") as lines:
        return [
            Example(pieces(prefix), pieces(prompt), tuple(answer))
            for prefix, prompt, answer in map(json.loads, lines)
        ]


def example_line(example: Example) -> str:
    prefix, prompt = (
        [_OWN_MARK * isinstance(piece, Own) + piece for piece in part]
        for part in (example.prefix, example.prompt)
    )
    return json.dumps([prefix, prompt, example.answer], ensure_ascii=False) + "\n"
