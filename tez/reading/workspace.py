"""The DuckDB database that a file is loaded into, and its private folder."""

import json
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from tez.table.sql import quote_text

Progress = Callable[[float], None]

# Leaves room for the model and the system on an 8 GB PC. Larger data spills to the folder.
MEMORY_LIMIT = "1600MB"
_POLL_SECONDS = 0.2


def text_list(texts: Iterable[str | None]) -> str:
    """SQL for a list of any length, which parses as one token."""
    return f"from_json({quote_text(json.dumps(list(texts)))}, '[\"VARCHAR\"]')"


class Workspace:
    def __init__(self, progress: Progress | None = None) -> None:
        # Only its owner can enter the folder, and it is removed on exit even if close() is never called.
        self._private = TemporaryDirectory(prefix="tez-", ignore_cleanup_errors=True)
        self.folder = Path(self._private.name)
        self._progress = progress
        self._done = 0.0
        self._lookups = count()
        self.connection = duckdb.connect(
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "python_enable_replacements": False,
                "memory_limit": MEMORY_LIMIT,
                "temp_directory": str(self.folder / "spill"),
            }
        )
        # The first makes query_progress() work, and the second keeps DuckDB's own bar off the screen.
        self.connection.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        return self.connection.execute(sql).fetchall()

    def report(self, done: float) -> None:
        self._done = max(self._done, done)
        if self._progress:
            self._progress(self._done)

    def run_long(self, sql: str, until: float) -> None:
        """Runs a statement while progress moves on to `until`. An exception from the callback cancels it."""
        start = self._done
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(self.connection.execute, sql)
            try:
                while wait([running], _POLL_SECONDS).not_done:
                    self.report(start + (until - start) * self.connection.query_progress() / 100)
            except BaseException:
                self.connection.interrupt()
                raise
            running.result()
        self.report(until)

    def lookup(self, key: str, mapping: Mapping[str, str | None]) -> str:
        """SQL for mapping[key], or NULL. An enum is a hash lookup that, unlike a join, keeps row order."""
        enum = f"lookup_{next(self._lookups)}"
        self.connection.execute(f"CREATE TYPE {enum} AS ENUM (SELECT unnest({text_list(mapping)}))")
        return f"{text_list(mapping.values())}[enum_code(TRY_CAST({key} AS {enum}))::BIGINT + 1]"

    def seal(self) -> None:
        """From here on, no query can reach a file or the network, or undo that."""
        for staged in self.folder.glob("*.staged"):
            staged.unlink()
        self.connection.execute(
            "SET enable_progress_bar = false; SET enable_external_access = false;"
            "SET lock_configuration = true"
        )

    def close(self) -> None:
        self.connection.close()
        self._private.cleanup()
