"""What the analyst taught and confirmed, and how it reaches the next question."""

from tez.memory.case import Case, Verdict
from tez.memory.codes import unexplained_codes
from tez.memory.export import Exported, export_suite
from tez.memory.lessons import Lesson
from tez.memory.memory import Memory, read_with_memory
from tez.memory.stats import Stats, Tally
from tez.memory.store import CaseStore
from tez.memory.suggestions import UnknownWord
from tez.memory.tutor import Taught, Tutor

__all__ = [
    "Case",
    "CaseStore",
    "Exported",
    "Lesson",
    "Memory",
    "Stats",
    "Tally",
    "Taught",
    "Tutor",
    "UnknownWord",
    "Verdict",
    "export_suite",
    "read_with_memory",
    "unexplained_codes",
]
