"""ExactMatch, the measure of Gmail's paper: of the suggestions of a length, how many are right."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from compose_tf.evaluation.scores import Score, ratio
from compose_tf.evaluation.typist import comes_next

LENGTHS = ("1", "2", "3", "4+")  # in words; the rest of a word counts as one
ALL = "all"


class Matches(NamedTuple):
    """One message's suggestions, counted by length."""

    keys: int
    offered: Counter[str]
    right: Counter[str]


class ExactMatch(NamedTuple):
    offered: int
    exact_match: Score
    coverage: Score  # the share of keys before which such a suggestion is offered


def count_matches(body: str, suggest: Callable[[int], str]) -> Matches:
    """`suggest(n)` is what is offered after the body's first n characters."""
    matches = Matches(len(body), Counter(), Counter())
    for at in range(len(body)):
        if text := suggest(at):
            kinds = LENGTHS[min(len(text.split()), len(LENGTHS)) - 1], ALL
            matches.offered.update(kinds)
            if comes_next(text, body, at):
                matches.right.update(kinds)
    return matches


def exact_match(messages: Sequence[Matches]) -> dict[str, ExactMatch]:
    return {
        length: ExactMatch(
            sum(m.offered[length] for m in messages),
            ratio((m.right[length], m.offered[length]) for m in messages),
            ratio((m.offered[length], m.keys) for m in messages),
        )
        for length in (*LENGTHS, ALL)
    }
