"""Candidates from text columns that have too many values to keep in Python."""

from tez.language import to_cyrillic
from tez.language.tokens import Token
from tez.link.links import looks_like_name
from tez.table import Column, Table, quote_name

_CANDIDATES = 300
_MAX_WORDS = 6


def candidate_values(table: Table, column: Column, tokens: tuple[Token, ...]) -> list[str]:
    """The values that share the most words with the question's names, codes and quotations."""
    words = [
        token
        for index, token in enumerate(tokens)
        if token.kind == "quoted"
        or (token.kind == "word" and not token.known)
        or (token.kind == "number" and len(token.text) > 3)
        or looks_like_name(tokens, index)
    ][:_MAX_WORDS]
    if not words:
        return []
    forms = [_forms(word) for word in words]
    shared = " + ".join(f"({' OR '.join(['contains(lowered, ?)'] * len(each))})::INT" for each in forms)
    with table.connection.cursor() as cursor:
        listing = quote_name(f"values of {table.columns.index(column)}")
        name = quote_name(column.name)
        cursor.execute(
            f"CREATE TABLE IF NOT EXISTS {listing} AS "
            f"SELECT value, lower(value) AS lowered FROM (SELECT DISTINCT {name} AS value FROM t)"
        )
        rows = cursor.execute(
            f"SELECT value FROM (SELECT value, {shared} AS shared FROM {listing}) WHERE shared > 0 "
            f"ORDER BY shared DESC, length(value), value LIMIT {_CANDIDATES}",
            [form for each in forms for form in each],
        ).fetchall()
    return [value for (value,) in rows]


def _forms(token: Token) -> list[str]:
    stem = min((stem for stem in token.stems if len(stem) > 3), key=len, default=token.key)
    return list(dict.fromkeys([token.text.lower(), token.text.lower()[: len(stem)], stem, to_cyrillic(stem)]))
