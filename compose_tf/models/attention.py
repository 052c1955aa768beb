"""Attention: additive, from a decoder to an encoder, and dot-product, within one text."""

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


class KeyValues(NamedTuple):
    keys: Tensor  # (B, G, S, K)
    values: Tensor  # (B, G, S, V)


class SelfAttended(NamedTuple):
    context: Tensor  # (B, T, H * V)
    weights: Tensor  # (B, H, T, S + T), summing to 1 over the last axis
    new: KeyValues  # of these T positions, for a cache


class Rotation(NamedTuple):
    """Rotary positions: the angle by which each position turns each pair of features."""

    cos: Tensor  # (T, K)
    sin: Tensor

    def turn(self, x: Tensor) -> Tensor:
        first, second = ops.split(x, 2, axis=-1)
        return x * self.cos + ops.concatenate([second, first], axis=-1) * self.sin


def rotation(positions: Tensor, size: int, base: float) -> Rotation:
    """Feature i is paired with feature i + size / 2, as in Hugging Face's Llama."""
    speeds = [base ** (-i / size) for i in range(0, size, 2)]
    signed = ops.convert_to_tensor([-speed for speed in speeds] + speeds, "float32")
    angles = ops.cast(positions, "float32")[:, None] * signed
    return Rotation(ops.cos(angles), ops.sin(angles))


@keras.saving.register_keras_serializable("compose_tf")
class SelfAttention(keras.layers.Layer):
    """Scaled dot-product attention of a text on itself.

    Axes: B batch, T positions, S cached positions before them, H query heads, G key/value heads
    (each shared by H / G query heads), K key size, V value size.
    """

    def __init__(
        self,
        key_size: int,
        value_size: int | None = None,
        heads: int = 1,
        key_value_heads: int | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.key_size, self.value_size = key_size, value_size or key_size
        self.heads, self.groups = heads, key_value_heads or heads
        self.query = keras.layers.Dense(heads * key_size, use_bias=False, name="query")
        self.key = keras.layers.Dense(self.groups * key_size, use_bias=False, name="key")
        self.value = keras.layers.Dense(self.groups * self.value_size, use_bias=False, name="value")

    def call(
        self,
        x: Tensor,
        visible: Tensor | None = None,
        rotation: Rotation | None = None,
        cache: KeyValues | None = None,
    ) -> SelfAttended:
        """x is (B, T, width). `visible` is True where a position may be attended to.

        It is (B, T) to hide padding, or (B, T, S + T) to give each position a view of its own.
        """
        queries = _split_heads(self.query(x), self.heads, self.key_size)  # (B, H, T, K)
        keys = _split_heads(self.key(x), self.groups, self.key_size)  # (B, G, T, K)
        values = _split_heads(self.value(x), self.groups, self.value_size)  # (B, G, T, V)
        if rotation is not None:
            queries, keys = rotation.turn(queries), rotation.turn(keys)
        new = KeyValues(keys, values)

        # The cache is read where it lies: joining it to the new keys would copy it at every step.
        parts = [new] if cache is None else [cache, new]
        batch, steps = ops.shape(x)[:2]
        by_group = (batch, self.groups, self.heads // self.groups * steps, -1)
        by_head = (batch, self.heads, steps, -1)
        queries = ops.reshape(queries * self.key_size**-0.5, by_group)
        scores = [ops.matmul(queries, ops.swapaxes(part.keys, 2, 3)) for part in parts]
        scores = ops.reshape(ops.concatenate(scores, axis=-1), by_head)  # (B, H, T, S + T)
        if visible is not None:
            visible = visible[:, None, None] if len(visible.shape) == 2 else visible[:, None]
            scores += ops.where(visible, 0.0, HIDDEN)
        weights = ops.softmax(scores, axis=-1)

        grouped = ops.reshape(weights, by_group)
        if cache is None:
            context = ops.matmul(grouped, values)
        else:
            context = ops.matmul(grouped[..., :-steps], cache.values)
            context += ops.matmul(grouped[..., -steps:], values)
        context = ops.swapaxes(ops.reshape(context, by_head), 1, 2)  # (B, T, H, V)
        joined = ops.reshape(context, (batch, steps, self.heads * self.value_size))
        return SelfAttended(joined, weights, new)


def _split_heads(x: Tensor, heads: int, size: int) -> Tensor:
    """(B, T, heads * size) to (B, heads, T, size)."""
    return ops.swapaxes(ops.reshape(x, (*ops.shape(x)[:2], heads, size)), 1, 2)
