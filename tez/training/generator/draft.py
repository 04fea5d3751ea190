"""One question in the making: its plan is drawn first, and then worded."""

import random
import re
from functools import partial

from tez.training.generator.slots import Piece, Scope, Slots, Subject
from tez.training.generator.templates import (
    AFTER_NOUN,
    BEFORE_NOUN,
    HOLE,
    JOIN,
    MARKS,
    PLACE,
    SENTENCE,
    Slot,
    UnfitError,
    expand,
    join_endings,
    shared,
)
from tez.training.invented import Written

_PLAN_SLOT = re.compile(r"\{(\w+):?([^}]*)\}")
# For a plan's {W} and the like: the rule of its conditions, and how often there are none, one, two and three.
_CONDITIONS: dict[str, tuple[str, tuple[int, ...]]] = {
    "W": ("Filter", (38, 39, 18, 5)),
    "W0": ("Filter", (68, 27, 5)),
    "W1": ("Filter", (0, 48, 39, 13)),
    "P": ("Population", (65, 35)),
}
_NOUN, _FIRST_TAG = "\ue006", 0xE010
_LEFTOVER_MARKS = re.compile(f"[{MARKS}\ue006-\ue01f]")


class Draft:
    def __init__(self, subject: Subject, language: str, chance: random.Random) -> None:
        self._slots = Slots(subject, language, chance)
        self._language, self._chance = self._slots.language, chance
        self._names_something_missing = False

    def write(self, rule: str, is_missing: bool) -> Written:
        """With `is_missing`, one column or value is swapped for one that the table lacks."""
        scope, options = Scope(), shared().rules[rule]
        key = self._chance.choices(list(options), [option.weight for option in options.values()])[0]
        option = options[key]
        previous = None if option.previous is None else self._plan(option.previous, scope)
        self._slots.wants_stranger = is_missing
        source, counts = next(
            (each for name, each in _CONDITIONS.items() if f"{{{name}}}" in option.plan), ("", (1,))
        )
        plan = self._plan(option.plan, scope)
        filters = [f"{source}{index}" for index in range(self._chance.choices(range(len(counts)), counts)[0])]
        for name in filters:
            self._piece(name, scope)
        text = self._arrange(self._text(self._language.rules[rule][key], scope), filters, scope)
        if is_missing != self._names_something_missing or plan == previous:
            raise UnfitError
        plan = "ask missing" if is_missing else plan.replace(HOLE, self._where(filters, text, scope))
        return Written(
            self._tidy(text), " ".join(plan.split()) or "all", previous and " ".join(previous.split())
        )

    def _plan(self, template: str, scope: Scope) -> str:
        def fill(slot: re.Match[str]) -> str:
            if slot[1] in _CONDITIONS:
                return HOLE
            piece = self._piece(slot[1], scope)
            return "" if slot[2] == "silent" else format(piece.number, slot[2]) if slot[2] else piece.plan

        return _PLAN_SLOT.sub(fill, template)

    def _piece(self, name: str, scope: Scope) -> Piece:
        if name not in scope.pieces:
            is_rule = _rule_of(name) in shared().rules
            piece = self._apply(name, scope) if is_rule else self._slots.fill(name, scope)
            scope.pieces[name] = piece
        return scope.pieces[name]

    def _apply(self, name: str, scope: Scope) -> Piece:
        """Tries the rule's options in a weighted random order until one suits the table."""
        options = dict(shared().rules[_rule_of(name)])
        while options:
            key = self._chance.choices(list(options), [option.weight for option in options.values()])[0]
            inner, used = Scope() if name[0].isupper() else scope.copy(), set(self._slots.used)
            try:
                plan = self._plan(options.pop(key).plan, inner)
            except UnfitError:
                self._slots.used = used
                continue
            if name[0].islower():
                vars(scope).update(vars(inner))
            scope.rules[name] = key, scope if name[0].islower() else inner
            return Piece(plan)
        raise UnfitError

    def _text(self, template: str, scope: Scope) -> str:
        return expand(template, partial(self._word, scope), self._chance)

    def _word(self, scope: Scope, slot: Slot) -> str:
        if slot.name == "rows":
            return _NOUN
        if slot.name in self._language.words:
            return self._text(self._language.words[slot.name], scope)
        piece = self._piece(slot.name, scope)
        self._names_something_missing |= piece.is_missing
        if slot.name not in scope.rules:
            return format(piece.number, slot.form) if slot.form else piece.text
        key, inner = scope.rules[slot.name]
        wordings = self._language.rules[_rule_of(slot.name)]
        text = self._text(wordings.get(f"{key}:{slot.form}") or wordings[key], inner)
        if slot.form == "noun":
            return self._noun_phrase([text if _is_attached(text) else self._around("attach", text)], scope)
        return text.lstrip(BEFORE_NOUN + AFTER_NOUN) if slot.form == "bare" else text

    def _around(self, word: str, text: str) -> str:
        return self._text(self._language.words[word], Scope()).replace(HOLE, text)

    def _noun_phrase(self, conditions: list[str], scope: Scope) -> str:
        before, after = (
            self._text(self._language.words[joint], scope).join(
                text[1:] for text in conditions if text[0] == side
            )
            for side, joint in ((BEFORE_NOUN, "and_before"), (AFTER_NOUN, "and_after"))
        )
        return f"{before} {self._piece('noun', scope).text}{HOLE} {after}".strip()

    def _arrange(self, frame: str, filters: list[str], scope: Scope) -> str:
        """Puts each condition by the noun or at one of the frame's places, with a tag that shows where."""
        texts = [self._word(scope, Slot(name, "")) for name in filters]
        texts = [text[0] + chr(_FIRST_TAG + index) + text[1:] for index, text in enumerate(texts)]
        attached = [text for text in texts if _is_attached(text)]
        loose = [text for text in texts if not _is_attached(text)]
        if frame.startswith(SENTENCE):
            frame = self._around("sentence", frame)
        elif filters or not frame.startswith(HOLE):
            frame = self._around("phrase", frame)
        if attached and _NOUN not in frame:
            loose.append(self._around("carrier", _NOUN))
        parts = frame.split(PLACE)
        places: list[list[str]] = [[] for _ in parts[1:]]
        for text in loose:
            self._chance.choice(places).append(text)
        placed = (f" {self._text(self._language.words['and_loose'], scope).join(here)} " for here in places)
        text = parts[0] + "".join(here + part for here, part in zip(placed, parts[1:], strict=True))
        for conditions in (attached, [], []):
            text = self._put_noun(text, self._noun_phrase(conditions, scope))
        return text

    @staticmethod
    def _put_noun(text: str, phrase: str) -> str:
        """An ending written after {rows} goes on the noun, not on the conditions that follow it."""
        return re.sub(
            f"{_NOUN}({JOIN}\\w+)?", lambda slot: phrase.replace(HOLE, slot[1] or ""), text, count=1
        )

    def _where(self, filters: list[str], text: str, scope: Scope) -> str:
        def order(index: int) -> tuple[bool, int]:
            return scope.rules[filters[index]][0].startswith("last_"), text.index(chr(_FIRST_TAG + index))

        return " ".join(
            f"where {scope.pieces[filters[index]].plan}" for index in sorted(range(len(filters)), key=order)
        )

    def _tidy(self, text: str) -> str:
        is_question = SENTENCE in text
        text = re.sub(f" *{HOLE}? *{JOIN}", JOIN, re.sub("[\ue010-\ue01f]", "", text))
        text = " ".join(_LEFTOVER_MARKS.sub("", join_endings(text, self._language)).split())
        text = re.sub(r"( ?[,:])+(?= |$)", lambda marks: marks[0][-1], text).strip(",: ")
        roll = self._chance.random()
        if roll < 0.3:
            return text[0].upper() + text[1:] + ("?" if is_question else "")
        return text.lower() if roll > 0.85 and '"' not in text else text


def _rule_of(name: str) -> str:
    return name.rstrip("0123456789").lower()


def _is_attached(text: str) -> bool:
    return text[0] in (BEFORE_NOUN, AFTER_NOUN)
