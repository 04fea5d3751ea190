"""A reply as text, or as a file."""

from tez.export.files import SUFFIXES, check_target, export_reply, export_workbook
from tez.export.text import TextFormat, render, write_text

__all__ = [
    "SUFFIXES",
    "TextFormat",
    "check_target",
    "export_reply",
    "export_workbook",
    "render",
    "write_text",
]
