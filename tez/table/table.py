"""A described table: its data in DuckDB, and what is known about its columns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from pathlib import Path

from duckdb import DuckDBPyConnection

from tez.errors import TezError
from tez.table.glossary import Glossary
from tez.table.profile import Profile, profile_columns
from tez.table.roles import flag_cells, holds_currencies, is_stock, role_of, takes_title_unit
from tez.table.schema import Column, Notice, Role
from tez.table.timeline import find_snapshot_column, latest_date
from tez.table.units import scale_of, unit_in

NO_GLOSSARY = Glossary()
_LISTED_NUMBER_ROLES = ("code", "flag", "identifier")


@dataclass(frozen=True)
class Findings:
    """What reading a file learned that its cells no longer show."""

    source: Path | None = None
    notices: Sequence[Notice] = ()
    doubts: Mapping[str, Notice] = field(default_factory=dict)  # by column
    units: Mapping[str, str] = field(default_factory=dict)  # by column, from signs in the cells
    title_unit: str | None = None
    report_date: date | None = None
    release: Callable[[], None] | None = None  # frees the connection and whatever else reading holds


@dataclass(frozen=True, eq=False)
class Table:
    """The data is table `t` of `connection`, and its rowid is the order of the rows."""

    name: str
    connection: DuckDBPyConnection = field(repr=False)
    columns: tuple[Column, ...] = field(repr=False)
    row_count: int
    notices: list[Notice]
    glossary: Glossary = field(repr=False)
    report_date: date | None
    snapshot_column: str | None  # the date or year on which the same entities repeat
    _profiles: Sequence[Profile] = field(repr=False)
    _findings: Findings = field(repr=False)

    @property
    def source(self) -> Path | None:
        return self._findings.source

    @cached_property
    def column_roles(self) -> dict[str, Role]:
        return {column.name: column.role for column in self.columns}

    def column(self, name: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        raise TezError(f"The table has no column {name!r}")

    def with_glossary(self, glossary: Glossary) -> Table:
        """The same data, described anew. The [reading] section takes effect only when a file is opened."""
        return _assemble(self.connection, self.name, self.row_count, self._profiles, glossary, self._findings)

    def with_report_date(self, day: date) -> Table:
        """The user's own date, after which the title's is no longer announced."""

        def kept(notices: Sequence[Notice]) -> list[Notice]:
            return [notice for notice in notices if notice.code != "title_date"]

        findings = replace(self._findings, report_date=day, notices=kept(self._findings.notices))
        return replace(self, report_date=day, notices=kept(self.notices), _findings=findings)

    def close(self) -> None:
        (self._findings.release or self.connection.close)()


def describe(
    connection: DuckDBPyConnection,
    name: str,
    glossary: Glossary = NO_GLOSSARY,
    report_date: date | None = None,
    findings: Findings | None = None,
) -> Table:
    """Describes a connection that already has a typed table `t`."""
    findings = findings or Findings()
    findings = replace(findings, report_date=report_date or findings.report_date)
    return _assemble(connection, name, *profile_columns(connection), glossary, findings)


def _assemble(
    connection: DuckDBPyConnection,
    name: str,
    row_count: int,
    profiles: Sequence[Profile],
    glossary: Glossary,
    findings: Findings,
) -> Table:
    notices = list(findings.notices)
    names = {profile.name for profile in profiles}
    if absent := sorted(glossary.named_columns() - names):
        listed = ", ".join(map(repr, absent))
        message = f"The glossary's entries for {listed} were skipped: the table has no such column."
        notices.append(Notice("glossary_column_absent", message, tuple(absent)))
        glossary = glossary.restricted_to(names)
    columns = [_column(profile, row_count, glossary, findings) for profile in profiles]
    snapshot = find_snapshot_column(connection, columns, row_count)
    if snapshot:
        columns = [replace(each, role="balance") if _is_balance(each, glossary) else each for each in columns]
    report_date = findings.report_date or latest_date(columns)
    return Table(
        name,
        connection,
        tuple(columns),
        row_count,
        notices,
        glossary,
        report_date,
        snapshot,
        profiles,
        findings,
    )


def _is_balance(column: Column, glossary: Glossary) -> bool:
    headers = (column.name, *glossary.columns.get(column.name, ()))
    return column.role == "amount" and column.name not in glossary.roles and is_stock(headers)


def _column(profile: Profile, row_count: int, glossary: Glossary, findings: Findings) -> Column:
    name, is_number = profile.name, profile.kind == "number"
    unit = glossary.units.get(name) or ((unit_in(name) or findings.units.get(name)) if is_number else None)
    role = glossary.roles.get(name) or role_of(profile, unit, glossary)
    if unit is None and findings.title_unit and role in ("amount", "balance"):
        unit = findings.title_unit if takes_title_unit(name, findings.title_unit) else None
    is_listed = profile.kind == "text" or (is_number and role in _LISTED_NUMBER_ROLES)
    return Column(
        name=name,
        kind=profile.kind,
        role=role,
        distinct=profile.distinct,
        missing=row_count - profile.filled,
        minimum=profile.minimum,
        maximum=profile.maximum,
        values=profile.values if is_listed else (),
        unit=unit,
        scale=scale_of(unit),
        has_time=profile.has_time,
        flag=flag_cells(profile) if role == "flag" else None,
        is_currency=holds_currencies(profile, (name, *glossary.columns.get(name, ()))),
        doubt=findings.doubts.get(name),
    )
