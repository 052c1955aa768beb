"""What a training run is asked to do, and what it reports."""

import math
from dataclasses import dataclass
from typing import NamedTuple

WARM_UP = 0.02
COOL_DOWN = 0.6


@dataclass(frozen=True)
class Plan:
    epochs: int
    examples: int  # sampled for each epoch
    learning_rate: float = 5e-3
    seed: int = 0
    seconds: float = math.inf  # a run that would take longer cools down early and stops

    def rate_at(self, done: float) -> float:
        """The learning rate once this share of the run is done: up, flat, then down to zero."""
        return self.learning_rate * min((done + 1e-3) / WARM_UP, 1.0, (1 - done) / COOL_DOWN)


class Epoch(NamedTuple):
    """Losses are in nats a position; accuracy is the share of positions guessed right."""

    loss: float
    accuracy: float
    validation_loss: float
    validation_accuracy: float


class Progress(NamedTuple):
    done: float  # share of the whole run
    loss: float  # over the epoch so far
    history: list[Epoch]
