"""Every score is a ratio of two sums over messages, so one bootstrap gives them all an interval."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

RESAMPLES = 1000
INTERVAL = 0.95


class Score(NamedTuple):
    """A single message gives no interval, and nothing to count gives no value."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


def ratio(by_message: Iterable[tuple[float, float]]) -> Score:
    """The sum of the first numbers over that of the second.

    Whole messages are resampled, as the keys of one message are not independent.
    """
    parts = np.array(list(by_message), float).reshape(-1, 2)
    above, below = parts.sum(axis=0).tolist()
    if not below:
        return Score()
    if np.count_nonzero(parts[:, 1]) < 2:
        return Score(above / below)
    random = np.random.default_rng(0)
    sums = np.array([random.choice(parts, len(parts)).sum(axis=0) for _ in range(RESAMPLES)])
    sums = sums[sums[:, 1] > 0]
    low, high = np.quantile(sums[:, 0] / sums[:, 1], [(1 - INTERVAL) / 2, (1 + INTERVAL) / 2])
    return Score(above / below, float(low), float(high))
