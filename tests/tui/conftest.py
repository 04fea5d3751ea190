import asyncio
from contextlib import asynccontextmanager

import pytest
from textual.widgets import Input, OptionList

from tez.plan.notation import parse_plan
from tez.tui import workbench
from tez.tui.app import TezApp
from tez.tui.source import Source

SALES = """Region,Product,Sale date,Amount,Discount rate
Tashkent,Tea,2025-01-15,1200.50,0.004
Tashkent,Rice,2025-02-10,800.25,0.02
Tashkent,Tea,2025-03-05,1000,0.01
Samarkand,Tea,2025-01-20,450,0.015
Samarkand,Rice,2025-03-12,15300,0.03
Bukhara,Rice,2025-04-18,975.25,0.025
"""
_PATIENCE_SECONDS = 240  # the first test may build the model


class Analyst:
    """Uses the app by its keys, and reads its screen."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def bench(self):
        return next(screen for screen in self.app.screen_stack if isinstance(screen, workbench.Workbench))

    @property
    def reply(self):
        return self.app.conversation.turn.reply

    @property
    def screen(self):
        strips = self.app.screen._compositor.render_strips()
        return "\n".join(strip.text.rstrip() for strip in strips)

    @property
    def messages(self):
        return " ".join(notification.message for notification in self.app._notifications)

    async def until(self, condition):
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while not condition():
                await asyncio.sleep(0.02)
        await self.pilot.pause()

    def _is_idle(self):
        is_asked = self.app.screen.is_modal  # a flow then waits for the analyst
        return not any(
            worker.group != "prepare" and not worker.is_finished and not is_asked
            for worker in self.app.workers
        )

    async def settle(self):
        await self.pilot.pause()
        await self.until(self._is_idle)
        while not self._is_idle():
            await self.until(self._is_idle)

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def enter(self, text):
        self.app.screen.query_one(Input).focus().value = text
        await self.pilot.pause()
        await self.press("enter")

    async def choose(self, text):
        choices = self.app.screen.query_one(OptionList)
        choices.highlighted = next(
            at for at, option in enumerate(choices.options) if text in str(option.prompt)
        )
        await self.press("enter")

    async def command(self, name):
        self.bench.action_command(name)
        await self.settle()

    async def click(self, text):
        row, line = next((row, line) for row, line in enumerate(self.screen.splitlines()) if text in line)
        await self.pilot.click(offset=(line.index(text), row))
        await self.settle()

    async def run(self, notation):
        """Shows a plan's answer, for tests that are not about the model."""
        self.bench.take_turn(lambda: self.app.conversation.run(parse_plan(notation)))
        await self.settle()


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def sales(tmp_path):
    path = tmp_path / "sales.csv"
    path.write_text(SALES, encoding="utf-8")
    return path


@pytest.fixture
def using(monkeypatch, temporary_home):
    """Opens the app. The confidence gate is off, so that no test depends on a threshold."""
    monkeypatch.delenv("NO_COLOR", raising=False)

    @asynccontextmanager
    async def use(*files, size=(80, 24), language="en", suggestions=0, expects_fault=False, **options):
        monkeypatch.setattr(workbench, "_SUGGESTIONS", suggestions)
        app = TezApp(
            Source(tuple(map(str, files)), {"guards": ("validator", "accounting"), **options}), language
        )
        async with app.run_test(size=size) as pilot:
            analyst = Analyst(pilot)
            await analyst.settle()
            yield analyst
        log = temporary_home / "last-error.log"
        assert log.exists() == expects_fault, log.exists() and log.read_text(encoding="utf-8")

    return use
