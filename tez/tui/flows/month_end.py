"""Month-end work: several files as one table, a comparison, and the pack of saved answers."""

from dataclasses import fields, replace
from pathlib import Path

from tez.export.files import export_workbook
from tez.monthend import KeyNeeded, diff, load_pack, run_pack, save_answer
from tez.monthend.assemble import Reader
from tez.tui.dialogs import choose, choose_key, confirm, inform, pick_file, prompt
from tez.tui.flows.saving import ask_for_path, save, shown_reply
from tez.tui.interface import current_language, plain, say
from tez.tui.jobs import in_turn, tell
from tez.tui.start import SourceChosen
lazy from tez.tui.workbench import Workbench

_PACK = "monthly.pack.json"


async def _another_file(bench: Workbench, command: str) -> Path | None:
    return await pick_file(bench.app, say(f"command.{command}"), bench.conversation.source.folder)


async def stack(bench: Workbench) -> None:
    source = bench.conversation.source
    if path := await _another_file(bench, "stack"):
        bench.post_message(SourceChosen(replace(source, files=(*source.files, str(path)))))


async def look_up(bench: Workbench) -> None:
    if path := await _another_file(bench, "look_up"):
        bench.post_message(SourceChosen(bench.conversation.source.changed(lookup=str(path), key=())))


async def unpivot(bench: Workbench) -> None:
    bench.post_message(SourceChosen(bench.conversation.source.changed(unpivot=True)))


async def compare(bench: Workbench) -> None:
    """The open table is the newer version."""
    conversation, source = bench.conversation, bench.conversation.source
    reading = {each.name: source.options[each.name] for each in fields(Reader) if each.name in source.options}
    older = await _another_file(bench, "compare")

    async def job(older: Path, key: tuple[str, ...] = ()) -> None:
        try:
            reply = await in_turn(diff, older, source.files[0], key, current_language(), **reading)
        except KeyNeeded as error:
            if chosen := await choose_key(bench.app, error.candidates):
                await job(older, chosen)
        else:
            bench.take_turn(lambda: conversation.beside_conversation(reply))

    if older:
        bench.work(lambda: job(older), say("top.working"))


async def save_to_pack(bench: Workbench) -> None:
    title, answer = say("command.save_to_pack"), bench.conversation.turn.reply
    reply = shown_reply(bench) if bench.result.view == "crosstab" else answer
    name = await prompt(bench.app, title, say("month.answer_name"), reply.question)
    path = name and await ask_for_path(bench, title, say("month.pack_file"), bench.conversation.pack or _PACK)
    if not (name and path):
        return
    is_taken = path.exists() and any(each.name == name for each in load_pack(path).answers)
    if not is_taken or await confirm(
        bench.app, title, say("month.name_taken", name=name), say("save.replace")
    ):
        pack = await in_turn(save_answer, path, name, reply, True)
        bench.conversation.pack = str(path)
        tell(bench.app, say("month.saved", path=path, count=len(pack.answers)))


async def run_saved_pack(bench: Workbench) -> None:
    conversation, title = bench.conversation, say("command.run_pack")
    path = await _another_file(bench, "run_pack")
    if path is None:
        return
    replies = await in_turn(run_pack, conversation.detached_session(), path, current_language())
    lines = [
        plain(f"✓ {name}", "$text-success")
        if reply.status == "answer"
        else plain(f"✕ {name}: {' '.join(reply.messages)}", "$text-warning")
        for name, reply in replies.items()
    ]
    summary = plain("\n").join(lines)
    if all(reply.status != "answer" for reply in replies.values()):
        await inform(bench.app, title, summary)
    elif await choose(bench.app, title, [(say("month.write_workbook"), True)], summary):
        name = f"{say('month.report_name', table=conversation.session.table.name)}.xlsx"
        await save(
            bench, title, say("month.workbook"), name, lambda target: export_workbook(replies, target, True)
        )
