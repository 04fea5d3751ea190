"""Terms whose value is written with its unit, such as "500000 тыс. сум", so that they outlive a change."""

import re
from dataclasses import replace
from decimal import Decimal

from tez.engine.units import factor_into
from tez.plan.expressions import plan_number
from tez.table import Glossary, Notice, Table, Term

_AMOUNT = re.compile(r"(-?[0-9]{1,40}(?:\.[0-9]{1,40})?) +(\S.*)")


def with_unit(number: int | float, unit: str) -> str:
    return f"{Decimal(str(number)):f} {unit}"


def in_table_units(glossary: Glossary, table: Table) -> tuple[Glossary, list[Notice]]:
    """A value that does not convert stays text, which the engine refuses to compare with a number."""
    columns = {column.name: column for column in table.columns if column.kind == "number"}
    terms, notices = [], []
    for term in glossary.terms:
        written = _AMOUNT.fullmatch(str(term.value)) if term.column in columns else None
        if written and (factor := factor_into(written[2], columns[term.column], table)):
            term = term.model_copy(update={"value": plan_number(Decimal(written[1]) * factor)})
        elif written:
            notices.append(_unusable(term, columns[term.column].unit))
        terms.append(term)
    return glossary.model_copy(update={"terms": tuple(terms)}), notices


def with_thresholds(table: Table) -> Table:
    glossary, notices = in_table_units(table.glossary, table)
    return replace(table, glossary=glossary, notices=[*table.notices, *notices])


def _unusable(term: Term, unit: str | None) -> Notice:
    message = (
        f"{', '.join(map(repr, term.words))} means {term.column} {term.op} {term.value}, but that column "
        f"{f'is in {unit}' if unit else 'has no unit'} here. "
        "Teach the word again, or give the unit in the glossary."
    )
    return Notice("term_unit_changed", message, (term.column,))
