"""What the loop is fed, for either architecture."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np


class Batch(NamedTuple):
    inputs: Any  # what the model is called on
    targets: Any  # (B, T) ids, with NO_TARGET as padding


class Examples(Protocol):
    def batches(self, count: int, seed: Sequence[int]) -> Iterable[Batch]:
        """`count` sampled examples. The same seed gives the same batches."""


def padded(rows: Sequence[Sequence[int]], padding: int) -> np.ndarray:
    """Rows of ids as one array, filled up on the right."""
    array = np.full((len(rows), max(map(len, rows))), padding, np.int32)
    for filled, row in zip(array, rows, strict=True):
        filled[: len(row)] = row
    return array


def like_lengths(lengths: Sequence[int], size: int, seed: Sequence[int]) -> Iterator[np.ndarray]:
    """Indices in groups that fill `size` positions with next to no padding, in a random order."""
    order = np.argsort(np.negative(lengths), kind="stable")
    groups, at = [], 0
    while at < len(order):
        groups.append(order[at : at + max(1, size // lengths[order[at]])])
        at += len(groups[-1])
    return (groups[i] for i in np.random.default_rng(seed).permutation(len(groups)))
