"""What an analyst wrote once about a table: other names, codes, units, roles, measures and bands."""

import tomllib
from collections.abc import Collection
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from tez.errors import TezError
from tez.plan.expressions import Bands, Expression, Measure, Number
from tez.plan.steps import walk
from tez.table.schema import Role
lazy from tez.plan.notation import parse_formula


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _as_literal(value: Any) -> Any:
    """TOML's bare dates and booleans, spelled as a table's cells are."""
    return str(value).lower() if isinstance(value, date | bool) else value


Words = Annotated[tuple[str, ...], BeforeValidator(_as_list)]


class _Entry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Term(_Entry):
    """Words that stand for a condition."""

    words: Words
    column: str
    op: Literal["=", "!=", "<", "<=", ">", ">="] = "="
    value: Annotated[Number | str, BeforeValidator(_as_literal)]


class NamedMeasure(_Entry):
    """Words that stand for a formula."""

    words: Words
    formula: str

    @property
    def expression(self) -> Expression:
        return parse_formula(self.formula)

    @property
    def is_total(self) -> bool:
        """As against a figure for each row."""
        return any(isinstance(node, Measure) for node in walk(self.expression))

    @property
    def columns(self) -> set[str]:
        expression = self.expression
        return _columns_in(expression.model_dump() if isinstance(expression, BaseModel) else expression)

    @model_validator(mode="after")
    def _parses(self) -> Self:
        try:
            _ = self.expression
        except TezError as error:
            raise ValueError(f"{self.formula!r} is not a formula") from error
        return self


def _columns_in(node: Any, key: str = "column") -> set[str]:
    if isinstance(node, dict):
        return {name for field, child in node.items() for name in _columns_in(child, field)}
    if isinstance(node, tuple | list):
        return {name for child in node for name in _columns_in(child, key)}
    names_a_column = key in ("column", "left", "right", "of", "weight", "expression")
    return {node} if isinstance(node, str) and names_a_column else set()


class NamedBands(_Entry):
    """Words that stand for ranges of a number."""

    words: Words
    column: str
    edges: tuple[Number, ...]
    labels: tuple[str, ...] = ()

    @property
    def bands(self) -> Bands:
        return Bands(column=self.column, edges=self.edges, labels=self.labels)

    @model_validator(mode="after")
    def _cuts(self) -> Self:
        try:
            _ = self.bands
        except ValidationError as error:
            raise ValueError(_complaint(error)) from error
        return self


class ColumnReading(_Entry):
    """Settles what a column's cells leave open."""

    type: Literal["number", "date", "text"] | None = None
    dates: Literal["day first", "month first"] | None = None
    decimal: Literal[".", ","] | None = None
    currencies: Literal["split"] | None = None  # move the cells' currency signs to a column of their own
    percent: Literal["fractions", "as written"] | None = None  # whether 0.16 is 16% or 0.16%
    totals: Words | None = None  # the labels, in this column, of rows that are totals; [] if none is


class Glossary(_Entry):
    columns: dict[str, Words] = Field(default_factory=dict)
    terms: tuple[Term, ...] = ()
    units: dict[str, str] = Field(default_factory=dict)
    roles: dict[str, Role] = Field(default_factory=dict)
    measures: tuple[NamedMeasure, ...] = ()
    bands: tuple[NamedBands, ...] = ()
    reading: dict[str, ColumnReading] = Field(default_factory=dict)

    def named_columns(self) -> set[str]:
        return {
            *self.columns,
            *self.units,
            *self.roles,
            *self.reading,
            *(term.column for term in self.terms),
            *(bands.column for bands in self.bands),
            *(name for measure in self.measures for name in measure.columns),
        }

    def restricted_to(self, names: Collection[str]) -> Glossary:
        """Without the entries that name any other column."""
        by_column = {
            section: {name: entry for name, entry in getattr(self, section).items() if name in names}
            for section in ("columns", "units", "roles", "reading")
        }
        return self.model_copy(
            update={
                **by_column,
                "terms": tuple(term for term in self.terms if term.column in names),
                "bands": tuple(bands for bands in self.bands if bands.column in names),
                "measures": tuple(measure for measure in self.measures if measure.columns <= set(names)),
            }
        )


def _complaint(error: ValidationError) -> str:
    first = error.errors()[0]
    place = " ".join(f"#{part + 1}" if isinstance(part, int) else part for part in first["loc"][:3])
    message = (
        "unknown key" if first["type"] == "extra_forbidden" else first["msg"].removeprefix("Value error, ")
    )
    return f"{place}: {message}" if place else message


def parse_glossary(text: str, source: str = "The glossary") -> Glossary:
    try:
        return Glossary.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise TezError(f"{source} is not valid TOML: {error}") from error
    except ValidationError as error:
        raise TezError(f"{source} has a mistake in {_complaint(error)}") from error


def load_glossary(path: str | Path) -> Glossary:
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise TezError(f"Cannot read the glossary {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise TezError(f"The glossary {path} must be saved as UTF-8") from error
    return parse_glossary(text, f"The glossary {path}")


def glossary_beside(table_path: str | Path) -> Path:
    """Where a table's own glossary is, or would be."""
    return Path(table_path).with_suffix(".glossary.toml")
