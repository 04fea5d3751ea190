"""How the file was read: its notices, its doubts and its sheets."""

import json
from pathlib import Path

from textual.content import Content

from tez.errors import TezError
from tez.memory import Memory
from tez.memory.glossaries import Glossaries
from tez.monthend.lookup import LOOKED_UP_FILE
from tez.table import ColumnReading, Notice
from tez.tui.dialogs import choose, inform
from tez.tui.flows.month_end import unpivot
from tez.tui.interface import say
from tez.tui.jobs import tell
from tez.tui.notices import asks_for_choice, is_doubt, notice_line, worded
from tez.tui.start import SourceChosen
lazy from tez.tui.workbench import Workbench


async def review_notices(bench: Workbench) -> None:
    notices, title = bench.conversation.session.table.notices, say("command.notices")
    doubts = [notice for notice in notices if asks_for_choice(notice)]
    others = Content("\n").join(notice_line(notice) for notice in notices if notice not in doubts)
    if not doubts:
        await inform(bench.app, title, others)
    elif len(notices) == 1 and is_doubt(doubts[0]):
        await _settle(bench, doubts[0])
    elif doubt := await choose(bench.app, title, [(notice_line(each), each) for each in doubts], others):
        await (_settle(bench, doubt) if is_doubt(doubt) else _TAKE_OFFER[doubt.code](bench))


async def _settle(bench: Workbench, doubt: Notice) -> None:
    column, setting = doubt.details["column"], doubt.details["setting"]
    choices = [(_label(setting, choice), choice) for choice in json.loads(doubt.details["choices"])]
    choice = await choose(bench.app, column, choices, worded(doubt))
    if choice is None:
        return
    source, session = bench.conversation.source, bench.conversation.session
    glossaries = _glossaries_for(doubt, session.memory)
    if glossaries and (written := glossaries.write_reading(column, setting, choice)):
        tell(bench.app, say("learn.written", path=written))
    elif glossaries and LOOKED_UP_FILE in doubt.details:
        raise TezError(f"Cannot write the glossary {glossaries.own}")
    else:  # the choice then lasts as long as the table is open
        glossary = session.table.glossary
        earlier = glossary.reading.get(column, ColumnReading()).model_dump()
        reading = {**glossary.reading, column: ColumnReading.model_validate(earlier | {setting: choice})}
        source = source.changed(glossary=glossary.model_copy(update={"reading": reading}))
    bench.post_message(SourceChosen(source))


def _label(setting: str, choice: str | list[str]) -> str:
    if isinstance(choice, list):
        return say("setting.totals" if choice else "setting.no_totals", labels=", ".join(choice))
    return say(f"setting.{setting} {choice}")


def _glossaries_for(doubt: Notice, memory: object) -> Glossaries | None:
    if file := doubt.details.get(LOOKED_UP_FILE):
        return Glossaries.beside(Path(file))
    return memory.glossaries if isinstance(memory, Memory) else None


async def choose_sheet(bench: Workbench) -> None:
    choices = [*((name, name) for name in bench.conversation.sheets), (say("month.all_sheets"), "*")]
    if name := await choose(bench.app, say("command.sheet"), choices):
        bench.post_message(SourceChosen(bench.conversation.source.changed(sheets=(name,), unpivot=False)))


_TAKE_OFFER = {"unpivot_offered": unpivot, "sheet_chosen": choose_sheet}
