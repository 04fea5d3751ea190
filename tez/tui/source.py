"""What to open, and how: the arguments of `tez.open`, kept so that a table can be opened another way."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit
lazy from urllib.request import url2pathname

import tez
from tez.samples import names_sample, resolve_sample
lazy from tez.session import Session


@dataclass(frozen=True)
class Source:
    files: tuple[str, ...]
    options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def path(self) -> Path:
        return resolve_sample(self.files[0])

    @property
    def folder(self) -> Path:
        """Where the analyst is likely to look for another file, or to want a new one."""
        return Path.cwd() if names_sample(self.files[0]) else self.path.resolve().parent

    @property
    def title(self) -> str:
        files = [*self.files, *filter(None, [self.options.get("lookup")])]
        names = " + ".join(Path(file).name for file in files)
        return " › ".join([names, *filter(None, [", ".join(self.options.get("sheets", ()))])])

    def changed(self, **options: object) -> Self:
        return type(self)(self.files, {**self.options, **options})

    def open(self, progress: Callable[[float], None] | None = None) -> Session:
        return tez.open(self.files, progress=progress, **self.options)


def dropped_file(text: str) -> Path | None:
    """The file that a pasted text names. Terminals quote a dropped path, escape it or make it a URL."""
    bare = text.strip().removeprefix("& ").strip("'\"")
    if bare.startswith("file://"):
        bare = url2pathname(urlsplit(bare).path)
    try:
        paths = (Path(spelling).expanduser() for spelling in (bare, re.sub(r"\\(.)", r"\1", bare)))
        return next((path for path in paths if path.is_file()), None)
    except OSError, RuntimeError:  # too long for a name, or ~ before something that is no user
        return None
