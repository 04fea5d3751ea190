"""Named answers, saved as plans, that run again on next month's file without the model."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from tez.engine import Cancelled
from tez.engine.rescaling import Inconvertible, in_units_of, unit_changes, units_used
from tez.errors import TezError
from tez.export.files import replacing
from tez.guards.evidence import Evidence
from tez.guards.reasons import Reason
from tez.guards.validator import validate
from tez.language.tokens import Language
from tez.monthend.crosstab import can_crosstab, crosstab, is_crosstab, is_swapped
from tez.plan import expressions as x
from tez.plan import steps as s
from tez.reply import Reply
from tez.review import held
from tez.session import Session
from tez.table import Table, quote_name

VERSION: Literal[1] = 1
# These say that a question may have been misread, which a saved plan's was not.
_ABOUT_THE_QUESTION = ("filter_kept_all", "grouping_changed_nothing")


class SavedAnswer(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    question: str = ""
    explanation: tuple[str, ...] = ()  # for the reader of the file; each run words its own
    language: Language = "en"
    crosstab: bool = False
    swap: bool = False  # the crosstab has its second key down
    accepted: tuple[str, ...] = ()  # the validator's doubts that the analyst had seen and confirmed
    units: dict[str, str] = {}  # of the plan's columns, which its numbers are in
    plan: dict[str, Any]  # checked when it runs, so that one broken plan does not stop the rest


class Pack(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    version: Literal[1]
    answers: tuple[SavedAnswer, ...]

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        if len({answer.name for answer in self.answers}) < len(self.answers):
            raise ValueError("two answers have the same name")
        return self


def read_json(path: str | Path) -> Any:
    try:
        return json.loads(Path(path).read_bytes())
    except OSError as error:
        raise TezError(f"Cannot read {path}: {(error.strerror or str(error)).lower()}") from error
    except (ValueError, RecursionError) as error:
        raise TezError(f"{path} is not valid JSON: {error}") from error


def load_pack(path: str | Path) -> Pack:
    saved = read_json(path)
    if isinstance(saved, dict) and saved.get("version", VERSION) != VERSION:
        raise TezError(
            f"{path} is a pack of version {saved['version']}, and this Tez reads version {VERSION}"
        )
    try:
        return Pack.model_validate(saved)
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f" #{part + 1}" if isinstance(part, int) else f" {part}" for part in fault["loc"])
        raise TezError(f"{path} is not a pack:{place} {fault['msg'].lower()}") from error


def save_answer(path: str | Path, name: str, reply: Reply, overwrite: bool = False) -> Pack:
    """Adds an answer, or a crosstab of one, to the pack at `path`, which need not exist yet."""
    if reply.status != "answer" or reply.plan is None or reply.outcome is None:
        raise TezError("Only an answer with a plan can be saved")
    if not (name := name.strip()):
        raise TezError("The answer needs a name to be saved under")
    answers = {each.name: each for each in load_pack(path).answers} if Path(path).exists() else {}
    if name in answers and not overwrite:
        raise TezError(
            f"{path} already has an answer named {name!r}: choose another name, or use --overwrite"
        )
    answers[name] = SavedAnswer(
        name=name,
        question=reply.question,
        explanation=tuple(reply.explanation.splitlines()),
        language=reply.language,
        crosstab=is_crosstab(reply.outcome),
        swap=is_swapped(reply.outcome),
        accepted=tuple(dict.fromkeys(each.code for each in validate(Evidence(reply.outcome)))),
        units=units_used(reply.plan, reply.outcome.table),
        plan=reply.plan.to_dict(),
    )
    pack = Pack(version=VERSION, answers=tuple(answers.values()))
    with replacing(Path(path)) as draft:
        spelled = json.dumps(pack.model_dump(exclude_defaults=True), ensure_ascii=False, indent=2)
        draft.write_text(spelled + "\n", encoding="utf-8")
    return pack


def run_pack(session: Session, pack: Pack | str | Path, language: Language | None = None) -> dict[str, Reply]:
    """A reply for each name. One whose plan no longer fits is held, with its reasons."""
    answers = (pack if isinstance(pack, Pack) else load_pack(pack)).answers
    if not answers:
        raise TezError("The pack has no answers")
    return {
        each.name: replace(_run(session, each, language or each.language), question=each.question)
        for each in answers
    }


def _run(session: Session, saved: SavedAnswer, language: Language) -> Reply:
    try:
        plan = s.Plan.of(saved.plan)
        if gone := tuple(_gone(plan, session.table)):
            return Reply("ask", language, plan=plan, reasons=gone)
        reply = session.run(in_units_of(session.table, plan, saved.units), language)
        changes = unit_changes(saved.units, session.table) if reply.status == "answer" else []
        reply = replace(
            reply, notes=(*reply.notes, *(Reason("unit_converted", c._asdict()) for c in changes))
        )
        known = (*saved.accepted, *_ABOUT_THE_QUESTION)
        if doubts := tuple(each for each in reply.notes if each.guard and each.code not in known):
            return replace(held(reply, doubts), status="ask")
        return crosstab(reply, saved.swap) if saved.crosstab and can_crosstab(reply) else reply
    except Cancelled:
        raise
    except Inconvertible as error:
        return Reply("ask", language, reasons=(Reason("unit_changed", error.change._asdict()),))
    except TezError as error:
        return Reply("ask", language, reasons=(Reason("plan_failed", {"cause": str(error)}),))


def _gone(plan: s.Plan, table: Table) -> Iterator[Reason]:
    kinds = {column.name: column.kind for column in table.columns}
    yield from (Reason("column_gone", {"column": name}) for name in s.columns_used(plan) if name not in kinds)
    bands = {node.column for node in s.walk(plan) if isinstance(node, x.Bands)}
    for test in s.walk(plan):
        if isinstance(test, x.Comparison) and test.op in ("=", "!=", "in", "not_in"):
            name = test.column
            if isinstance(name, str) and kinds.get(name) == "text" and name not in bands:
                for value in test.scalars:
                    if isinstance(value, str) and not _holds(table, name, value):
                        yield Reason("value_gone", {"column": name, "value": value})


def _holds(table: Table, column: str, value: str) -> bool:
    with table.connection.cursor() as cursor:
        return bool(
            cursor.execute(
                f"SELECT 1 FROM t WHERE {quote_name(column)}::VARCHAR = ? LIMIT 1", [value]
            ).fetchall()
        )
