"""Excel and OpenDocument workbooks."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tez.errors import TezError
from tez.reading.archive import check_archive, is_open_document, open_document_merges
from tez.reading.cells import is_year, kind_of
from tez.reading.grid import HEAD_ROWS, LOADED, Grid, Span, load_rows
from tez.reading.header import find_header
from tez.reading.limits import check_width
from tez.reading.notices import listed
from tez.reading.percent_cells import excel_percents, open_document_percents
from tez.reading.workspace import Workspace
from tez.table import Notice
from tez.table.roles import names_identifier
from tez.table.vocabulary import word_list

# A sheet this much smaller than the largest is a cover or a legend.
_MINOR_SHEET = 0.5


def _open(path: Path) -> CalamineWorkbook:
    check_archive(path)
    try:
        # By content and not by name: exports often have the wrong extension.
        with path.open("rb") as file:
            return CalamineWorkbook.from_filelike(file)
    except CalamineError as error:
        raise TezError(f"it is damaged, protected by a password, or not a workbook ({error})") from error


def _worksheets(workbook: CalamineWorkbook) -> list[str]:
    """The visible ones, or all of them if none is."""
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    visible = [sheet for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    return [sheet.name for sheet in visible or sheets]


def list_sheets(path: Path) -> list[str]:
    with _open(path) as workbook:
        return _worksheets(workbook)


def load_workbook(workspace: Workspace, path: Path, sheet_name: str | None) -> Grid:
    is_ods = is_open_document(path)
    with _open(path) as workbook:
        try:
            sheet, notices = _choose_sheet(workbook, sheet_name, has_merges=not is_ods)
        except CalamineError as error:
            raise TezError(f"it is damaged ({error})") from error
    if sheet.start is None:
        raise TezError(f"sheet {sheet.name!r} is empty")
    check_width(sheet.width)
    workspace.report(LOADED / 2)
    top, left = sheet.start
    spans = open_document_merges(path, sheet.name) if is_ods else sheet.merged_cell_ranges
    merges = [
        ((first[0] - top, first[1] - left), (min(last[0] - top, sheet.height - 1), last[1] - left))
        for first, last in spans
        if 0 <= first[0] - top < sheet.height and 0 <= first[1] - left < sheet.width
    ]
    columns = list(zip(*sheet.to_python(preserve_errors=True), strict=True))
    numbers = frozenset(index for index, column in enumerate(columns) if float in map(type, column))
    texts = [_as_text(column) for column in columns]
    percents = (open_document_percents if is_ods else excel_percents)(path, sheet.name)
    for index, rows in (percents or {}).items():
        if index - left in numbers:
            _show_percents(columns[index - left], texts[index - left], (row - top for row in rows))
    _carry_labels_down(texts, merges)
    width = load_rows(workspace, zip(*texts, strict=True))
    return Grid(
        width,
        merges=merges,
        first_line=top + 1,
        is_sheet=True,
        stored_numbers=numbers,
        hides_formats=percents is None,
        notices=notices,
    )


def _as_text(cells: Sequence[Any]) -> list[str]:
    """Numbers as Excel shows them, to 15 digits."""
    return [
        cell.strip()
        if type(cell) is str
        else f"{cell:.15g}"
        if type(cell) is float
        else str(cell).lower()
        if type(cell) is bool
        else str(cell)
        for cell in cells
    ]


def _show_percents(cells: Sequence[Any], texts: list[str], rows: Iterable[int]) -> None:
    for row in rows:
        if 0 <= row < len(cells) and type(cells[row]) in (int, float):
            texts[row] = f"{cells[row] * 100:.15g}%"


def _carry_labels_down(columns: list[list[str]], merges: Sequence[Span]) -> None:
    """A label merged over several rows belongs to each of them. An amount is counted once."""
    tall = [(first, last[0]) for first, last in merges if last[0] > first[0]]
    if not tall:
        return
    names = find_header(list(zip(*(column[:HEAD_ROWS] for column in columns), strict=True)), merges).names
    for (row, index), last_row in tall:
        cell = columns[index][row]
        is_code = cell.isdigit() and cell.startswith("0") and cell != "0"
        if (
            kind_of(cell) != "number"
            or is_code
            or names_identifier(names[index])
            or _is_period(cell, names[index])
        ):
            columns[index][row : last_row + 1] = [cell] * (last_row + 1 - row)


def _is_period(cell: str, header: str) -> bool:
    return is_year(cell) and word_list("roles", "year").occurs_in(header)


def _table_size(sheet: CalamineSheet) -> float:
    """About how many cells stand in rows of two or more, favouring sheets with numbers."""
    head = sheet.to_python(nrows=HEAD_ROWS)
    rows = [[cell for cell in row if cell != ""] for row in head]
    cells = [cell for row in rows if len(row) > 1 for cell in row]
    size = (
        len(cells) + 2 * sum(not isinstance(cell, str) for cell in cells) + sum(map(bool, rows)) / HEAD_ROWS
    )
    return size * sheet.height / max(len(head), 1)


def _choose_sheet(
    workbook: CalamineWorkbook, wanted: str | None, has_merges: bool
) -> tuple[CalamineSheet, list[Notice]]:
    read = partial(workbook.get_sheet_by_name, load_merged_cells=has_merges)
    if wanted is not None:
        names = workbook.sheet_names
        close = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
        if not close and wanted == "0":  # any other position could be counted from 0 or from 1
            close = _worksheets(workbook)
        if not close:
            raise TezError(f"it has no sheet {wanted!r}; its sheets are {listed(names, 20)}")
        return read(wanted if wanted in names else close[0]), []
    if len(_worksheets(workbook)) == 1:
        return read(_worksheets(workbook)[0]), []
    sizes: dict[str, float] = {}
    kept: list[CalamineSheet] = []
    for name in _worksheets(workbook):
        kept.append(read(name))
        sizes[name] = _table_size(kept[-1])
        kept = [sheet for sheet in kept if sizes[sheet.name] >= _MINOR_SHEET * max(sizes.values())]
    if not any(sizes.values()):
        raise TezError("it is empty")
    chosen = kept[0]
    others = [name for name, size in sizes.items() if size and name != chosen.name]
    message = f"Read sheet {chosen.name!r} only; the workbook also has {listed(others, 10)}."
    return chosen, [Notice("sheet_chosen", message, details={"sheet": chosen.name})] if others else []
