"""Codes whose meaning nobody has given."""

from tez.table import Cell, Table


def unexplained_codes(table: Table) -> dict[str, list[Cell]]:
    """The coded columns, each with those of its codes that no glossary term stands for."""
    explained = {
        (term.column, str(term.value)) for term in table.glossary.terms if term.op == "=" and term.words
    }
    found = {
        column.name: sorted(code for code in column.values if (column.name, str(code)) not in explained)
        for column in table.columns
        if column.role == "code" and not column.is_currency
    }
    return {name: codes for name, codes in found.items() if codes}
