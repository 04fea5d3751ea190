"""The cases, in one SQLite file that only its owner can read."""

import json
import os
import sqlite3
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tez.errors import TezError
from tez.memory.case import Case, Schema, is_same_table
from tez.memory.refill import outline
from tez.memory.shape import Shape, digest
from tez.memory.stats import Stats, stats_of
from tez.resources import home_folder

_WAIT_SECONDS = 20
_MOST_CANDIDATES = 40
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
# The format's version is the number of these that a store has been through. Add to the end only.
_MIGRATIONS = (
    (
        "CREATE TABLE schemas (id INTEGER PRIMARY KEY, columns TEXT NOT NULL UNIQUE)",
        """CREATE TABLE cases (
            id INTEGER PRIMARY KEY AUTOINCREMENT, schema INTEGER NOT NULL REFERENCES schemas,
            day TEXT NOT NULL, verdict TEXT NOT NULL, has_choices INTEGER NOT NULL,
            wording TEXT NOT NULL,
            signature TEXT NOT NULL,  -- of the question's shape
            pattern TEXT NOT NULL,  -- the same for cases that differ only in their literals
            reading TEXT NOT NULL,  -- the same for cases with the same plan in the same conversation
            body TEXT NOT NULL)""",
        "CREATE INDEX by_signature ON cases (signature, schema, pattern)",
        "CREATE INDEX by_wording ON cases (wording)",
        "CREATE INDEX with_choices ON cases (schema) WHERE has_choices",
    ),
)
_CASES = "SELECT cases.id, columns, body FROM cases JOIN schemas ON schemas.id = schema"
# Of one verdict given on many days, recall needs only the newest.
_SAME_VERDICT = (
    "GROUP BY schema, signature, pattern, reading, iif(json_valid(body), json_extract(body, '$.units'), NULL)"
)


class CaseStore:
    """Each call is one transaction on its own connection, so threads and processes may share the file."""

    def __init__(self, path: Path | None = None, notify: Callable[[str], object] = print) -> None:
        self.path = path or home_folder() / "cases.sqlite"
        self._notify = notify

    def check(self) -> None:
        """Sets a damaged store aside now, before a question meets the damage."""
        self._transact(_check)

    def add(self, case: Case, shape: Shape) -> Case:
        """A second verdict on one reading on one day replaces the first."""
        return case.model_copy(
            update={"id": self._transact(lambda db: _insert(db, case, shape), writing=True)}
        )

    def add_all(self, cases: Sequence[tuple[Case, Shape]]) -> None:
        """In one transaction, since each waits for the disk."""
        self._transact(lambda db: [_insert(db, case, shape) for case, shape in cases], writing=True)

    def refile(self, moves: Iterable[tuple[Case, Shape, Shape]]) -> None:
        """Moves each case from its question's old shape to the new one."""
        rows = [(new.signature, _pattern(case, new), case.id, old.signature) for case, old, new in moves]
        moving = "UPDATE cases SET signature = ?, pattern = ? WHERE id = ? AND signature = ?"
        self._transact(lambda db: db.executemany(moving, rows), writing=True)

    def similar(self, schema: Schema, shape: Shape) -> list[tuple[Case, bool]]:
        """Newest first, each with whether its question had this signature when it was stored."""

        def select(db: sqlite3.Connection) -> list[tuple[Case, bool]]:
            here, last = _of_table(db, schema), f"ORDER BY 1 DESC LIMIT {_MOST_CANDIDATES}"
            alike = (
                f"SELECT max(id), 1 FROM cases WHERE signature = ? AND {here} GROUP BY schema, pattern {last}"
            )
            worded = f"FROM cases WHERE wording = ? AND {here}"
            typed = f"SELECT max(id), signature = ? {worded} {_SAME_VERDICT} {last}"
            found = dict(db.execute(alike, [shape.signature]))
            found.update(db.execute(typed, [shape.signature, shape.wording]))
            return [(case, bool(found[case.id])) for case in _select(db, f"cases.id IN {_listed(found)}")]

        return self._transact(select) or []

    def with_choices(self, schema: Schema) -> list[Case]:
        return self._transact(lambda db: _select(db, f"has_choices AND {_of_table(db, schema)}")) or []

    def cases(self, schema: Schema | None = None, limit: int | None = None) -> list[Case]:
        """Newest first: of one table, or of all."""
        return self._transact(lambda db: _select(db, _of_table(db, schema), limit)) or []

    def stats(self, schema: Schema | None = None) -> Stats:
        def count(db: sqlite3.Connection) -> list[Any]:
            counting = f"SELECT day, verdict, count(*) FROM cases WHERE {_of_table(db, schema)} GROUP BY 1, 2"
            return db.execute(counting).fetchall()

        return stats_of(self._transact(count) or [])

    def forget(self, ids: Collection[int] | None, schema: Schema | None = None) -> int:
        """Erases these cases, or for None all of them, and says how many there were."""

        def delete(db: sqlite3.Connection) -> int:
            chosen = "1" if ids is None else f"id IN {_listed(ids)}"
            count = db.execute(f"DELETE FROM cases WHERE {chosen} AND {_of_table(db, schema)}").rowcount
            db.execute("DELETE FROM schemas WHERE id NOT IN (SELECT schema FROM cases)")
            return count

        return (self._transact(delete, writing=True) or 0) if self.path.exists() else 0

    def _transact[Result](
        self, work: Callable[[sqlite3.Connection], Result], writing: bool = False
    ) -> Result | None:
        """None when there is nothing to read."""
        try:
            if writing:
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.path.touch(mode=0o600)
            elif not self.path.exists():
                return None
            opened = self.path.stat()
            try:
                return self._run(work, writing)
            except sqlite3.DatabaseError as error:
                if not isinstance(error, _Damaged) and error.sqlite_errorcode & 0xFF not in _DAMAGE:
                    raise
            self._set_aside(opened)
            return self._transact(work, writing)
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise TezError(f"Cannot use the cases in {self.path}: {cause}") from error

    def _run[Result](self, work: Callable[[sqlite3.Connection], Result], writing: bool) -> Result | None:
        with closing(sqlite3.connect(self.path, timeout=_WAIT_SECONDS, isolation_level=None)) as db:
            db.execute("PRAGMA secure_delete = ON")
            db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > len(_MIGRATIONS):
                raise TezError(f"The cases in {self.path} were written by a newer Tez")
            if version == 0 and not writing:
                return None
            for number, statements in enumerate(_MIGRATIONS[version:], version + 1):
                for statement in (*statements, f"PRAGMA user_version = {number}"):
                    db.execute(statement)
            result = work(db)
            db.execute("COMMIT")
            return result

    def _set_aside(self, opened: os.stat_result) -> None:
        aside = self.path.with_suffix(f".damaged-{datetime.now():%Y%m%d-%H%M%S-%f}.sqlite")
        with suppress(FileNotFoundError):  # another process was first
            if os.path.samestat(opened, self.path.stat()):
                self.path.rename(aside)
                self._notify(
                    f"The store of cases was damaged. It is kept as {aside}, and a new one is begun."
                )


class _Damaged(sqlite3.DatabaseError):
    """Damage that SQLite reports as a result, not as an error."""


def _check(db: sqlite3.Connection) -> None:
    if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise _Damaged


def _insert(db: sqlite3.Connection, case: Case, shape: Shape) -> int | None:
    columns = json.dumps(case.columns, sort_keys=True)
    db.execute("INSERT OR IGNORE INTO schemas (columns) VALUES (?)", [columns])
    row = {
        "schema": db.execute("SELECT id FROM schemas WHERE columns = ?", [columns]).fetchone()[0],
        "day": case.recorded.date().isoformat(),
        "verdict": case.verdict,
        "has_choices": bool(case.choices),
        "wording": shape.wording,
        "signature": shape.signature,
        "pattern": _pattern(case, shape),
        "reading": digest([case.plan, case.follows]),
        "body": case.model_dump_json(exclude={"id", "columns"}, exclude_none=True),
    }
    same = " AND ".join(f"{name} = :{name}" for name in ("wording", "schema", "reading", "day"))
    kept = "has_choices AND NOT :has_choices AND :verdict IN ('right', 'confirmed')"
    db.execute(f"DELETE FROM cases WHERE {same} AND NOT ({kept})", row)
    return db.execute(f"INSERT INTO cases ({', '.join(row)}) VALUES (:{', :'.join(row)})", row).lastrowid


def _pattern(case: Case, shape: Shape) -> str:
    setting = (case.follows, case.is_accepted, case.overridden)
    return digest([shape.parts, shape.plurals, outline(case.plan), setting])


def _listed(ids: Iterable[int]) -> str:
    return f"({', '.join(f'{each:d}' for each in ids)})"


def _of_table(db: sqlite3.Connection, schema: Schema | None) -> str:
    if schema is None:
        return "1"
    try:
        known = [(id, json.loads(columns)) for id, columns in db.execute("SELECT id, columns FROM schemas")]
    except ValueError as error:
        raise _Damaged from error
    return f"schema IN {_listed(id for id, columns in known if is_same_table(schema, columns))}"


def _select(db: sqlite3.Connection, condition: str, limit: int | None = None) -> list[Case]:
    rows = db.execute(f"{_CASES} WHERE {condition} ORDER BY cases.id DESC LIMIT ?", [limit or -1])
    try:
        return [
            Case.model_validate(json.loads(body) | {"id": id, "columns": json.loads(columns)})
            for id, columns, body in rows
        ]
    except (ValidationError, ValueError) as error:
        raise _Damaged from error
