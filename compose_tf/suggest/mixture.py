"""Mixes what the writer has typed before into the model's distribution of the next id.

Each source (this message, the profile) and each length of match is an expert. A softmax over
linear gates shares the probability between them and the model, whose own gate is zero.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from operator import mul
from typing import NamedTuple

import numpy as np

from compose_tf.errors import ComposeError
from compose_tf.personal.index import Continuations, PhraseIndex

# How many of the last ids must match, from the loosest expert to the strictest.
ORDERS = {"transformer": (0, 1, 2, 3, 5, 10), "seq2seq": (2, 4, 6, 9, 13, 20)}
LEVELS = 6
SIGNS = (
    "bias", "log uses", "unanimity", "log agreement", "log model's best", "is longest",
    "model is lost", "rarity of the match",
)  # fmt: skip
# Where a fit starts. In text that the model is lost in, the profile takes over.
DEFAULT_GATES = {
    "message 0": (-7.2, 0.75, 0.8, 0.3, -0.6, 0.6, 0.0, 0.0),
    "message 1": (-4.5, 0.8, 3.2, 0.2, -0.3, 0.0, 0.0, 1.5),
    "message 2": (-4.1, 0.8, 2.2, 0.2, -0.4, 0.4, 0.0, 1.0),
    "message 3": (-3.9, 0.0, 2.1, 0.1, -0.1, 0.6, 0.0, 1.2),
    "message 4": (-2.9, 0.4, 2.4, 0.1, -0.3, 0.9, 0.0, 1.3),
    "message 5": (-2.0, -0.5, 1.8, 0.0, -0.3, 1.5, 0.0, 0.8),
    "profile 0": (-4.4, 0.1, 1.0, 0.5, -0.9, 0.0, 2.0, 0.3),
    "profile 1": (-4.2, 0.25, 2.3, 0.3, -0.8, 0.2, 2.0, 0.8),
    "profile 2": (-5.4, 0.55, 4.55, 0.15, -0.25, 0.05, 2.5, 1.6),
    "profile 3": (-4.4, 0.8, 4.1, 0.25, -0.4, -0.2, 3.5, 0.7),
    "profile 4": (-3.6, 0.7, 3.2, 0.1, 0.3, 0.9, 4.5, 0.3),
    "profile 5": (-2.2, 0.0, 3.4, 0.1, 0.4, 1.6, 5.5, 1.4),
}
EXPERTS = list(DEFAULT_GATES)
LOST_FROM = 2.5  # bits a character


class Opinion(NamedTuple):
    expert: int
    continuations: Continuations
    signs: tuple[float, ...]  # of how far to trust it, as named in SIGNS


class Mixture:
    def __init__(
        self,
        architecture: str,
        gates: Mapping[str, Sequence[float]],
        index: PhraseIndex | None = None,
    ) -> None:
        self.orders, self.index = ORDERS[architecture], index
        self.gates = [gates.get(expert, DEFAULT_GATES[expert]) for expert in EXPERTS]
        if any(len(gate) != len(SIGNS) for gate in self.gates):
            raise ComposeError(f"the model's settings are damaged: gates have {len(SIGNS)} numbers")

    def mix(self, model: np.ndarray, opinions: Sequence[Opinion]) -> np.ndarray:
        if not opinions:
            return model
        odds = [math.exp(sum(map(mul, o.signs, self.gates[o.expert]))) for o in opinions]
        ids = np.concatenate([o.continuations.ids for o in opinions])
        votes = [
            o.continuations.weights * np.float32(w) for o, w in zip(opinions, odds, strict=True)
        ]
        mixed = model.copy()
        np.add.at(mixed, ids, np.concatenate(votes))
        mixed *= np.float32(1 / (1 + sum(odds)))
        return mixed

    def opinions(
        self,
        model: np.ndarray,
        history: np.ndarray,
        to: str,
        surprise: float,
        bits: Sequence[float],
    ) -> list[Opinion]:
        """`bits` is the model's surprise at the ids of each order: a rare match says more."""
        sources = [list(_repeats(history, self.orders))]
        if self.index:
            sources.append(list(self.index.continuations(history, self.orders, to)))
        best, opinions = math.log(model.max()), []
        lost = min(max(surprise - LOST_FROM, 0.0), 1.0)
        for source, matches in enumerate(sources):
            for level, match in enumerate(matches):
                ids, weights, uses = match
                unanimity = (int(np.count_nonzero(ids[1:] == ids[:-1])) + 0.5) / len(ids)
                agreement = math.log(weights.dot(model.take(ids)) + 1e-6)
                longest = float(level == len(matches) - 1)
                rarity = math.log1p(bits[level]) - 2
                signs = (1.0, math.log(uses), unanimity, agreement, best, longest, lost, rarity)
                opinions.append(Opinion(source * LEVELS + level, match, signs))
        return opinions


def _repeats(history: np.ndarray, orders: Sequence[int]) -> Iterator[Continuations]:
    """What followed the last ids earlier in the same message. It is short, so it is scanned."""
    after = np.arange(len(history))
    for order in range(min(orders[-1] + 1, len(history))):
        if order:
            after = after[after >= order]
            after = after[history[after - order] == history[-order]]
        if not (uses := len(after)):
            return
        if order in orders:
            yield Continuations(history[after], np.full(uses, 1 / uses, np.float32), uses)
