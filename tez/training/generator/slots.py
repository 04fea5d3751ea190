"""Fills a template's slots from the table: columns, values, numbers and dates."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal

from tez.plan.spelling import quote_column, quote_number, quote_scalar
from tez.table import Cell, Table
from tez.training.generator.fields import Field, families_of, fields_of, in_language, names_of
from tez.training.generator.numbers import round_numbers, write_number
from tez.training.generator.strangers import strange_columns, strange_names
from tez.training.generator.templates import UnfitError, expand, language_named
from tez.training.invented import TableSpec

# For a calendar slot: the attribute of the day drawn, the months in one step, and the last value.
_CALENDAR = {"mon": ("month", 1, 12), "q": ("month", 3, 4), "h": ("month", 6, 2), "d": ("day", 1, 28)}
_SIZES = {
    "k": (2, 3, 3, 3, 4, 5, 5, 5, 6, 7, 8, 10, 10, 10, 12, 15, 20),
    "ndays": (7, 10, 14, 15, 30, 30, 45, 60, 90),
    "few": (2, 3, 3, 4, 5, 6),
    "percent": (5, 10, 15, 20, 25, 30, 40, 50),
}


@dataclass(frozen=True)
class Piece:
    plan: str
    text: str = ""
    number: int = 0  # what a slot with a format shows
    is_missing: bool = False  # saying it makes the question one about something the table lacks


@dataclass
class Scope:
    """The slots that one use of a rule has filled."""

    pieces: dict[str, Piece] = field(default_factory=dict)
    latest: dict[str, Field] = field(default_factory=dict)  # the last column, by what it holds
    numbers: list[Decimal] = field(default_factory=list)
    values: list[Cell] = field(default_factory=list)
    rules: dict[str, tuple[str, Scope]] = field(default_factory=dict)  # the option chosen, and its scope

    def copy(self) -> Scope:
        return Scope({**self.pieces}, {**self.latest}, self.numbers, [*self.values], {**self.rules})


class Subject:
    """What is worked out once for a table."""

    def __init__(self, spec: TableSpec, table: Table) -> None:
        self.glossary = table.glossary
        self.nouns = names_of(spec)
        self.fields = fields_of(spec, table)
        self.strangers = strange_columns(spec, table)
        self.strange_names = strange_names(spec, table)
        # In a table of counts, "how many" is a sum and not a number of rows.
        self.is_tally = any("tally" in families_of([column.name]) for column in table.columns)


class Slots:
    def __init__(self, subject: Subject, language: str, chance: random.Random) -> None:
        self.subject, self.code, self.chance = subject, language, chance
        self.language = language_named(language)
        self.used: set[object] = set()  # columns, and things that a question has only once
        self.wants_stranger = False

    def fill(self, name: str, scope: Scope) -> Piece:
        kind = name.rstrip("0123456789")
        special: Callable[[str, Scope], Piece] | None = getattr(self, f"_slot_{kind}", None)
        if kind in _SIZES:
            size = self.chance.choice(_SIZES[kind])
            return Piece(str(size), self._written(Decimal(size), None), size)
        if kind in _CALENDAR:
            return self._calendar(name, scope)
        return special(name, scope) if special else self._column(kind, scope)

    def _say(self, template: str) -> str:
        return expand(template, lambda slot: self._say(self.language.words[slot.name]), self.chance)

    def _written(self, number: Decimal, of: Field | None) -> str:
        return write_number(number, of.column if of else None, self.language, self._say, self.chance)

    def _claim(self, thing: object) -> None:
        if thing in self.used:
            raise UnfitError
        self.used.add(thing)

    def _column(self, kind: str, scope: Scope) -> Piece:
        options = []
        if self.wants_stranger and "stranger" not in self.used and self.chance.random() < 0.6:
            options = [each for each in self.subject.strangers if kind in each.kinds]
        options = options or [
            each for each in self.subject.fields if kind in each.kinds and each not in self.used
        ]
        if not options:
            raise UnfitError
        chosen = self.chance.choice(options)
        self.used |= {"stranger" if chosen.is_stranger else chosen, *(["clock"] if kind == "clock" else [])}
        return self._named(chosen, scope)

    def _named(self, chosen: Field, scope: Scope) -> Piece:
        holds = "num" if "num" in chosen.kinds else "time" if "anytime" in chosen.kinds else "values"
        scope.latest[holds] = chosen
        if holds == "values":
            scope.values = []
        header, roll = chosen.column.name, self.chance.random()
        aliases = self.subject.glossary.columns.get(header)
        names = chosen.names[self.code]
        if roll < 0.16 and not chosen.is_stranger:
            names = in_language(aliases, self.code) if aliases and roll > 0.06 else [header.partition(",")[0]]
        return Piece(quote_column(header), self.chance.choice(names), is_missing=chosen.is_stranger)

    def _slot_clocked(self, name: str, scope: Scope) -> Piece:
        """The date that the question already groups by."""
        if "clock" not in self.used:
            raise UnfitError
        self._claim("clocked")
        return self._named(next(each for each in self.subject.fields if "clock" in each.kinds), scope)

    def _slot_count(self, name: str, scope: Scope) -> Piece:
        self._claim("count")
        if self.subject.is_tally:
            raise UnfitError
        return Piece("count")

    def _slot_once(self, name: str, scope: Scope) -> Piece:
        self._claim(name)
        return Piece("")

    def _slot_noun(self, name: str, scope: Scope) -> Piece:
        return Piece("", self.chance.choice(self.subject.nouns[self.code]))

    def _slot_value(self, name: str, scope: Scope) -> Piece:
        owner = scope.latest["values"]
        values = owner.labels if "label" in owner.kinds else owner.column.values
        options = [value for value in values if value not in scope.values]
        if not options:
            raise UnfitError
        value = self.chance.choice(options)
        scope.values.append(value)
        return Piece(_spell(value), str(value))

    def _slot_yes(self, name: str, scope: Scope) -> Piece:
        cells = scope.latest["values"].column.flag
        assert cells
        return Piece(_spell(cells[name == "yes"]), str(cells[name == "yes"]))

    _slot_no = _slot_yes

    def _slot_term(self, name: str, scope: Scope) -> Piece:
        free = {each.column.name: each for each in self.subject.fields if each not in self.used}
        terms = [
            term
            for term in self.subject.glossary.terms
            if term.column in free and "anytime" not in free[term.column].kinds
        ]
        if not terms:
            raise UnfitError
        term = self.chance.choice(terms)
        self.used.add(free[term.column])
        value = term.value if isinstance(term.value, str) else Decimal(str(term.value))
        text = self.chance.choice(in_language(term.words, self.code))
        return Piece(f"{quote_column(term.column)} {term.op} {_spell(value)}", text)

    def _slot_prefix(self, name: str, scope: Scope) -> Piece:
        whole = str(self.chance.choice(scope.latest["values"].column.values))
        words, size = whole.split(), self.chance.randint(1, 4)
        ends = {"prefix": whole[:size], "suffix": whole[-size - 1 :]}
        part = ends.get(name) or (self.chance.choice(words) if len(words) > 1 else whole[: size + 2])
        if not part.isalpha():
            raise UnfitError
        return Piece(quote_scalar(part), self.chance.choice(('"{}"', '"{}"', "«{}»", "{}")).format(part))

    _slot_suffix = _slot_fragment = _slot_prefix

    def _slot_strange_place(self, name: str, scope: Scope) -> Piece:
        spellings = self.chance.choice(self.subject.strange_names[name.removeprefix("strange_")])
        if not self.wants_stranger:
            raise UnfitError
        self._claim("stranger")
        return Piece("", spellings[self.code == "ru"], is_missing=True)

    _slot_strange_person = _slot_strange_place

    def _slot_n(self, name: str, scope: Scope) -> Piece:
        """n, n2 and n3 rise."""
        owner = scope.latest.get("num")
        scope.numbers = scope.numbers or round_numbers(owner.column if owner else None, self.chance)
        number = scope.numbers[int(name[1:] or 1) - 1]
        return Piece(quote_number(number), self._written(number, owner))

    def _slot_width(self, name: str, scope: Scope) -> Piece:
        owner = scope.latest["num"]
        spread = Decimal(str(owner.column.maximum)) - Decimal(str(owner.column.minimum))
        width = Decimal(self.chance.choice((1, 2, 5))).scaleb((spread / 5).adjusted())
        return Piece(quote_number(width), self._written(width, owner))

    def _slot_nth(self, name: str, scope: Scope) -> Piece:
        index = min(self.chance.choices(range(len(self.language.ordinals)), k=2))
        return Piece(str(index + 2), self._say(self.language.ordinals[index]))

    def _slot_y(self, name: str, scope: Scope) -> Piece:
        """y2 is after y."""
        first, last = (day.year for day in scope.latest["time"].days)
        if name != "y":
            first = scope.pieces["y"].number + 1
            last = first if first <= last and self.chance.random() < 0.5 else last
        if first > last:
            raise UnfitError
        year = self.chance.randint(first, last)
        return Piece(str(year), str(year), year)

    def _slot_dated(self, name: str, scope: Scope) -> Piece:
        if scope.latest["time"].column.kind != "date":
            raise UnfitError
        return Piece("")

    def _slot_wd(self, name: str, scope: Scope) -> Piece:
        self._slot_dated(name, scope)
        index = self.chance.randrange(7)
        return Piece(str(index + 1), self._say(self.language.weekdays[index]))

    def _calendar(self, name: str, scope: Scope) -> Piece:
        """A month, quarter, half or day that the table has in year y; mon2, q2 and d2 are later."""
        self._slot_dated(name, scope)
        kind = name.rstrip("2")
        attribute, step, limit = _CALENDAR[kind]
        first, last = scope.latest["time"].days
        if year := scope.pieces.get("y"):
            first, last = (
                max(first, first.replace(year.number, 1, 1)),
                min(last, last.replace(year.number, 12, 31)),
            )
        day = first + timedelta(self.chance.randint(0, (last - first).days))
        number = min((getattr(day, attribute) - 1) // step + 1, limit)
        if name != kind:
            if scope.pieces[kind].number == limit:
                raise UnfitError
            number = self.chance.randint(scope.pieces[kind].number + 1, limit)
        text = self._say(self.language.months[number - 1]) if kind == "mon" else str(number)
        if kind in ("q", "h"):
            text = self._say(self.language.words[f"ordinal_{number}"])
        return Piece(str(number), text, number)


def _spell(value: Cell) -> str:
    return quote_number(value) if isinstance(value, int | Decimal) else quote_scalar(str(value))
