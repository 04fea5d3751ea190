"""Other English words by which a word may reach its column."""

from collections import defaultdict
from functools import cache

from tez.language.data import lexicon_path, lines, settings, split_list
from tez.language.places import currencies_by_country


@cache
def _related() -> dict[str, frozenset[str]]:
    related: dict[str, set[str]] = defaultdict(set)
    for line in lines(lexicon_path("en/synonyms.txt")):
        group = split_list(line.lower())
        for word in group:
            related[word].update(group)
    degrees = settings("en/forms")["degrees"]
    for measure, words in settings("en/measures").items():
        for word in words.split():
            for form in (word, *degrees.get(word, ())):
                related[form].add(measure)
    for country, code in currencies_by_country():
        related[country].add(code)
        related[country].update(settings("places")["currencies"].get(code.upper(), {}).get("en", ())[:1])
    return {word: frozenset(others - {word}) for word, others in related.items()}


def synonyms(english_lemma: str) -> frozenset[str]:
    """The other words of every group that holds this one, and the measures that it asks about."""
    return _related().get(english_lemma, frozenset())
