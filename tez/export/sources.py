"""The files that a result came from."""

from pathlib import Path

from tez.planner.base import sha256
from tez.reply import Reply
from tez.table import Table

# A notice about joining files lists them in this detail, one a line.
FILES = "files"


def table_files(table: Table) -> list[Path]:
    joined = [Path(line) for notice in table.notices for line in notice.details.get(FILES, "").splitlines()]
    return list(dict.fromkeys([*([table.source] if table.source else []), *joined]))


def source_files(reply: Reply) -> list[Path]:
    return table_files(reply.outcome.table) if reply.outcome else []


def file_hash(path: Path) -> str:
    """Empty for a pipe, or a file that has gone since it was read."""
    return sha256(path) if path.is_file() else ""
