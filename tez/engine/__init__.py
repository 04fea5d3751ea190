"""Turns a plan into DuckDB SQL with bound values, and runs it."""

from tez.engine.compiler import compile_plan
from tez.engine.query import DAYS, PERCENT, Field, Query, Stage, Statement
from tez.engine.run import Cancelled, Outcome, cancel, run_plan

__all__ = [
    "DAYS",
    "PERCENT",
    "Cancelled",
    "Field",
    "Outcome",
    "Query",
    "Stage",
    "Statement",
    "cancel",
    "compile_plan",
    "run_plan",
]
