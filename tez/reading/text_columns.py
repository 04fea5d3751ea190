"""Trims a column of text, and gives one spelling to values that differ only in case, apostrophe or spaces."""

from collections.abc import Iterable

from tez.reading.notices import about, counted, listed
from tez.reading.typed import RawColumn, TypedColumn, missing_notices
from tez.reading.workspace import Workspace, text_list
from tez.table.roles import names_identifier
from tez.table.sql import quote_text
from tez.table.vocabulary import APOSTROPHES, data_file

_SPACE = r"[\s\p{Z}\x00\x{200b}\x{feff}]"
# Most values have none of this, and are spared the slower steps.
_IRREGULAR = quote_text(
    rf"^[ #=]| $|  |[\x00-\x1f\xa0\x{{300}}-\x{{36f}}\x{{2000}}-\x{{206f}}\x{{3000}}\x{{feff}}{APOSTROPHES}]"
)


def _trimmed_sql(cell: str) -> str:
    stripped = f"regexp_replace({cell}, '^{_SPACE}+|{_SPACE}+$', '', 'g')"
    # ="00418" is how a CSV file keeps Excel from dropping the zeros.
    unwrapped = rf"""regexp_replace({stripped}, '^="([^"]*)"$', '\1')"""
    return f"nullif(nfc_normalize(replace({unwrapped}, chr(160), ' ')), '')"


def spelling_key(text: str) -> str:
    """SQL that is equal for texts that differ only in case, the shape of an apostrophe or repeated spaces."""
    one_apostrophe = f"regexp_replace({text}::VARCHAR, {quote_text(f'[{APOSTROPHES}]')}, '''', 'g')"
    return f"lower(regexp_replace({one_apostrophe}, '{_SPACE}+', ' ', 'g'))"


def is_among(cell: str, labels: Iterable[str]) -> str:
    """SQL for whether a cell of the grid is one of the labels, however either is spelled."""
    wanted = f"SELECT {spelling_key(_trimmed_sql('label'))} FROM unnest({text_list(labels)}) labels(label)"
    spellings = f"SELECT DISTINCT {cell} AS spelling FROM grid"
    key = spelling_key(_trimmed_sql("spelling"))
    return f"{cell} IN (FROM ({spellings}) WHERE {key} IN ({wanted}))"


def type_text(workspace: Workspace, column: RawColumn) -> TypedColumn:
    errors = text_list(data_file("cells")["errors"])
    key = f"CASE WHEN is_irregular THEN {spelling_key('trimmed')} ELSE lower(cell) END"
    if names_identifier(column.name):
        key = (
            f"CASE WHEN regexp_matches(cell, '[0-9]') THEN trimmed ELSE {key} END"  # 7aB and 7Ab are two keys
        )
    workspace.connection.execute(
        f"""CREATE OR REPLACE TABLE spellings AS
            SELECT trimmed, {key} AS key, uses, trimmed IS DISTINCT FROM cell AS is_padded FROM (
                SELECT *, CASE WHEN is_irregular THEN {_trimmed_sql("cell")} ELSE cell END AS trimmed FROM (
                    SELECT {column.cell} AS cell, count(*) AS uses,
                        regexp_matches(cell, {_IRREGULAR}) AS is_irregular
                    FROM body WHERE cell IS NOT NULL GROUP BY cell))"""
    )
    is_padded, broken = workspace.rows(
        f"""SELECT bool_or(is_padded),
                list((trimmed, uses)) FILTER (trimmed ^@ '#' AND list_contains({errors}, trimmed))
            FROM spellings"""
    )[0]
    rivals: dict[str, dict[str, int]] = {}
    for folded, spelling, uses in workspace.rows(
        """SELECT key, trimmed, sum(uses) FROM spellings
           WHERE key IS NOT NULL
               AND hash(key) IN (SELECT hash(key) FROM spellings GROUP BY 1 HAVING count(*) > 1)
           GROUP BY ALL ORDER BY ALL"""
    ):
        rivals.setdefault(folded, {})[spelling] = uses
    typed = TypedColumn(column, "text", _trimmed_sql(column.cell) if is_padded else column.cell)
    groups = [_best_first(spellings) for spellings in rivals.values() if len(spellings) > 1]
    if groups:
        best = {spelling: group[0] for group in groups for spelling in group[1:]}
        typed.sql = f"coalesce({workspace.lookup(typed.sql, best)}, {typed.sql})"
        message = (
            f"{counted(len(groups), 'value')} spelled in several ways, such as {listed(groups[0])},"
            " read as the commonest spelling"
        )
        details = {"count": str(len(groups)), "examples": listed(groups[0])}
        typed.notices.append(about(column.name, "spellings_unified", message, **details))
    if broken:
        typed.sql = f"CASE WHEN NOT list_contains({errors}, {_trimmed_sql(column.cell)}) THEN {typed.sql} END"
        typed.notices += missing_notices(column, dict(broken))
    return typed


def _best_first(uses: dict[str, int]) -> list[str]:
    return sorted(uses, key=lambda spelling: (-uses[spelling], spelling.isupper() or spelling.islower()))
