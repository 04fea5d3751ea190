"""Tells when a corpus line's plan evidently is not what its question asks."""

import re
import tomllib

from tez.resources import resource
from tez.training.invented import Written

_PARTS = re.compile(
    r'\[(?P<column>(?:[^\]]|\]\])+)\]|"(?P<text>(?:[^"]|"")*)"|#\d+|@?(?P<number>\d[\d.]*)[\d-]*|(?P<word>[a-z]+)'
)
_STEM = 4
_LONGEST_CODE = 3


class LabelCheck:
    def __init__(self) -> None:
        cues = tomllib.loads(resource("domains/training/phrasing/cues.toml").read_text(encoding="utf-8"))
        self._cues = {
            word: re.compile(rf"\b({pattern})", re.IGNORECASE) for word, pattern in cues["words"].items()
        }
        self._numbers = {number: re.compile(rf"\b({words})") for number, words in cues["numbers"].items()}

    def is_plausible(self, question: Written, is_wikisql: bool) -> bool:
        """Whether each part of the plan can come from the question or from the plan before it."""
        text = question.text.casefold()
        inherited = {part[0] for part in _PARTS.finditer(question.previous or "")}
        parts = list(_PARTS.finditer(question.notation))
        words = {part["word"] for part in parts}
        if (
            self._cues["avg"].search(text)
            and "avg" not in words
            and not self._names_average(question.notation)
        ):
            return False
        says_high, says_low = (bool(self._cues[end].search(text)) for end in ("high", "low"))
        if says_high != says_low and ("bottom" if says_high else "top") in words:
            return False
        for index, part in enumerate(parts):
            if part[0] in inherited:
                continue
            if part["text"] and len(part["text"]) > _LONGEST_CODE and _share_said(part["text"], text) <= 0.5:
                return False
            if part["number"] and not self._has_number(part["number"], text):
                return False
            cue = self._cues.get(part["word"])
            is_checked = (
                is_wikisql or (question.previous and part["word"] != "count") or part["word"] == "avg"
            )
            if cue and is_checked and not cue.search(text):
                return False
            is_given_a_value = any(after["text"] or after["number"] for after in parts[index + 1 : index + 2])
            if question.previous and part["column"] and not is_given_a_value:
                is_implied = self._cues["top"].search(text) and {"top", "bottom"} & words
                if not (is_implied or _share_said(part["column"], text)):
                    return False
        return True

    def _names_average(self, notation: str) -> bool:
        return self._cues["avg"].search(notation.replace("_", " ")) is not None

    def _has_number(self, number: str, text: str) -> bool:
        digits = re.findall(r"\d+(?:\.\d*[1-9])?", re.sub(r"(?<=\d)[, ](?=\d{3})", "", text))
        is_worded = number in self._numbers and self._numbers[number].search(text) is not None
        return number in ("0", "1") or number in digits or is_worded


def _share_said(name: str, text: str) -> float:
    """How many of the name's words the text has, as a fraction."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
    said = [word[:_STEM] in text or (word.endswith("name") and "name" in text) for word in words]
    return sum(said) / max(len(said), 1)
