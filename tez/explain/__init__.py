"""Says in the analyst's language what a plan does and why an answer is held, from domains/texts/."""

from tez.explain.cells import format_cell
from tez.explain.reasons import explain_reason, explain_report_date
from tez.explain.steps import explain_plan
from tez.explain.texts import text
from tez.explain.wording import column_labels

__all__ = ["column_labels", "explain_plan", "explain_reason", "explain_report_date", "format_cell", "text"]
