"""A reply whose rows were laid out after the plan ran."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tez.engine import Field, Outcome


def laid_out(outcome: Outcome, fields: Sequence[Field], rows: Sequence[tuple[Any, ...]]) -> Outcome:
    """Keeps the outcome's fields in step with the reply's columns, as printing and export expect."""
    return replace(outcome, query=replace(outcome.query, fields=tuple(fields)), rows=rows)
