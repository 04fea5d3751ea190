"""Ask a table a question in Uzbek, Russian or English.

The names below load on first use, so that `tez --help` does not wait for DuckDB.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tez.errors import TezError

if TYPE_CHECKING:
    from tez.opening import open
    from tez.plan.steps import Plan
    from tez.reply import Option, Reply
    from tez.session import Session

__all__ = ["Option", "Plan", "Reply", "Session", "TezError", "open"]
_HOMES = {"open": "opening", "Plan": "plan.steps", "Option": "reply", "Reply": "reply", "Session": "session"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tez' has no attribute {name!r}")
    return getattr(import_module(f"tez.{_HOMES[name]}"), name)
