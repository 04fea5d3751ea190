import pytest
from python_calamine import CalamineWorkbook

pytestmark = pytest.mark.anyio


def beside(sales, name, text):
    sales.with_name(name).write_text(text, encoding="utf-8")
    return name


async def test_a_file_is_stacked_under_the_open_one(using, sales):
    may = beside(
        sales, "may.csv", "Region,Product,Sale date,Amount,Discount rate\nNavoi,Tea,2025-05-01,5,0.1\n"
    )
    async with using(sales) as analyst:
        await analyst.command("stack")
        await analyst.enter(may)
        assert "sales.csv + may.csv · 7 rows" in analyst.screen


async def test_a_look_up_asks_for_its_key_and_a_repeated_plan_is_counted_once(using, sales):
    plan = beside(sales, "plan.csv", "Code,Target\nTashkent,1000\nX,70\nY,80\nZ,90\nW,60\n")
    async with using(sales) as analyst:
        await analyst.command("look_up")
        await analyst.enter(plan)
        await analyst.until(lambda: "Which column matches" in analyst.screen)
        await analyst.enter("Region=Code")
        await analyst.run('where [Region] = "Tashkent" sum [Target]')
        assert list(analyst.reply.rows) == [(1000,)]
        assert analyst.app.conversation.preview(analyst.reply.plan, "en").row(0) == ["1,000"]


async def test_periods_across_are_offered_as_rows(using, tmp_path):
    path = tmp_path / "wide.csv"
    path.write_text("Region,2023,2024,2025\nNavoi,10,21,35\nKhiva,41,57,62\n", encoding="utf-8")
    async with using(path) as analyst:
        await analyst.click("Some columns are periods")
        await analyst.press("enter")
        assert len(analyst.reply.rows) == 6


async def test_a_comparison_shows_what_changed(using, tmp_path):
    for name, amount in (("old.csv", 10), ("new.csv", 17)):
        (tmp_path / name).write_text(f"Loan ID,Amount\nL-1,{amount}\nL-2,20\n", encoding="utf-8")
    async with using(tmp_path / "new.csv") as analyst:
        await analyst.command("compare")
        await analyst.enter("old.csv")
        assert ("L-1", "Amount", 10, 17, 7) in [row[1:] for row in analyst.reply.rows]
        assert "L-1" in analyst.screen


async def test_a_crosstab_is_saved_to_a_pack_and_run_into_a_workbook(using, sales):
    async with using(sales) as analyst:
        await analyst.run("by [Region] [Product] sum [Amount]")
        await analyst.press("f6")
        assert "19,726.00" in analyst.screen
        await analyst.command("save_to_pack")
        await analyst.enter("Sales")
        await analyst.press("enter")
        await analyst.command("run_pack")
        await analyst.enter("monthly.pack.json")
        await analyst.until(lambda: "✓ Sales" in analyst.screen)
        await analyst.press("enter")
        await analyst.enter("report")
    book = CalamineWorkbook.from_path(sales.with_name("report.xlsx"))
    cells = book.get_sheet_by_name("Sales", load_merged_cells=False).to_python()
    assert ["Total", 17075.5, 2650.5, 19726] in [row[:4] for row in cells]
