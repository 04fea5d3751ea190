"""A reply as text, or as a file."""

from tez.export.files import SUFFIXES, check_target, export_reply
from tez.export.text import TextFormat, render, write_text

__all__ = ["SUFFIXES", "TextFormat", "check_target", "export_reply", "render", "write_text"]
