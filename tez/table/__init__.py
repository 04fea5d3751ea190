"""A table in DuckDB, what is known about its columns, and the analyst's glossary."""

from tez.table.glossary import (
    ColumnReading,
    Glossary,
    NamedBands,
    NamedMeasure,
    Term,
    glossary_beside,
    load_glossary,
    parse_glossary,
)
from tez.table.schema import Cell, Column, Kind, Notice, Role
from tez.table.sql import quote_name
from tez.table.table import Findings, Table, describe

__all__ = [
    "Cell",
    "Column",
    "ColumnReading",
    "Findings",
    "Glossary",
    "Kind",
    "NamedBands",
    "NamedMeasure",
    "Notice",
    "Role",
    "Table",
    "Term",
    "describe",
    "glossary_beside",
    "load_glossary",
    "parse_glossary",
    "quote_name",
]
