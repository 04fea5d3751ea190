import math
import random
import shutil

import numpy as np
import pytest

from tez.errors import TezError
from tez.guards.gate import CALIBRATION, load_calibration
from tez.planner.proposal import Proposal
from tez.planner.store import MANIFEST, Adapter
from tez.scoring.calibrate import BLEND, PLAIN, study
from tez.scoring.logistic import auc, fit
from tez.scoring.records import Objection, Record


def drawn_records(count=400, tables=4):
    """Plans that are right more often when they are likely and leave no word unlinked."""
    chance, model, records = random.Random(0), Adapter.find().sha256, []
    for at in range(count):
        odds, unlinked = chance.gauss(1, 2), chance.randrange(3)
        is_right = chance.random() < 1 / (1 + math.exp(2 * unlinked - odds - 1))
        labels = dict.fromkeys(("slice", "language", "suite", "table_hash"), "x")
        records.append(
            Record(
                **labels,
                id=str(at),
                table=str(at % tables),
                model=model,
                noisy=False,
                expect="answer",
                status="answer",
                seconds=0,
                correct=is_right,
                plan_right=is_right,
                outcome="right" if is_right else "wrong_result",
                signals={"log_odds": odds, "unlinked_words": unlinked},
                proposal=Proposal(plan=None, probability=1 / (1 + math.exp(-odds))),
            )
        )
    return records


def test_auc_counts_ties_as_half():
    assert auc(np.array([3.0, 2, 2, 1]), np.array([True, True, False, False])) == 0.875
    assert auc(np.array([1.0]), np.array([True])) is None


def test_the_fit_recovers_known_weights_and_ignores_a_constant():
    chance = np.random.default_rng(0)
    signals = np.column_stack([chance.normal(5, 2, 5000), np.ones(5000)])
    bias, weights = fit(signals, chance.random(5000) < 1 / (1 + np.exp(4 - signals[:, 0])))
    assert [bias, *weights] == pytest.approx([-4, 1, 0], abs=0.25)


def test_the_blend_is_used_only_when_other_tables_show_it_better():
    found = study(drawn_records())
    assert found.signal == BLEND and found.calibration.weights["unlinked_words"] < -1
    assert found.rankings["mean probability"].every == 0.5
    assert study(drawn_records(tables=1)).signal == PLAIN


def test_each_rule_holds_at_its_threshold():
    records = drawn_records(tables=1)
    found = study(records)

    def answered(point):
        confidence = found.calibration.confidence
        return [record.plan_right for record in records if confidence(record.signals) >= point.threshold]

    precise, gentle = answered(found.for_precision(0.8)), answered(found.for_held(0.01))
    assert 0.8 <= sum(precise) / len(precise) < 0.82
    assert sum(gentle) == math.ceil(0.99 * sum(record.plan_right for record in records))


def test_what_other_guards_hold_is_off_the_curve_and_what_the_gate_held_is_on_it():
    records = drawn_records()
    for record, guard in zip(records, ["validator"] * 50 + ["gate"] * 50, strict=False):
        record.status, record.reasons = "confirm", [Objection(code="x", guard=guard)]
    loosest = study(records).curve[-1]
    assert (loosest.precision.whole, loosest.coverage.whole) == (350, 400)


def test_too_few_cases_are_refused():
    with pytest.raises(TezError, match="at least 5"):
        study(drawn_records(8))


def test_the_calibration_is_stored_for_its_own_model(tmp_path, tez_suite, write_lines):
    adapter, lines = Adapter.find(), [record.model_dump(mode="json") for record in drawn_records()]
    shutil.copy(adapter.folder / MANIFEST, tmp_path)
    run = write_lines(tmp_path / "run.jsonl", lines)
    tez_suite("calibrate", run, "--model", tmp_path, "--dry-run")
    assert not (tmp_path / CALIBRATION).exists()
    output = tez_suite("calibrate", run, "--model", tmp_path, "--max-held", 0.01)
    stored = load_calibration(tmp_path / CALIBRATION, adapter.sha256)
    assert f"Threshold {stored.threshold:.3f}" in output and stored.rule.startswith("at most 1% of right")
    write_lines(run, [line | {"model": "other"} for line in lines])
    assert "another model" in tez_suite("calibrate", run, "--model", tmp_path, status=1)
