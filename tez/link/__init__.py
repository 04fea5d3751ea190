"""Linking: which words of a question may be which columns and values."""

from tez.link.fields import Field
from tez.link.linker import Linker
from tez.link.links import Links, Literal, Mention

__all__ = ["Field", "Linker", "Links", "Literal", "Mention"]
