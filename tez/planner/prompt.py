"""What the model reads: the table's columns, the previous plan, and the glossed question with its links."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from tez.link import Field, Links, Literal
from tez.link.knowledge import is_below_zero
from tez.link.links import NEGATING_ENDINGS
from tez.link.units import spans
from tez.plan.period import Period
from tez.plan.steps import Plan
from tez.planner.codec import Inexpressible, spell
from tez.planner.encoding import Own
from tez.planner.handles import Handles
from tez.planner.vocabulary import OWN_INDEX
from tez.table import Table

_MAX_COLUMN_HINTS = 3
_LARGEST_COUNT = 20  # a smaller number is as often the size of a top
_LENGTHS = (("day", 1), ("month", 31), ("quarter", 92), ("half", 184), ("year", 366))


def table_prefix(handles: Handles) -> list[str]:
    pieces: list[str] = []
    for handle, field in handles.fields.items():
        pieces += [*filter(None, [field.gloss]), Own(handle), Own(f"<{_role(field, handles.table)}>")]
    return pieces


def _role(field: Field, table: Table) -> str:
    if field.repeats:
        return "category"  # an invoice number on each of its lines is counted and grouped like one
    return "snapshot" if field.name == table.snapshot_column else field.column.role


def question_prompt(links: Links, handles: Handles, previous: Plan | None) -> list[str]:
    pieces = [*_previous_plan(previous, handles), Own(f"<{links.phrase.language[:2]}>")]
    marks = _marks(links, handles)
    linked = links.linked_tokens
    constants = {index for literal in links.literals if literal.kind != "value" for index in literal.tokens}
    negative = {index for literal in links.literals if literal.negative for index in literal.tokens}
    named = {
        index for literal in handles.literals.values() if literal.kind == "value" for index in literal.tokens
    }
    headed = {index for mention in links.mentions if mention.is_sure for index in mention.tokens}
    for index, token in enumerate(links.phrase.tokens):
        is_sign = index + 1 in constants and is_below_zero(links.phrase.tokens[: index + 1])
        if is_sign or (token.use == "negation" and index in negative):
            pass
        elif token.period and index not in constants:
            pieces.append("year" if token.number else (*token.senses, "date")[0])
        elif token.kind == "number":
            pieces += ["%"] * token.percent + ["th"] * (token.ordinal and not _numbered_columns(index, links))
        elif token.kind == "period":
            pieces.append(_period_words(Period(period=token.period or "")))
        elif token.kind == "quoted":
            pieces += ['"'] if index in linked else [Own("<stranger>")]
        elif index in named and (not token.known or links.is_name(index)):
            pass  # a name's spelling would only cost tokens
        elif token.known or index in headed or (links.phrase.language == "en" and not links.is_name(index)):
            pieces += filter(None, [token.gloss.lower()[:40]])
            pieces += [Own("<stranger>")] * (index not in linked and links.is_name(index))
        else:
            pieces.append(Own("<stranger>" if index not in linked and links.is_name(index) else "<unknown>"))
        endings = [each for each in token.endings if index not in negative or each not in NEGATING_ENDINGS]
        pieces += [*map(Own, marks[index]), *endings]
    return [*pieces, Own("<plan>")]


def _period_words(period: Period) -> str:
    """How long a period is, which is all that a plan's shape depends on."""
    if period.is_relative:
        return " ".join(word for word in period.period.split("-") if not word.isdigit())
    if period.recurring:
        return period.recurring.part
    first, last = period.bounds(date.max)
    return next(word for word, days in _LENGTHS if (last - first).days < days)


def _previous_plan(previous: Plan | None, handles: Handles) -> list[str]:
    try:
        words = spell(previous, handles, carried_only=True) if previous else []
    except Inexpressible:
        words = []
    return [Own("<before>"), *map(Own, words)] if words and all(word in OWN_INDEX for word in words) else []


def _marks(links: Links, handles: Handles) -> dict[int, list[str]]:
    """The handles to put after each token."""
    marks: dict[int, list[str]] = defaultdict(list)
    for is_sure in (True, False):
        after: dict[int, list[str]] = defaultdict(list)
        for mention in links.mentions:
            handle, last = handles.of_column(mention.column), max(mention.tokens)
            if handle and mention.is_sure == is_sure and handle not in marks[last] + after[last]:
                after[last].append(handle)
        for last, found in after.items():
            marks[last] += found if is_sure or not found else ["<maybe>", *found]
    for handle, literal in handles.literals.items():
        if literal.tokens:
            marks[max(literal.tokens)] += [handle, *_hints(literal, links, handles)]
            marks[max(literal.tokens)] += _range_hints(literal, links, handles)
    return marks


def _range_hints(literal: Literal, links: Links, handles: Handles) -> list[str]:
    """In "days above 2100" only the number's size says which column is meant."""
    if literal.kind != "number" or literal.percent or 0 <= (literal.number or 0) <= _LARGEST_COUNT:
        return []
    if links.phrase.tokens[max(literal.tokens)].ordinal:
        return []
    fitting = {
        handle: field.name
        for handle, field in handles.fields.items()
        if spans(
            field.column, (literal.number or Decimal(0)) / (field.column.scale if literal.multiplied else 1)
        )
    }
    is_named = any(mention.column in fitting.values() for mention in links.mentions)
    return ["<maybe>", *fitting] if 0 < len(fitting) < _MAX_COLUMN_HINTS and not is_named else []


def _numbered_columns(index: int, links: Links) -> list[str]:
    """The columns of numbered things in which the number here is one: "district 4", "the 4th district"."""
    token = links.phrase.tokens[index]
    beside = index + 1 if token.ordinal else index - 1
    beside += (
        token.ordinal and token.text[0].isdigit() and beside not in links.linked_tokens
    )  # 13-raqamli ishchi
    named = {each.column for each in links.mentions if beside in each.tokens}
    if named and not token.ordinal:  # фирмы 4 сектора
        named |= {each.column for each in links.mentions if index + 1 in each.tokens}
    return [
        field.name
        for field in links.fields
        if field.column.role in ("identifier", "code")
        and token.number is not None
        and token.number in field.column.values
        and (field.name in named or (token.number > 100 and field.column.role == "identifier"))
    ]


def _hints(literal: Literal, links: Links, handles: Handles) -> Iterator[str]:
    """The columns that hold a literal."""
    names = [*literal.values, *literal.terms]
    if literal.kind == "period":
        return
    if literal.kind == "number":
        names = _numbered_columns(max(literal.tokens), links)
    elif not names:
        yield "<inside>"
        names = list(literal.fragments)
    elif literal.partial or literal.loose:
        yield "<maybe>"
    yield from filter(None, map(handles.of_column, names[:_MAX_COLUMN_HINTS]))
