"""Adds a second table's columns to the first, as VLOOKUP does."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tez.errors import TezError
from tez.guards.repeats import repeats_notice
from tez.monthend import tables
from tez.monthend.keys import OTHER, Key, Matcher, left_names
from tez.reading.header import unique_names
from tez.reading.notices import counted, listed
from tez.table import Column, Glossary, Notice, Table, quote_name

LOOKED_UP_FILE = "looked_up_file"  # a detail of the second table's notices
_NAMED_VALUES, _KEPT_VALUES = 20, 10_000


def look_up(table: Table, other: Table, named_key: Sequence[str], glossary: Glossary) -> Table:
    """Every row of `table` stays, once and in its place. The result takes over its database."""
    tables.copy_into(table, other, OTHER)
    matcher = Matcher(table, other, is_one_to_one=False)
    key = matcher.key(named_key)
    added = _added_columns(table, other, key)
    condition = matcher.condition(key)
    partners = f"SELECT count(*) AS n FROM t JOIN {OTHER} ON {condition} GROUP BY {OTHER}.rowid"
    most_partners = tables.scalar(table, f"SELECT max(n) FROM ({partners})")
    if not most_partners:
        raise TezError(f"No row of {tables.title(other)} matches by {listed(left_names(key))}")
    names = tuple(column.name for column in added.values())
    message = f"Added {listed(names, 10)} from {tables.title(other)}, matched by {listed(left_names(key))}."
    notices = [
        *tables.carried_notices(table),
        *_notices_of(other),
        Notice("looked_up", message, names, tables.files_detail(other)),
        *_unmatched(table, other, key, condition),
    ]
    if most_partners > 1 and (numbers := [each.name for each in added.values() if each.role == "amount"]):
        notices.append(repeats_notice(numbers, left_names(key)))
    cells = ", ".join(
        f"{OTHER}.{quote_name(name)} AS {quote_name(each.name)}" for name, each in added.items()
    )
    tables.replace_rows(
        table, f"SELECT t.*, {cells} FROM t LEFT JOIN {OTHER} ON {condition} ORDER BY t.rowid", [OTHER]
    )
    glossary = _merged(glossary, other.glossary.restricted_to(set(added) & set(names)))
    return tables.described_anew(
        table, [*table.columns, *added.values()], glossary, notices, table.report_date
    )


def _added_columns(table: Table, other: Table, key: Key) -> dict[str, Column]:
    """By their names in the other table. A name that is taken gets that table's name after it."""
    used = {right.name for _, right in key}
    columns = [column for column in other.columns if column.name not in used]
    if not columns:
        raise TezError(f"{tables.title(other)} has no column to add besides the key")
    shared = {right.name for _, right in tables.same_named(table, other)}
    wanted = [f"{each.name} ({other.name})" if each.name in shared else each.name for each in columns]
    names = unique_names([*(column.name for column in table.columns), *wanted])[len(table.columns) :]
    key_doubt = _key_doubt(table, other, key)
    return {
        each.name: replace(
            each,
            name=name,
            role="amount" if each.role == "balance" else each.role,
            doubt=each.doubt or key_doubt,
        )
        for each, name in zip(columns, names, strict=True)
    }


def _key_doubt(table: Table, other: Table, key: Key) -> Notice | None:
    """A key that was misread, on either side, brings another row's values."""
    for pair in key:
        for source, column in zip((table, other), pair, strict=True):
            if column.doubt:
                message = f"It was looked up by a doubtful key of {tables.title(source)}. {column.doubt}"
                return replace(column.doubt, message=message)
    return None


def _notices_of(other: Table) -> Iterator[Notice]:
    """They name its file, since its doubts are settled in its own glossary."""
    file = {LOOKED_UP_FILE: str(other.source)} if other.source else {}
    for notice in tables.carried_notices(other, tables.title(other)):
        yield replace(notice, details=notice.details | file)


def _unmatched(table: Table, other: Table, key: Key, condition: str) -> Iterator[Notice]:
    sides = (
        ("lookup_unmatched", table, "t", OTHER, f"found no match in {tables.title(other)}"),
        ("lookup_unused", other, OTHER, "t", "matched nothing, so no total includes them"),
    )
    for side, (code, source, relation, partner, fate) in enumerate(sides):
        cells = ", ".join(f"{relation}.{quote_name(pair[side].name)}" for pair in key)
        found = table.connection.execute(
            f"SELECT concat_ws(', ', {cells}), sum(count(*)) OVER (), count(*) OVER () FROM {relation} "
            f"ANTI JOIN {partner} ON {condition} "
            f"GROUP BY 1 ORDER BY min({relation}.rowid) LIMIT {_KEPT_VALUES}"
        ).fetchall()
        if found:
            values, (_, rows, keys) = [value for value, *_ in found], found[0]
            more = f" and {keys - _NAMED_VALUES:,} more" if keys > _NAMED_VALUES else ""
            named = listed(values[:_NAMED_VALUES], _NAMED_VALUES) + more
            message = f"{counted(rows, 'row')} of {tables.title(source)} {fate}: {named}."
            yield Notice(
                code, message, tuple(left_names(key)), {"count": str(rows), "values": "\n".join(values)}
            )


def _merged(first: Glossary, second: Glossary) -> Glossary:
    sections = {
        name: getattr(second, name) | own if isinstance(own, dict) else own + getattr(second, name)
        for name, own in first
    }
    return first.model_copy(update=sections)
