"""Finds the columns by which the rows of table `t` and of a copied table match."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from tez.errors import TezError
from tez.monthend.tables import name_key, same_named, scalar, title
from tez.reading.notices import listed
from tez.reading.text_columns import spelling_key
from tez.table import Column, Table, quote_name
from tez.table.schema import QUANTITY_ROLES
from tez.table.vocabulary import word_list

OTHER = "other_t"  # the copy of the right table
_LONGEST_KEY, _MOST_COMBINED = 4, 7
_TIMES = ("date", "year", "month")
_EVIDENT_OVERLAP = 0.5

Pair = tuple[Column, Column]
Key = tuple[Pair, ...]


class KeyNeeded(TezError):
    """No key is evident. `candidates` are values for `key` that might serve."""

    def __init__(self, cause: str, candidates: Sequence[str]) -> None:
        hint = f", such as {listed(candidates)}" if candidates else ", or --key A=B if its names differ"
        super().__init__(f"{cause}: name the column with --key{hint}")
        self.candidates = tuple(candidates)


def left_names(key: Key) -> list[str]:
    return [left.name for left, _ in key]


def is_row_counter(column: Column) -> bool:
    """Whether it only numbers the rows, as № does."""
    return (
        _is_named_as_counter(column)
        and column.minimum in (0, 1)
        and column.maximum in (column.distinct - 1, column.distinct)
    )


def _is_named_as_counter(column: Column) -> bool:
    return column.kind == "number" and word_list("keys", "row_counter").is_all_of(column.name)


def comparable(key: Key, side: int, relation: str) -> list[str]:
    """SQL for the key's cells on the left (0) or right (1) side, such that 418 equals "00418"."""
    cells = []
    for pair in key:
        cell, kinds = f"{relation}.{quote_name(pair[side].name)}", {column.kind for column in pair}
        if kinds == {"number", "text"}:
            cell = f"regexp_replace({cell}::VARCHAR, '^0+([0-9]+)$', '\\1')"
        cells.append(spelling_key(cell) if "text" in kinds or len(kinds) > 1 else cell)
    return cells


@dataclass(frozen=True)
class Matcher:
    left: Table
    right: Table
    is_one_to_one: bool  # whether the key must tell the left rows apart too

    def condition(self, key: Key) -> str:
        """Between two versions of a table, an empty cell matches an empty one. In a look-up it does not."""
        equals = "IS NOT DISTINCT FROM" if self.is_one_to_one else "="
        sides = zip(comparable(key, 0, "t"), comparable(key, 1, OTHER), strict=True)
        return " AND ".join(f"{left} {equals} {right}" for left, right in sides)

    def key(self, named: str | Sequence[str]) -> Key:
        """The named key, or else the evident one."""
        if not named:
            return self._evident()
        key = tuple(map(self._pair, [named] if isinstance(named, str) else named))
        if fault := self._repeats(key):
            raise TezError(f"{fault}: add another --key, or remove the repeats")
        return key

    def _pair(self, named: str) -> Pair:
        is_two = "=" in named and all(name_key(each.name) != name_key(named) for each in self.left.columns)
        left, right = named.split("=", 1) if is_two else (named, named)
        return _column(self.left, left), _column(self.right, right)

    def _evident(self) -> Key:
        pairs = [pair for pair in same_named(self.left, self.right) if self._may_be_key(pair)]
        for size in range(1, _LONGEST_KEY + 1):
            keys = combinations(pairs if size == 1 else pairs[:_MOST_COMBINED], size)
            if found := {
                key: count for key in keys if not self._repeats(key) and (count := self._matched(key))
            }:
                return self._with_time(self._undisputed(found), pairs)
        if not self.is_one_to_one:
            if pairs and self._matched(tuple(pairs)):
                raise TezError(f"{self._repeats(tuple(pairs))}: remove the repeats, or name another --key")
            if found := {
                key: self._matched(key) for key in self._alike_in_values() if not self._repeats(key)
            }:
                return self._undisputed(found)
        cause = f"No column evidently matches the rows of {title(self.left)} and {title(self.right)}"
        raise KeyNeeded(cause, left_names(tuple(pairs)))

    def _may_be_key(self, pair: Pair) -> bool:
        right = pair[1]
        if _is_named_as_counter(right):
            return not is_row_counter(right)
        is_whole = isinstance(right.maximum, int) and not right.unit
        return bool(right.distinct) and (
            right.role not in QUANTITY_ROLES or (is_whole and not self.is_one_to_one)
        )

    def _alike_in_values(self) -> Iterator[Key]:
        """Pairs of differently named text columns that hold much the same values."""
        lefts, rights = (
            [(each, {name_key(str(value)) for value in each.values}) for each in table.columns if each.values]
            for table in (self.left, self.right)
        )
        for left, these in lefts:
            for right, those in rights:
                is_alike = len(these & those) >= max(2, _EVIDENT_OVERLAP * min(len(these), len(those)))
                if is_alike and "text" in (left.kind, right.kind) and "flag" not in (left.role, right.role):
                    yield ((left, right),)

    def _undisputed(self, found: dict[Key, int]) -> Key:
        """The best key, unless another as good would pair the rows differently."""

        def rank(key: Key) -> tuple[bool, bool]:
            roles = {column.role for pair in key for column in pair}
            return "identifier" in roles, not roles & {*QUANTITY_ROLES, *_TIMES}

        best = max(found, key=lambda key: (rank(key), found[key]))
        peers = [key for key in found if rank(key) == rank(best)]
        if len(best) == 1 and any(self._matched((*best, *key)) < found[key] for key in peers if key != best):
            spelled = [a.name if a.name == b.name else f"{a.name}={b.name}" for ((a, b),) in peers]
            raise KeyNeeded("Several columns could match the rows, with different results", spelled)
        return best

    def _with_time(self, key: Key, pairs: Sequence[Pair]) -> Key:
        """December's plan belongs to December's rows only, though the branch alone would tell it."""
        if self.is_one_to_one or any(right.role == "identifier" for _, right in key):
            return key
        timed = (*key, *(pair for pair in pairs if pair not in key and pair[1].role in _TIMES))
        return timed if self._matched(timed) >= _EVIDENT_OVERLAP * self._matched(key) else key

    def _matched(self, key: Key) -> int:
        return scalar(self.left, f"SELECT count(*) FROM {OTHER} SEMI JOIN t ON {self.condition(key)}")

    def _repeats(self, key: Key) -> str | None:
        """What stops the key from giving a row one partner at most."""
        sides = [(1, OTHER, self.right), *([(0, "t", self.left)] if self.is_one_to_one else [])]
        for side, relation, table in sides:
            cells = comparable(key, side, relation)
            names = [pair[side].name for pair in key]
            filled = "true" if self.is_one_to_one else " AND ".join(f"{cell} IS NOT NULL" for cell in cells)
            example = f"concat_ws(', ', {', '.join(map(quote_name, names))})"
            repeated = self.left.connection.execute(
                f"SELECT min({example}), count(*) FROM {relation} WHERE {filled} GROUP BY {', '.join(cells)} "
                "HAVING count(*) > 1 ORDER BY min(rowid) LIMIT 1"
            ).fetchall()
            for value, count in repeated:
                where = f"{value!r} is on {count:,} rows of {title(table)}"
                return f"The key {listed(names)} would multiply rows, since {where}"
        return None


def _column(table: Table, name: str) -> Column:
    close = [column for column in table.columns if name_key(column.name) == name_key(name)]
    if not close:
        names = listed((column.name for column in table.columns), 12)
        raise TezError(f"{title(table)} has no column {name!r} to use as the key; it has {names}")
    return next((column for column in close if column.name == name), close[0])
