"""What stacking, looking up, unpivoting and comparing share.

Each file is read into a sealed database of its own. One of them becomes the host: the others are
copied into it, and its table `t` is then replaced.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date

from tez.export.sources import FILES, table_files
from tez.table import Column, Findings, Glossary, Notice, Table, describe, quote_name
from tez.table.vocabulary import fold

_BATCH_CELLS = 1_000_000


def title(table: Table) -> str:
    return table.source.name if table.source else table.name


def scalar(host: Table, sql: str) -> int:
    return int(host.connection.execute(sql).fetchall()[0][0] or 0)


def name_key(name: str) -> str:
    """The same for headers that differ only in case, spaces or apostrophes."""
    return "".join(fold(name).replace("_", " ").split())


def same_named(left: Table, right: Table) -> list[tuple[Column, Column]]:
    """Pairs of columns, in the left table's order. An exact name wins over a loose one."""
    exact = {column.name: column for column in right.columns}
    taken = {column.name for column in left.columns}
    loose = {name_key(column.name): column for column in right.columns if column.name not in taken}
    pairs = ((each, exact.get(each.name) or loose.pop(name_key(each.name), None)) for each in left.columns)
    return [(column, other) for column, other in pairs if other]


def copy_into(host: Table, table: Table, name: str) -> None:
    """Through text, which keeps every digit."""
    described = table.connection.execute("DESCRIBE t").fetchall()
    columns = [(quote_name(column), sql_type) for column, sql_type, *_ in described]
    host.connection.execute(f"CREATE TABLE {name} ({', '.join(map(' '.join, columns))})")
    texts = ", ".join(f"{column}::VARCHAR" for column, _ in columns)
    cells = ", ".join(f"cells[{place}]::{sql_type}" for place, (_, sql_type) in enumerate(columns, 1))
    size = _BATCH_CELLS // len(columns)
    for start in range(0, table.row_count, size):
        batch = table.connection.execute(
            f"SELECT to_json(list([{texts}] ORDER BY rowid)) FROM t WHERE rowid >= ? AND rowid < ?",
            [start, start + size],
        ).fetchall()[0]
        host.connection.execute(
            f"""INSERT INTO {name} SELECT {cells}
                FROM (SELECT unnest(from_json(?, '[["VARCHAR"]]')) AS cells)""",
            batch,
        )


def replace_rows(host: Table, select: str, used: Iterable[str] = ()) -> None:
    """Makes `select` the host's table, and drops the copies that it `used`."""
    host.connection.execute(f"CREATE TABLE next_t AS {select}")
    for name in {"t", *used}:
        host.connection.execute(f"DROP TABLE {name}")
    host.connection.execute("ALTER TABLE next_t RENAME TO t")


def described_anew(
    host: Table,
    columns: Sequence[Column],
    glossary: Glossary,
    notices: Sequence[Notice],
    report_date: date | None,
) -> Table:
    """After `replace_rows`. `columns` bring the units and doubts that the cells no longer show."""
    findings = Findings(
        source=host.source,
        notices=notices,
        doubts={column.name: column.doubt for column in columns if column.doubt},
        units={column.name: column.unit for column in columns if column.unit},
        release=host.close,
    )
    return describe(host.connection, host.name, glossary, report_date, findings)


def carried_notices(table: Table, label: str = "") -> Iterator[Notice]:
    """A part's notices, but for what its glossary lacks: another part may bring those columns."""
    for notice in table.notices:
        if notice.code != "glossary_column_absent":
            yield replace(notice, message=f"{label}: {notice.message}") if label else notice


def stated_date(table: Table) -> date | None:
    """The report date that the file's title gives."""
    stated = (notice.details["date"] for notice in table.notices if notice.code == "title_date")
    return max(map(date.fromisoformat, stated), default=None)


def files_detail(*tables: Table) -> dict[str, str]:
    return {FILES: "\n".join(str(path) for table in tables for path in table_files(table))}
