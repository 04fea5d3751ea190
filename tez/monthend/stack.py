"""Puts several files or sheets one under another, with a column for the source."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from tez.errors import TezError
from tez.explain.names import made_columns_detail
from tez.guards.repeats import shared_items_notice
from tez.monthend import tables
from tez.reading.header import unique_names
from tez.reading.notices import about, counted, listed
from tez.reading.text_columns import spelling_key
from tez.table import Column, Glossary, Notice, Table, quote_name
from tez.table.roles import NAME_UNIQUENESS, is_flow, is_stock
from tez.table.sql import quote_text
from tez.table.vocabulary import word_list

SOURCE, REPORT_DATE = "Source", "Report date"
_MOST = 0.8
_NAMES = ("category", "name")


@dataclass(frozen=True)
class _Part:
    label: str
    table: Table  # closed, but for the host
    relation: str
    columns: dict[str, Column]  # by their names in the stack


class Stack:
    """Takes the parts one at a time, so that only two databases are ever open."""

    def __init__(self, host: Table, label: str) -> None:
        self._host = host
        self._parts = [_Part(label, host, "t", {column.name: column for column in host.columns})]
        self._seen = dict(self._parts[0].columns)

    def add(self, table: Table, label: str) -> None:
        pairs = tables.same_named(replace(self._host, columns=tuple(self._seen.values())), table)
        if not pairs:
            raise TezError(
                f"Cannot stack {label} under {self._parts[0].label}: they have no column in common"
            )
        names = {own.name: known.name for known, own in pairs}
        columns = {names.get(column.name, column.name): column for column in table.columns}
        relation = f"part_{len(self._parts)}"
        tables.copy_into(self._host, table, relation)
        self._parts.append(_Part(label, table, relation, columns))
        self._seen |= {name: column for name, column in columns.items() if name not in self._seen}

    def finish(self, glossary: Glossary, report_date: date | None) -> Table:
        """The result takes over the host's database."""
        parts, host = self._in_time_order(), self._host
        settled = [_settle(name, parts) for name in self._seen]
        columns = [column for column, _ in settled]
        source, dated = unique_names([*self._seen, SOURCE, REPORT_DATE])[-2:]
        days = [tables.stated_date(part.table) for part in parts]
        has_dates = all(days) and len(set(days)) > 1
        # An enum sorts in the parts' order, so that February follows January.
        host.connection.execute(
            f"CREATE TYPE source AS ENUM ({', '.join(quote_text(p.label) for p in parts)})"
        )
        selects = (
            f"SELECT {', '.join(_cell(part, column) for column in columns)}, "
            f"{quote_text(part.label)}::source AS {quote_name(source)}"
            + (f", DATE '{day}' AS {quote_name(dated)}" if has_dates else "")
            + f" FROM {part.relation}"
            for part, day in zip(parts, days, strict=True)
        )
        tables.replace_rows(host, " UNION ALL ".join(selects), [part.relation for part in parts])
        sizes = ", ".join(f"{part.label} ({counted(part.table.row_count, 'row')})" for part in parts)
        made = made_columns_detail([source, dated] if has_dates else [source])
        details = tables.files_detail(*(part.table for part in parts)) | made
        notices = [
            *(notice for part in parts for notice in tables.carried_notices(part.table, part.label)),
            Notice("stacked", f"Stacked {sizes}; the column {source!r} says which.", (source,), details),
            *(notice for _, found in settled for notice in found),
            *(notice for column in columns if column.role in _NAMES for notice in _unify(host, column)),
        ]
        if has_dates or not all(days):  # parts of one date are pieces of a whole
            notices += _shared_items(host, columns, source, parts, glossary)
        latest = max((part.table.report_date for part in parts if part.table.report_date), default=None)
        return tables.described_anew(host, columns, glossary, notices, report_date or latest)

    def _in_time_order(self) -> list[_Part]:
        """A shell lists feb before jan. Without a different date in each, the given order stands."""
        days = {part.table.report_date for part in self._parts} - {None}
        if len(days) < len(self._parts):
            return self._parts
        return sorted(self._parts, key=lambda part: part.table.report_date or date.min)


def _settle(name: str, parts: Sequence[_Part]) -> tuple[Column, list[Notice]]:
    """One column for all the parts, and how they disagree about it."""
    present = {part.label: part.columns[name] for part in parts if name in part.columns}
    filled = {label: column for label, column in present.items() if column.distinct} or present
    first, notices = next(iter(filled.values())), []
    if absent := [part.label for part in parts if name not in part.columns]:
        notices.append(about(name, "stack_column_missing", f"not in {listed(absent, 12)}, so empty there"))
    doubt = next((column.doubt for column in filled.values() if column.doubt), None)
    if len({column.kind for column in filled.values()}) > 1:
        kinds = ", ".join(f"{column.kind} in {label}" for label, column in filled.items())
        notices.append(about(name, "stack_types_differ", f"it is {kinds}, so it was kept as text"))
        is_label = all(column.role not in ("amount", "balance", "rate", "date") for column in filled.values())
        first, doubt = replace(first, kind="text"), doubt or (None if is_label else notices[-1])
    units = {label: column.unit for label, column in filled.items() if column.unit}
    if len(set(map(tables.name_key, units.values()))) > 1:
        said = ", ".join(f"{unit!r} in {label}" for label, unit in units.items())
        notices.append(about(name, "stack_units_differ", f"its unit is {said}"))
        doubt = doubt or notices[-1]
    return replace(first, name=name, doubt=doubt, unit=next(iter(units.values()), None)), notices


def _cell(part: _Part, column: Column) -> str:
    own = part.columns.get(column.name)
    cell = quote_name(own.name) if own and own.distinct else "NULL"
    return f"{cell}{'::VARCHAR' if column.kind == 'text' else ''} AS {quote_name(column.name)}"


def _unify(host: Table, column: Column) -> Iterator[Notice]:
    """Reading gave a category one spelling within each file, but not across them."""
    cell = quote_name(column.name)
    spellings = f"SELECT {cell} AS spelling, min(rowid) AS place FROM t GROUP BY 1"
    best = f"arg_min(spelling, place) OVER (PARTITION BY {spelling_key('spelling')})"
    changed = tables.scalar(
        host,
        f"UPDATE t SET {cell} = rivals.best "
        f"FROM (SELECT spelling, {best} AS best FROM ({spellings})) AS rivals "
        f"WHERE t.{cell} = rivals.spelling AND rivals.spelling != rivals.best",
    )
    if changed:
        message = f"{counted(changed, 'cell')} respelled as an earlier table has the value"
        yield about(column.name, "spellings_unified", message, count=str(changed))


def _shared_items(
    host: Table, columns: Sequence[Column], source: str, parts: Sequence[_Part], glossary: Glossary
) -> Iterator[Notice]:
    """Says so if the parts are the same items at different times, and which columns then do not add up."""

    def distinct(*names: str) -> int:
        return tables.scalar(host, f"SELECT count(DISTINCT hash({', '.join(map(quote_name, names))})) FROM t")

    labels = [each for each in columns if not word_list("keys", "row_counter").is_all_of(each.name)]
    row_count = sum(part.table.row_count for part in parts)
    # A contract entered twice does not stop its number from being the key.
    keys = [([each.name], NAME_UNIQUENESS) for each in labels if each.role in ("identifier", "name")]
    keys.append(([each.name for each in labels if each.role in ("category", "code")], 1))
    amounts = [each for each in columns if each.role in ("amount", "balance")]
    for key, uniqueness in keys:
        if not key or (items := distinct(*key)) > _MOST * row_count:
            continue
        if distinct(source, *key) >= uniqueness * row_count:
            stated = _stated_on_a_date(amounts, glossary)
            repeated = [
                each.name
                for each in amounts
                if each in stated or _MOST * distinct(each.name, *key) <= items  # much the same in every part
            ]
            if repeated:
                yield shared_items_notice(repeated, source, [part.label for part in parts])
            return


def _stated_on_a_date(amounts: Sequence[Column], glossary: Glossary) -> list[Column]:
    """One balance shows the parts to be snapshots, where an amount is a balance unless known to be a flow."""
    headers = {each.name: (each.name, *glossary.columns.get(each.name, ())) for each in amounts}
    balances = [each for each in amounts if each.role == "balance" or is_stock(headers[each.name])]
    flows = {name for name in headers if is_flow(headers[name]) or glossary.roles.get(name) == "amount"}
    return [each for each in amounts if each in balances or each.name not in flows] if balances else []
