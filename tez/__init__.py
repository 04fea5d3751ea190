"""Ask a table a question in Uzbek, Russian or English."""

# Lazy, so that `tez --help` does not wait for DuckDB.
from tez.errors import TezError
lazy from tez.opening import open
lazy from tez.plan.steps import Plan
lazy from tez.reply import Option, Reply
lazy from tez.session import Session

__all__ = ["Option", "Plan", "Reply", "Session", "TezError", "open"]
