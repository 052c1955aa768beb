"""Greedy decoding of one prompt inside a graph, on the models' own layers.

Axes: S ids that are attended to, T predicted ids, V vocabulary.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import tensorflow as tf

from compose_tf.export.strings import Cut, Prompt
from compose_tf.models.attention import KeyValues
from compose_tf.models.seq2seq import Seq2Seq
from compose_tf.models.transformer import Cache, Transformer
from compose_tf.text.characters import START

LONGEST = 200  # bytes

# A state and an id, to the new state, the next id's logits (V,) and the attention (S,).
Step = Callable[[Any, tf.Tensor], tuple[Any, tf.Tensor, tf.Tensor]]


class Decoding(NamedTuple):
    text: tf.Tensor  # beyond the caret
    ids: tf.Tensor  # (T,)
    probabilities: tf.Tensor  # (T,)
    attention: tf.Tensor  # (T, S)


def decode_seq2seq(model: Seq2Seq, pieces: tf.Tensor, cut: Cut, whole: tf.Tensor) -> Decoding:
    """As in the Composer, the attention is the one with the `whole` draft in the encoder."""
    state, memory = model.begin(cut.source[None])

    def step(state: Any, token: tf.Tensor) -> tuple[Any, tf.Tensor, tf.Tensor]:
        logits, state, attention = model.decoder(tf.reshape(token, (1, 1)), state, memory)
        return state, logits[0, 0], attention[0, 0]

    logits, state, attention = model.decoder(cut.sentence[None], state, memory)
    first = _likeliest(tf.nn.softmax(logits[0, -1]), attention[0, -1], pieces)
    shapes = tf.nest.map_structure(lambda part: part.shape, state)
    done = _go_on(first, step, state, shapes, pieces, LONGEST)
    again = model.decoder(tf.concat([[START], done.ids[:-1]], 0)[None], *model.begin(whole[None]))
    return done._replace(attention=again.attention[0])


def decode_transformer(
    model: Transformer, pieces: tf.Tensor, prompt: Prompt, tail: tf.Tensor
) -> tuple[tf.Tensor, Decoding]:
    """Returns the ids that were attended to, and the decoding.

    `tail` is the open word in its own tokens. Attention is the mean of all layers and heads.
    """
    ids, settled = tf.concat([prompt.settled, tail], 0), tf.size(prompt.settled)
    hidden, cache, attention = model.read(model.embedding(ids[None]))
    ways = tf.maximum(tf.size(tail), 1)
    logits = model.logits(hidden[:, settled - 1 : settled - 1 + ways])[0]
    kept, chances, typed = _finish_word(logits, tail, prompt.tail, pieces)
    known = settled + kept
    first = _likeliest(chances, _mean(attention, known - 1)[:known], pieces)
    first = first._replace(text=tf.strings.substr(first.text, typed, -1))

    def step(cache: list[KeyValues], token: tf.Tensor) -> tuple[Any, tf.Tensor, tf.Tensor]:
        past = Cache(cache, tf.ones(tf.shape(cache[0].keys)[2:3], tf.bool))
        hidden, new, attention = model.read(model.embedding(tf.reshape(token, (1, 1))), past)
        cache = tf.nest.map_structure(lambda *parts: tf.concat(parts, 2), cache, new)
        return cache, model.logits(hidden)[0, 0], _mean(attention, 0)

    cache = tf.nest.map_structure(lambda part: part[:, :, :known], cache)
    slots = tf.TensorShape((1, model.shape.key_value_heads, None, model.shape.head_size))
    shapes = tf.nest.map_structure(lambda _: slots, cache)
    decoding = _go_on(first, step, cache, shapes, pieces, model.shape.window - known)
    return tf.concat([ids[:known], decoding.ids[:-1]], 0), decoding


def _finish_word(
    logits: tf.Tensor, tail: tf.Tensor, text: tf.Tensor, pieces: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """A model given a broken token predicts nonsense, so the open word is spelled anew.

    Before each of the tail's tokens, the candidates are those that start with what is left of it.
    For the place with the likeliest one, this gives how many of the tail's tokens are kept, each
    candidate's share of all (V,), and how many of their bytes are typed already.
    """
    scores, path = tf.nn.log_softmax(logits), tail[:-1]
    so_far = tf.pad(tf.cumsum(tf.gather(scores[:-1], path, batch_dims=1)), [[1, 0]])
    covered = tf.pad(tf.cumsum(tf.strings.length(tf.gather(pieces, path))), [[1, 0]])
    rests = tf.strings.substr(text[None], covered, -tf.ones_like(covered))[:, None]
    typed = tf.strings.length(rests)
    fits = tf.strings.substr(pieces[None], tf.zeros_like(typed), typed) == rests
    scores = tf.where(fits, scores + so_far[:, None], float("-inf"))
    kept = tf.argmax(tf.reduce_max(scores, axis=1), output_type=tf.int32)
    return kept, tf.exp(scores[kept] - tf.reduce_logsumexp(scores)), typed[kept, 0]


def _likeliest(probabilities: tf.Tensor, attention: tf.Tensor, pieces: tf.Tensor) -> Decoding:
    best, token = tf.math.top_k(probabilities)
    return Decoding(pieces[token[0]], token, best, attention[None])


def _go_on(
    first: Decoding, step: Step, state: Any, shapes: Any, pieces: tf.Tensor, room: tf.Tensor | int
) -> Decoding:
    """Add the likeliest id until it is a mark, the text is long, or there are `room` ids."""

    def is_open(done: Decoding, state: Any) -> tf.Tensor:
        is_short = (tf.strings.length(done.text) < LONGEST) & (tf.size(done.ids) < room)
        return is_short & (pieces[done.ids[-1]] != "")

    def extend(done: Decoding, state: Any) -> tuple[Decoding, Any]:
        state, logits, attention = step(state, done.ids[-1])
        new = _likeliest(tf.nn.softmax(logits), attention, pieces)
        grown = tf.size(attention) - tf.shape(done.attention)[1]
        done = done._replace(attention=tf.pad(done.attention, [[0, 0], [0, grown]]))
        joined = (tf.concat(parts, 0) for parts in zip(done[1:], new[1:], strict=True))
        return Decoding(done.text + new.text, *joined), state

    growing = Decoding(*(tf.TensorShape([None] * rank) for rank in (0, 1, 1, 2)))
    return tf.while_loop(is_open, extend, (first, state), (growing, shapes))[0]


def _mean(attention: list[tf.Tensor], position: tf.Tensor | int) -> tf.Tensor:
    return tf.reduce_mean([layer[0, :, position] for layer in attention], axis=(0, 1))
