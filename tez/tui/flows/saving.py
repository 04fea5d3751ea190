"""Taking a result out of the app: to a file, or to the clipboard."""

from collections.abc import Callable
from pathlib import Path

from tez.errors import TezError
from tez.explain import text
from tez.export import export_reply, render
from tez.reply import Reply
from tez.tui.dialogs import confirm, prompt
from tez.tui.interface import current_language, say
from tez.tui.jobs import aside, in_turn, tell
from tez.tui.widgets.result import sql_lines
lazy from tez.tui.workbench import Workbench

_MOST_COPIED_CELLS = 100_000


def shown_reply(bench: Workbench) -> Reply:
    sheet = bench.result.grid.sheet
    return sheet.reply if sheet else bench.conversation.turn.reply


async def ask_for_path(bench: Workbench, title: str, body: str, name: str) -> Path | None:
    """A bare name goes beside the table, and one without a suffix gets that of `name`."""
    folder = bench.conversation.source.folder
    typed = await prompt(bench.app, title, f"{body}\n{say('save.folder', folder=folder)}", name)
    if typed is None:
        return None
    path = folder / Path(typed.strip("'\"")).expanduser()
    return path if path.suffix or not Path(name).suffix else path.with_suffix(Path(name).suffix)


async def save(bench: Workbench, title: str, body: str, name: str, write: Callable[[Path], object]) -> None:
    path = await ask_for_path(bench, title, body, name)
    if path is None:
        return
    if path.exists() and not await confirm(
        bench.app, title, say("save.exists", path=path), say("save.replace")
    ):
        return

    async def job() -> None:
        await in_turn(write, path)
        tell(bench.app, say("save.saved", path=path))

    bench.work(job, say("save.saving", path=path.name))


async def export(bench: Workbench) -> None:
    reply, name = shown_reply(bench), say("save.name", table=bench.conversation.session.table.name)
    await save(
        bench,
        say("command.export"),
        say("save.formats"),
        f"{name}.xlsx",
        lambda path: export_reply(reply, path, True),
    )


async def copy(bench: Workbench) -> None:
    """The text selected with the mouse, or else what the result pane shows."""
    reply = shown_reply(bench)
    if selected := bench.get_selected_text() or (bench.result.view == "plan" and "\n".join(sql_lines(reply))):
        bench.app.copy_to_clipboard(selected)
        tell(bench.app, say("save.copied", rows=selected[:60] + "…"))
        return
    if len(reply.rows) * len(reply.columns) > _MOST_COPIED_CELLS:
        raise TezError(say("save.too_large"))
    bench.app.copy_to_clipboard(await aside(render, reply, "tsv"))
    tell(bench.app, say("save.copied", rows=text("row_count", current_language(), count=len(reply.rows))))
