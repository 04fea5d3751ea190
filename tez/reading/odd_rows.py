"""Finds the rows under the header that may not be data: notes, repeated headers and totals."""

from dataclasses import dataclass

from tez.reading.cells import kind_of
from tez.reading.footnotes import find_footnotes, says_total
from tez.reading.grid import Row, all_empty, fetch_rows
from tez.reading.header import Header, filled, misfits
from tez.reading.workspace import Workspace
from tez.table.sql import quote_text
from tez.table.vocabulary import data_file, word_list

_TAIL_ROWS = 40
# In a longer table, only rows with an empty cell or near an end are searched for labels.
_SEARCHED_WHOLE = 100_000
_MAX_SUSPECTS = 100_000


@dataclass(frozen=True)
class Suspect:
    """A row that may be a total."""

    number: int
    cells: Row
    label_columns: tuple[int, ...]  # where it says so; nowhere for a row of bare numbers
    has_gaps: bool  # it lacks what rows of data have, or has a label among numbers or dates

    @property
    def label(self) -> str:
        return self.cells[self.label_columns[0]] if self.label_columns else ""


@dataclass(frozen=True)
class OddRows:
    notes: dict[int, Row]
    repeated_headers: list[int]
    suspects: list[Suspect]
    parts: dict[int, tuple[int, str]]  # "of which" rows, each with its label's column and text


def _label_pattern() -> str:
    """For DuckDB: loose, since Python looks again at what it finds."""
    words = data_file("cells")
    spellings = {
        "е": "[её]",
        "у": "[уў]",
        "к": "[кқ]",
        "г": "[гғ]",
        "х": "[хҳ]",
        "o": "o.?",
        "g": "g.?",
        " ": "[ .-]*",
    }

    def any_of(*subjects: str) -> str:
        entries = [entry for subject in subjects for entry in words[subject]]
        return "|".join("".join(spellings.get(letter, letter) for letter in entry) for entry in entries)

    return f"^[ *(-]*(?:{any_of('total', 'summary', 'part')})|[ (-](?:{any_of('total')})[ :.*)]*$"


def find_odd_rows(workspace: Workspace, header: Header, row_count: int, is_report: bool) -> OddRows:
    """`is_report` says that the file was laid out for people, so a lone cell may be a heading."""
    top, last = workspace.rows("SELECT min(rowid), max(rowid) FROM grid")[0]
    tail = fetch_rows(workspace, f"WHERE rowid > {last - _TAIL_ROWS} ORDER BY rowid")
    found: dict[int, Row] = {}
    for condition in _searches(header, row_count, last, is_report):
        found |= fetch_rows(workspace, f"WHERE {condition} LIMIT {_MAX_SUSPECTS}")
    usual = _usually_filled(workspace, header)
    notes = find_footnotes(tail, header)
    has_sections = is_report and header.usual_fill > 2 and top in found and len(filled(found[top])) == 1
    suspects: list[Suspect] = []
    repeats, parts = [], {}
    for number, row in sorted(found.items()):
        first = next((index for index, cell in enumerate(row) if kind_of(cell) == "text"), None)
        if row in header.rows and len(filled(row)) > 1:
            repeats.append(number)
        if first is None or number in notes or row in header.rows:
            continue
        gaps = {header.kinds[index] for index in usual if not row[index]}
        is_misplaced = misfits(row, header.kinds) > 0
        has_numbers = any(kind_of(cell) == "number" for cell in row)
        labels = tuple(index for index, cell in enumerate(row) if says_total(cell))
        is_part = word_list("cells", "part").starts(row[first])
        follows_total = bool(suspects) and suspects[-1].number == number - 1 and number in tail
        stands_out = is_misplaced or follows_total or (gaps and is_report) or "date" in gaps
        is_heading = is_misplaced or is_part or labels or row[first].endswith(":") or has_sections
        if is_part and has_numbers:
            parts[number] = first, row[first]
        elif labels and has_numbers:
            suspects.append(Suspect(number, row, labels, (is_misplaced or bool(gaps)) and first in labels))
        elif (stands_out and word_list("cells", "summary").starts(row[first])) or (
            is_heading and len(filled(row)) == 1 < header.usual_fill
        ):
            notes[number] = row
    if sum(not suspect.has_gaps for suspect in suspects) * 2 > row_count:  # a value like any other
        suspects = [suspect for suspect in suspects if suspect.has_gaps]
    ends = {top, max(tail.keys() - notes.keys() - {suspect.number for suspect in suspects}, default=top)}
    suspects += _bare_rows(workspace, header, usual, ends, row_count)
    return OddRows(notes, repeats, sorted(suspects, key=lambda suspect: suspect.number), parts)


def _bare_rows(
    workspace: Workspace, header: Header, usual: list[int], ends: set[int], row_count: int
) -> list[Suspect]:
    """Rows of numbers with no label, if the table starts or ends with one, as it would with a total."""
    labels = usual or [index for index, kind in enumerate(header.kinds) if kind != "empty"][:1]
    is_bare = all_empty(labels)
    if not any(fetch_rows(workspace, f"WHERE rowid = {end} AND {is_bare}") for end in ends):
        return []
    rows = fetch_rows(workspace, f"WHERE {is_bare} LIMIT {_MAX_SUSPECTS}")
    bare = {number: row for number, row in rows.items() if all(kind_of(cell) != "text" for cell in row)}
    return (
        [Suspect(number, row, (), has_gaps=False) for number, row in bare.items()]
        if len(bare) * 2 < row_count
        else []
    )


def _searches(header: Header, row_count: int, last: int, is_report: bool) -> list[str]:
    """Conditions to run one by one, so that DuckDB can skip the blocks that none applies to."""
    cells = [f"c{index}" for index in range(len(header.names))]
    used = [cell for cell, kind in zip(cells, header.kinds, strict=True) if kind != "empty"] or cells
    # A label stands in a column of text, or in one of the first columns whatever they hold.
    texts = [cell for cell, kind in zip(cells, header.kinds, strict=True) if kind == "text"]
    searched = dict.fromkeys(used[:2] + texts[:6])
    pattern = quote_text(_label_pattern())
    says_so = f"list_bool_or([regexp_matches(lower(cell), {pattern}) FOR cell IN [{', '.join(searched)}]])"
    has_gap = " OR ".join(f"{cell} IS NULL" for cell in used)
    places = [has_gap, f"rowid < {header.body_row + _TAIL_ROWS}", f"rowid > {last - _TAIL_ROWS}"]
    tests = [f"({place}) AND {says_so}" for place in places] if row_count > _SEARCHED_WHOLE else [says_so]
    for row in header.rows:
        named = [
            f"{cell} = {quote_text(text)}"
            for cell, text in zip(cells, row, strict=True)
            if text and "\0" not in text
        ]
        tests.append(f"({' AND '.join(named[:3]) or 'false'})")
    if header.usual_fill > 1 and (is_report or row_count <= _SEARCHED_WHOLE):
        tests.append(f"({has_gap}) AND concat({', '.join(cells)}) = coalesce({', '.join(used[:2])})")
    return tests


def _usually_filled(workspace: Workspace, header: Header) -> list[int]:
    """The columns of labels that nearly every row with numbers fills."""
    numbers = [f"c{index}" for index, kind in enumerate(header.kinds) if kind == "number"]
    labels = [index for index, kind in enumerate(header.kinds) if kind in ("text", "date")]
    if not labels:
        return []
    shares = ", ".join(f"count(c{index}) / count(*)" for index in labels)
    has_numbers = f"coalesce({', '.join(numbers)}) IS NOT NULL" if numbers else "true"
    found = workspace.rows(f"SELECT {shares} FROM (FROM grid WHERE {has_numbers} LIMIT 10000)")[0]
    return [index for index, share in zip(labels, found, strict=True) if share >= 0.5]
