"""Questions that people wrote, with their SQL turned into plans and a small table made for each."""

from tez.training.corpora.load import load_corpora
from tez.training.corpora.sql import sql_to_notation

__all__ = ["load_corpora", "sql_to_notation"]
