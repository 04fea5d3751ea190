"""Slow work runs off the interface's thread, and its errors become messages."""

import asyncio
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from textual.app import App
from textual.dom import DOMNode

from tez.errors import TezError
from tez.resources import home_folder
from tez.tui.interface import say
from tez.visible import visible


class Lane(ThreadPoolExecutor):
    """One thread, so that its jobs run in order. A cancelled job is dropped unless it has begun."""

    def __init__(self, name: str) -> None:
        super().__init__(1, f"tez-{name}")

    async def __call__[**Arguments, Value](
        self, job: Callable[Arguments, Value], /, *args: Arguments.args, **keywords: Arguments.kwargs
    ) -> Value:
        return await asyncio.wrap_future(self.submit(job, *args, **keywords))


in_turn = Lane("session")  # a session and the model serve one caller at a time
aside = Lane("reading")  # reading a result, which can go on during a question
loading = Lane("model")


def start(node: DOMNode, job: Callable[[], Awaitable[object]], group: str, only: bool = False) -> None:
    """Runs a coroutine for as long as the node lives. `only` cancels the group's earlier jobs."""
    app = node.app

    async def reporting() -> None:
        try:
            await job()
        except Exception as error:
            report(app, error)

    work: Callable[[], Any] = reporting  # mypy cannot match it to Textual's union of callables
    node.run_worker(work, group=group, exclusive=only)


def tell(app: App[Any], message: str) -> None:
    app.clear_notifications()  # a stack of them would hide the result
    app.notify(visible(message), markup=False)


def report(app: App[Any], error: Exception) -> None:
    app.notify(described(error), title=say("app.error"), severity="error", timeout=12, markup=False)


def described(error: Exception) -> str:
    """One line for the analyst. A fault of Tez's own also leaves its traceback in a file."""
    if isinstance(error, TezError):
        return visible(str(error))
    log = home_folder() / "last-error.log"
    with suppress(OSError):
        home_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        log.write_text("".join(traceback.format_exception(error)), encoding="utf-8")
    return visible(say("app.fault", cause=f"{type(error).__name__}: {error}"[:200], log=log))
