"""Month-end work: making one table of several before a question, and laying out results after."""

from tez.monthend.crosstab import can_crosstab, crosstab
from tez.monthend.diff import diff
from tez.monthend.keys import KeyNeeded
from tez.monthend.pack import Pack, SavedAnswer, load_pack, run_pack, save_answer

__all__ = [
    "KeyNeeded",
    "Pack",
    "SavedAnswer",
    "can_crosstab",
    "crosstab",
    "diff",
    "load_pack",
    "run_pack",
    "save_answer",
]
