"""A corpus on disk, read through `tf.data` a pool of messages at a time."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random
from typing import Self

import numpy as np
import tensorflow as tf

from compose_tf.mail.jsonl import parse_line, read_jsonl
from compose_tf.mail.message import Message
from compose_tf.training.batches import Batch, Examples

SHARDS = 64
POOL = 10_000  # messages: enough to find each example others of its length


@dataclass(frozen=True)
class Shards:
    """Files of message JSONL, each a random sample of the whole."""

    paths: Sequence[Path]
    count: int

    @classmethod
    def write(cls, messages: Iterable[Message], folder: Path) -> Self:
        paths = [folder / f"{i:02}.jsonl" for i in range(SHARDS)]
        random, count = Random(0), 0
        with ExitStack() as stack:
            files = [stack.enter_context(path.open("w", encoding="utf-8")) for path in paths]
            for message in messages:
                print(json.dumps(asdict(message), ensure_ascii=False), file=random.choice(files))
                count += 1
        return cls(paths, count)

    def __iter__(self) -> Iterator[Message]:
        for path in self.paths:
            yield from read_jsonl(path)

    def shuffled(self, seed: Sequence[int]) -> tf.data.Dataset:
        """Lines without end, none twice before every one has come once. Holds a shard at a time."""
        random = np.random.default_rng(seed)
        paths = random.permutation([str(path) for path in self.paths])
        line_seed = random.integers(2**31)

        def lines(path: tf.Tensor) -> tf.data.Dataset:
            size = 2 * self.count // SHARDS + SHARDS  # above any shard's
            return tf.data.TextLineDataset(path).shuffle(size, line_seed, False)

        return tf.data.Dataset.from_tensor_slices(paths).flat_map(lines).repeat()


@dataclass(frozen=True)
class Streamed:
    """Examples from shards: each pool gives as many as it has messages."""

    shards: Shards
    examples_of: Callable[[Sequence[Message]], Examples]

    def batches(self, count: int, seed: Sequence[int]) -> Iterator[Batch]:
        pools = self.shards.shuffled(seed).take(count).batch(POOL).prefetch(1)
        for number, lines in enumerate(pools.as_numpy_iterator()):
            examples = self.examples_of([parse_line(line) for line in lines])
            yield from examples.batches(len(lines), (*seed, number))
