"""Commands that take a dialog or two, each written as one coroutine, and when each is offered."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from tez.tui.conversation import Conversation
from tez.tui.flows import learning, month_end, reading, saving
from tez.tui.flows.learning import confirm_reading
from tez.tui.flows.steps import drop_step, remove_step
lazy from tez.tui.workbench import Workbench

__all__ = ["FLOWS", "confirm_reading", "drop_step", "is_offered"]


class Flow(NamedTuple):
    run: Callable[[Workbench], Awaitable[None]]
    applies: Callable[[Conversation], object] = lambda conversation: True


def _has_rows(conversation: Conversation) -> bool:
    return conversation.turn.sheet is not None


def _has_steps(conversation: Conversation) -> bool:
    plan = conversation.turn.reply.plan
    return _has_rows(conversation) and bool(plan and plan.steps)


def _answers_question(conversation: Conversation) -> bool:
    return _has_steps(conversation) and bool(conversation.turn.reply.question)


def _has_periods_across(conversation: Conversation) -> bool:
    return any(notice.code == "unpivot_offered" for notice in conversation.session.table.notices)


def _reads_question(conversation: Conversation) -> bool:
    reply = conversation.turn.reply
    return _answers_question(conversation) or bool(reply.question and reply.options)


FLOWS = {
    "remove_step": Flow(remove_step, _has_steps),
    "right": Flow(learning.mark_right, _answers_question),
    "wrong": Flow(learning.mark_wrong, _reads_question),
    "teach": Flow(learning.teach),
    "cases": Flow(learning.review_cases),
    "export": Flow(saving.export, _has_rows),
    "copy": Flow(saving.copy, _has_rows),
    "notices": Flow(reading.review_notices, lambda conversation: conversation.session.table.notices),
    "sheet": Flow(reading.choose_sheet, lambda conversation: len(conversation.sheets) > 1),
    "stack": Flow(month_end.stack),
    "look_up": Flow(month_end.look_up),
    "unpivot": Flow(month_end.unpivot, _has_periods_across),
    "compare": Flow(month_end.compare, lambda conversation: len(conversation.source.files) == 1),
    "save_to_pack": Flow(month_end.save_to_pack, _has_steps),
    "run_pack": Flow(month_end.run_saved_pack),
}


def is_offered(name: str, conversation: Conversation) -> bool:
    return name in FLOWS and bool(FLOWS[name].applies(conversation))
