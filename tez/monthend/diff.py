"""Compares two versions of a table, row by row through a key."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from decimal import Decimal, localcontext
from pathlib import Path
from typing import Any

from tez.engine import Field, Outcome, compile_plan
from tez.engine.units import factor_into, own_unit
from tez.explain import text
from tez.explain.texts import texts_for
from tez.export.cells import is_number
from tez.language.tokens import Language
from tez.monthend import tables
from tez.monthend.assemble import Reader, closed_on_error
from tez.monthend.keys import OTHER, Key, Matcher, is_row_counter
from tez.monthend.layout import laid_out
from tez.plan.steps import Plan
from tez.reading.notices import about
from tez.reply import Reply
from tez.table import Column, Glossary, Notice, Table, quote_name
from tez.table.roles import measures_time

_EXACT_DIGITS = 80
# What happened, the key's cells, the column, and its old and new value.
_Line = tuple[str, Sequence[Any], str | None, Any, Any]


def diff(
    old: str | Path, new: str | Path, key: str | Sequence[str] = (), language: Language = "en", **reading: Any
) -> Reply:
    """A summary, then a line for each changed cell and each added or removed row.

    `reading` takes the keywords of `tez.open` that say how to read a file. What reading noticed is in
    `reply.outcome.table.notices`.
    """
    reader = Reader(**reading)
    with closing(reader.read([old])) as before, closing(reader.read([new])) as after, closed_on_error(before):
        tables.copy_into(before, after, OTHER)
        matcher = Matcher(before, after, is_one_to_one=True)
        found = matcher.key(key)
        return _reply(before, after, found, list(_Comparison(matcher, found).lines()), language)


class _Comparison:
    def __init__(self, matcher: Matcher, key: Key) -> None:
        self._old, self._new, self._key = matcher.left, matcher.right, key
        self._condition = matcher.condition(key)
        keyed = {column.name for pair in key for column in pair}
        pairs = tables.same_named(self._old, self._new)
        self._pairs = [pair for pair in pairs if not keyed & {column.name for column in pair}]
        self._factors = {old.name: _factor(old, new, self._old, self._new) for old, new in self._pairs}
        self._compared = [
            pair for pair in self._pairs if self._factors[pair[0].name] and not any(map(is_row_counter, pair))
        ]

    def lines(self) -> Iterator[_Line]:
        none = [None] * len(self._key)
        for side, (code, table) in enumerate((("column_gone", self._old), ("column_added", self._new))):
            kept = {pair[side].name for pair in (*self._key, *self._pairs)}
            yield from (
                (code, none, each.name, None, None) for each in table.columns if each.name not in kept
            )
        yield from (
            ("unit", none, new.name, old.unit, new.unit)
            for old, new in self._pairs
            if self._factors[old.name] != 1
        )
        added, removed = self._alone(1, OTHER, "t"), self._alone(0, "t", OTHER)
        changed = self._changed_cells()
        yield "rows", none, None, self._old.row_count, self._new.row_count
        yield "rows_added", none, None, None, len(added)
        yield "rows_removed", none, None, len(removed), None
        yield "rows_changed", none, None, None, len({row for row, *_ in changed})
        for old, new in self._compared:
            if _has_total(old, new, self._new.glossary):
                yield (
                    "total",
                    none,
                    new.name,
                    self._total(self._old_cell(old), "t"),
                    self._total(quote_name(new.name), OTHER),
                )
        yield from (("changed", cells, name, before, after) for _, name, before, after, *cells in changed)
        yield from (("added", cells, None, None, None) for cells in added)
        yield from (("removed", cells, None, None, None) for cells in removed)

    def _rows(self, sql: str) -> list[tuple[Any, ...]]:
        return self._old.connection.execute(sql).fetchall()

    def _old_cell(self, column: Column) -> str:
        """SQL for it in the new unit."""
        cell, factor = f"t.{quote_name(column.name)}", self._factors[column.name]
        return cell if factor == 1 else f"(1::HUGEINT * {cell} * {factor:f})"

    def _total(self, cell: str, relation: str) -> Any:
        return self._rows(f"SELECT sum({cell}) FROM {relation}")[0][0]

    def _key_cells(self, side: int, relation: str) -> str:
        return ", ".join(f"{relation}.{quote_name(pair[side].name)}" for pair in self._key)

    def _alone(self, side: int, relation: str, partner: str) -> list[tuple[Any, ...]]:
        joined = f"{relation} ANTI JOIN {partner} ON {self._condition}"
        return self._rows(f"SELECT {self._key_cells(side, relation)} FROM {joined} ORDER BY {relation}.rowid")

    def _changed_cells(self) -> list[tuple[Any, ...]]:
        """In the new table's order, each as its row's number, the column, both values and the key."""
        self._rows(
            f"CREATE TABLE matched AS SELECT t.rowid AS old_row, {OTHER}.rowid AS new_row "
            f"FROM t JOIN {OTHER} ON {self._condition}"
        )
        joined = (
            f"matched JOIN t ON t.rowid = matched.old_row JOIN {OTHER} ON {OTHER}.rowid = matched.new_row"
        )
        changed = []
        for pair in self._compared:
            old, new = self._old_cell(pair[0]), f"{OTHER}.{quote_name(pair[1].name)}"
            cast = "" if pair[0].kind == pair[1].kind else "::VARCHAR"
            found = self._rows(
                f"SELECT matched.new_row, {old}, {new}, {self._key_cells(1, OTHER)} FROM {joined} "
                f"WHERE {old}{cast} IS DISTINCT FROM {new}{cast}"
            )
            changed += [(row, pair[1].name, *cells) for row, *cells in found]
        return sorted(changed, key=lambda cell: cell[0])


def _has_total(old: Column, new: Column, glossary: Glossary) -> bool:
    roles = {old.role, new.role}
    is_time = new.name not in glossary.roles and measures_time(new.name)
    is_amount = bool(roles & {"amount", "balance"}) and "rate" not in roles
    return old.kind == new.kind == "number" and is_amount and not is_time


def _factor(old: Column, new: Column, before: Table, after: Table) -> Decimal | None:
    """From the old unit to the new, if they convert. A unit that only one file states holds for both."""
    unit = own_unit(old, before)
    is_stated = unit and own_unit(new, after) and old.kind == new.kind == "number"
    return factor_into(unit, new, after) if is_stated else Decimal(1)


def _difference(old: Any, new: Any) -> Any:
    if not (is_number(old) and is_number(new)):
        return None
    if float in (type(old), type(new)):
        return float(new) - float(old)
    with localcontext(prec=_EXACT_DIGITS):
        return new - old if int is type(old) is type(new) else Decimal(new) - Decimal(old)


def _disagreements(before: Table, after: Table, key: Key) -> Iterator[Notice]:
    for old, new in tables.same_named(before, after):
        if (factor := _factor(old, new, before, after)) != 1:
            fate = "the old values are converted" if factor else "it is not compared"
            yield about(
                new.name, "units_differ", f"its unit was {old.unit!r} and is now {new.unit!r}, so {fate}"
            )
        if (is_row_counter(old) or is_row_counter(new)) and (old, new) not in key:
            yield about(new.name, "row_counter_skipped", "it numbers the rows, so it is not compared")
        if old.kind != new.kind and old.distinct and new.distinct:
            yield about(
                new.name,
                "types_differ",
                f"it was {old.kind} and is now {new.kind}, so it is compared as text",
            )


def _reply(old: Table, new: Table, key: Key, lines: Sequence[_Line], language: Language) -> Reply:
    texts = texts_for(language)
    rows = [
        (text(f"diff_{code}", language), *cells, column, before, after, _difference(before, after))
        for code, cells, column, before, after in lines
    ]
    names = [column.name for _, column in key]
    change, *others = (
        text(f"diff_{word}", language) for word in ("change", "column", "old", "new", "difference")
    )
    fields = [
        Field(change, "text", None, "category"),
        *(Field(column.name, column.kind, None, column.role) for _, column in key),
        Field(others[0], "text", None, "category"),
        *(Field(name, "number", None, "amount") for name in others[1:]),
    ]
    titles = {"old": texts.quote(tables.title(old)), "new": texts.quote(tables.title(new))}
    explanation = text("diff_matched", language, key=texts.listed(list(map(texts.quote, names))), **titles)
    notices = [
        *(notice for table in (old, new) for notice in tables.carried_notices(table, tables.title(table))),
        *_disagreements(old, new, key),
        Notice(
            "compared",
            f"Matched the rows by {', '.join(map(repr, names))}.",
            tuple(names),
            tables.files_detail(new),
        ),
    ]
    whole, both = Plan(steps=()), replace(old, notices=notices, report_date=None)
    outcome = laid_out(Outcome(whole, both, compile_plan(whole, both), rows), fields, rows)
    return Reply(
        "answer",
        language,
        "",
        [change, *names, *others],
        rows,
        explanation=f"1. {explanation}",
        outcome=outcome,
    )
