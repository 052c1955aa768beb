"""From the search's endings to the one suggestion, or none."""

import math
from collections.abc import Callable, Mapping, Sequence
from operator import mul
from typing import NamedTuple

# A logistic regression on these signs turns the search's probability into a confidence.
DEFAULT_WEIGHTS = {
    "bias": 0.0,
    "log odds": 1.0,
    "letters typed": 0.0,
    "nothing typed": 0.0,
    "log length": 0.0,
    "starts between words": 0.0,
    "ends in punctuation": 0.0,
    "holds a line end": 0.0,
    "surprise": 0.0,
}
SHORTEST = 3  # a shorter suggestion saves less than it costs to read
LOOK_BACK = 4  # keys
SURE = 0.2  # this far over the threshold, a suggestion may replace one that is being typed through


class Style(NamedTuple):
    shortest: int
    precision: float  # that its threshold is calibrated to keep
    reach: float  # the confidence that it gives up for one more word
    caution: float  # the further confidence that it asks for each character past the shortest
    depth: float  # how far under the threshold it searches, as confidence may exceed probability
    slack: float  # it searches on from an ending while the probability falls by less than this
    branches: int  # and for this many tokens at most, which bounds the time of a key


STYLES = {
    "words": Style(SHORTEST, 0.70, reach=0.07, caution=0.0, depth=0.04, slack=0.1, branches=4),
    "phrases": Style(10, 0.60, reach=0.1, caution=0.015, depth=0.14, slack=1.0, branches=24),
}


class Suggestion(NamedTuple):
    text: str
    confidence: float  # the chance that the text is exactly what comes next


def signs_of(text: str, probability: float, draft: str, surprise: float) -> tuple[float, ...]:
    """In the order of DEFAULT_WEIGHTS."""
    probability, typed = min(probability, 0.9999), 0
    while typed < min(4, len(draft)) and draft[-1 - typed].isalnum():
        typed += 1
    return (
        1.0,
        math.log(probability / (1 - probability)),
        typed,
        typed == 0,
        math.log(len(text) / 4),
        not text[0].isalnum(),
        not text[-1].isalnum(),
        "\n" in text,
        min(surprise, 2.5) - 1.3,
    )


def weights_of(fitted: Mapping[str, float]) -> list[float]:
    return [fitted.get(sign, default) for sign, default in DEFAULT_WEIGHTS.items()]


def confidence(signs: Sequence[float], weights: Sequence[float]) -> float:
    return 1 / (1 + math.exp(-sum(map(mul, signs, weights))))


def choose(
    draft: str, options: Callable[[int], Sequence[Suggestion]], style: Style, threshold: float
) -> Suggestion | None:
    """`options(n)` are the endings that are allowed after the draft's first n characters.

    The surest ending wins, not the longest: a wrong second word loses the first one too. A
    suggestion that the writer is typing through does not grow under their fingers.
    """

    def margin(option: Suggestion) -> float:
        return option.confidence - threshold - style.caution * (len(option.text) - style.shortest)

    def best(at: int) -> Suggestion | None:
        good = [o for o in options(at) if len(o.text) >= style.shortest and margin(o) > 0]
        return max(good, key=lambda o: o.confidence + style.reach * _gaps(o.text), default=None)

    chosen = best(len(draft))
    if not chosen or margin(chosen) >= SURE or chosen.text.isalnum():
        return chosen
    for back in range(min(LOOK_BACK, len(draft)), 0, -1):
        earlier = best(len(draft) - back)
        if (
            earlier
            and len(earlier.text) > back
            and (draft[-back:] + chosen.text).startswith(earlier.text)
        ):
            rest = earlier.text[back:]
            return next(
                (o for o in options(len(draft)) if o.text == rest and len(rest) >= style.shortest),
                None,
            )
    return chosen


def _gaps(text: str) -> int:
    return len(f".{text}".split()) - 1
