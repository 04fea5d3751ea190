"""Narrows the grammar to one question, and says which words may come next."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import llguidance
import numpy as np
from numpy.typing import NDArray

from tez.link import Field
from tez.plan.period import Period
from tez.planner.handles import Handles
from tez.planner.vocabulary import COLUMN_HANDLES, END, OWN_INDEX, PLAN_WORDS
from tez.resources import resource
from tez.table import NamedBands

_PLACEHOLDER = re.compile(r"\$([A-Z_]+)")


class _Words:
    """The plan's words, in the shape of tokenizer that llguidance asks for."""

    eos_token_id, bos_token_id = OWN_INDEX[END], None
    special_token_ids = (OWN_INDEX[END],)
    tokens = tuple(f"{word} ".encode() for word in PLAN_WORDS)

    def __call__(self, text: bytes) -> list[int]:
        return [OWN_INDEX[word] for word in text.decode().split(" ")[:-1] if word in OWN_INDEX]


@cache
def _tokenizer() -> Any:
    return llguidance.LLTokenizer(llguidance.TokenizerWrapper(_Words()), slices=[])


@cache
def template() -> str:
    text = resource("grammars/mask.lark").read_text(encoding="utf-8")
    return "\n".join(line for line in text.splitlines() if line.strip() and not line.startswith("//"))


class Mask:
    def __init__(self, handles: Handles) -> None:
        self._matcher = llguidance.LLMatcher(_tokenizer(), _narrowed(handles), log_level=0)
        if self._matcher.is_error():
            raise ValueError(self._matcher.get_error())

    def restart(self, words: Sequence[str] = ()) -> None:
        self._matcher.reset()
        for word in words:
            self.take(word)

    def allowed(self) -> NDArray[np.bool_]:
        return np.frombuffer(self._matcher.compute_logit_bias(), np.uint8)[: len(PLAN_WORDS)] > 0

    def take(self, word: str) -> None:
        self._matcher.consume_token(OWN_INDEX[word])

    def accepts(self, words: Sequence[str]) -> bool:
        tokens = [OWN_INDEX.get(word, 0) for word in words]
        return bool(self._matcher.try_consume_tokens(tokens) == len(tokens) and self._matcher.is_accepting())


def _either(options: Iterable[str]) -> str:
    listed = " | ".join(options)
    return f"({listed})" if listed else ""


def _any(words: Iterable[str]) -> str:
    return _either(f'"{word} "' for word in words)


def _narrowed(handles: Handles) -> str:
    real = {handle: field.column for handle, field in handles.fields.items() if not field.definition}
    numbers = {handle: each.number for handle, each in handles.literals.items() if each.number is not None}
    usable = {
        h: field.column for h, field in handles.fields.items() if not isinstance(field.definition, NamedBands)
    }
    positive = _any(handle for handle, number in numbers.items() if number > 0)
    edges = _any([*numbers, "0"])
    parts = {
        "PLAIN": _any(real),
        "SHOWN": _any(usable),
        "NUMERIC": _any(handle for handle, column in usable.items() if column.kind == "number"),
        "UNCOUNTABLE": _any(handle for handle, column in real.items() if column.kind != "number"),
        "DATE": _any(handle for handle, column in real.items() if column.kind == "date"),
        "TEXT": _any(handle for handle, column in real.items() if column.kind == "text"),
        "FLAG": _any(handle for handle, column in real.items() if column.flag),
        "NUMBER": _any([*numbers, "0", "1", "100"]),
        "COUNT": _any(
            [*(h for h, number in numbers.items() if 1 <= number < 10**9 and number % 1 == 0), "1"]
        ),
        "TIMED": _any(handle for handle, column in real.items() if column.has_time),
        "PERIOD_TEST": _either(_period_tests(handles)),
        "VALUE_TEST": _either(_value_tests(handles)),
        "CONTRAST": _either(_contrasts(handles, _any(numbers))),
        "KEYS": "\n".join(_key(handle, field, edges, positive) for handle, field in handles.fields.items()),
        "KEY_COLUMNS": "\n".join(
            f'| "{handle} " %if bit_set({COLUMN_HANDLES.index(handle)})' for handle in real
        ),
    }
    lines = [
        line for line in template().splitlines() if all(parts[name] for name in _PLACEHOLDER.findall(line))
    ]
    return _PLACEHOLDER.sub(lambda found: parts[found[1]], "\n".join(lines))


def _key(handle: str, field: Field, edges: str, widths: str) -> str:
    forms = [f'"{handle} "']
    if field.column.kind == "date":
        forms.append(f'PART "{handle} "')
    if field.column.has_time:
        forms.append(f'"hour " "{handle} "')
    if field.column.kind == "number":
        forms += [f'"bands " "{handle} " {edges}+', *([f'"every " "{handle} " {widths}'] if widths else [])]
    bit = COLUMN_HANDLES.index(handle)
    is_formula = field.definition is not None and not isinstance(field.definition, NamedBands)
    return "" if is_formula else f"| {_either(forms)} keyed::set_bit({bit}) %if bit_clear({bit})"


def _periods(field: Field, handles: Handles) -> str:
    """The periods that a column can be compared with."""
    periods = {handle: Period(period=each.period) for handle, each in handles.literals.items() if each.period}
    if field.column.kind == "date":
        return _any(periods)
    if field.column.role == "year" and field.column.kind == "number":
        return _any(handle for handle, period in periods.items() if period.recurring is None)
    if field.column.role == "month" and field.column.kind == "number":
        return _any(
            handle
            for handle, period in periods.items()
            if period.period.startswith("month-") and period.recurring
        )
    return ""


def _values(field: Field, handles: Handles) -> str:
    linked = [handle for handle, literal in handles.literals.items() if field.name in literal.values]
    return _any([*linked, *(("yes", "no") if field.column.flag else ())])


def _period_tests(handles: Handles) -> Iterator[str]:
    for handle, field in handles.fields.items():
        if periods := _periods(field, handles):
            forms = f'COMPARE {periods} | EQUAL {periods} {periods}+ | "between " {periods} {periods}'
            yield f'"{handle} " ({forms})'


def _value_tests(handles: Handles) -> Iterator[str]:
    for handle, field in handles.fields.items():
        if values := _values(field, handles):
            yield f'"{handle} " EQUAL {values}+'
        if terms := _any(h for h, literal in handles.literals.items() if field.name in literal.terms):
            yield f'"{handle} " EQUAL {terms}'
        fragments = _any(h for h, literal in handles.literals.items() if field.name in literal.fragments)
        if fragments and field.column.kind == "text":
            yield f'"{handle} " MATCH {fragments}'


def _contrasts(handles: Handles, numbers: str) -> Iterator[str]:
    for handle, field in handles.fields.items():
        is_numeric = field.column.kind == "number" and not field.definition
        if sides := _either(
            filter(None, [_periods(field, handles), _values(field, handles), numbers * is_numeric])
        ):
            yield f'"{handle} " {sides} {sides}'
