"""Keeps a user's text from acting on the screen."""

import re

# What a terminal would obey instead of showing, and what would reorder the text around it.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def visible(text: str) -> str:
    """One line, with control characters spelled out."""
    return _CONTROLS.sub(lambda found: " " if found[0].isspace() else ascii(found[0])[1:-1], text)
