import pytest

from tez.errors import TezError
from tez.scoring.compare import compare
from tez.scoring.intervals import Share


def scored(name, marks):
    return [{"id": f"{name}{at}", "slice": name, "correct": bool(mark)} for at, mark in enumerate(marks)]


BEFORE = scored("routine", [1, 1, 1, 1, 0, 0]) + scored("hard", [1, 1])
AFTER = scored("routine", [1] * 6) + scored("hard", [1, 0])


@pytest.fixture
def files(tmp_path, write_lines):
    return lambda before, after: (write_lines(tmp_path / "a", before), write_lines(tmp_path / "b", after))


def test_a_small_gain_that_hides_a_loss_is_retained(files):
    comparison = compare(*files(BEFORE, AFTER[::-1]))
    assert (comparison.correct.overall.points, comparison.correct.overall.verdict) == (12.5, "RETAIN")
    assert comparison.correct.slices["hard"].points == -50
    assert (comparison.fixed, comparison.broken) == (["routine4", "routine5"], ["hard1"])
    assert comparison.silent_errors is None


def test_dropping_or_adding_cases_gains_nothing(files, tez_suite):
    paths = files(BEFORE, AFTER[:-1] + scored("new", [1]))
    assert compare(*paths).correct.overall.points == 12.5
    missing, extra = tez_suite("compare", *paths).splitlines()[:2]
    assert missing.startswith("Missing") and missing.endswith("hard1")
    assert extra.startswith("Extra") and extra.endswith("new0")


@pytest.mark.parametrize(
    ("after", "complaint"),
    [
        (AFTER + AFTER[:1], "duplicate id: routine0"),
        ([AFTER[0] | {"slice": "hard"}], "slice of routine0 changed"),
        ([{"id": "a", "slice": "b"}], "line 1: correct"),
        ([], "no records"),
    ],
)
def test_records_that_cannot_be_paired_are_refused(files, after, complaint):
    with pytest.raises(TezError, match=complaint):
        compare(*files(BEFORE, after))


def test_verdicts_and_the_correction_for_slices(files):
    others = [case for name in "bcdefghij" for case in scored(name, [1] * 5)]
    worse, better = scored("a", [0] * 7 + [1] * 43) + others, scored("a", [1] * 50) + others
    gain = compare(*files(worse, better)).correct
    assert (gain.overall.verdict, gain.slices["a"].verdict) == ("PROMOTE", "RETAIN")
    assert compare(*files(better, worse)).correct.overall.verdict == "STOP"


def test_more_silent_errors_are_a_stop_that_is_kept_in_the_ledger(files, tez_suite):
    held = [case | {"outcome": "asked_on_clear", "seconds": 1} for case in scored("a", [0] * 20)]
    wrong = [case | {"outcome": "wrong_result", "seconds": 2} for case in held]
    output = tez_suite("compare", *files(held, wrong), "--hypothesis", "no gate")
    assert "on silent errors STOP" in output and "1.00 to 2.00" in output
    shown = tez_suite("ledger")
    assert "no gate" in shown and "RETAIN (not enough evidence); on silent errors STOP" in shown
    assert compare(*files(wrong, wrong[:1])).silent_errors.overall.points == 0


def test_wilson_intervals():
    assert Share(81, 263).interval == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert Share(0, 20).interval == pytest.approx((0, 0.1611), abs=1e-4)
