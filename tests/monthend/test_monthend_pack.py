import pytest

from tez import TezError
from tez.monthend import crosstab, load_pack, run_pack, save_answer

MAY = "Date,City,Kind,Sales,Fee / 2026-04-03,Nukus,a,1,5 / 2026-05-04,Khiva,a,2,6 / 2026-05-09,Nukus,b,4,7"
JUNE = "Date,City,Kind,Sales / 2026-05-09,Nukus,a,4 / 2026-06-01,Nukus,b,30 / 2026-06-02,Termez,b,50"


@pytest.fixture
def pack(tmp_path, write, opened, run):
    session, path = opened(write("may.csv", MAY)), tmp_path / "pack.json"
    for name, notation in {
        "This month": "where [Date] = @this-month sum [Sales]",
        "Fees": "sum [Fee]",
        "Khiva": 'where [City] = "Khiva" sum [Sales]',
        "April": "where [Date] = @2026-04 sum [Sales]",
    }.items():
        save_answer(path, name, run(session, notation))
    save_answer(path, "Grid", crosstab(run(session, "by [City] [Kind] sum [Sales]")))
    return path


def test_periods_move_and_plans_that_no_longer_fit_are_named(pack, write, opened):
    replies = run_pack(opened(write("june.csv", JUNE)), pack)
    assert list(replies["This month"].rows) == [(80,)]
    assert replies["Grid"].rows[-1] == ("Total", 4, 80, 84)
    assert {name: reply.reasons[0].code for name, reply in replies.items() if reply.status != "answer"} == {
        "Fees": "column_gone",
        "Khiva": "value_gone",
        "April": "period_outside",
    }


def test_a_broken_plan_does_not_stop_the_rest(pack, write, opened):
    pack.write_text(pack.read_text(encoding="utf-8").replace('"filter"', '"fitler"', 1), encoding="utf-8")
    replies = run_pack(opened(write("may.csv", MAY)), pack)
    assert [name for name, reply in replies.items() if reply.status != "answer"] == ["This month"]


def test_a_name_is_replaced_only_when_asked(pack, write, opened, run):
    reply = run(opened(write("may.csv", MAY)), "count")
    with pytest.raises(TezError, match="already has"):
        save_answer(pack, "Fees", reply)
    save_answer(pack, "Fees", reply, overwrite=True)
    assert load_pack(pack).answers[1].plan == reply.plan.to_dict()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "not valid JSON"),
        ('{"version": 2}', "version 2"),
        ('{"version": 1, "answers": [{}]}', "#1 name"),
    ],
)
def test_a_file_that_is_no_pack_is_refused(write, content, cause):
    with pytest.raises(TezError, match=cause):
        load_pack(write("pack.json", content))


@pytest.mark.parametrize("swap", [False, True])
@pytest.mark.parametrize("ending", ["", " top 1 #1"])
def test_a_crosstab_keeps_its_way_round(tmp_path, write, opened, run, swap, ending):
    session, path = opened(write("may.csv", MAY)), tmp_path / "pack.json"
    grid = crosstab(run(session, f"by [City] [Kind] sum [Sales]{ending}"), swap)
    save_answer(path, "Grid", grid)
    again = run_pack(session, path)["Grid"]
    assert (again.columns, again.rows) == (grid.columns, grid.rows)
    assert ("swap" in path.read_text(encoding="utf-8")) == swap
