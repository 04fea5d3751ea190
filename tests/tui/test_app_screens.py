"""The main screens as text. After a deliberate change: pytest tests/tui --snapshot-update."""

from dataclasses import replace

import pytest

from tez.guards.reasons import Reason
from tez.plan.notation import parse_plan
from tez.review import held

pytestmark = pytest.mark.anyio


async def loaded(analyst):
    await analyst.app.conversation.model_loaded()
    await analyst.until(lambda: "…" not in analyst.screen.splitlines()[0])


async def test_start_and_help(using, snapshot):
    async with using() as analyst:
        assert analyst.screen == snapshot(name="start")
        await analyst.press("f1")
        assert analyst.screen == snapshot(name="help")


@pytest.mark.parametrize(("size", "language"), [((80, 24), "uz_cyrillic"), ((140, 24), "en")])
async def test_a_table_and_its_answers(using, sales, snapshot, size, language):
    async with using(sales, size=size, language=language) as analyst:
        await loaded(analyst)
        assert analyst.screen == snapshot(name="opening")
        await analyst.run("where [Amount] > 500 by [Region] avg [Discount rate] sum [Amount]")
        assert analyst.screen == snapshot(name="groups")
        await analyst.run("by month [Sale date] sum [Amount]")
        await analyst.press("f3")
        assert analyst.screen == snapshot(name="line")
        await analyst.run("min [Discount rate]")
        assert analyst.screen == snapshot(name="one number")


async def test_a_held_answer_without_colour(using, sales, snapshot, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with using(sales) as analyst:
        await loaded(analyst)
        await analyst.run('where [Product] = "Tea" count')
        conversation = analyst.app.conversation
        session, question = conversation.detached_session(), "zorblat amount by region"
        reply = session.run(parse_plan("by [Region] sum [Amount]"))
        reply = replace(reply, question=question, links=session.link(question))
        reply = session.reviewer.with_options(
            held(reply, (Reason("unknown_word", {"words": "zorblat"}),)), ()
        )
        analyst.bench.take_turn(lambda: conversation.take(lambda: reply))
        await analyst.settle()
        await analyst.press("down")
        assert analyst.screen == snapshot
