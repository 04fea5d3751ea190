"""Writes results to files, whole or not at all."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tez.errors import TezError
from tez.export.sources import source_files
from tez.export.text import TextFormat, write_excel_csv, write_text
from tez.reply import Reply
lazy from tez.export.parquet import write_parquet
lazy from tez.export.workbook import write_workbook

_TEXT_SUFFIXES: dict[str, TextFormat] = {".json": "json", ".md": "markdown", ".markdown": "markdown"}
SUFFIXES = (".xlsx", ".csv", ".parquet", *_TEXT_SUFFIXES)


def export_reply(reply: Reply, path: str | Path, overwrite: bool = False) -> Path:
    """Writes the whole result in the format that the suffix names."""
    path = Path(path)
    if reply.status != "answer":
        raise TezError("The answer is held, so there is nothing to export")
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        return export_workbook({"": reply}, path, overwrite)
    check_target(path, overwrite, source_files(reply))
    with replacing(path) as draft:
        if suffix == ".parquet":
            write_parquet(reply, draft)
        else:
            with draft.open("w", encoding="utf-8", newline="") as stream:
                if suffix == ".csv":
                    write_excel_csv(reply, stream)
                else:
                    write_text(reply, _TEXT_SUFFIXES[suffix], stream)
    return path


def export_workbook(replies: Mapping[str, Reply], path: str | Path, overwrite: bool = False) -> Path:
    """One xlsx with a sheet for each named answer, and one that says where they came from."""
    path = Path(path)
    sources = [source for reply in replies.values() for source in source_files(reply)]
    check_target(path, overwrite, sources, (".xlsx",))
    with replacing(path) as draft:
        write_workbook(replies, draft)
    return path


def check_target(
    path: Path, overwrite: bool, sources: Iterable[Path] = (), suffixes: tuple[str, ...] = SUFFIXES
) -> None:
    """Raises now what writing would raise later."""
    if path.suffix.lower() not in suffixes:
        raise TezError(f"Cannot write {path}: its name must end in {', '.join(suffixes)}")
    if not path.parent.is_dir():
        raise TezError(f"Cannot write {path}: there is no folder {path.parent}")
    if any(_is_same_file(path, source) for source in sources):
        raise TezError(f"Cannot write {path}: it is a table, glossary or pack being read")
    if path.exists() and not overwrite:
        raise TezError(f"{path} already exists: choose another name, or allow it with --overwrite")


def _is_same_file(one: Path, other: Path) -> bool:
    """Neither need exist yet."""
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft, alone in a folder beside `path`, that takes its place if nothing goes wrong."""
    try:
        with TemporaryDirectory(prefix=".tez-", dir=path.parent, ignore_cleanup_errors=True) as folder:
            # A plain name, since DuckDB reads paths as globs.
            draft = Path(folder) / "draft"
            yield draft
            draft.replace(path)
    except OSError as error:
        raise TezError(f"Cannot write {path}: {(error.strerror or str(error)).lower()}") from error
