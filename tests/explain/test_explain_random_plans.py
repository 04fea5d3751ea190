"""Whatever compiles also runs and is explained; whatever does not is refused with a TezError."""

import random

from tez.engine import compile_plan, run_plan
from tez.errors import TezError
from tez.explain import column_labels, explain_plan, format_cell
from tez.language.tokens import LANGUAGES
from tez.plan.notation import parse_plan

CHOICES = {
    "STEP": [
        "where COND", "where COND or COND", "compute EXPR", "MEASURE", "by KEY MEASURE", "by KEY KEY MEASURE",
        "desc REF", "top 2 REF", "bottom REF per COL", "first 1", "show REF REF", "unique REF",
        "portion REF",
        "by KEY MEASURE change #1", "by KEY KEY count change% #1", "running REF",
    ],
    "COL": ["[city]", "[due]", "[age]", "[opened]", "[closed]", "[yr]", "[mo]"],
    "REF": ["COL", "COL", "#1"],
    "PART": ["year", "quarter", "month", "week", "day", "monthofyear", "monthday", "weekday", "hour"],
    "KEY": ["COL", "PART [closed]", "PART COL", "bands COL 1.5 40", "every COL 10", "every COL 0.25"],
    "PLAIN": ["REF", "REF", "PART [closed]"],
    "EXPR": ["PLAIN", "MEASURE", "PLAIN SIGN PLAIN", "PLAIN SIGN 3", "0.5 SIGN PLAIN", "2"],
    "SIGN": ["+", "-", "*", "/", "pct", "vs"],
    "LITERAL": ["2", "2024", "0.5", "1e40", '"x"', '"2024-01-15"', "@last-month", "@month-2", "@weekday-1"],
    "COND": ["PLAIN = LITERAL", "PLAIN > LITERAL", "PLAIN != LITERAL LITERAL",
             "PLAIN between LITERAL LITERAL",
             "PLAIN empty", 'PLAIN contains "1"', "PLAIN <= (EXPR)"],
    "MEASURE": ["count", "sum PLAIN", "avg PLAIN", "median PLAIN", "max PLAIN", "distinct PLAIN",
                "wavg REF REF", "share sum REF if COND", "delta count COL LITERAL LITERAL", "min (EXPR)"],
}  # fmt: skip


def expanded(text, chance):
    words = text.replace("(", "( ").replace(")", " )").split()
    return " ".join(
        expanded(chance.choice(CHOICES[word]), chance) if word in CHOICES else word for word in words
    )


def test_whatever_compiles_runs_and_is_explained(deposits):
    chance, compiled = random.Random(7), 0
    while compiled < 400:
        text = expanded("STEP " * chance.randint(1, 3), chance)
        try:
            plan = parse_plan(text)
            compile_plan(plan, deposits)
        except TezError:
            continue
        language = LANGUAGES[compiled % len(LANGUAGES)]
        compiled += 1
        outcome = run_plan(plan, deposits)
        assert outcome.step_rows[-1] == len(outcome.rows), text
        assert outcome.ties in (0, 2), text
        assert len(explain_plan(plan, deposits, language)) == len(plan.steps), text
        assert len(set(column_labels(outcome, deposits, language))) == len(outcome.fields), text
        for row in outcome.rows:
            for cell, field in zip(row, outcome.fields, strict=True):
                assert (format_cell(cell, language, field) == "") == (cell is None), text
