"""Packs examples into rows of equal length, where several questions share one table's prefix."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tez.planner import base
from tez.planner.encoding import Encoder, Own
from tez.planner.vocabulary import COLUMN_HANDLES, NUMBER_HANDLES, OWN_INDEX, PERIOD_HANDLES, VALUE_HANDLES
from tez.training.stored import Example

ROW_LENGTH = 320
QUESTIONS_A_TABLE = 64  # a row's part is table * this + question, and question 0 is the prefix
NO_TARGET = -100
_SHARING = 10
_STRAY_MARKS, _STRAY_VALUES = 0.06, 0.04
_TEXT_ROLES = ("<category>", "<name>")
_Columns = list[tuple[str, ...]]


@dataclass
class Row:
    tokens: list[int] = field(default_factory=list)
    parts: list[int] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    targets: list[int] = field(default_factory=list)
    examples: int = 0

    def add(self, tokens: list[int], part: int, start: int, targets: Sequence[int] = ()) -> None:
        self.tokens += tokens
        self.parts += [part] * len(tokens)
        self.positions += range(start, start + len(tokens))
        self.targets += [NO_TARGET] * (len(tokens) - len(targets)) + list(targets)

    @property
    def room(self) -> int:
        return ROW_LENGTH - len(self.tokens)


def rows(examples: Sequence[Example], encode: Encoder, chance: random.Random) -> Iterator[Row]:
    """Endless rows. Every example is seen once before any is seen again."""
    waiting: dict[tuple[str, ...], list[Example]] = defaultdict(list)
    prefixes = list(dict.fromkeys(example.prefix for example in examples))
    draws: list[tuple[str, ...]] = []
    row = Row()
    while True:
        if not draws:
            for example in chance.sample(examples, len(examples)):
                waiting[example.prefix].append(example)
            draws = [prefix for prefix in prefixes for _ in range(0, len(waiting[prefix]), 5)]
            chance.shuffle(draws)
        prefix = draws.pop()
        if not waiting[prefix]:
            continue
        strangers = [column for _ in range(2) for column in _columns(chance.choice(prefixes))]
        pieces, renamed = _varied(_columns(prefix), strangers, chance)
        opening = [base.START_TOKEN, *encode(pieces)]
        if row.examples and row.room < len(opening) + 45:
            row.add([0] * row.room, -QUESTIONS_A_TABLE, 0)
            yield row
            row = Row()
        part = (row.examples + 1) * QUESTIONS_A_TABLE
        for question in range(1, _SHARING + 1):
            tokens, targets = _encoded(waiting[prefix][-1], renamed, encode, chance)
            if len(tokens) + len(opening) * (question == 1) > row.room:
                if not row.examples:
                    waiting[prefix].pop()  # too long for any row
                break
            if question == 1:
                row.add(opening, part, 0)
            row.add(tokens, part + question, len(opening), targets)
            row.examples += 1
            waiting[prefix].pop()
            if not waiting[prefix]:
                break


def _columns(prefix: tuple[str, ...]) -> _Columns:
    """Each column's pieces, which end with its handle and its role."""
    ends = [
        index + 2 for index, piece in enumerate(prefix) if isinstance(piece, Own) and piece in COLUMN_HANDLES
    ]
    return [prefix[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def _varied(
    columns: _Columns, strangers: _Columns, chance: random.Random
) -> tuple[list[str], dict[str, str]]:
    """Other handles, and at times another order or more columns, so that no table is learned by heart."""
    placed: list[tuple[tuple[str, ...], bool]] = [(column, True) for column in columns]
    if chance.random() < 0.25:
        chance.shuffle(placed)
    if chance.random() < 0.08:
        words = {word for column in columns for word in column[0].split()}
        for column in strangers[: len(COLUMN_HANDLES) - len(columns)]:
            if column[-1] in ("<amount>", "<rate>", "<code>") and not words & set(column[0].split()):
                placed.insert(chance.randint(1, len(placed)), (column, False))
    handles = COLUMN_HANDLES if chance.random() < 0.4 else chance.sample(COLUMN_HANDLES, len(COLUMN_HANDLES))
    pieces, renamed = [], {}
    for (column, is_own), handle in zip(placed, handles, strict=False):
        pieces += [*column[:-2], Own(handle), column[-1]]
        if is_own:
            renamed[column[-2]] = handle
    return pieces, renamed


def _with_stray_mark(prompt: list[str], mark: list[str], chance: random.Random) -> list[str]:
    """Linking makes more false proposals on real tables than on invented ones."""
    places = [
        at
        for at in range(1, len(prompt))
        if len(prompt[at - 1]) > 3 and not any(isinstance(piece, Own) for piece in prompt[at - 1 : at + 1])
    ]
    place = chance.choice(places) if places else 0
    return [*prompt[:place], *map(Own, mark), *prompt[place:]] if place else prompt


def _encoded(
    example: Example, renamed: dict[str, str], encode: Encoder, chance: random.Random
) -> tuple[list[int], list[int]]:
    if chance.random() < 0.4:
        for pool in (NUMBER_HANDLES, PERIOD_HANDLES, VALUE_HANDLES):
            renamed = renamed | dict(zip(pool, chance.sample(pool, len(pool)), strict=True))
    prompt = [Own(renamed.get(piece, piece)) if isinstance(piece, Own) else piece for piece in example.prompt]
    if chance.random() < _STRAY_MARKS:
        columns = [new for old, new in renamed.items() if old in COLUMN_HANDLES]
        prompt = _with_stray_mark(prompt, ["<maybe>", chance.choice(columns)], chance)
    texts = [renamed[column[-2]] for column in _columns(example.prefix) if column[-1] in _TEXT_ROLES]
    unused = [handle for handle in VALUE_HANDLES if handle not in prompt]
    if texts and unused and chance.random() < _STRAY_VALUES and example.answer[0] != "ask":
        prompt = _with_stray_mark(prompt, [unused[0], "<maybe>", chance.choice(texts)], chance)
    answer = [OWN_INDEX[renamed.get(word, word)] for word in example.answer]
    return [*encode(prompt), *(base.TEXT_TOKENS + word for word in answer[:-1])], answer
