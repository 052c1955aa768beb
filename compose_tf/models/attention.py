"""Two kinds of attention: additive, from a decoder to an encoder, and dot-product, within a text."""

from typing import Any, NamedTuple

import keras
from keras import ops

Tensor = Any  # of whichever backend Keras runs on

HIDDEN = -1e9  # the score of a masked position: its weight comes out as zero


class Memory(NamedTuple):
    """The encoder's outputs, ready to be attended to."""

    values: Tensor  # (B, S, H)
    keys: Tensor  # (B, S, U)
    mask: Tensor  # (B, S), True where the step is real text


class Attended(NamedTuple):
    context: Tensor  # (B, H)
    weights: Tensor  # (B, S, 1), summing to 1 over S


@keras.saving.register_keras_serializable("compose_tf")
class BahdanauAttention(keras.layers.Layer):
    """Additive attention. Axes: B batch, S source steps, H hidden size, U attention units."""

    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.W1 = keras.layers.Dense(units, name="W1")
        self.W2 = keras.layers.Dense(units, use_bias=False, name="W2")
        self.V = keras.layers.Dense(1, use_bias=False, name="V")  # softmax would cancel a bias

    def remember(self, outputs: Tensor, mask: Tensor | None = None) -> Memory:
        """Project the encoder's outputs (B, S, H) once, for all the decoder's steps."""
        if mask is None:
            mask = ops.ones_like(outputs[:, :, 0], dtype="bool")
        return Memory(values=outputs, keys=self.W1(outputs), mask=mask)

    def score(self, state: Tensor, memory: Memory) -> Tensor:
        """How well the decoder's state (B, 1, H) matches each source step: (B, S, 1)."""
        return self.V(ops.tanh(memory.keys + self.W2(state)))

    def call(self, query: Tensor, memory: Memory | Tensor) -> Attended:
        """query is the decoder's state, (B, H). Unpadded outputs may stand in for a Memory."""
        if not isinstance(memory, Memory):
            memory = self.remember(memory)
        scores = self.score(ops.expand_dims(query, 1), memory)[:, :, 0]  # (B, S)
        weights = ops.softmax(ops.where(memory.mask, scores, HIDDEN), axis=1)
        context = ops.matmul(ops.expand_dims(weights, 1), memory.values)  # (B, 1, H)
        return Attended(ops.squeeze(context, 1), ops.expand_dims(weights, 2))
