"""The sizes past which a file is refused, set well above what analysts bring."""

from tez.errors import TezError

MAX_COLUMNS = 2_000
MAX_CELL_CHARACTERS = 1_000_000
MAX_ROW_BYTES = 4_000_000
MAX_UNPACKED_BYTES = 2_000_000_000
MAX_SHEET_CELLS = 50_000_000  # from a sheet's first value to its last, empty cells included


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise TezError(f"it has {columns:,} columns, and the limit is {MAX_COLUMNS:,}")
