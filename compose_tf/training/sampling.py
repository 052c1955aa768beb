"""Has a Transformer write many texts at once, a token a step, with its cache."""

import math
from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from compose_tf.models.attention import KeyValues
from compose_tf.models.transformer import Cache, Transformer


class Sampler:
    """`min_p` rules out the ids that are less than that share as likely as the likeliest."""

    def __init__(self, model: Transformer, end: int, temperature: float, min_p: float) -> None:
        self._model, self._end = model, end
        self._temperature, self._floor = temperature, math.log(min_p)
        shape = model.shape
        slots = tf.TensorSpec((None, shape.key_value_heads, None, shape.head_size))
        signature = [
            tf.TensorSpec((None, None), tf.int32),
            [KeyValues(slots, slots)] * shape.layers,
            tf.TensorSpec((2,), tf.int32),
        ]
        self._traced = tf.function(self._step, input_signature=signature, autograph=False)

    def write(
        self, prompts: Sequence[Sequence[int]], longest: int, seed: Sequence[int]
    ) -> list[list[int]]:
        """What follows each prompt, through the end mark or until the two are `longest` ids.

        All rows are at the same position: one that is still inside its prompt is given its next
        id in place of the sampled one. A row that has ended leaves the batch.
        """
        random, shape = np.random.default_rng(seed), self._model.shape
        rows = [list(prompt) for prompt in prompts]
        empty = tf.zeros((len(rows), shape.key_value_heads, 0, shape.head_size))
        going, cache, read = rows, [KeyValues(empty, empty)] * shape.layers, 0
        for length in range(min(map(len, rows)), longest):
            ids = np.array([row[read:length] for row in going], np.int32)
            sampled, cache = self._traced(ids, cache, random.integers(1 << 31, size=2, dtype="i4"))
            read, kept = length, []
            for at, (row, token) in enumerate(zip(going, sampled.numpy().tolist(), strict=True)):
                if is_writing := len(row) == length:
                    row.append(token)
                if not (is_writing and token == self._end):
                    kept.append(at)
            if not kept:
                break
            if len(kept) < len(going):
                going = [going[at] for at in kept]
                cache = [KeyValues(*(tf.gather(part, kept) for part in layer)) for layer in cache]
        return [row[len(prompt) :] for row, prompt in zip(rows, prompts, strict=True)]

    def _step(
        self, ids: tf.Tensor, past: list[KeyValues], seed: tf.Tensor
    ) -> tuple[tf.Tensor, list[KeyValues]]:
        model, filled = self._model, tf.ones(tf.shape(past[0].keys)[2:3], tf.bool)
        hidden, new, _ = model.read(model.embedding(ids), Cache(past, filled))
        scores = model.logits(hidden[:, -1]) / self._temperature
        is_likely = scores >= tf.reduce_max(scores, axis=1, keepdims=True) + self._floor
        sampled = tf.random.stateless_categorical(tf.where(is_likely, scores, -np.inf), 1, seed)
        return sampled[:, 0], tf.nest.map_structure(lambda *both: tf.concat(both, 2), past, new)
