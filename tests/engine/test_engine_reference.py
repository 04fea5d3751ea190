"""The compiler against a plain Python reading of the same steps, on random tables and plans."""

import operator
import statistics
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tez.engine import run_plan
from tez.plan.notation import parse_plan
from tez.table import describe, parse_glossary

COLUMNS = ("[G]", "[A]", "[B]", "[D]")
ROLES = parse_glossary('[roles]\nG = "category"\nA = "amount"\nB = "amount"')
COMPARISONS = {
    "=": operator.eq, "!=": operator.ne,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
ARITHMETIC = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: Fraction(a) / b if b else None,
    "pct": lambda a, b: 100 * Fraction(a) / b if b else None,
    "vs": lambda a, b: 100 * Fraction(a - b) / b if b else None,
}
AGGREGATES = {"sum": sum, "min": min, "max": max, "avg": statistics.mean, "median": statistics.median}


def or_empty(strategy):
    return st.one_of(strategy, strategy, strategy, st.none())


CELLS = st.tuples(
    or_empty(st.sampled_from("abc")),
    or_empty(st.integers(-2, 5)),
    or_empty(st.integers(-300, 900).map(lambda cents: Fraction(cents, 100))),
    or_empty(st.integers(0, 150).map(lambda days: date(2023, 11, 1) + timedelta(days))),
)


def ordered(rows, name, descending=False):
    filled = sorted(
        (row for row in rows if row[name] is not None), key=lambda row: row[name], reverse=descending
    )
    return filled + [row for row in rows if row[name] is None]


def filled(rows, name):
    return [row[name] for row in rows if row[name] is not None]


class Reference:
    """Draws one step at a time, writes it in the notation and applies it to a list of dicts."""

    def __init__(self, draw, cells):
        self.draw = draw
        self.rows = [dict(zip(COLUMNS, row, strict=True)) for row in cells]
        self.names = list(COLUMNS)
        self.exact = ["[A]", "[B]"]  # the numbers that later steps may use: floats would tie differently
        self.keys = None
        self.made = 0

    def pick(self, options):
        return self.draw(st.sampled_from(list(options)))

    def add(self, values, is_exact):
        self.made += 1
        name = f"#{self.made}"
        self.rows = [{**row, name: value} for row, value in zip(self.rows, values, strict=True)]
        self.names.append(name)
        self.exact += [name] * is_exact

    def condition(self):
        op = self.pick(COMPARISONS)
        if self.keys is None and self.pick([True, False]):
            name, text, value = self.pick([("[G]", '"b"', "b"), ("[D]", "@2024-01", (2024, 1))])
        else:
            name, text, value = self.pick(self.exact), *self.pick([("2", 2), ("0.5", Fraction(1, 2))])

        def holds(row):
            cell = row[name]
            cell = (cell.year, cell.month) if isinstance(cell, date) else cell
            return cell is not None and COMPARISONS[op](cell, value)

        return f"{name} {op} {text}", holds

    def filter(self):
        (first, one), (second, other) = self.condition(), self.condition()
        self.rows = [row for row in self.rows if one(row) or other(row)]
        return f"where {first} or {second}"

    def compute(self):
        left, op, right = self.pick(self.exact), self.pick(ARITHMETIC), self.pick(self.exact)
        pairs = [(row[left], row[right]) for row in self.rows]
        self.add([None if None in pair else ARITHMETIC[op](*pair) for pair in pairs], op in "+-*")
        return f"compute {left} {op} {right}"

    def sort(self):
        name, direction = self.pick(self.exact), self.pick(["asc", "desc"])
        self.rows = ordered(self.rows, name, direction == "desc")
        return f"where {name} empty or {name} filled {direction} {name}"  # two bare sorts would read as one

    def top(self):
        name, end, n = self.pick(self.exact), self.pick(["top", "bottom"]), self.pick([1, 2, 3])
        per = "[G]" in self.names and self.pick([True, False])
        pool = [row for row in self.rows if all(row[each] is not None for each in (name, *(self.keys or ())))]
        groups = defaultdict(list)
        for row in ordered(pool, name, end == "top"):
            groups[per and row["[G]"]].append(row)
        kept = [row for group in groups.values() for row in group[:n]]
        self.rows = ordered(kept, "[G]") if per else kept
        return f"{end} {n} {name}{' per [G]' * per}"

    def portion(self):
        name = self.pick(self.exact)
        whole = sum(filled(self.rows, name))
        self.add(
            [None if row[name] is None else ARITHMETIC["pct"](row[name], whole) for row in self.rows], False
        )
        return f"portion {name}"

    def running(self):
        name = self.pick(self.exact)
        seen, totals = defaultdict(list), []
        for row in self.rows:
            group = seen[row.get("[G]") if "[D]" in (self.keys or ()) else None]
            group += filled([row], name)
            totals.append(sum(group) if group else None)
        self.add(totals, True)
        return f"running {name}"

    def change(self):
        name = self.pick(self.exact)
        known = {(row.get("[G]"), row["[D]"]): row[name] for row in self.rows}
        changes = []
        for row in self.rows:
            month = row["[D]"] and date.fromisoformat(row["[D]"] + "-01") - timedelta(1)
            before = month and known.get((row.get("[G]"), f"{month:%Y-%m}"))
            changes.append(None if None in (before, row[name]) else row[name] - before)
        self.add(changes, True)
        return f"change {name}"

    def group(self):
        keys = self.pick([(), ("[G]",), ("[D]",), ("[G]", "[D]"), ("[D]", "[G]")])
        word, name = self.pick(AGGREGATES), self.pick(self.exact)
        condition, holds = self.condition()
        groups = defaultdict(list, {} if keys else {(): []})
        for row in self.rows:
            cells = {**row, "[D]": row["[D]"] and f"{row['[D]']:%Y-%m}"}
            groups[tuple(cells[key] for key in keys)].append(row)
        self.rows = [dict(zip(keys, cells, strict=True)) for cells in groups]
        self.keys, self.names, self.exact = keys, list(keys), []
        numbers = [filled(group, name) for group in groups.values()]
        self.add(
            [AGGREGATES[word](each) if each else None for each in numbers], word not in ("avg", "median")
        )
        self.add([len(set(each)) for each in numbers], True)
        self.add([sum(map(holds, group)) for group in groups.values()], True)
        for key in reversed(keys):
            self.rows = ordered(self.rows, key)
        by = "by " + " ".join(keys).replace("[D]", "month [D]") if keys else ""
        return f"{by} {word} {name} distinct {name} count if {condition}"

    def unique(self):
        self.names = [self.pick(self.exact)]
        self.rows = [{self.names[0]: cell} for cell in dict.fromkeys(row[self.names[0]] for row in self.rows)]
        return f"unique {self.names[0]}"

    def plan(self):
        anywhere = [self.filter, self.compute, self.sort, self.top, self.portion, self.running]
        steps = [self.pick(anywhere)() for _ in range(self.pick(range(3)))]
        if self.pick([True, True, False]):
            steps.append(self.group())
            after = anywhere + [self.change] * 3 * ("[D]" in self.keys)
            steps += [self.pick(after)() for _ in range(self.pick(range(3)))]
        if not steps or self.pick([False, False, False, True]):
            steps.append(self.unique())
        return " ".join(steps)


@pytest.fixture(scope="module")
def connection():
    with duckdb.connect(config={"threads": 1}) as connection:
        yield connection


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(cells=st.lists(CELLS, min_size=4, max_size=14), data=st.data())
def test_the_compiler_agrees_with_plain_python(connection, cells, data):
    connection.execute("CREATE OR REPLACE TABLE t (G VARCHAR, A BIGINT, B DECIMAL(18, 2), D DATE)")
    flat = [float(cell) if isinstance(cell, Fraction) else cell for row in cells for cell in row]
    connection.execute("INSERT INTO t VALUES " + ", ".join(["(?, ?, ?, ?)"] * len(cells)), flat)
    reference = Reference(data.draw, cells)
    text = reference.plan()

    rows = run_plan(parse_plan(text), describe(connection, "random", ROLES)).rows

    assert len(rows) == len(reference.rows), text
    for row, expected in zip(rows, reference.rows, strict=True):
        for cell, name in zip(row, reference.names, strict=True):
            if isinstance(cell, float):
                assert cell == pytest.approx(float(expected[name])), text
            else:
                assert (Fraction(cell) if isinstance(cell, Decimal) else cell) == expected[name], text
