from datetime import date
from threading import Event

import pytest
import xlsxwriter
from click.testing import CliRunner
from textual import events

from tez.cli import main
from tez.tui.app import TezApp
from tez.tui.jobs import in_turn
from tez.tui.source import Source
from tez.tui.start import Waiting

pytestmark = pytest.mark.anyio


async def test_without_a_file_the_sample_and_then_recent_files_are_offered(using, sales):
    async with using() as analyst:
        await analyst.press("down", "enter")
        assert "Loan ID" in analyst.screen
        analyst.app.post_message(events.Paste(f"'{sales}' "))
        await analyst.until(lambda: "sales.csv · 6 rows" in analyst.screen)
        await analyst.settle()
        assert analyst.bench.box.has_focus
    async with using() as analyst:
        await analyst.press("enter")
        assert "Samarkand" in analyst.screen


async def test_an_unreadable_file_is_explained_and_leaves_the_open_table(using, sales):
    empty = sales.with_name("empty.csv")
    empty.touch()
    async with using(empty) as analyst:
        assert "Cannot read" in analyst.screen
        await analyst.enter(str(sales))
        await analyst.press("ctrl+o")
        await analyst.choose("Choose a file")
        await analyst.enter("empty.csv")
        assert "Cannot read" in analyst.messages
        assert "Samarkand" in analyst.screen


async def test_questions_typed_while_the_file_is_read_wait_their_turn(using, sales):
    async with using() as analyst:
        free = Event()
        in_turn.submit(free.wait, 60)
        analyst.app.open(Source((str(sales),)))
        await analyst.until(lambda: isinstance(analyst.app.screen, Waiting))
        await analyst.pilot.press(*"total amount", "enter", *"by")
        free.set()
        await analyst.until(lambda: analyst.app.conversation and analyst.reply.question)
        assert float(analyst.reply.rows[0][0]) == 19726
        assert analyst.bench.box.value == "by"


async def test_a_doubtful_column_is_settled_once_and_comments_stay(using, tmp_path):
    path, glossary = tmp_path / "visits.csv", tmp_path / "visits.glossary.toml"
    path.write_text("Day,Visitors\n03/04/2025,10\n05/06/2025,20\n", encoding="utf-8")
    glossary.write_text("# ours\n", encoding="utf-8")
    async with using(path) as analyst:
        assert "is 03/04/2025 day/month or month/day?" in analyst.screen
        await analyst.press("f9")
        await analyst.choose("Month first")
        assert analyst.reply.rows[0][0] == date(2025, 3, 4)
        assert "day/month" not in analyst.screen
    assert glossary.read_text(encoding="utf-8").startswith("# ours")
    async with using(path) as analyst:
        assert analyst.reply.rows[1][0] == date(2025, 5, 6)


async def test_a_looked_up_files_doubt_is_settled_in_its_own_glossary(using, tmp_path):
    visits, plan = tmp_path / "visits.csv", tmp_path / "plan.csv"
    visits.write_text("Day,Visitors\n2025-03-04,10\n2025-04-03,20\n", encoding="utf-8")
    plan.write_text("Day,Plan\n03/04/2025,11\n04/03/2025,22\n", encoding="utf-8")
    async with using(visits, lookup=str(plan)) as analyst:
        await analyst.press("f9", "enter")
        await analyst.choose("Month first")
        assert [row[1:] for row in analyst.reply.rows] == [(10, 11), (20, 22)]
    assert [path.name for path in tmp_path.glob("*.toml")] == ["plan.glossary.toml"]


async def test_another_sheet_or_all_of_them_can_be_chosen(using, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        for name, amount in (("January", 11), ("February", 22)):
            sheet = book.add_worksheet(name)
            for row, cells in enumerate([("Branch", "Amount"), ("Nukus", amount), ("Khiva", amount + 1)]):
                sheet.write_row(row, 0, cells)
    async with using(tmp_path / "book.xlsx") as analyst:
        await analyst.press("f9", "enter")
        await analyst.choose("February")
        assert list(analyst.reply.rows) == [("Nukus", 22), ("Khiva", 23)]
        await analyst.command("sheet")
        await analyst.choose("All sheets")
        assert len(analyst.reply.rows) == 4


async def test_brackets_and_escape_codes_are_shown_as_text(using, tmp_path):
    path = tmp_path / "[red]odd.csv"
    path.write_text("sum [usd],[/x]\n1,[bold]a\n2,\x1b[31mb\n3,[@click=app.quit]c\n", encoding="utf-8")
    async with using(path, size=(140, 30)) as analyst:
        await analyst.run("by [[/x]]] sum [sum [usd]]]")
        await analyst.press(*"su")
        assert all(
            text in analyst.screen for text in ("[red]odd", "sum [usd]", "[/x]", "[bold]a", r"\x1b[31mb")
        )
        for key in ("f3", "f5"):
            await analyst.press(key)
            assert "\x1b" not in analyst.screen
            assert "[usd]" in analyst.screen


async def test_a_long_table_is_read_a_page_at_a_time(using, tmp_path):
    path = tmp_path / "long.csv"
    path.write_text(
        "Amount,Kind\n" + "".join(f"{3 * row},k{row % 7}\n" for row in range(20_000)), encoding="utf-8"
    )
    async with using(path) as analyst:
        await analyst.press("down", "ctrl+end")
        await analyst.until(lambda: "59,997" in analyst.screen)
        assert "20,000 / 20,000 rows" in analyst.screen
        assert len(analyst.bench.result.grid.sheet.pages) <= 3


async def test_a_missing_model_is_a_message_and_the_table_stays_usable(using, sales, tmp_path):
    async with using(sales, model=tmp_path) as analyst:
        await analyst.enter("total amount")
        assert "not a Tez model" in analyst.messages
        await analyst.run("count")
        assert "Count: 6" in analyst.screen


async def test_a_fault_in_a_widget_does_not_close_the_app(using, sales):
    async with using(sales, expects_fault=True) as analyst:
        await analyst.run("count")
        broken = analyst.bench
        broken.call_later(lambda: 1 / 0)
        await analyst.until(lambda: "ZeroDivisionError" in analyst.messages)
        assert analyst.bench is not broken
        await analyst.press("ctrl+z")
        assert "Count: 6" in analyst.screen


async def test_damaged_preferences_give_the_defaults(temporary_home):
    (temporary_home / "app.json").write_text('{"language": "xx"', encoding="utf-8")
    assert TezApp().theme == "tez"


def test_outside_a_terminal_the_command_points_to_ask(sales):
    result = CliRunner().invoke(main, [str(sales)])
    assert result.exit_code == 1
    assert "tez ask" in result.output
