"""Turns the grid into table `t`: the rows that are data, under their names and with their types."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from tez.errors import TezError
from tez.reading.columns import type_columns
from tez.reading.figures import Figures, summable
from tez.reading.grid import HEAD_ROWS, Grid, all_empty, fetch_rows, row_numbers
from tez.reading.header import Header, filled, find_header, named_header, unique_names
from tez.reading.hidden_totals import find_hidden_totals
from tez.reading.notices import counted, doubt, listed
from tez.reading.odd_rows import OddRows, find_odd_rows
from tez.reading.text_columns import is_among
from tez.reading.titles import title_date, title_unit
from tez.reading.totals import confirm_totals
from tez.reading.typed import RawColumn, TypedColumn
from tez.reading.workspace import Workspace
from tez.table import ColumnReading, Findings, Glossary, Notice, quote_name

BUILT = 0.9


def build_table(workspace: Workspace, grid: Grid, glossary: Glossary, defaults: ColumnReading) -> Findings:
    return _Builder(workspace, grid, notices=list(grid.notices)).build(glossary, defaults)


@dataclass
class _Builder:
    workspace: Workspace
    grid: Grid
    notices: list[Notice]
    doubts: dict[str, Notice] = field(default_factory=dict)
    row_count: int = 0

    def build(self, glossary: Glossary, defaults: ColumnReading) -> Findings:
        header = self._cut_header()
        raw = self._name_columns(header, glossary, defaults)
        are_totals_settled = self._drop_listed_totals(raw)
        odd = self._drop_notes(header) if self.grid.names is None else OddRows({}, [], [], {})
        columns = self._drop_totals(self._with_values(raw, header), odd)
        self._create(columns)
        if not are_totals_settled:
            self._doubt_hidden_totals(columns, odd)
        for column in columns:
            self.notices += [*column.notices, *([column.doubt] if column.doubt else [])]
        unit, day = title_unit(header.titles), title_date(header.titles)
        if unit:
            self._tell("title_unit", f"Amounts are in {unit!r}, as the title says.", unit=unit)
        if day:
            self._tell("title_date", f"The report date is {day}, as the title says.", date=str(day))
        return Findings(
            notices=self.notices,
            doubts=self.doubts | {column.raw.name: column.doubt for column in columns if column.doubt},
            units={column.raw.name: column.unit for column in columns if column.unit},
            title_unit=unit,
            report_date=day,
        )

    def _tell(self, code: str, message: str, **details: str) -> None:
        self.notices.append(Notice(code, message, details=details))

    def _delete(self, condition: str) -> int:
        deleted: int = self.workspace.rows(f"DELETE FROM grid WHERE {condition}")[0][0]
        self.row_count -= deleted
        if not self.row_count:
            raise TezError("it has a header but no data rows")
        return deleted

    def _delete_rows(self, numbers: Collection[int]) -> None:
        if numbers:
            self._delete(f"rowid IN {row_numbers(numbers)}")

    def _cut_header(self) -> Header:
        grid = self.grid
        self.row_count = self.workspace.rows("SELECT count(*) FROM grid")[0][0]
        head = list(fetch_rows(self.workspace, f"LIMIT {HEAD_ROWS}").values())
        if grid.names is not None:
            self._delete("false")
            return named_header(grid.names, head)
        if self.row_count == len(head) and not any(map(any, head)):
            raise TezError("it is empty")
        header = find_header(head, grid.merges)
        self._delete(f"rowid < {header.body_row}")
        self._delete(all_empty(range(grid.width)))
        if header.titles:
            message = (
                f"Skipped {counted(len(header.titles), 'line')} above the table: {listed(header.titles)}."
            )
            self._tell(
                "titles_skipped", message, count=str(len(header.titles)), examples=listed(header.titles)
            )
        if not header.rows:
            self._tell("no_header", "The file has no header row, so its columns are numbered.")
        elif len(header.rows) - header.is_numbered > 1:
            self._tell(
                "header_joined", "The header has several rows, which were joined into the columns' names."
            )
        if header.is_numbered:
            self._tell("numbering_skipped", "Skipped the row that numbers the columns.")
        return header

    def _name_columns(self, header: Header, glossary: Glossary, defaults: ColumnReading) -> list[RawColumn]:
        columns = []
        for index, name in enumerate(unique_names(header.names)):
            own = glossary.reading.get(name, defaults).model_dump(exclude_none=True)
            stores = index in self.grid.stored_numbers, index in self.grid.stored_text
            columns.append(
                RawColumn(index, name, defaults.model_copy(update=own), *stores, self.grid.hides_formats)
            )
        return columns

    def _with_values(self, columns: Sequence[RawColumn], header: Header) -> list[RawColumn]:
        """Without the columns that have neither a name nor a value."""
        named_cells = max(self.grid.head_lengths[header.first_row : header.body_row], default=self.grid.width)
        kept = []
        for column in columns:
            given = " ".join(header.names[column.index].split())
            if not given:
                first = self.workspace.rows(f"SELECT min(rowid) FROM grid WHERE {column.cell} IS NOT NULL")[
                    0
                ][0]
                if first is None:
                    continue
                if column.index >= named_cells:
                    raise TezError(
                        f"row {first + self.grid.first_line} has more cells than the header's {named_cells};"
                        f" a cell that holds {self.grid.delimiter!r} must be in quotes"
                    )
            if given != column.name and header.rows:
                message = f"Column {column.index + 1} had no name of its own, and is called {column.name!r}."
                self.notices.append(Notice("column_renamed", message, (column.name,)))
            kept.append(column)
        return kept

    def _drop_listed_totals(self, columns: Sequence[RawColumn]) -> bool:
        """Whether the glossary settles which rows are totals. Labels that the file lacks do not."""
        is_settled = any(column.settings.totals == () for column in columns)
        for column in columns:
            if labels := column.settings.totals:
                count = self._delete(is_among(column.cell, labels))
                message = (
                    f"Left out {counted(count, 'row')} that the glossary calls totals: {listed(labels)}."
                )
                self._tell("totals_skipped", message, count=str(count), examples=listed(labels))
                is_settled |= count > 0
        return is_settled

    def _drop_notes(self, header: Header) -> OddRows:
        odd = find_odd_rows(self.workspace, header, self.row_count, self.grid.is_sheet or bool(header.titles))
        self._delete_rows([*odd.notes, *odd.repeated_headers])
        if odd.notes:
            examples = listed(" ".join(filled(row)) for _, row in sorted(odd.notes.items()))
            message = f"Skipped {counted(len(odd.notes), 'line')} of notes or headings: {examples}."
            self._tell("notes_skipped", message, count=str(len(odd.notes)), examples=examples)
        if odd.repeated_headers:
            self._tell(
                "headers_skipped",
                f"Skipped {counted(len(odd.repeated_headers), 'row')} repeating the header.",
            )
        return odd

    def _type(self, columns: Sequence[RawColumn], without: Collection[int] = ()) -> list[TypedColumn]:
        condition = f"WHERE rowid NOT IN {row_numbers(without)}" if without else ""
        self.workspace.connection.execute(f"CREATE OR REPLACE VIEW body AS FROM grid {condition}")
        return type_columns(self.workspace, columns, self.grid.delimiter)

    def _drop_totals(self, raw: Sequence[RawColumn], odd: OddRows) -> list[TypedColumn]:
        """A total's label would spoil its column's type, so types are first found without the suspects."""
        settled = {column.index for column in raw if column.settings.totals == ()}
        suspects = [suspect for suspect in odd.suspects if not settled & set(suspect.label_columns)]
        columns = self._type(raw, without=[suspect.number for suspect in suspects])
        if not suspects:
            return columns
        totals = [suspect for suspect in suspects if suspect.has_gaps and suspect.label]
        if summable(columns):
            figures = Figures(self.workspace, "grid", columns, self.row_count)
            totals, notices = confirm_totals(figures, suspects, list(odd.parts), self.grid.first_line)
            self.notices += notices
        elif totals:
            labels = listed(total.label for total in totals)
            self._tell(
                "totals_skipped", f"Left out totals: {labels}.", count=str(len(totals)), examples=labels
            )
        self._delete_rows([total.number for total in totals])
        return columns if len(totals) == len(suspects) else self._type(raw)

    def _doubt_hidden_totals(self, columns: Sequence[TypedColumn], odd: OddRows) -> None:
        if not summable(columns) or all(column.kind != "text" for column in columns):
            return
        if found := find_hidden_totals(self.workspace, columns, self.row_count):
            name, texts = found
            cause = f"the numbers of {listed(texts)} are the sum of other rows, which would be counted twice"
        elif odd.parts:
            index, texts = next(iter(odd.parts.values()))[0], [text for _, text in odd.parts.values()]
            name = next(column.raw.name for column in columns if column.raw.index == index)
            cause = f"rows such as {listed(texts)} are parts of other rows, and would be counted twice"
        else:
            return
        amounts = tuple(column.raw.name for column in columns if column.kind == "number")
        notice = doubt(
            name, "hidden_totals", cause, "totals", list(dict.fromkeys(texts)), [], examples=listed(texts)
        )
        self.notices.append(replace(notice, columns=(name, *amounts)))
        self.doubts = dict.fromkeys(amounts, self.notices[-1])

    def _create(self, columns: Sequence[TypedColumn]) -> None:
        split = [(f"{each.raw.name} currency", each.currency_sql) for each in columns if each.currency_sql]
        named = [(column.raw.name, column.sql) for column in columns] + split
        names = unique_names([name for name, _ in named])
        # Named apart from the cells, so that a column called c1 cannot shadow one.
        cells, aliases = ", ".join(sql for _, sql in named), ", ".join(map(quote_name, names))
        self.workspace.run_long(
            f"CREATE TABLE t AS FROM (SELECT {cells} FROM grid) typed({aliases})", until=BUILT
        )
        self.workspace.connection.execute("DROP VIEW body; DROP TABLE grid; DROP TABLE IF EXISTS spellings")
