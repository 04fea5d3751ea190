"""Removing one step of the plan in force."""

from tez.tui.dialogs import choose
from tez.tui.edits import without_step
from tez.tui.interface import say
lazy from tez.tui.workbench import Workbench


def drop_step(bench: Workbench, index: int) -> None:
    conversation = bench.conversation
    if plan := conversation.turn.reply.plan:
        shorter = without_step(plan, index)
        bench.take_turn(lambda: conversation.run(shorter) if shorter.steps else conversation.opening())


async def remove_step(bench: Workbench) -> None:
    turn = bench.conversation.turn
    steps = [(line, index) for index, line in enumerate(turn.reply.explanation.splitlines())]
    index = await choose(bench.app, say("command.remove_step"), steps)
    if index is not None and bench.conversation.turn is turn:
        drop_step(bench, index)
