"""GGUF files on this computer, each with a note of its hash so that it is not read through at every start."""

import hashlib
import json
import os
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from tez.errors import TezError
from tez.planner.base import sha256
from tez.planner.general.model import GeneralModel, Network
from tez.planner.hub import download
from tez.resources import models_folder
lazy from tez.planner.general.local import LocalNetwork

_MAGIC = b"GGUF"


@dataclass(frozen=True)
class GgufFile(GeneralModel):
    path: str
    size: int
    modified: int

    @classmethod
    def on_disk(cls, path: Path) -> Self:
        """A file that has been replaced is another model."""
        source = str(path.absolute())
        known = cls._noted(_note_of(source))
        return known if known and known._is_untouched else cls._hashed(source, path)._keep()

    @classmethod
    def from_hub(cls, repository: str, name: str, download: bool = True) -> Self:
        """Needs the network only once: the file stays as it was then, whatever its publisher changes."""
        source = f"{repository}:{name}"
        known = cls._noted(_note_of(source))
        if known and Path(known.path).is_file():
            if not known._is_untouched:
                known.verify()
            return known
        if not download:
            raise TezError(f"{source} is not downloaded yet: run `tez model pull --model {source}`")
        path, published = _download(repository, name)
        found = cls._hashed(source, path)
        if found.weights_hash != published:
            raise found._damaged()
        return found._keep()

    @classmethod
    def known(cls) -> list[Self]:
        """The files that Tez has used or pulled, and that are still there."""
        noted = (cls._noted(note) for note in _notes_folder().glob("*.json"))
        return sorted((each for each in noted if each and each._is_untouched), key=lambda each: each.source)

    def open(self) -> Network:
        return LocalNetwork(self.path)

    def verify(self) -> None:
        if self._hashed(self.source, Path(self.path)).weights_hash != self.weights_hash:
            raise self._damaged()

    def _damaged(self) -> TezError:
        return TezError(
            f"{Path(self.path).resolve()} is damaged (its SHA-256 is wrong): delete it and get it again"
        )

    @property
    def _is_untouched(self) -> bool:
        try:
            facts = Path(self.path).stat()
        except OSError:
            return False
        return (facts.st_size, facts.st_mtime_ns) == (self.size, self.modified)

    @classmethod
    def _hashed(cls, source: str, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                if file.read(len(_MAGIC)) != _MAGIC:
                    raise TezError(f"{path} is not a GGUF file")
            facts = path.stat()
            return cls(source, sha256(path), str(path.absolute()), facts.st_size, facts.st_mtime_ns)
        except OSError as error:
            raise TezError(
                f"Cannot open the model {path}: {error.strerror}. "
                "Give a model folder, a GGUF file, a Hugging Face REPO:FILE or a llama-server's URL"
            ) from error

    @classmethod
    def _noted(cls, note: Path) -> Self | None:
        try:
            return cls(**json.loads(note.read_bytes()))
        except OSError, ValueError, TypeError:
            return None

    def _keep(self) -> Self:
        try:
            _notes_folder().mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=_notes_folder(), delete=False) as partial:
                partial.write(json.dumps(asdict(self), indent=2).encode())
            Path(partial.name).replace(_note_of(self.source))
        except OSError as error:
            raise TezError(f"Cannot write in {_notes_folder()}: {error.strerror}") from error
        return self


def _notes_folder() -> Path:
    return models_folder() / "general"


def _note_of(source: str) -> Path:
    return _notes_folder() / f"{hashlib.sha256(os.fsencode(source)).hexdigest()[:16]}.json"


def _download(repository: str, name: str) -> tuple[Path, str | None]:
    """The file, and the SHA-256 that the hub gives for it."""
    if not name.lower().endswith(".gguf"):
        raise TezError(f"{name} is not a GGUF file")
    return download(repository, name)
