"""Decides what each column is for, from its header's words and its values."""

from collections.abc import Sequence
from decimal import Decimal

from tez.table.glossary import Glossary
from tez.table.profile import Profile
from tez.table.schema import Cell, Role
from tez.table.units import currency_named, scale_of
from tez.table.vocabulary import word_list

MAX_CODES = 30
NAME_UNIQUENESS = 0.9
YEARS = (1000, 2200)
# Without a header word to say so, only these are taken for years, and only when they repeat.
RECENT_YEARS = (1990, 2040)
EVENT_YEARS = (1800, 2100)  # under a header such as "Built"


def _says(subject: str, headers: Sequence[str]) -> bool:
    return any(word_list("roles", subject).occurs_in(header) for header in headers)


def _within(profile: Profile, low: int, high: int) -> bool:
    first, last = profile.minimum, profile.maximum
    if not (profile.is_whole and isinstance(first, int | Decimal) and isinstance(last, int | Decimal)):
        return False
    return low <= first and last <= high


def flag_cells(profile: Profile) -> tuple[Cell, Cell] | None:
    """The cells for no and for yes, if the column holds just those two."""
    if profile.distinct != 2:
        return None
    if profile.kind == "number":
        return (0, 1) if _within(profile, 0, 1) else None
    for no, yes in (profile.values, profile.values[::-1]):
        if word_list("roles", "no").is_all_of(str(no)) and word_list("roles", "yes").is_all_of(str(yes)):
            return no, yes
    return None


def holds_currencies(profile: Profile, headers: Sequence[str]) -> bool:
    if profile.kind == "date" or not profile.values or (profile.kind == "number" and not profile.is_whole):
        return False
    if profile.kind == "number":
        return any(word_list("roles", "currency").is_all_of(header) for header in headers) or (
            _says("currency", headers) and _says("code", headers)
        )
    return _says("currency", headers) or all(currency_named(str(value)) for value in profile.values)


def is_stock(headers: Sequence[str]) -> bool:
    return _says("stock", headers) and not _says("flow", headers)


def is_flow(headers: Sequence[str]) -> bool:
    return _says("flow", headers) or (_says("takings", headers) and not _says("stock", headers))


def measures_time(header: str) -> bool:
    """A count of days is a length of time too."""
    return _is_duration(word_list("roles", "count").cut_from(header))


def is_converted(header: str) -> bool:
    """Whether amounts in several currencies are all given in one."""
    return _says("converted", (header,))


def may_be_money(header: str) -> bool:
    return not (_says("count", (header,)) or _is_duration(header))


def takes_title_unit(header: str, unit: str) -> bool:
    """A title's "in thousands of soums" is not about the columns that count things or measure time."""
    is_money = any(map(currency_named, unit.split()))
    counts_people = is_money and word_list("roles", "people").is_all_of(header)
    return may_be_money(header) and not counts_people


def _is_duration(header: str) -> bool:
    """Only the header's main word counts: "Days overdue" is time, and "Overdue 30-60 days" is money."""
    if _says("amount", (header,)):
        return False
    if word_list("roles", "duration_first").starts(header):
        return not any(map(str.isdigit, header))
    is_bucket = any(map(str.isdigit, header)) or _says("span", (header,))
    return word_list("roles", "duration_alone").is_all_of(header) or (
        word_list("roles", "duration_last").ends(header) and not is_bucket
    )


def may_add_up(header: str) -> bool:
    """As far as the header alone tells."""
    if _says("average", (header,)):
        return False
    if _says("amount", (header,)) or _says("count", (header,)):
        return True
    is_period = any(word_list("roles", period).is_all_of(header) for period in ("year", "month"))
    return not (is_period or names_identifier(header) or _says("rate", (header,)))


def role_of(profile: Profile, unit: str | None, glossary: Glossary) -> Role:
    """Any role but "balance", which depends on the rest of the table."""
    headers = (profile.name, *glossary.columns.get(profile.name, ()))
    if profile.kind == "date":
        return "date"
    if flag_cells(profile) and not _says("count", headers):
        return "flag"
    if profile.kind == "text":
        return _text_role(profile)
    is_explained = any(term.column == profile.name and term.op == "=" for term in glossary.terms)
    if profile.is_whole and unit is None and not _says("count", headers):
        role = _label_role(profile, headers, is_explained)
        if role:
            return role
    if unit == "%" or _says("average", headers[:1]):
        return "rate"
    is_sum = _says("amount", headers[:1]) or _says("count", headers[:1]) or scale_of(unit) > 1
    return "rate" if _says("rate", headers) and not is_sum else "amount"


def names_identifier(header: str) -> bool:
    return (
        word_list("roles", "identifier").occurs_in(header)
        or word_list("roles", "identifier_last").ends(header)
        or word_list("roles", "code").occurs_in(header)
    )


def names_account(header: str) -> bool:
    """Whether a long number under this header is a key, such as an account's or a card's."""
    is_measure = _says("amount", (header,)) or _says("stock", (header,))
    return (names_identifier(header) or _says("identifier_alone", (header,))) and not is_measure


def _text_role(profile: Profile) -> Role:
    is_unique = profile.distinct >= NAME_UNIQUENESS * profile.filled and profile.filled > 1
    is_many = is_unique or profile.distinct > MAX_CODES
    is_digits = str(profile.minimum).isdigit() and str(profile.maximum).isdigit()
    if is_many and (is_digits or names_identifier(profile.name)):
        return "identifier"
    return "name" if is_unique else "category"


def _label_role(profile: Profile, headers: Sequence[str], is_explained: bool) -> Role | None:
    """The role of whole numbers that label rows and measure nothing."""
    is_few = profile.distinct <= MAX_CODES and profile.distinct < profile.filled
    if (
        _says("year", headers)
        and _within(profile, -YEARS[1], YEARS[1])
        and not _within(profile, -YEARS[1], YEARS[0])
    ):
        return "year"
    if any(map(_names_month, headers)) and _within(profile, 1, 12):
        return "month"
    if _says("amount", headers[:1]) or _says("rate", headers[:1]) or _says("average", headers[:1]):
        return None
    if _says("event", headers) and _within(profile, *EVENT_YEARS):
        return "year"
    if is_few and _says("code", headers[:1]):
        return "code"
    if names_identifier(profile.name):
        return "identifier"
    if word_list("roles", "identifier_alone").is_all_of(profile.name) and profile.distinct == profile.filled:
        return "identifier"
    if word_list("roles", "numbered_thing").is_all_of(profile.name) and _within(profile, 0, 10**18):
        return "code" if is_few and is_explained else "identifier"
    if _within(profile, *RECENT_YEARS) and 1 < profile.distinct < profile.filled and not _is_round(profile):
        return "year"
    is_category = any(word_list("roles", "category").ends(header) for header in headers)
    if is_few and (is_explained or (is_category and _within(profile, -9, 999))):
        return "code"
    return None


def _names_month(header: str) -> bool:
    return word_list("roles", "month").is_all_of(header) or (
        (word_list("roles", "month_first").starts(header) or word_list("roles", "month_last").ends(header))
        and not (_says("span", (header,)) or _says("per", (header,)))
    )


def _is_round(profile: Profile) -> bool:
    return all(isinstance(value, int | Decimal) and value % 10 == 0 for value in profile.values)
