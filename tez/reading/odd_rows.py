"""Finds the rows under the header that may not be data: notes, repeated headers and totals."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tez.reading.cells import kind_of
from tez.reading.grid import Row, fetch_rows
from tez.reading.header import WIDE, Header, filled, misfits
from tez.reading.workspace import Workspace
from tez.table.sql import quote_text
from tez.table.vocabulary import data_file, word_list

_TAIL_ROWS = 40
# In a longer table, only rows with an empty cell or near an end are searched for labels.
_SEARCHED_WHOLE = 200_000
_MAX_SUSPECTS = 100_000
_LONGEST_LABEL = 100
_NOTE_MARK = re.compile(r"[*¹²³#©`_]|\d\)|\(?\d+ rows?\b|-{3}")
_SENTENCE_WORDS = 6


@dataclass(frozen=True)
class Suspect:
    """A row that may be a total."""

    number: int
    cells: Row
    label_columns: tuple[int, ...]  # where it says so; nowhere for a last row of bare numbers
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
    spellings = {"е": "[её]", "у": "[уў]", "к": "[кқ]", "г": "[гғ]", "х": "[хҳ]", "o": "o\\PL?", "g": "g\\PL?", " ": "\\PL*"}

    def any_of(*subjects: str) -> str:
        entries = [entry for subject in subjects for entry in words[subject]]
        return "|".join("".join(spellings.get(letter, letter) for letter in entry) for entry in entries)

    return f"(?i)^\\PL*(?:{any_of('total', 'summary', 'part')})(?:\\PL|$)|\\PL(?:{any_of('total')})\\PL*$"


def _says_total(cell: str) -> bool:
    totals = word_list("cells", "total")
    return len(cell) <= _LONGEST_LABEL and (totals.starts(cell) or totals.ends(cell))


def find_odd_rows(workspace: Workspace, header: Header, row_count: int, is_report: bool) -> OddRows:
    """`is_report` says that the file was laid out for people, so a lone cell is a heading and not a record."""
    last = workspace.rows("SELECT max(rowid) FROM grid")[0][0]
    tail = fetch_rows(workspace, f"WHERE rowid > {last - _TAIL_ROWS} ORDER BY rowid")
    found = fetch_rows(workspace, f"WHERE {_search_sql(header, row_count, last, is_report)} LIMIT {_MAX_SUSPECTS}")
    repeats = [number for number, row in found.items() if row in header.rows and len(filled(row)) > 1]
    usual = _usually_filled(workspace, header) if found or not all(tail[last]) else []
    notes = _footnotes(tail, header)
    suspects, parts = [], {}
    for number, row in sorted(found.items()):
        if row in header.rows or not any(row):
            continue
        first = next((index for index, cell in enumerate(row) if kind_of(cell) == "text"), None)
        has_gaps = misfits(row, header.kinds) > 0 or any(not row[index] for index in usual)
        has_numbers = any(kind_of(cell) == "number" for cell in row)
        labels = tuple(index for index, cell in enumerate(row) if _says_total(cell))
        if first is None or number in notes:
            continue
        if word_list("cells", "part").starts(row[first]):
            if has_numbers:
                parts[number] = first, row[first]
            elif len(filled(row)) == 1:
                notes[number] = row
        elif labels and has_numbers:
            suspects.append(Suspect(number, row, labels, has_gaps and first in labels))
        elif (word_list("cells", "summary").starts(row[first]) and has_gaps) or (
            len(filled(row)) == 1 and _is_heading(row, first, header, number == header.body_row, is_report)
        ):
            notes[number] = row
    if sum(not suspect.has_gaps for suspect in suspects) * 2 > row_count:  # a value like any other
        suspects = [suspect for suspect in suspects if suspect.has_gaps]
    final = max(tail.keys() - notes.keys(), default=None)
    if final is not None and usual and all(kind_of(cell) == "number" for cell in filled(tail[final])):
        suspects.append(Suspect(final, tail[final], (), has_gaps=not any(tail[final][index] for index in usual)))
    return OddRows(notes, repeats, [each for each in suspects if each.label or each.has_gaps], parts)


def _search_sql(header: Header, row_count: int, last: int, is_report: bool) -> str:
    cells = [f"c{index}" for index in range(len(header.names))]
    used = [cell for cell, kind in zip(cells, header.kinds, strict=True) if kind != "empty"] or cells
    # A label stands in a column of text, or in one of the first columns whatever they hold.
    texts = [cell for cell, kind in zip(cells, header.kinds, strict=True) if kind == "text"]
    searched = dict.fromkeys(used[:2] + texts[:6])
    pattern = quote_text(_label_pattern())
    says_so = f"list_bool_or([regexp_matches(cell, {pattern}) FOR cell IN [{', '.join(searched)}]])"
    if row_count > _SEARCHED_WHOLE:
        is_odd = " OR ".join(f"{cell} IS NULL" for cell in used)
        near_end = f"rowid < {header.body_row + _TAIL_ROWS} OR rowid > {last - _TAIL_ROWS}"
        says_so = f"CASE WHEN {is_odd} OR {near_end} THEN {says_so} END"
    tests = [says_so]
    for row in header.rows:
        named = [f"{cell} = {quote_text(text)}" for cell, text in zip(cells, row, strict=True) if text and "\0" not in text]
        tests.append(f"({' AND '.join(named[:3]) or 'false'})")
    if header.usual_fill > 1 and (is_report or row_count <= _SEARCHED_WHOLE):
        tests.append(f"concat({', '.join(cells)}) = coalesce({', '.join(used[:2])})")
    return " OR ".join(tests)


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


def _is_heading(row: Row, index: int, header: Header, is_first: bool, is_report: bool) -> bool:
    """Whether a row's only cell heads a section, rather than being a record with no values."""
    if misfits(row, header.kinds) or row[index].endswith(":") or _says_total(row[index]):
        return True
    return is_report and header.usual_fill > 2 and (is_first or header.kinds.count("number") < header.usual_fill - 1)


def _footnotes(tail: dict[int, Row], header: Header) -> dict[int, Row]:
    """The narrow rows at the end, from the first one that shows the table to be over."""
    numbers = list(tail)
    start = len(numbers)
    while start > 0 and not _is_record(tail[numbers[start - 1]], header):
        start -= 1
    for position in range(start, len(numbers)):
        number = numbers[position]
        above = tail.get(number - 1)
        is_after_end = position > 0 and (above is None or any(map(_says_total, above)))
        if _is_note(tail[number], header, is_after_end):
            return {each: tail[each] for each in numbers[position:] if not _is_total(tail[each])}
    return {}


def _is_total(row: Row) -> bool:
    return any(map(_says_total, row)) and any(kind_of(cell) == "number" for cell in row)


def _is_record(row: Row, header: Header) -> bool:
    pairs: Sequence[tuple[str, str]] = list(zip(row, header.kinds, strict=True))
    values = sum(kind in ("number", "date") and kind_of(cell) in (kind, "missing") for cell, kind in pairs)
    if len(filled(row)) >= header.usual_fill and header.usual_fill > 2:
        return values > 0 or not misfits(row, header.kinds)
    if misfits(row, header.kinds) or word_list("cells", "note").starts(next(iter(filled(row)), "")):
        return False
    return values > 0 or len(filled(row)) >= max(WIDE * header.usual_fill, min(header.usual_fill, 2))


def _is_note(row: Row, header: Header, is_after_end: bool) -> bool:
    first = next(iter(filled(row)), "")
    if _is_total(row) or kind_of(first) != "text":
        return False
    is_marked = word_list("cells", "note").starts(first) or _NOTE_MARK.match(first) is not None
    if len(filled(row)) >= header.usual_fill:
        return is_after_end or (":" in first and is_marked)
    is_prose = ":" in first or len(first.split()) >= _SENTENCE_WORDS
    return is_after_end or is_marked or is_prose or misfits(row, header.kinds) > 0
