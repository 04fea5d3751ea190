"""JSON Lines files of typed entries."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel, ValidationError

from tez.errors import TezError


@contextmanager
def naming_faults(place: str | Path) -> Iterator[None]:
    """Turns a file or validation error into one line, which never quotes the entry itself."""
    try:
        yield
    except ValidationError as error:
        fault = error.errors()[0]
        field = f"{fault['loc'][0]}: " if fault["loc"] else ""
        raise TezError(f"{place}: {field}{fault['msg'].removeprefix('Value error, ')}") from error
    except OSError as error:
        raise TezError(f"{place}: {error.strerror or error}") from error
    except UnicodeError as error:
        raise TezError(f"{place}: it is not UTF-8 text") from error


def read_lines[Line: BaseModel](path: Path, kind: type[Line]) -> list[Line]:
    entries = []
    with naming_faults(path), path.open(encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            if line.strip():
                with naming_faults(f"{path}, line {number}"):
                    entries.append(kind.model_validate_json(line))
    return entries


def append_line(path: Path, entry: BaseModel) -> None:
    with naming_faults(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8", newline="\n") as file:
            file.write(entry.model_dump_json() + "\n")


def drop_unfinished_line(path: Path) -> None:
    """Removes what an interrupted write left at the end."""
    with naming_faults(path), path.open("r+b") as file:
        file.truncate(file.read().rfind(b"\n") + 1)
