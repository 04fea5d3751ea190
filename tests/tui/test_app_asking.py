from threading import Event

import pytest
from python_calamine import CalamineWorkbook

from tez.memory import Tutor
from tez.tui.jobs import in_turn

pytestmark = pytest.mark.anyio
TOTALS = {"Bukhara": 975.25, "Samarkand": 15750, "Tashkent": 3000.75}
BALANCES = "Date,Bank,Assets\n" + "".join(
    f"{day},{bank},{100 * year + place}\n"
    for year, day in enumerate(("2024-01-01", "2025-01-01", "2026-01-01"), 1)
    for place, bank in enumerate(("Alfa", "Baraka", "Chinor", "Davr"))
)


@pytest.fixture
def balances(tmp_path):
    """Summing a balance across dates is held by the validator, whatever the model's confidence."""
    path = tmp_path / "banks.csv"
    path.write_text(BALANCES, encoding="utf-8")
    return path


async def test_a_question_is_marked_explained_answered_and_recalled(using, sales):
    async with using(sales) as analyst:
        await analyst.enter("total amount by region")
        assert dict(analyst.reply.rows) == TOTALS
        assert "1. Group the rows by “Region”" in analyst.screen
        assert "15,750.00" in analyst.screen
        await analyst.press("up")
        assert analyst.bench.box.value == "total amount by region"
        analyst.bench.box.value = "Самарканд zorblat"
        await analyst.until(lambda: "Самарканд ‹Region: Samarkand› zorblat ‹?›" in analyst.screen)


async def test_a_suggested_question_is_answered(using, sales):
    async with using(sales, suggestions=1) as analyst:
        await analyst.until(lambda: analyst.bench.account.choices.display)
        await analyst.press("down", "enter")
        assert analyst.reply.status == "answer"
        assert analyst.reply.question == analyst.app.conversation.suggestions["en"][0]


async def test_tab_completes_in_either_script_and_enter_asks_as_typed(using, sales):
    async with using(sales) as analyst:
        await analyst.until(lambda: analyst.bench.box.completion.names)
        await analyst.press(*"сам", "tab", *"di", "tab")
        assert analyst.bench.box.value == "Samarkand Discount rate "
        await analyst.press(*"am", "enter")
        assert analyst.reply.question == "Samarkand Discount rate am"


async def test_a_held_answer_shows_no_number_until_a_reading_is_previewed(using, balances):
    async with using(balances) as analyst:
        await analyst.enter("total assets")
        assert "The answer is held" in analyst.screen
        assert "balance on a date" in analyst.screen
        assert "1,206" not in analyst.screen
        await analyst.press("ctrl+s")
        assert "Not available" in analyst.messages
        await analyst.click("[1]")
        assert "not confirmed" in analyst.screen
        assert "1,206" in analyst.screen
        assert analyst.reply.status != "answer"
        assert analyst.app.conversation.session.previous is None
        await analyst.press("escape", "1", "enter")
        assert list(analyst.reply.rows) == [(1206,)]
        await analyst.press("ctrl+n")
        await analyst.enter("total assets")
        assert "confirmed earlier" in analyst.screen


async def test_steps_are_removed_undone_and_redone(using, sales):
    async with using(sales) as analyst:
        session = analyst.app.conversation.session
        await analyst.run('where [Product] = "Tea" by [Region] sum [Amount]')
        filtered = analyst.reply.plan
        await analyst.click("✕")
        assert dict(analyst.reply.rows) == TOTALS
        await analyst.press("ctrl+z")
        assert analyst.reply.plan == filtered
        await analyst.press("ctrl+y")
        assert dict(analyst.reply.rows) == TOTALS
        await analyst.press("ctrl+z")
        await analyst.enter("only Tashkent")
        assert analyst.reply.previous == filtered
        await analyst.press("ctrl+n")
        await analyst.enter("total amount")
        assert analyst.reply.previous is None
        assert session.previous == analyst.reply.plan


async def test_escape_cancels_a_waiting_question(using, sales):
    async with using(sales) as analyst:
        free = Event()
        in_turn.submit(free.wait, 60)
        analyst.bench.ask("total amount")
        await analyst.until(lambda: "Working on: total amount" in analyst.screen)
        await analyst.pilot.press("escape")
        free.set()
        await analyst.settle()
        assert analyst.app.conversation.turn.is_opening
        assert "Working" not in analyst.screen


async def test_enter_on_a_row_shows_the_rows_behind_it_and_typing_returns_to_the_question(using, sales):
    async with using(sales) as analyst:
        await analyst.run("by [Region] sum [Amount]")
        await analyst.press("down", "down", "enter")
        assert [row[0] for row in analyst.bench.result.grid.sheet.reply.rows] == ["Samarkand"] * 2
        await analyst.press("escape", "f4")
        assert analyst.bench.result.grid.sheet.count == 6
        await analyst.press("ж")
        assert analyst.bench.box.value == "ж"
        assert dict(analyst.reply.rows) == TOTALS


async def test_a_result_is_copied_and_exported_without_replacing_a_file_unasked(using, sales):
    target = sales.with_name("out.xlsx")
    target.write_bytes(b"mine")
    async with using(sales) as analyst:
        await analyst.run("by [Region] sum [Amount]")
        await analyst.press("ctrl+c")
        assert "Bukhara\t975" in analyst.app.clipboard
        await analyst.press("ctrl+s")
        await analyst.enter("out")
        await analyst.press("enter")
        assert target.read_bytes() == b"mine"
        await analyst.press("ctrl+s")
        await analyst.enter("out")
        await analyst.choose("Replace")
    cells = CalamineWorkbook.from_path(target).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert ["Samarkand", 15750] in [row[:2] for row in cells]


async def test_a_taught_word_answers_the_question(using, sales):
    async with using(sales) as analyst:
        await analyst.enter("total zorblat")
        await analyst.press("ctrl+t")
        if "Type the word" in analyst.screen:  # the model may guess an answer instead of asking
            await analyst.enter("zorblat")
        await analyst.choose("Choose a column")
        await analyst.choose("Amount")
        assert list(analyst.reply.rows) == [(19726,)]
        assert "zorblat ‹Amount›" in analyst.screen
    assert "zorblat" in sales.with_suffix(".glossary.toml").read_text(encoding="utf-8")


async def test_marks_are_stored_listed_and_forgotten(using, sales):
    async with using(sales) as analyst:
        tutor = Tutor(analyst.app.conversation.session)
        await analyst.enter("total amount by region")
        await analyst.press("f7", "ctrl+n")
        await analyst.enter("average amount")
        wrong = analyst.reply.plan
        await analyst.press("f8")
        assert not (analyst.reply.status == "answer" and analyst.reply.plan == wrong)
        await analyst.command("cases")
        await analyst.until(lambda: "were right: 50%" in analyst.screen)
        await analyst.choose("average amount")
        await analyst.choose("Forget")
        await analyst.until(lambda: "were right: 100%" in analyst.screen)
        assert [case.verdict for case in tutor.cases()] == ["right"]


async def test_the_language_switches_by_a_cyrillic_key_and_is_remembered(using, sales):
    async with using(sales) as analyst:
        await analyst.run("by [Region] sum [Amount]")
        await analyst.press("ctrl+д")
        await analyst.choose("Русский")
        assert "Справка" in analyst.screen
        assert "15\xa0750,00" in analyst.screen
        await analyst.press("ctrl+з", *"цвет")
        await analyst.until(lambda: "Цветовая тема" in analyst.screen and "Выход" not in analyst.screen)
        await analyst.press("enter")
        await analyst.until(lambda: "gruvbox" in analyst.screen)
        await analyst.choose("gruvbox")
    async with using(language=None) as analyst:
        assert "Выбрать файл" in analyst.screen
        assert analyst.app.theme == "gruvbox"
        await analyst.pilot.press("ctrl+й")
        assert analyst.app.return_code == 0


async def test_a_word_is_taught_as_a_condition_and_then_completes(using, sales):
    async with using(sales) as analyst:
        await analyst.press("ctrl+t")
        await analyst.enter("whopping")
        await analyst.choose("Choose a value")
        await analyst.choose("Amount")
        await analyst.enter(">= 5000")
        (term,) = analyst.app.conversation.session.table.glossary.terms
        assert (term.column, term.op, term.value) == ("Amount", ">=", 5000)
        await analyst.press(*"wh", "tab")
        assert analyst.bench.box.value == "whopping "
