"""Rules for columns that a question names and its plan passes over."""

from collections.abc import Iterator

from tez.guards.evidence import Evidence
from tez.guards.reasons import Reason
from tez.link import Links
from tez.link.knowledge import listed, stands_as
from tez.link.links import Mention
from tez.plan import expressions as x
from tez.plan import steps as s

_KEY_ROLES = ("category", "code", "flag", "year", "month", "date")
_QUANTITY_ROLES = ("amount", "balance", "rate")


def _unused(mention: Mention, links: Links) -> Reason:
    details = {"text": links.text_of(mention.tokens), "column": mention.column}
    return Reason("unused_column", details, "accounting")


def _groupings(evidence: Evidence) -> list[s.GroupArgs]:
    return [step.args for step in evidence.plan.steps if isinstance(step, s.GroupAndTotal)]


def _passed_over(evidence: Evidence, links: Links, served: set[str]) -> list[Mention]:
    """The mentions whose words are not taken up by a served column or by a literal."""
    taken = {index for each in links.mentions if each.column in served for index in each.tokens}
    taken |= {index for literal in evidence.used_literals for index in literal.tokens}
    return [mention for mention in links.mentions if not mention.tokens & taken]


def hold_unused_key(evidence: Evidence, links: Links) -> Iterator[Reason]:
    """A column named beside "by" or "each" asks for a row for each of its values."""
    groupings = _groupings(evidence)
    roles = {field.name: field.column.role for field in links.fields}
    # A condition on the column is not enough, unless it picks values: "for the Nukus branch".
    narrowed = {test.column for test in evidence.comparisons if test.op not in ("=", "in")}
    served = (evidence.columns - narrowed) | set(s.columns_used(tuple(groupings)))
    is_one_row = not any(grouping.group_by for grouping in groupings)
    for mention in _passed_over(evidence, links, served) if groupings else ():
        is_key = roles[mention.column] in _KEY_ROLES and (mention.is_sure or is_one_row)
        if is_key and stands_as("grouping", links.phrase, mention.tokens):
            yield _unused(mention, links)


def hold_uncounted_kinds(evidence: Evidence, links: Links) -> Iterator[Reason]:
    """Counting rows does not answer "how many countries" when a country has many rows."""
    if not any(x.Measure(aggregate="count") in grouping.measures for grouping in _groupings(evidence)):
        return
    repeating = {
        column.name
        for column in evidence.table.columns
        if column.role in ("category", "identifier") and 1 < column.distinct <= evidence.table.row_count / 2
    }
    # "Country" is only half of country_name, and says all that it does.
    names = {
        field.name
        for field in links.fields
        if len(words := field.gloss.split()) == 2 and words[1] in listed("naming")
    }
    for mention in _passed_over(evidence, links, evidence.columns):
        is_named = mention.is_sure or mention.column in names
        if is_named and mention.column in repeating and stands_as("counted", links.phrase, mention.tokens):
            yield _unused(mention, links)


def hold_unused_flag(evidence: Evidence, links: Links) -> Iterator[Reason]:
    """In "married women" the name of a yes-or-no column is a condition. A plain list shows that column."""
    if not (_groupings(evidence) or evidence.comparisons):
        return
    flags = {column.name for column in evidence.table.columns if column.flag}
    for mention in _passed_over(evidence, links, evidence.columns):
        if mention.is_sure and mention.column in flags:
            yield _unused(mention, links)


def hold_swapped_number(evidence: Evidence, links: Links) -> Iterator[Reason]:
    """The plan takes a column of numbers that no word names, and passes over one that is named."""
    numbers = {field.name for field in links.fields if field.column.role in _QUANTITY_ROLES}
    named = {mention.column for mention in links.mentions} | set(s.columns_used(evidence.previous))
    named |= {name for literal in evidence.used_literals for name in (*literal.values, *literal.terms)}
    is_formula = any(field.definition and field.name in evidence.columns for field in links.fields)
    if evidence.columns & numbers <= named or is_formula:
        return
    for mention in _passed_over(evidence, links, evidence.columns):
        if mention.score == 1 and mention.column in numbers:
            yield _unused(mention, links)


def hold_unknown_key(evidence: Evidence, links: Links) -> Iterator[Reason]:
    """One figure does not answer "by maker", even when no column is known by that word."""
    groupings = _groupings(evidence)
    is_ratio = any(isinstance(node, x.Arithmetic) for node in s.walk(evidence.plan))
    if not groupings or is_ratio or any(grouping.group_by for grouping in groupings):
        return
    for index in evidence.unlinked_words:
        token = links.phrase.tokens[index]
        if token.gloss not in listed("wholes") and stands_as("breakdown", links.phrase, frozenset([index])):
            yield Reason("unknown_word", {"words": token.text, "nearest": ""}, "accounting")
