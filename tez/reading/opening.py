"""Opens a file as a table."""

import re
import shutil
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Literal

import duckdb

from tez.errors import TezError
from tez.reading.body import build_table
from tez.reading.delimited import load_delimited
from tez.reading.grid import Grid
from tez.reading.records import load_json, load_parquet
from tez.reading.text_file import TextFile, encoding_named
from tez.reading.workbook import list_sheets, load_workbook
from tez.reading.workspace import Progress, Workspace
from tez.table import ColumnReading, Glossary, Notice, Table, describe, glossary_beside, load_glossary

STANDARD_INPUT = "-"
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON = re.compile(r'\s*(\[\s*)?\{\s*["}]')
_BINARY = re.compile("[\x01-\x08\x0e-\x19]")
_MAX_STRAY_CONTROLS = 20
_MARKUP = re.compile(r"\s*(<(\?xml|!doctype|html|table|meta|head|body)|%PDF)", re.IGNORECASE)


def sheet_names(path: str | Path) -> list[str]:
    """A workbook's visible sheets; nothing for any other file."""
    if str(path) == STANDARD_INPUT:
        return []
    with _one_line_errors(str(path)):
        return list_sheets(Path(path)) if _signature(Path(path)) in _WORKBOOK_SIGNATURES else []


def open_table(
    path: str | Path,
    glossary: str | Path | Glossary | None = None,
    sheet: str | None = None,
    report_date: date | None = None,
    progress: Progress | None = None,
    *,
    dates: Literal["day first", "month first"] | None = None,
    decimal: Literal[".", ","] | None = None,
    encoding: str | None = None,
) -> Table:
    """Reads a file, or standard input for "-".

    `progress` is called with the share of the work done, from 0 to 1, and cancels it by raising.
    `dates` and `decimal` settle every column whose own cells leave them open.
    Without `encoding`, a text file's is guessed.
    """
    encoding = None if encoding is None else encoding_named(encoding)
    source = None if str(path) == STANDARD_INPUT else Path(path)
    workspace = Workspace(progress)
    try:
        with _one_line_errors(str(source or "standard input")):
            grid = _load(workspace, _as_file(workspace, source), sheet, encoding)
        words = _glossary(source, glossary)
        with _one_line_errors(str(source or "standard input")):
            findings = build_table(workspace, grid, words, ColumnReading(dates=dates, decimal=decimal))
            workspace.seal()
            findings = replace(findings, source=source, release=workspace.close)
            table = describe(
                workspace.connection, source.stem if source else "stdin", words, findings=findings
            )
        workspace.report(1)
    except BaseException:
        workspace.close()
        raise
    return table.with_report_date(report_date) if report_date else table


@contextmanager
def _one_line_errors(name: str) -> Iterator[None]:
    try:
        yield
    except TezError as error:
        raise TezError(f"Cannot read {name}: {error}") from error
    except OSError as error:
        raise TezError(f"Cannot read {name}: {(error.strerror or str(error)).lower()}") from error
    except UnicodeError as error:
        raise TezError(
            f"Cannot read {name}: it is not all in one text encoding; save it as CSV UTF-8"
        ) from error
    except (duckdb.Error, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise TezError(f"Cannot read {name}: {str(error).splitlines()[0]}") from error


def _glossary(source: Path | None, given: str | Path | Glossary | None) -> Glossary:
    if isinstance(given, Glossary):
        return given
    if given is None and source and glossary_beside(source).is_file():
        given = glossary_beside(source)
    return Glossary() if given is None else load_glossary(given)


def _as_file(workspace: Workspace, source: Path | None) -> Path:
    """A file that can be read more than once, which a pipe cannot."""
    if source and source.is_file():
        return source
    copy = workspace.folder / "input.staged"
    with copy.open("wb") as target:
        if source:
            with source.open("rb") as pipe:
                shutil.copyfileobj(pipe, target)
        else:
            shutil.copyfileobj(sys.stdin.buffer, target)
    return copy


def _signature(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4)


def _load(workspace: Workspace, path: Path, sheet: str | None, encoding: str | None) -> Grid:
    signature = _signature(path)
    if signature in _WORKBOOK_SIGNATURES:
        return load_workbook(workspace, path, sheet)
    if sheet is not None:
        raise TezError(f"it is not a workbook, so it has no sheet {sheet!r}")
    if signature == b"PAR1":
        return load_parquet(workspace, path)
    file = TextFile(path, is_gzipped=signature.startswith(b"\x1f\x8b"), encoding=encoding)
    if _MARKUP.match(file.head):
        raise TezError("it is a web page, XML or PDF; open it in a spreadsheet and save it as xlsx")
    if len(_BINARY.findall(file.head, 0, 4096)) > _MAX_STRAY_CONTROLS:
        raise TezError("it is not a table in a known format; save it as xlsx or CSV UTF-8")
    grid = load_json(workspace, file) if _JSON.match(file.head) else load_delimited(workspace, file)
    if encoding is None and not file.encoding.startswith("utf"):
        message = (
            f"Read the text as {file.encoding}. If its letters look wrong, name the encoding with --encoding"
            " (cp1251 for Cyrillic, cp1252 for Western European)."
        )
        grid.notices.append(Notice("encoding", message, details={"encoding": file.encoding}))
    return grid
