"""The shipped adapter, and the model built from it on this machine."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tez.errors import TezError
from tez.planner import base
from tez.planner.vocabulary import OWN_WORDS
from tez.resources import models_folder, resource
lazy from tez.planner.build import build

ADAPTER, MANIFEST = "adapter.safetensors", "manifest.json"
NETWORK, EMBEDDINGS = "planner.gguf", "embeddings.npy"
# Raise this when prompt.py lays out a prompt differently.
_PROMPT_LAYOUT = 1


def format_hash() -> str:
    """Stands for everything that an adapter was trained to read and write."""
    grammar = resource("grammars/plan.lark").read_text(encoding="utf-8").splitlines()
    rules = " ".join(word for line in grammar if not line.startswith("//") for word in line.split())
    return hashlib.sha256(json.dumps([_PROMPT_LAYOUT, OWN_WORDS, rules]).encode()).hexdigest()


def write_manifest(folder: Path) -> None:
    """Makes a folder that holds a trained adapter usable as a model."""
    facts = {"base": base.REPOSITORY, "revision": base.REVISION, "format": format_hash()}
    text = json.dumps(facts | {"sha256": base.sha256(folder / ADAPTER)}, indent=2)
    (folder / MANIFEST).write_text(text + "\n", encoding="utf-8")


@dataclass(frozen=True)
class Adapter:
    folder: Path
    sha256: str

    @classmethod
    def find(cls, folder: str | Path | None = None) -> Self:
        folder = Path(folder or resource("models"))
        try:
            manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
            sha256, trained_format = manifest["sha256"], manifest["format"]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise TezError(f"{folder} is not a Tez model: its {MANIFEST} is missing or damaged") from error
        if trained_format != format_hash():
            raise TezError(f"The model in {folder} was trained for another prompt format or grammar")
        return cls(folder, sha256)

    @property
    def source(self) -> str:
        """What to give as --model."""
        return str(self.folder)

    @property
    def calibration_folder(self) -> Path:
        return self.folder

    @property
    def built_folder(self) -> Path:
        return models_folder() / f"planner-{self.sha256[:16]}"

    @property
    def is_built(self) -> bool:
        return self.built_folder.is_dir()

    def verify(self) -> None:
        """Checks each built file against the hash taken when it was written."""
        try:
            hashes = json.loads((self.built_folder / MANIFEST).read_text(encoding="utf-8"))
            names = (NETWORK, EMBEDDINGS, base.TOKENIZER)
            damaged = [name for name in names if base.sha256(self.built_folder / name) != hashes[name]]
        except OSError, ValueError, KeyError, TypeError:
            damaged = ["a file is missing"]
        if damaged:
            raise TezError(
                f"The model in {self.built_folder} is damaged ({damaged[0]}): run `tez model pull`"
            )

    def build(self, progress: Callable[[int, int], None] = lambda done, total: None) -> None:
        """Builds in another folder and renames it, so that an interrupted build leaves nothing in use."""
        source = self.folder / ADAPTER
        if not source.is_file() or base.sha256(source) != self.sha256:
            raise TezError(f"{source} is missing or damaged: install Tez again")
        try:
            models_folder().mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix="building-", dir=models_folder()) as scratch:
                folder = Path(scratch) / "model"
                folder.mkdir()
                build(source, folder, progress)
                hashes = {path.name: base.sha256(path) for path in folder.iterdir()}
                (folder / MANIFEST).write_text(json.dumps(hashes, indent=2), encoding="utf-8")
                shutil.rmtree(self.built_folder, ignore_errors=True)
                folder.rename(self.built_folder)
        except OSError as error:
            raise TezError(f"Cannot build the model in {models_folder()}: {error.strerror}") from error
