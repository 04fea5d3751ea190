"""The model's own tokens. They are frozen with the adapter: a change here needs a new model."""

from string import ascii_uppercase

COLUMN_HANDLES = (*ascii_uppercase, "AA", "BB", "CC", "DD")
NUMBER_HANDLES = tuple(f"n{index}" for index in range(1, 9))
PERIOD_HANDLES = tuple(f"d{index}" for index in range(1, 7))
VALUE_HANDLES = tuple(f"v{index}" for index in range(1, 13))
RESULTS = tuple(f"#{index}" for index in range(1, 7))
END = "end"

_KEYWORDS = """
    end ask missing vague unsupported all where compute by top bottom rank first show unique portion
    change change% running bands every asc desc per or and = != < <= > >= between contains lacks starts
    ends empty filled + - * / pct vs ( ) if share delta growth count sum avg median min max distinct wavg
    year quarter month week day monthofyear monthday weekday hour yes no 0 1 100
"""
# What the model can write. Its output layer has these rows and no others.
PLAN_WORDS = (*_KEYWORDS.split(), *RESULTS, *COLUMN_HANDLES, *NUMBER_HANDLES, *PERIOD_HANDLES, *VALUE_HANDLES)

_ROLES = "amount balance rate category name identifier date year month code flag snapshot"
_CUES = "before uz ru en plan maybe inside unknown stranger"
# What it only reads.
MARKERS = tuple(f"<{marker}>" for marker in (*_ROLES.split(), *_CUES.split()))

OWN_WORDS = (*PLAN_WORDS, *MARKERS)
OWN_INDEX = {word: index for index, word in enumerate(OWN_WORDS)}
