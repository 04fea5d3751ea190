"""Times the terminal app: python -m benchmarks.app [--rows N] [--runs N].

The app runs headless, so the figures take in layout and rendering but not the terminal's own drawing.
"""

import argparse
import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from textual import events
from textual.app import App
from textual.pilot import Pilot

lazy from tez.tui.app import TezApp
lazy from tez.tui.source import Source
lazy from tez.tui.workbench import Workbench

SIZE = (140, 40)
QUESTION = "average amount by region for north and south"
# What `tez sample` does, saying when each screen has been painted.
_STARTING = f"""
import asyncio, os, tez.cli.app
from tez.tui.app import TezApp
from tez.tui.source import Source

async def painted(screen):
    done = asyncio.Event()
    screen.call_after_refresh(done.set)
    await done.wait()

async def watch(pilot):
    await painted(pilot.app.screen)
    os.write(1, b"first paint\\n")
    while type(pilot.app.screen).__name__ != "Workbench":
        await asyncio.sleep(0.005)
    await painted(pilot.app.screen)
    os.write(1, b"first rows of the sample\\n")
    pilot.app.exit()

TezApp(Source(("sample",))).run(headless=True, size={SIZE}, auto_pilot=watch)
"""


def time_start(runs: int) -> dict[str, list[float]]:
    """From starting Python."""
    seconds: dict[str, list[float]] = {}
    for _ in range(runs):
        began = time.perf_counter()
        with subprocess.Popen([sys.executable, "-c", _STARTING], stdout=subprocess.PIPE) as child:
            for line in child.stdout or ():
                seconds.setdefault(line.decode().strip(), []).append(time.perf_counter() - began)
    return seconds


async def time_key(app: App[Any], key: str, state: Callable[[], object]) -> float:
    """From a key's arrival until the screen shows the change that it made."""
    before, painted, began = state(), asyncio.Event(), time.perf_counter()
    app.post_message(events.Key(key, key if len(key) == 1 else None))
    while state() in (before, None):
        await asyncio.sleep(0.001)
    app.screen.call_after_refresh(painted.set)
    await painted.wait()
    return time.perf_counter() - began


def time_use(path: Path) -> dict[str, list[float]]:
    app, seconds = TezApp(Source((str(path),))), dict[str, list[float]]()

    async def use(pilot: Pilot[object]) -> None:
        while not isinstance(bench := app.screen, Workbench):
            await asyncio.sleep(0.05)
        await pilot.pause()
        await app.workers.wait_for_complete()
        grid = bench.result.grid

        def row_under_cursor() -> object:
            return grid.sheet and grid.sheet.row(grid.row)

        seconds["keystroke"] = []
        for letter in QUESTION:
            seconds["keystroke"].append(await time_key(app, letter, lambda: bench.box.value))
            await asyncio.sleep(0.1)
        grid.focus()
        await pilot.pause()
        seconds["page down"] = [await time_key(app, "pagedown", row_under_cursor) for _ in range(30)]
        seconds["jump to the last row"] = [await time_key(app, "ctrl+end", row_under_cursor)]
        app.exit()

    app.run(headless=True, size=SIZE, auto_pilot=use)
    return seconds


def write_table(path: Path, rows: int) -> None:
    regions = ("North", "South", "East", "West", "Centre")
    with path.open("w", encoding="utf-8") as file:
        file.write("Contract,Region,Amount,Issued\n")
        file.writelines(
            f"C{row},{regions[row % 5]},{row * 7919 % 100_000}.5,2025-{row % 12 + 1:02}-15\n"
            for row in range(rows)
        )


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000, help="at least 2,000")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TEZ_HOME"] = folder
        write_table(Path(folder) / "table.csv", max(options.rows, 2000))
        seconds = time_start(options.runs) | time_use(Path(folder) / "table.csv")
    for name, times in seconds.items():
        print(
            f"{name:26} median {1000 * statistics.median(times):6.0f} ms   worst {1000 * max(times):6.0f} ms"
        )


if __name__ == "__main__":
    main()
