"""The character-level encoder-decoder.

Axes: B batch, S source steps, T target steps, H hidden size, V vocabulary.
"""

from typing import Any, NamedTuple

import keras
from keras import ops

from compose_tf.models.attention import Attended, BahdanauAttention, Memory, Tensor
from compose_tf.models.predictor import Predictor
from compose_tf.store.shapes import Seq2SeqShape
from compose_tf.text.characters import PADDING


class State(NamedTuple):
    """An LSTM's state: each part is (B, H)."""

    hidden: Tensor
    cell: Tensor


class Encoded(NamedTuple):
    outputs: Tensor  # (B, S, H)
    state: State


class Decoded(NamedTuple):
    logits: Tensor  # (B, T, V)
    state: State
    attention: Tensor  # (B, T, S)


@keras.saving.register_keras_serializable("compose_tf")
class Encoder(keras.layers.Layer):
    """Reads what has been typed."""

    def __init__(self, vocabulary: int, embedding: int, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.embedding = _character_embedding(vocabulary, embedding)
        # Without cuDNN, an export made beside a GPU still loads on a CPU.
        self.lstm = keras.layers.LSTM(
            units, return_sequences=True, return_state=True, use_cudnn=False, name="lstm"
        )
        self.lstm.supports_masking = True  # it does, but Keras 3.16 warns that it does not

    def call(self, ids: Tensor) -> Encoded:
        """ids is (B, S), padded on the right. The state is the one after the last real id."""
        outputs, hidden, cell = self.lstm(self.embedding(ids), mask=ops.not_equal(ids, PADDING))
        return Encoded(outputs, State(hidden, cell))


@keras.saving.register_keras_serializable("compose_tf")
class Decoder(keras.layers.Layer):
    """Writes the rest of the sentence, looking back at the typed text before each character."""

    def __init__(
        self, vocabulary: int, embedding: int, units: int, attention_units: int = 64, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.embedding = _character_embedding(vocabulary, embedding)
        self.attention = (
            BahdanauAttention(attention_units, name="attention") if attention_units else None
        )
        self.lstm = keras.layers.LSTMCell(units, name="lstm")
        self.dense = keras.layers.Dense(vocabulary, name="logits")

    def remember(self, outputs: Tensor, mask: Tensor) -> Memory:
        if self.attention is None:
            return Memory(outputs, outputs, mask)
        return self.attention.remember(outputs, mask)

    def advance(self, embedded: Tensor, state: State, memory: Memory) -> tuple[State, Tensor]:
        """Read one embedded character. Returns the new state and the attention weights, (B, S)."""
        if self.attention is None:
            attended = Attended(memory.values[:, 0, :0], ops.zeros_like(memory.values[:, :, :1]))
        else:
            attended = self.attention(state.hidden, memory)
        _, after = self.lstm(ops.concatenate([attended.context, embedded], axis=1), list(state))
        return State(*after), ops.squeeze(attended.weights, 2)

    def call(self, ids: Tensor, state: State, memory: Memory) -> Decoded:
        """ids is (B, T): the whole target in training, one character while suggesting."""
        embedded = self.embedding(ids)
        if ids.shape[1] == 1:
            state, weights = self.advance(embedded[:, 0], state, memory)
            return Decoded(self.dense(state.hidden)[:, None], state, weights[:, None])

        def step(carried: tuple[State, Tensor], character: Tensor) -> tuple[Any, Any]:
            carried = self.advance(character, carried[0], memory)
            return carried, carried

        start = (state, ops.zeros_like(memory.values[:, :, 0]))
        (state, _), (states, weights) = ops.scan(step, start, ops.swapaxes(embedded, 0, 1))
        logits = self.dense(ops.swapaxes(states.hidden, 0, 1))
        return Decoded(logits, state, ops.swapaxes(weights, 0, 1))


@keras.saving.register_keras_serializable("compose_tf")
class Seq2Seq(Predictor):
    """Encoder and decoder, with a dense bridge so that the two may differ in size."""

    shape_type = Seq2SeqShape
    shape: Seq2SeqShape

    def __init__(self, shape: Seq2SeqShape, **kwargs: Any) -> None:
        super().__init__(shape, **kwargs)
        sizes = shape.vocabulary, shape.embedding
        self.encoder = Encoder(*sizes, shape.encoder_units, name="encoder")
        self.bridge = keras.layers.Dense(shape.decoder_units, name="bridge")
        self.decoder = Decoder(*sizes, shape.decoder_units, shape.attention_units, name="decoder")
        ids = ops.ones((1, 2), "int32")
        self((ids, ids[:, :1]))  # makes the weights

    def begin(self, source: Tensor) -> tuple[State, Memory]:
        """Encode the typed text, (B, S), into what the decoder starts from."""
        outputs, state = self.encoder(source)
        cell = self.bridge(ops.concatenate(state, axis=1))
        memory = self.decoder.remember(outputs, ops.not_equal(source, PADDING))
        return State(ops.tanh(cell), cell), memory

    def call(self, inputs: tuple[Tensor, Tensor]) -> Tensor:
        """Teacher forcing: at each step the decoder reads the true character before."""
        source, target_so_far = inputs
        return self.decoder(target_so_far, *self.begin(source)).logits


def _character_embedding(vocabulary: int, size: int) -> keras.layers.Embedding:
    # Keras's default of ±0.05 is drowned by the context vector, and learning starts slowly.
    initializer = keras.initializers.RandomNormal(stddev=1.0)
    return keras.layers.Embedding(vocabulary, size, initializer, name="embedding")
