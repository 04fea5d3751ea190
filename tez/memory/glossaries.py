"""Where a table's glossary is read from and written to.

A table's own glossary is the one given, or the one beside its file. Two more are kept in TEZ_HOME for
each set of column names: a copy of the own glossary, which serves a file that has none, and the words
that were taught when the own glossary could not be written.
"""

import os
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

lazy import tomlkit

from tez.errors import TezError
from tez.language import fold
from tez.memory.lessons import Lesson, with_lesson, without_word
from tez.memory.shape import digest
from tez.resources import home_folder, resource
from tez.table import (
    Glossary,
    NamedBands,
    NamedMeasure,
    Table,
    Term,
    glossary_beside,
    load_glossary,
    parse_glossary,
)

Given = str | Path | Glossary | None


@dataclass(frozen=True)
class Glossaries:
    own: Path | None  # need not exist yet
    given: Glossary | None  # one that is no file
    copy: Path | None  # None, like the next, when memory is off
    additions: Path | None

    @classmethod
    def of(cls, table: Table, given: Given, use_home: bool) -> Self:
        stem = home_folder() / "glossaries" / digest(sorted(column.name for column in table.columns))
        kept = (stem.with_suffix(".copy.toml"), stem.with_suffix(".toml")) if use_home else (None, None)
        if isinstance(given, Glossary):
            return cls(None, given, *kept)
        beside = glossary_beside(table.source) if table.source and table.source.is_file() else None
        return cls(Path(given) if given else beside, None, *kept)

    @classmethod
    def beside(cls, file: Path) -> Self:
        """For a looked-up file, which is read with no other glossary."""
        return cls(glossary_beside(file), None, None, None)

    @property
    def kept_in_use(self) -> list[Path]:
        """The files in TEZ_HOME that apply."""
        return [path for path in (self._base, self.additions) if path and path != self.own and path.is_file()]

    def load(self) -> Glossary:
        base = self.given or (load_glossary(self._base) if self._base else Glossary())
        return (
            _merged(base, load_glossary(self.additions))
            if _exists(self.additions) and self.additions
            else base
        )

    def keep_copy(self) -> None:
        """So that opening an older month's file does not take newer words away, the newer file wins."""
        with suppress(OSError):  # the table's own glossary serves it all the same
            if not (self.own and self.copy and self.own.is_file()) or _is_shipped(self.own):
                return
            if not self.copy.is_file() or self.own.stat().st_mtime_ns > self.copy.stat().st_mtime_ns:
                _write_private(self.copy, _text(self.own))

    def write(self, lesson: Lesson) -> Path:
        """Says which file took the lesson."""
        self.load()  # a file with a mistake in it is reported, not rewritten
        try:
            with suppress(OSError) if self.additions else nullcontext():
                if self.own and not _is_shipped(self.own):
                    return self._write_own(self.own, lesson)
            if self.additions is None:
                raise TezError("There is no glossary file to write to, and memory is off")
            _write_private(self.additions, _valid(with_lesson(_text(self.additions), lesson)))
        except OSError as error:
            raise TezError(
                f"Cannot write the glossary {self.additions or self.own}: {error.strerror}"
            ) from error
        return self.additions

    def write_reading(self, column: str, setting: str, choice: object) -> Path | None:
        """Into the own glossary, if that can be written. A new one starts from the words in use."""
        if self.own is None or _is_shipped(self.own):
            return None
        self.load()  # a file with a mistake in it is reported, not rewritten
        try:
            document = tomlkit.parse(_text(self._base))
            sections = document.setdefault("reading", tomlkit.table(True))
            sections.setdefault(column, tomlkit.table())[setting] = choice
            _write(self.own.resolve(), tomlkit.dumps(document))
        except OSError:
            return None
        return self.own

    def _write_own(self, own: Path, lesson: Lesson) -> Path:
        text = _valid(with_lesson(_text(self._base), lesson))
        _write(own.resolve(), text)
        if self.copy:
            _write_private(self.copy, text)
        if self.additions and self.additions.is_file():
            _write_private(self.additions, without_word(_text(self.additions), lesson.word))
        return own

    @property
    def _base(self) -> Path | None:
        return None if self.given else next(filter(_exists, (self.own, self.copy)), None)


def _is_shipped(path: Path) -> bool:
    """A sample's glossary is part of the installed program."""
    return path.resolve().is_relative_to(resource("domains").resolve())


def _exists(path: Path | None) -> bool:
    return path is not None and path.is_file()


def _text(path: Path | None) -> str:
    return path.read_text(encoding="utf-8-sig") if path and path.is_file() else ""


def _valid(text: str) -> str:
    parse_glossary(text, "The glossary with this word")
    return text


def _write_private(path: Path, text: str) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    _write(path, text)


def _write(path: Path, text: str) -> None:
    """Readers see the old file or the new one, whenever the writing stops."""
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(0, "it is read-only")
    with tempfile.TemporaryDirectory(prefix=".tez-", dir=path.parent) as scratch:
        staged = Path(scratch) / path.name
        with staged.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, staged)
        staged.replace(path)


def _merged(base: Glossary, later: Glossary) -> Glossary:
    """A word that both explain has the later meaning."""
    entries: tuple[Term | NamedMeasure | NamedBands, ...] = (*later.terms, *later.measures, *later.bands)
    taught = {
        fold(word) for words in (*later.columns.values(), *(e.words for e in entries)) for word in words
    }

    def rest(words: Iterable[str]) -> tuple[str, ...]:
        return tuple(word for word in words if fold(word) not in taught)

    merged: dict[str, object] = {
        "columns": {
            name: rest(base.columns.get(name, ())) + later.columns.get(name, ())
            for name in base.columns | later.columns
        }
    }
    for section in ("terms", "measures", "bands"):
        kept = [each.model_copy(update={"words": rest(each.words)}) for each in getattr(base, section)]
        merged[section] = (*(each for each in kept if each.words), *getattr(later, section))
    for section in ("units", "roles", "reading"):
        merged[section] = getattr(base, section) | getattr(later, section)
    return base.model_copy(update=merged)
