"""The seq2seq's examples: what has been typed, and the rest of the sentence."""

from collections.abc import Iterator, Sequence

import numpy as np

from compose_tf.text.characters import PADDING, Characters
from compose_tf.text.sentences import Pair, sentence_spans, source_ids, target_ids
from compose_tf.text.vocabulary import NO_TARGET
from compose_tf.training.batches import Batch, like_lengths, padded

LONGEST_TARGET = 128
# The Composer starts the decoder where the sentence starts, so most cuts are made there.
CUT_INSIDE = 0.3
# A longer message is sampled no more often than one of this many characters: newsletters and
# pasted reports would otherwise outweigh the short mail that people type.
FULL_WEIGHT = 600


class Pairs:
    def __init__(
        self, bodies: Sequence[str], characters: Characters, window: int, batch_size: int = 8192
    ) -> None:
        """`batch_size` is in target characters, padding included."""
        self.bodies, self.characters = bodies, characters
        self.window, self.batch_size = window, batch_size
        self._sentences = np.array(
            [(i, *span) for i, body in enumerate(bodies) for span in sentence_spans(body)]
        )
        lengths = np.array([len(body) for body in bodies])[self._sentences[:, 0]]
        weights = np.minimum(1.0, FULL_WEIGHT / lengths)
        self._chances = weights / weights.sum()

    def __len__(self) -> int:
        return len(self._sentences)

    def sample(self, count: int, seed: Sequence[int] = (0,)) -> list[Pair]:
        random = np.random.default_rng(seed)
        bodies, starts, ends = random.choice(self._sentences, count, p=self._chances).T
        cuts = np.where(random.random(count) < CUT_INSIDE, random.integers(starts, ends), starts)
        return [
            Pair(self.bodies[i][max(0, cut - self.window) : cut], self.bodies[i][cut:end])
            for i, cut, end in zip(bodies, cuts, ends, strict=True)
        ]

    def batch(self, pairs: Sequence[Pair]) -> Batch:
        """The decoder reads the target from its start mark, and is scored one character ahead."""
        sources = [source_ids(self.characters, pair.typed, self.window) for pair in pairs]
        targets = [target_ids(self.characters, pair.rest)[: LONGEST_TARGET + 1] for pair in pairs]
        inputs = padded(sources, PADDING), padded([ids[:-1] for ids in targets], PADDING)
        return Batch(inputs, padded([ids[1:] for ids in targets], NO_TARGET))

    def batches(self, count: int, seed: Sequence[int]) -> Iterator[Batch]:
        pairs = self.sample(count, seed)
        lengths = [min(len(pair.rest) + 1, LONGEST_TARGET) for pair in pairs]
        for group in like_lengths(lengths, self.batch_size, seed):
            yield self.batch([pairs[i] for i in group])
