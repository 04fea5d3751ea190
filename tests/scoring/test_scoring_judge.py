import math
import random
from datetime import date, datetime
from decimal import Decimal
from itertools import permutations

import pytest

from tez.scoring.judge import matches


@pytest.mark.parametrize(
    ("reply", "gold", "is_right"),
    [
        (Decimal("2.50"), 2.5, True),
        (3, Decimal(3), True),
        (1_000_000.5, 1_000_000, True),
        (1_000_002, 1_000_000, False),
        (1e-12, 0, False),
        (25, 0.25, False),
        ("3", 3, False),
        (date(2024, 3, 1), datetime(2024, 3, 1), True),
        (date(2024, 3, 1), datetime(2024, 3, 1, 0, 1), False),
        ("2024-03-01", date(2024, 3, 1), False),
        ("Yes", True, True),
        ("false", False, True),
        ("no", True, False),
        ("yes", "true", False),
        (1, True, False),
        ("Nukus", " Nukus ", True),
        ("nukus", "Nukus", False),
        (None, None, True),
        (None, 0, False),
        (None, math.nan, False),
        ("a", ["a"], False),
    ],
)
def test_which_cells_are_equal(reply, gold, is_right):
    assert matches([(reply,)], [(gold,)]) is is_right


def test_extra_columns_and_their_order_do_not_count():
    assert matches([(9, 2, "b"), (9, 1, "a")], [("a", 1), ("b", 2)])


def test_row_order_counts_only_when_asked():
    assert not matches([(2,), (1,)], [(1,), (2,)], ordered=True)
    assert matches([(2, 1), (1, 2)], [(1,), (2,)], ordered=True)


def test_repeated_and_extra_rows_count():
    assert not matches([(1,), (1,), (2,)], [(1,), (2,), (2,)])
    assert not matches([(1,), (2,)], [(1,)])


def test_the_right_figures_under_the_wrong_labels_are_wrong():
    assert not matches([("a", 2), ("b", 1)], [("a", 1), ("b", 2)])


def test_a_column_is_used_once():
    assert not matches([(1, 2)], [(1, 1)])


def test_rounding_noise_does_not_misalign_tied_rows():
    assert matches([(0.1 + 0.2, "a"), (0.3, "b")], [(0.3, "a"), (0.1 + 0.2, "b")])


def test_a_wide_reply_of_alike_columns_is_decided():
    chance = random.Random(0)
    columns = [chance.sample([0, 1] * 50, 100) for _ in range(30)] + [[0] * 100] * 30
    reply = list(zip(*columns, strict=True))
    gold = [row[24:36] for row in reply]
    assert matches(reply, gold[::-1])
    assert not matches(reply, [(*row, mark) for row, mark in zip(gold, [0, 1] * 50, strict=True)])


def test_agrees_with_trying_every_choice_of_columns_and_rows():
    chance, verdicts = random.Random(1), set()
    for _ in range(400):
        # Neighbours are within the tolerance of each other, and the next but one is not.
        reply, gold = (
            [[1 + 7e-7 * chance.randrange(5) for _ in range(width)] for _ in range(4)] for width in (3, 2)
        )
        expected = any(
            all(
                math.isclose(row[at], cell, rel_tol=1e-6)
                for row, wanted in zip(rows, gold, strict=True)
                for at, cell in zip(choice, wanted, strict=True)
            )
            for choice in permutations(range(3), 2)
            for rows in permutations(reply)
        )
        assert matches(reply, gold) is expected
        verdicts.add(expected)
    assert verdicts == {True, False}
