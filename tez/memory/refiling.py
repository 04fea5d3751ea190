"""Keeps cases findable when a lesson changes how their questions are read."""

from tez.engine import run_plan
from tez.guards.evidence import Evidence
from tez.link import Linker, Links
from tez.memory.case import Case, schema_of
from tez.memory.shape import shape_of
from tez.memory.store import CaseStore
from tez.table import Table

_NEWEST = 200  # each is linked twice while the analyst waits


def refile_cases(store: CaseStore, before: Table, after: Table) -> None:
    """An accepted case is left behind if a word now means something that its plan does not use."""
    cases = [case for stored in store.cases(schema_of(after), _NEWEST) if (case := stored.carried_to(after))]
    if not cases:
        return
    linkers, moves = (Linker(before), Linker(after)), []
    for case in cases:
        then, now = (linker.link(case.question) for linker in linkers)
        old, new = shape_of(then), shape_of(now)
        if old.parts != new.parts and (
            not case.is_accepted or _unused_words(case, now, after) <= _unused_words(case, then, before)
        ):
            moves.append((case, old, new))
    if moves:
        store.refile(moves)


def _unused_words(case: Case, links: Links, table: Table) -> set[str]:
    used = Evidence(run_plan(case.plan, table), links, case.follows).used_tokens
    spans = [each.tokens for each in links.mentions if each.is_sure] + [
        each.tokens for each in links.literals
    ]
    return {links.text_of(span) for span in spans if not span & used}
