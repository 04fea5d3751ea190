"""Writes the analyst's accepted questions as a suite."""

import csv
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

lazy import tomlkit

from tez.engine import run_plan
from tez.errors import TezError
from tez.memory.case import Case
from tez.plan import expressions as x
from tez.plan import steps as s
from tez.table import Table

_SOURCE = """# {name}

A copy of the table {name}, and questions about it that its analyst confirmed or marked right in Tez.
Each expected answer is what the accepted plan gives on this copy. Share it only as the table may be shared.
"""


@dataclass(frozen=True)
class Exported:
    folder: Path  # the table's folder in the suite
    questions: int
    skipped: int  # follow-ups and stale cases


def export_suite(cases: Sequence[Case], table: Table, suite: Path) -> Exported:
    """`cases` come newest first. A question's latest verdict on each plan counts."""
    latest = {(case.question, case.plan, case.follows): case for case in reversed(cases)}
    accepted = {
        (c.question, c.follows): c for c in sorted(latest.values(), key=lambda c: c.id) if c.is_accepted
    }
    lines = [line for case in accepted.values() if (line := _line(case, table))]
    if not lines:
        raise TezError(f"There is no confirmed question about {table.name} to export")
    folder = suite / table.name
    try:
        folder.mkdir(mode=0o700, parents=True)
        with (folder / "table.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(column.name for column in table.columns)
            writer.writerows(run_plan(s.Plan(steps=()), table).rows)
        (folder / "questions.jsonl").write_text("".join(lines), encoding="utf-8")
        (folder / "glossary.toml").write_text(_glossary(table), encoding="utf-8")
        (folder / "SOURCE.md").write_text(_SOURCE.format(name=table.name), encoding="utf-8")
    except OSError as error:
        raise TezError(f"Cannot write the suite {folder}: {error.strerror}") from error
    return Exported(folder, len(lines), len(accepted) - len(lines))


def _glossary(table: Table) -> str:
    """With the units that a title or the cells' signs gave, which the plain copy no longer shows."""
    glossary = table.glossary.model_dump(mode="json", exclude_defaults=True, exclude={"reading"})
    units = {column.name: column.unit for column in table.columns if column.unit}
    return tomlkit.dumps(glossary | ({"units": units} if units else {}))


def _line(stored: Case, table: Table) -> str | None:
    case = stored.carried_to(table)
    if case is None or case.follows:
        return None
    line = {
        "id": f"{table.name}-{case.id:03}",
        "language": case.language,
        "slice": _slice(case.plan),
        "noisy": False,
        "text": case.question,
        "earlier": [],
        "expect": "answer",
        "plan": [case.plan.to_dict()],
        "ordered": any(isinstance(step, s.Sort) for step in case.plan.steps[-2:]),
    }
    return json.dumps(line, ensure_ascii=False) + "\n"


def _slice(plan: s.Plan) -> str:
    kinds = {type(node) for node in s.walk(plan)}
    slices = {s.Change: "change", s.Share: "share", x.Arithmetic: "computed", s.Top: "top", s.Sort: "top"}
    if found := [name for kind, name in slices.items() if kind in kinds]:
        return found[0]
    groupings = [step.args for step in plan.steps if isinstance(step, s.GroupAndTotal)]
    if not groupings:
        return "rows"
    return "group" if groupings[0].group_by else "filter_total" if x.Comparison in kinds else "total"
