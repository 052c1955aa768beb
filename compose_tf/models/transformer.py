"""A decoder-only Transformer, laid out as Llama is.

Axes: B batch, T positions, S cached positions before them, V vocabulary.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import keras
from keras import ops

from compose_tf.models.attention import (
    KeyValues,
    Rotation,
    SelfAttended,
    SelfAttention,
    Tensor,
    rotation,
)
from compose_tf.models.predictor import Predictor
from compose_tf.store.shapes import TransformerShape


class Cache(NamedTuple):
    """S slots of keys and values for each layer, filled from the front."""

    layers: Sequence[KeyValues]
    filled: Tensor  # (S,)


class Transformed(NamedTuple):
    hidden: Tensor  # (B, T, width)
    new: list[KeyValues]  # by layer
    attention: list[Tensor]  # by layer: (B, heads, T, S + T)


class Block(keras.layers.Layer):
    def __init__(self, shape: TransformerShape, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.attention_norm = _norm(shape, "attention_norm")
        self.attention = SelfAttention(
            shape.head_size, None, shape.heads, shape.key_value_heads, name="attention"
        )
        self.join = keras.layers.Dense(shape.width, use_bias=False, name="join")
        self.feed_forward_norm = _norm(shape, "feed_forward_norm")
        self.gate = keras.layers.Dense(shape.feed_forward, use_bias=False, name="gate")
        self.up = keras.layers.Dense(shape.feed_forward, use_bias=False, name="up")
        self.down = keras.layers.Dense(shape.width, use_bias=False, name="down")

    def call(
        self, x: Tensor, visible: Tensor, rotation: Rotation, cache: KeyValues | None
    ) -> tuple[Tensor, SelfAttended]:
        attended = self.attention(self.attention_norm(x), visible, rotation, cache)
        x += self.join(attended.context)
        normed = self.feed_forward_norm(x)
        return x + self.down(ops.silu(self.gate(normed)) * self.up(normed)), attended


@keras.saving.register_keras_serializable("compose_tf")
class Transformer(Predictor):
    shape_type = TransformerShape
    shape: TransformerShape

    def __init__(self, shape: TransformerShape, **kwargs: Any) -> None:
        super().__init__(shape, **kwargs)
        self.embedding = keras.layers.Embedding(shape.vocabulary, shape.width, name="embedding")
        self.blocks = [Block(shape, name=f"block_{i}") for i in range(shape.layers)]
        self.norm = _norm(shape, "norm")
        self(ops.zeros((1, 2), "int32"))  # makes the weights

    def read(self, embedded: Tensor, cache: Cache | None = None) -> Transformed:
        """Each position sees the cache, itself and the positions before it."""
        positions = ops.arange(ops.shape(embedded)[1])
        visible = positions[:, None] >= positions  # (T, T)
        if cache is not None:
            filled = ops.tile(cache.filled[None], (ops.shape(embedded)[1], 1))
            visible = ops.concatenate([filled, visible], axis=1)
            positions += ops.sum(ops.cast(cache.filled, "int32"))
        turn = rotation(positions, self.shape.head_size, self.shape.rotary_base)

        x, new, attention = embedded, [], []
        for i, block in enumerate(self.blocks):
            x, attended = block(x, visible[None], turn, cache.layers[i] if cache else None)
            new.append(attended.new)
            attention.append(attended.weights)
        return Transformed(self.norm(x), new, attention)

    def logits(self, hidden: Tensor) -> Tensor:
        """The embedding is the output layer too."""
        rows = ops.reshape(hidden, (-1, self.shape.width))
        scores = ops.matmul(rows, ops.transpose(self.embedding.embeddings))
        return ops.reshape(scores, (*ops.shape(hidden)[:-1], self.shape.vocabulary))

    def call(self, ids: Tensor) -> Tensor:
        """ids is (B, T). Padding on the right needs no mask, as no real position sees it."""
        return self.logits(self.read(self.embedding(ids)).hidden)


def _norm(shape: TransformerShape, name: str) -> keras.layers.Layer:
    return keras.layers.RMSNormalization(epsilon=shape.norm_epsilon, name=name)
