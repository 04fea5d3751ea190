"""The invented tables that come with Tez."""

from pathlib import Path

from tez.errors import TezError
from tez.resources import resource

_WORD = "sample"


def sample_path(name: str = "loans") -> Path:
    """A bank's `loans`, the same book in `november`, its branches' `plan`, or a `pack` of answers."""
    files = sorted(resource("domains/samples").iterdir())
    samples = {path.stem: path for path in files if path.suffix in (".csv", ".json")}
    if name not in samples:
        raise TezError(f"There is no sample {name!r}; the samples are {', '.join(samples)}")
    return samples[name]


def names_sample(path: str | Path) -> bool:
    return str(path).partition(":")[0] == _WORD and not Path(path).is_file()


def resolve_sample(path: str | Path) -> Path:
    """The words `sample` and `sample:NAME` stand for a sample, unless a file has that name."""
    return sample_path(str(path).partition(":")[2] or "loans") if names_sample(path) else Path(path)
