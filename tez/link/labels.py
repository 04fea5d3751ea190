"""Finds where a question uses the words of a label: a header, an alias, a value or a glossary term."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tez.link.meanings import Slot

_SCATTERED, _PART_OF_PHRASE = 0.87, 0.78


@dataclass(frozen=True, slots=True)
class Match[Owner]:
    owner: Owner
    tokens: frozenset[int]
    score: float  # how much of the label was found, and how surely
    complete: bool  # every word of the label was found
    together: bool  # with no other word between them
    span: tuple[int, int]  # the part of the label that was found
    sureness: float = 1.0  # of the words that were found


class LabelIndex[Owner]:
    def __init__(self) -> None:
        self._labels: list[tuple[Owner, Sequence[Slot]]] = []
        self._places: dict[str, list[tuple[int, int, float]]] = defaultdict(list)

    def add(self, owner: Owner, slots: Sequence[Slot]) -> None:
        for position, slot in enumerate(slots):
            for meaning, sureness in slot.meanings.items():
                self._places[meaning].append((len(self._labels), position, sureness))
        self._labels.append((owner, slots))

    @property
    def words(self) -> set[str]:
        return {meaning for meaning in self._places if meaning[:1].isalnum()}

    def matches(self, question: Sequence[Slot]) -> Iterator[Match[Owner]]:
        hits: dict[int, dict[int, dict[int, float]]] = defaultdict(lambda: defaultdict(dict))
        for place, slot in enumerate(question):
            for meaning, sureness in slot.meanings.items():
                for label, position, other in self._places.get(meaning, ()):
                    found = hits[label][position]
                    found[place] = max(found.get(place, 0.0), sureness * other)
        for label, by_position in hits.items():
            owner, slots = self._labels[label]
            heaviest = max(slot.weight for slot in slots)
            seen = set()
            for position, places in by_position.items():
                if slots[position].weight < heaviest:
                    continue
                for anchor in places:
                    match = _gather(owner, slots, question, by_position, {position: anchor})
                    if (match.tokens, match.score) not in seen:
                        seen.add((match.tokens, match.score))
                        yield match


def _gather[Owner](
    owner: Owner,
    slots: Sequence[Slot],
    question: Sequence[Slot],
    hits: dict[int, dict[int, float]],
    chosen: dict[int, int],
) -> Match[Owner]:
    """Grows a match from one found word to the label's other words that stand near it."""
    ((first, anchor),) = chosen.items()
    for position in sorted(hits, key=lambda each: abs(each - first))[1:]:
        roams = slots[position].roams or slots[first].roams
        near = [
            (place in chosen.values(), min(abs(place - taken) for taken in chosen.values()), -sureness, place)
            for place, sureness in hits[position].items()
            if question[place].clause == question[anchor].clause or roams
            # One word may answer for two slots only when they come from one word of the label.
            if all(
                place != taken or slots[other].token == slots[position].token
                for other, taken in chosen.items()
            )
        ]
        if near and (min(near)[1] <= 2 or roams):
            chosen[position] = min(near)[3]
    places = set(chosen.values())
    tokens = frozenset(question[place].token for place in places)
    together = all(question[place].token in tokens for place in range(min(places), max(places)))
    found = sum(slots[position].weight * hits[position][place] for position, place in chosen.items())
    score = found / sum(slot.weight for slot in slots) * (1.0 if together else _SCATTERED)
    if any(slot.token in tokens and place not in places for place, slot in enumerate(question)):
        score *= _PART_OF_PHRASE  # the area of "living area"
    span = slots[min(chosen)].start, slots[max(chosen)].end
    return Match(
        owner, tokens, round(score, 3), len(chosen) == len(slots), together, span, hits[first][anchor]
    )
