"""What reading skipped, assumed or could not decide, in the interface's language."""

import re

from textual.content import Content

from tez.table import Notice
from tez.tui.interface import current_language, plain, say, templates

_LISTED = 12
_MORE = re.compile(r" and (\d+) more$")  # how the reader ends a long list


def is_doubt(notice: Notice) -> bool:
    """Whether a choice can settle it."""
    return "setting" in notice.details


def asks_for_choice(notice: Notice) -> bool:
    return is_doubt(notice) or notice.code in ("unpivot_offered", "sheet_chosen")


def worded(notice: Notice) -> str:
    """The reader's own English, which says more, serves where the interface has no wording."""
    key = f"notice.{notice.code}"
    if key not in templates(current_language()) or (current_language() == "en" and not is_doubt(notice)):
        return notice.message
    details = {
        name: _MORE.sub(r" (+\1)", ", ".join(detail.splitlines()[:_LISTED]))
        for name, detail in notice.details.items()
    }
    try:
        return say(key, **{"column": ", ".join(notice.columns), **details})
    except KeyError:
        return notice.message


def notice_line(notice: Notice) -> Content:
    if notice.code == "unpivot_offered":
        return plain(f"› {say('notice.unpivot_offered')}", "$text-accent")
    return plain(f"? {worded(notice)}", "$text-warning") if is_doubt(notice) else plain(f"· {worded(notice)}")
