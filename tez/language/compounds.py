"""Single words that say several things: twice, weekend, 1990s, пятизвездочный, студентка."""

import re

from tez.language.data import settings
from tez.language.roots import names_a_woman
from tez.language.tokens import Token

_BOUNDS = ("under", "over")


def spelled_out(token: Token, previous: Token | None, context: frozenset[str]) -> str | None:
    """The same in plain English words and digits, unless the table has the word as it is."""
    if token.kind == "quoted" or token.key in context:
        return None
    if decade := re.match(settings("digits")["decade"], token.key):
        bound, start = decade[1] or "", int(decade[2] or decade[3])
        if bound or (previous and previous.gloss in _BOUNDS):
            return f"{bound} {start}"
        return f"between {start} and {start + 9}"
    if token.senses and "female" in context and "female" not in token.senses and names_a_woman(token.text):
        return f"female {token.gloss}"
    if token.kind != "word" or not token.senses or token.senses[0] in context:
        return None
    sense = token.senses[0]
    return sense if re.match(r"\d+ ", sense) else settings("en/forms")["compounds"].get(sense)
