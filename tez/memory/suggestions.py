"""What the words of a held question that match nothing in the table may stand for."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from rapidfuzz import fuzz, process

from tez.guards.evidence import unlinked_words
from tez.language import fold
from tez.language.tokens import Token
from tez.link import Linker, Links
from tez.memory.codes import unexplained_codes
from tez.memory.lessons import Lesson
from tez.plan import expressions as x
from tez.plan import steps as s
from tez.reply import Reply
from tez.table import Cell, Table

_COLUMNS, _VALUES = 5, 12
_ALIKE = 70
_FEW_VALUES = 12


@dataclass(frozen=True)
class UnknownWord:
    """Likeliest first. Each lesson is ready to be taught."""

    word: str
    columns: tuple[Lesson, ...]
    values: tuple[Lesson, ...]


def unknown_words(reply: Reply, linker: Linker) -> list[UnknownWord]:
    """The words that the reply complains of come first, then those that no dictionary has."""
    links = reply.links
    if links is None or reply.status == "answer":
        return []
    named = {word for reason in reply.reasons for word in reason.details.get("words", "").splitlines()}
    guessed = [index for each in links.literals if each.near for index in each.tokens]
    tokens = [links.phrase.tokens[index] for index in (*unlinked_words(links), *guessed)]
    tokens.sort(key=lambda token: (token.text not in named, token.known))
    plans = (reply.plan, *(option.plan for option in reply.options))
    # The model's readings are the best clue: what they use that no word of the question names.
    named_columns = {each.column for each in links.mentions if each.is_sure}
    named_columns |= {name for each in links.literals for name in (*each.values, *each.terms)}
    unnamed = [name for name in s.columns_used(plans) if name not in named_columns]
    found = []
    for token in {token.key: token for token in tokens}.values():
        table = linker.table
        nearest = linker.nearest_columns([token], len(linker.fields))
        real = {column.name for column in table.columns}
        columns = [name for name in dict.fromkeys((*unnamed, *nearest)) if name in real]
        columns.sort(key=lambda name: name in named_columns)
        values = dict.fromkeys(_likely_values(token, plans, links, columns, table))
        word = token.text
        found.append(
            UnknownWord(
                word,
                tuple(Lesson(word, name) for name in columns[:_COLUMNS]),
                tuple(Lesson(word, name, value) for name, value in islice(values, _VALUES)),
            )
        )
    return found


def _likely_values(
    token: Token, plans: tuple[s.Plan | None, ...], links: Links, columns: list[str], table: Table
) -> Iterator[tuple[str, str]]:
    texts = [
        (each.name, str(value)) for each in table.columns if each.kind == "text" for value in each.values
    ]
    folded = [fold(value) for _, value in texts]
    for typed in dict.fromkeys((token.key, token.gloss)):
        close = process.extract(typed, folded, scorer=fuzz.ratio, score_cutoff=_ALIKE, limit=3)
        yield from (texts[place] for _, _, place in close)
    codes = unexplained_codes(table)
    tested = [node.column for node in s.walk(plans) if isinstance(node, x.Comparison)]
    mentioned = [each.column for each in links.mentions]

    def rank(name: str) -> tuple[bool, ...]:
        return not (name in codes and name in (*tested, *mentioned)), name not in codes

    for name in sorted(columns, key=rank):
        column = table.column(name)
        is_listable = column.role in ("category", "flag") and column.distinct <= _FEW_VALUES
        cells: list[Cell] = codes.get(name) or list(column.values if is_listable else ())
        yield from ((name, str(cell)) for cell in cells)
