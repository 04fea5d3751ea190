"""The files under domains/lexicon."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, Literal

from tez.resources import resource

# A language whatever its script; also the name of its folder.
Tongue = Literal["uz", "ru", "en"]
TONGUES: tuple[Tongue, ...] = ("uz", "ru", "en")


def lexicon_path(relative: str) -> Path:
    return resource(f"domains/lexicon/{relative}")


@cache
def settings(name: str) -> dict[str, Any]:
    return tomllib.loads(lexicon_path(f"{name}.toml").read_text(encoding="utf-8"))


def lines(path: Path) -> Iterator[str]:
    """The lines that say something, without their comments."""
    for line in path.read_text(encoding="utf-8").splitlines():
        if content := line.partition("#")[0].strip():
            yield content


def split_list(text: str) -> tuple[str, ...]:
    return tuple(item for part in text.split(",") if (item := part.strip()))
