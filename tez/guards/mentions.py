"""Rules for columns that a question names and its plan passes over."""

from collections.abc import Iterator

from tez.guards.evidence import Evidence
from tez.guards.reasons import Reason
from tez.link import Links
from tez.link.knowledge import listed, stands_as
from tez.link.links import Mention
from tez.plan import expressions as x
from tez.plan import steps as s
from tez.table.roles import MAX_CODES
from tez.table.schema import QUANTITY_ROLES

_KEY_ROLES = ("category", "code", "flag", "year", "month", "date")


def _unused(mention: Mention, links: Links) -> Reason:
    details = {"text": links.text_of(mention.tokens), "column": mention.column}
    return Reason("unused_column", details, "accounting")


def _passed_over(links: Links, taken: set[int]) -> list[Mention]:
    return [mention for mention in links.mentions if not mention.tokens & taken]


def hold_unused_key(evidence: Evidence, links: Links) -> Iterator[Reason]:
    """A column named beside "by" or "each" asks for a row for each of its values."""
    if not evidence.groupings:
        return
    roles = {field.name: field.column.role for field in links.fields}
    # A condition on the column is not enough, unless it picks values: "for the Nukus branch".
    narrowed = {test.column for test in evidence.comparisons if test.op not in ("=", "in")}
    served = (evidence.columns - narrowed) | set(s.columns_used(tuple(evidence.groupings)))
    for mention in _passed_over(links, evidence.tokens_taken_by(served)):
        is_key = roles[mention.column] in _KEY_ROLES and (mention.is_sure or not evidence.group_keys)
        if is_key and stands_as("grouping", links.phrase, mention.tokens):
            yield _unused(mention, links)


def hold_uncounted_kinds(evidence: Evidence, links: Links) -> Iterator[Reason]:
    """Counting rows does not answer "how many countries" when a country has many rows."""
    if not any(x.Measure(aggregate="count") in grouping.measures for grouping in evidence.groupings):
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
    for mention in _passed_over(links, evidence.used_tokens):
        is_named = mention.is_sure or mention.column in names
        if is_named and mention.column in repeating and stands_as("counted", links.phrase, mention.tokens):
            yield _unused(mention, links)


def hold_summed_rows(evidence: Evidence, links: Links) -> Iterator[Reason]:
    """ "How many loans" does not ask for the total of the loans' amount."""
    measures = [node for node in s.walk(evidence.plan) if isinstance(node, x.Measure)]
    if any(measure.aggregate in ("count", "count_distinct") for measure in measures):
        return
    summed = {measure.of for measure in measures if measure.aggregate == "sum"}
    money = set(listed("money"))
    for field in links.fields:
        if field.name in summed and money & set(field.gloss.split()):
            spans = [mention.tokens for mention in links.mentions if mention.column == field.name]
            spans = [frozenset({max(span)}) for span in spans]
            is_amount_named = any(money & set(token.senses[:1]) for token in links.phrase.tokens)
            if (
                spans
                and not is_amount_named
                and all(stands_as("counting", links.phrase, each) for each in spans)
            ):
                yield Reason("operator_mismatch", {"text": links.text_of(spans[0])}, "accounting")


def hold_swapped_calendar(evidence: Evidence, links: Links) -> Iterator[Reason]:
    """ "In the 2008 season" is about the column of seasons, not that of dates."""
    roles = evidence.table.column_roles
    periods = {index for literal in evidence.used_literals if literal.period for index in literal.tokens}
    for mention in _passed_over(links, evidence.used_tokens):
        is_beside = periods & {min(mention.tokens) - 1, max(mention.tokens) + 1}
        is_plain = all(links.phrase.tokens[index].gloss in listed("calendar") for index in mention.tokens)
        if mention.is_sure and is_beside and not is_plain and roles.get(mention.column) in ("date", "year"):
            yield _unused(mention, links)


def hold_unused_flag(evidence: Evidence, links: Links) -> Iterator[Reason]:
    """In "married women" the name of a yes-or-no column is a condition. A plain list shows that column."""
    if not (evidence.groupings or evidence.comparisons):
        return
    flags = {column.name for column in evidence.table.columns if column.flag}
    for mention in _passed_over(links, evidence.used_tokens):
        if mention.is_sure and mention.column in flags:
            yield _unused(mention, links)


def hold_swapped_number(evidence: Evidence, links: Links) -> Iterator[Reason]:
    """The plan takes a column of numbers that no word names, and passes over one that is named."""
    numbers = {field.name for field in links.fields if field.column.role in QUANTITY_ROLES}
    named = {mention.column for mention in links.mentions} | set(s.columns_used(evidence.previous))
    named |= {name for literal in evidence.used_literals for name in (*literal.values, *literal.terms)}
    is_formula = any(field.definition and field.name in evidence.columns for field in links.fields)
    if evidence.columns & numbers <= named or is_formula:
        return
    for mention in _passed_over(links, evidence.used_tokens):
        if mention.score == 1 and mention.column in numbers:
            yield _unused(mention, links)


def hold_unknown_key(evidence: Evidence, links: Links) -> Iterator[Reason]:
    """One figure does not answer "by maker", even when no column is known by that word."""
    is_ratio = any(isinstance(node, x.Arithmetic) for node in s.walk(evidence.plan))
    if not evidence.groupings or is_ratio or evidence.group_keys:
        return
    for index in evidence.unlinked_words:
        token = links.phrase.tokens[index]
        if token.gloss not in listed("wholes") and stands_as("breakdown", links.phrase, frozenset([index])):
            yield Reason("unknown_word", {"words": token.text, "nearest": ""}, "accounting")


def hold_unknown_kind(evidence: Evidence, links: Links) -> Iterator[Reason]:
    """A row for each product answers neither "by product category" nor "which products are risky"."""
    tokens = links.phrase.tokens
    many = {column.name for column in evidence.table.columns if column.distinct > MAX_CODES}
    keys = [
        each.tokens for each in links.mentions if each.column in many and each.column in evidence.group_keys
    ]
    only_lists = all(isinstance(step, s.Select) for step in evidence.plan.steps)
    for index in evidence.unlinked_words:
        senses = {*tokens[index].senses[:1]}
        is_beside_key = any({index - 1, index + 1} & key for key in keys)
        if (is_beside_key and senses & set(listed("kinds"))) or (
            only_lists and senses & set(listed("judging"))
        ):
            yield Reason("unknown_word", {"words": tokens[index].text, "nearest": ""}, "accounting")
