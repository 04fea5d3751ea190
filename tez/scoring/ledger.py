"""The append-only record of what was tried, on what, and with what result."""

import subprocess
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from tez.resources import resource
from tez.scoring.intervals import Share
from tez.scoring.layout import aligned
from tez.scoring.lines import read_lines

LEDGER = "ledger.jsonl"
Kind = Literal["replay", "development run", "frozen run", "comparison", "frozen", "spent"]


def _commit() -> str | None:
    """None outside a checkout. Uncommitted changes add `-dirty`."""
    root = resource("")
    if not (root / ".git").exists():
        return None
    command = ["git", "describe", "--always", "--dirty", "--exclude=*"]
    try:
        return (
            subprocess.run(command, cwd=root, capture_output=True, check=True).stdout.decode("ascii").strip()
        )
    except OSError, subprocess.CalledProcessError:
        return None


class Entry(BaseModel):
    """Suites and runs go by name and hash, never by path."""

    time: datetime = Field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))
    kind: Kind
    hypothesis: str = ""
    commit: str | None = Field(default_factory=_commit)
    models: list[str] = []  # of a comparison: before, after
    suite: str = ""
    suite_hash: str = ""  # of the tables that ran
    frozen: str | None = None  # the whole suite's hash, if it is frozen
    runs: list[str] = []  # record files
    figures: Mapping[str, Share] = {}
    verdict: str = ""


def ledger_beside(suite: Path) -> Path:
    return suite.resolve().parent / LEDGER


def read_ledger(path: Path) -> list[Entry]:
    return read_lines(path, Entry) if path.exists() else []


def is_spent(entries: Sequence[Entry], frozen: str) -> bool:
    return any(entry.kind == "spent" and entry.frozen == frozen for entry in entries)


def looks(entries: Sequence[Entry], frozen: str) -> int:
    return sum(entry.kind in ("frozen run", "replay") and entry.frozen == frozen for entry in entries)


def show_ledger(entries: Sequence[Entry]) -> Iterator[str]:
    for entry in entries:
        models = " to ".join(model[:12] for model in entry.models)
        facts = {
            "suite": f"{entry.suite} {entry.suite_hash}".strip(),
            "model": models,
            "commit": entry.commit,
        }
        known = ", ".join(f"{name} {value}" for name, value in facts.items() if value)
        yield f"{entry.time:%Y-%m-%d %H:%M}  {entry.kind}  {known}"
        shares = [f"{name.replace('_', ' ')} {str(share).strip()}" for name, share in entry.figures.items()]
        yield from (f"    {line}" for line in (entry.hypothesis, "; ".join(shares), entry.verdict) if line)
    if suites := {entry.frozen: entry.suite for entry in entries if entry.frozen}:
        rows = [
            (name, frozen, looks(entries, frozen), "spent" if is_spent(entries, frozen) else "not spent")
            for frozen, name in suites.items()
        ]
        yield ""
        yield from aligned([("frozen suite", "hash", "looks", "state"), *rows])
