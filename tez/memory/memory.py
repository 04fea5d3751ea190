"""What a session remembers about its table: glossaries and cases."""

import os
from collections.abc import Callable
from dataclasses import dataclass

from tez.errors import TezError
from tez.link import Links
from tez.memory.glossaries import Given, Glossaries
from tez.memory.recall import Recollection
from tez.memory.store import CaseStore
from tez.memory.thresholds import with_thresholds
from tez.plan.steps import Plan
from tez.reply import Reply
from tez.session import Session
from tez.table import Glossary, Notice, Table

_OFF = ("0", "off", "no", "false")


@dataclass(frozen=True)
class Memory:
    glossaries: Glossaries
    store: CaseStore | None = None  # None when memory is off

    def reply_to(self, session: Session, links: Links, previous: Plan | None) -> Reply:
        if self.store is None:
            return session.plan_afresh(links, previous)
        return Recollection(session, self.store, links, previous).reply()


def read_with_memory(
    read: Callable[[Given], Table], glossary: Given, wanted: bool | None
) -> tuple[Table, Memory]:
    """Reads a table and adds the words kept for its columns. If `wanted` is None, TEZ_MEMORY decides."""
    is_on = os.environ.get("TEZ_MEMORY", "").strip().lower() not in _OFF if wanted is None else wanted
    table = read(glossary)
    glossaries = Glossaries.of(table, glossary, is_on)
    if not is_on:
        return with_thresholds(table), Memory(glossaries)
    try:
        if glossary is None:
            glossaries.keep_copy()
        if kept := glossaries.kept_in_use:
            table = _with_kept_words(table, glossaries.load(), read)
            message = f"Using the words kept for these columns in {', '.join(map(str, kept))}."
            table.notices.append(Notice("kept_glossary", message))
    except BaseException:
        table.close()
        raise
    table = with_thresholds(table)
    return table, Memory(glossaries, _checked_store(table.notices))


def _with_kept_words(table: Table, words: Glossary, read: Callable[[Given], Table]) -> Table:
    """Which glossary applies is known only once the file is read, and it may say how to read the file."""
    if words.reading == table.glossary.reading or not (table.source and table.source.is_file()):
        return table.with_glossary(words)
    again = read(words)
    table.close()
    return again


def _checked_store(notices: list[Notice]) -> CaseStore | None:
    """A store that cannot be used is a notice, since questions can be answered without it."""
    store = CaseStore(notify=lambda message: notices.append(Notice("cases_damaged", message)))
    try:
        store.check()
    except TezError as error:
        notices.append(Notice("cases_unusable", f"{error}. No case is used or stored."))
        return None
    return store
