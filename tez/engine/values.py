"""Typed pieces of SQL, and the arithmetic on them."""

from dataclasses import dataclass, replace
from decimal import Decimal

from tez.engine.query import DAYS, PERCENT, Definition
from tez.errors import TezError
from tez.plan.expressions import Bands, DatePart, Key, Result
from tez.table.schema import Cell, Column, Kind, Role

# A DECIMAL has 38 digits; the rest is room for adding up a hundred million rows.
_EXACT_DIGITS = 30
_MAX_SQL_LENGTH = 200_000
_KIND_WORDS = {"number": "a number", "date": "a date", "text": "text"}


@dataclass(frozen=True)
class Digits:
    """The most digits that an exact number can have before and after its point."""

    whole: int
    fraction: int = 0

    @classmethod
    def of(cls, *numbers: object) -> Digits | None:
        exact = [Decimal(each) for each in numbers if isinstance(each, int | Decimal)]
        if len(exact) < len(numbers):
            return None
        return cls(
            max(max(each.adjusted() + 1, 1) for each in exact),
            max(max(-int(each.as_tuple().exponent), 0) for each in exact),
        )

    @property
    def fit(self) -> bool:
        return self.whole + self.fraction <= _EXACT_DIGITS


@dataclass(frozen=True)
class Value:
    sql: str
    kind: Kind  # of the SQL: a month is its first day, a band is a number that sorts it
    role: Role
    label: str  # for error messages
    unit: str | None = None
    digits: Digits | None = None  # None when unknown or too many
    has_time: bool = False
    flag: tuple[Cell, Cell] | None = None
    is_literal: bool = False
    is_conversion: bool = False  # a literal so large or small that it changes a unit: 1000, an exchange rate
    source: Key | Result | None = None
    definition: Definition | None = None
    name: str | None = None
    key: DatePart | Bands | None = None  # how the SQL was cut from a column, which says how to show it
    carried_unit: str | None = (
        None  # of the amount that this is a multiple of: not shown, but it has its scale
    )

    @property
    def measured_in(self) -> str | None:
        return self.unit or self.carried_unit

    @property
    def part(self) -> str | None:
        return self.key.part if isinstance(self.key, DatePart) else None

    @property
    def column(self) -> str | None:
        if self.source is None or isinstance(self.source, Result):
            return None
        return self.source if isinstance(self.source, str) else self.source.column

    @property
    def tells_time(self) -> bool:
        return self.kind == "date" or self.role in ("year", "month")

    def mismatch(self, action: str) -> TezError:
        kind = "a set of bands" if isinstance(self.key, Bands) else _KIND_WORDS[self.kind]
        return TezError(f"Cannot {action} {self.label}: it is {kind}")


class Parameters:
    """The values bound so far. Every one must appear in the SQL."""

    def __init__(self) -> None:
        self.values: list[object] = []

    def bind(self, value: object) -> str:
        self.values.append(value)
        return f"${len(self.values)}"


def column_value(column: Column, sql: str) -> Value:
    return Value(
        sql,
        column.kind,
        column.role,
        repr(column.name),
        column.unit,
        Digits.of(column.minimum, column.maximum),
        column.has_time,
        column.flag,
        source=column.name,
    )


def exact_number(number: int | float) -> int | float | Decimal:
    """A plan's number as the decimal that it spells, unless that is too long to calculate with."""
    decimal = Decimal(str(number))
    digits = Digits.of(decimal)
    if digits is None or digits.whole > 24 or digits.fraction > 10:
        return float(decimal)
    return int(decimal) if decimal == int(decimal) else decimal


def literal_value(number: int | float, parameters: Parameters) -> Value:
    exact = exact_number(number)
    return Value(
        parameters.bind(exact),
        "number",
        "rate",
        str(number),
        digits=Digits.of(exact),
        is_literal=True,
        is_conversion=not 0.001 < abs(number) < 1000,
    )


def as_number(value: Value, action: str, parameters: Parameters) -> Value:
    """The value for calculating with: a yes is 1 and a no is 0."""
    if value.kind == "text" and value.flag:
        no, yes = map(parameters.bind, value.flag)
        sql = f"CASE {value.sql} WHEN {yes} THEN 1 WHEN {no} THEN 0 END"
        return Value(sql, "number", "flag", value.label, digits=Digits(1))
    if value.kind != "number" or isinstance(value.key, Bands):
        raise value.mismatch(action)
    return value


def as_day(value: Value) -> str:
    return f"CAST({value.sql} AS DATE)" if value.has_time else value.sql


def as_double(value: Value) -> str:
    return f"CAST({value.sql} AS DOUBLE)"


def total_of(value: Value, sql: str, row_count: int) -> Value:
    """The type of a sum of `value`."""
    digits = value.digits and replace(value.digits, whole=value.digits.whole + len(str(row_count)))
    role: Role = value.role if value.role in ("balance", "rate") else "amount"
    return Value(
        sql, "number", role, f"the sum of {value.label}", value.unit, digits, carried_unit=value.carried_unit
    )


def calculate(op: str, left: Value, right: Value, parameters: Parameters) -> Value:
    if len(left.sql) + len(right.sql) > _MAX_SQL_LENGTH:
        raise TezError("The formula is too long")
    label = f"({left.label} {op} {right.label})"
    if left.kind == right.kind == "date" and op == "-":
        return Value(f"date_diff('day', {right.sql}, {left.sql})", "number", "rate", label, DAYS, Digits(7))
    if left.kind == "date" and right.kind == "number" and op in ("+", "-"):
        days = as_number(right, "count days with", parameters)
        return Value(f"({as_day(left)} {op} CAST({days.sql} AS INTEGER))", "date", "date", label)
    left, right = (as_number(side, "calculate with", parameters) for side in (left, right))
    if op in ("+", "-", "*"):
        return _exactly(op, left, right, label)
    if op == "/":
        return Value(
            f"({as_double(left)} / nullif({right.sql}, 0))",
            "number",
            "rate",
            label,
            carried_unit=_multiple_of(left, right),
        )
    part = left if op == "percent" else _exactly("-", left, right, label)
    return Value(f"(100 * {as_double(part)} / nullif({right.sql}, 0))", "number", "rate", label, PERCENT)


def _exactly(op: str, left: Value, right: Value, label: str) -> Value:
    digits = None
    if left.digits and right.digits:
        a, b = left.digits, right.digits
        if op == "*":
            digits = Digits(a.whole + b.whole, a.fraction + b.fraction)
        else:
            digits = Digits(max(a.whole, b.whole) + 1, max(a.fraction, b.fraction))
    if digits and digits.fit:
        # DuckDB would overflow at 18 digits. The factor widens integers and decimals, and leaves doubles be.
        sql = f"(1::HUGEINT * {left.sql} {op} {right.sql})"
    else:
        digits, sql = None, f"({as_double(left)} {op} {right.sql})"
    sides = [side for side in (left, right) if not side.is_literal]
    roles, units = {side.role for side in sides}, {side.unit for side in sides}
    role: Role = "balance" if "balance" in roles else "amount" if "amount" in roles else "rate"
    unit = units.pop() if op != "*" and len(units) == 1 else None
    if op == "*":
        carried = _multiple_of(left, right) or _multiple_of(right, left)
    else:
        measured = {side.measured_in for side in sides}
        carried = measured.pop() if len(measured) == 1 else None
    return Value(sql, "number", role, label, unit, digits, carried_unit=carried)


def _multiple_of(amount: Value, factor: Value) -> str | None:
    """90% or a twelfth of a plan in millions is still in millions."""
    is_plain = (factor.is_literal and not factor.is_conversion) or factor.measured_in == PERCENT
    return amount.measured_in if is_plain else None
