"""Reads the files that analysts have into a typed, described table."""

from tez.reading.opening import open_table, sheet_names

__all__ = ["open_table", "sheet_names"]
