"""Rules about currencies and other units that do not convert."""

from collections.abc import Iterator

from tez.guards.evidence import Evidence
from tez.guards.mixing import mixes, totalled
from tez.guards.reasons import Reason
from tez.link import Links
from tez.link.knowledge import listed
from tez.link.units import column_units
from tez.plan import steps as s
from tez.table.roles import is_converted, measures_time
from tez.table.units import currency_named, scale_of

_SIGNS = "$€£₽"


def hold_mixed_currencies(evidence: Evidence) -> Iterator[Reason]:
    currency = next((column.name for column in evidence.table.columns if column.is_currency), None)
    for index, measure, column in totalled(evidence, ("sum", "mean", "median")) if currency else ():
        says_only_scale = all(scale_of(word) > 1 for word in (column.unit or "").split())
        if (
            currency
            and column.role in ("amount", "balance")
            and says_only_scale
            and not measures_time(column.name)
            and not is_converted(column.name)
            and mixes(evidence, index, measure, currency)
        ):
            yield Reason(
                "mixed_currencies", {"column": column.name, "currency_column": currency}, "validator"
            )


def hold_other_currency(evidence: Evidence, links: Links) -> Iterator[Reason]:
    """500 dollars cannot be compared with a column of soums, nor its total given in dollars."""
    held = {code for name in s.columns_used(evidence.plan) for code in evidence.table.column(name).currencies}
    named = {sign: currency_named(sign) for sign in _SIGNS if sign in links.question}
    for index, token in enumerate(links.phrase.tokens):
        # "Sum" is also the name of a currency.
        if (
            token.kind == "word"
            and token.use != "operator"
            and len(token.key) > 2
            and index not in evidence.used_tokens
        ):
            named[token.text] = (
                next(filter(None, map(currency_named, (token.text, *token.senses[:2]))), None)
                if "amount" not in token.senses
                else None
            )
    for text, code in named.items():
        if held and code and code not in held:
            yield Reason("unused_literal", {"text": text}, "accounting")


def hold_other_duration(evidence: Evidence, links: Links) -> Iterator[Reason]:
    """Three months cannot be compared with a column of days."""
    durations = set(listed("durations"))
    for literal in evidence.used_literals:
        if literal.kind != "number" or literal.unit is None or literal.unit[0] not in durations:
            continue
        for test in evidence.comparisons:
            if isinstance(test.column, str) and literal.number in test.scalars:
                measured = durations & column_units(evidence.table.column(test.column)).keys()
                if measured and literal.unit[0] not in measured:
                    word = links.phrase.tokens[max(literal.tokens) + 1]
                    yield Reason("other_unit", {"text": word.text, "column": test.column}, "accounting")
