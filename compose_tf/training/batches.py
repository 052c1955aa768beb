"""What the loop is fed, for either architecture."""

from collections.abc import Iterable, Sequence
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
