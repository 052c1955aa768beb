"""text/ once more in TensorFlow's own ops, so that a SavedModel can take strings.

Each function takes one string. The tests hold each to its Python original.
"""

import json
from typing import NamedTuple

import tensorflow as tf

from compose_tf.errors import ComposeError
from compose_tf.text import characters
from compose_tf.text.context import LONGEST_FIELD, Context
from compose_tf.text.draft import CURLY_APOSTROPHES
from compose_tf.text.prompts import OPEN_TOKENS, MailLayout, SentenceLayout
from compose_tf.text.subwords import PARTS, Subwords
from compose_tf.text.vocabulary import INNER_BYTES

CLEANING = (  # in RE2's syntax
    (r"\r\n?|[\v\f\x{85}\x{2028}\x{2029}]", "\n"),
    (r"\p{Zs}", " "),
    (r"[^\P{Cc}\n\t]|[^\P{Cf}\x{200c}\x{200d}]", ""),
    (f"[{CURLY_APOSTROPHES}]", "'"),
    (r"[ \t]+\n", "\n"),
    (r"(\S)[ \t]+", r"\1 "),
)
ENDED_SENTENCES = r"(?s)\A.*(?:[.!?] |\n)"
NO_MERGE = 1 << 30
PREVIOUS = 600  # characters


class Prompt(NamedTuple):
    settled: tf.Tensor  # (S,) ids, with all that comes before the draft
    tail: tf.Tensor  # the last word, which may still grow


def valid(text: tf.Tensor) -> tf.Tensor:
    """Without the bytes that are not UTF-8."""
    return tf.strings.unicode_transcode(text, "UTF-8", "UTF-8", errors="ignore")


def clean(text: tf.Tensor) -> tf.Tensor:
    """`clean_draft`, but it neither composes accents nor undoes hard wraps."""
    text = valid(text)
    for pattern, replacement in CLEANING:
        text = tf.strings.regex_replace(text, pattern, replacement)
    return text


class Cut(NamedTuple):
    source: tf.Tensor  # ids for the encoder
    sentence: tf.Tensor  # and for the decoder, from its start mark


class SentencePrompts(tf.Module):
    """`SentenceLayout`. The seq2seq reads no context."""

    def __init__(self, layout: SentenceLayout) -> None:
        self._layout, alphabet = layout, layout.vocabulary.alphabet
        ids = layout.vocabulary.encode(alphabet)
        self._ids = _table([ord(c) for c in alphabet], ids, characters.UNKNOWN)

    def __call__(self, draft: tf.Tensor) -> Cut:
        layout, draft = self._layout, clean(draft)
        end = _length(draft)
        near = tf.maximum(0, end - layout.REMEMBERED) // layout.BLOCK * layout.BLOCK
        open_sentence = tf.strings.regex_replace(_last(draft, end - near), ENDED_SENTENCES, "")
        length = _length(open_sentence)
        length -= tf.maximum(0, length // layout.BLOCK - 1) * layout.BLOCK
        return Cut(self._source(_first(draft, end - length)), self._started(_last(draft, length)))

    def whole(self, draft: tf.Tensor) -> tf.Tensor:
        return self._source(clean(draft))

    def _source(self, typed: tf.Tensor) -> tf.Tensor:
        return self._started(_last(typed, self._layout.window))[-self._layout.window :]

    def _started(self, text: tf.Tensor) -> tf.Tensor:
        ids = self._ids[tf.cast(tf.strings.unicode_decode(text, "UTF-8"), tf.int64)]
        return tf.concat([[characters.START], tf.cast(ids, tf.int32)], 0)


class BytePairs(tf.Module):
    """`Subwords.encode`, for clean text."""

    def __init__(self, vocabulary: Subwords) -> None:
        settings = json.loads(vocabulary.tokenizer.to_str())
        if settings["normalizer"] or json.dumps(PARTS) not in json.dumps(settings["pre_tokenizer"]):
            raise ComposeError(
                "a SavedModel can hold only a tokenizer of the kind that compose-tf trains; "
                "this model can be exported with --format litert"
            )
        self._size = len(vocabulary.pieces)
        ids, merges = settings["model"]["vocab"], settings["model"]["merges"]
        by_piece = {piece: i for i, piece in enumerate(vocabulary.pieces)}
        self._bytes = tf.constant([by_piece[bytes([byte])] for byte in range(256)], tf.int64)
        self._merged = tf.constant([ids[a + b] for a, b in merges], tf.int64)
        pairs = [ids[a] * self._size + ids[b] for a, b in merges]
        self._ranks = _table(pairs, list(range(len(pairs))), NO_MERGE)

    def __call__(self, text: tf.Tensor) -> tf.Tensor:
        """In each round, every part of the text merges its best pair, the leftmost of equals."""
        parts = tf.strings.split(tf.strings.regex_replace(text, PARTS, "\\0\r"), "\r")
        raw = tf.io.decode_raw(text, tf.uint8)
        ids = tf.gather(self._bytes, tf.cast(raw, tf.int32))
        owners = tf.repeat(tf.range(tf.size(parts)), tf.strings.length(parts))

        def merge(ids: tf.Tensor, owners: tf.Tensor, _: tf.Tensor) -> tuple[tf.Tensor, ...]:
            ranks = self._ranks[ids[:-1] * self._size + ids[1:]]
            ranks = tf.where(owners[:-1] == owners[1:], ranks, NO_MERGE)
            count = tf.size(ids, tf.int64)
            order = ranks * count + tf.range(tf.size(ranks, tf.int64))
            best = tf.math.unsorted_segment_min(order, owners[:-1], tf.size(parts))
            best = tf.boolean_mask(best, best < NO_MERGE * count)
            at = (best % count)[:, None]
            ids = tf.tensor_scatter_nd_update(ids, at, tf.gather(self._merged, best // count))
            stays = tf.scatter_nd(at + 1, tf.ones_like(best), [count]) == 0
            return ids[stays], owners[stays], tf.size(best) > 0

        any_length = tf.TensorShape([None])
        ids, _, _ = tf.while_loop(
            lambda ids, owners, merging: merging,
            merge,
            (ids, owners, tf.size(ids) > 1),
            (any_length, any_length, tf.TensorShape([])),
        )
        return tf.cast(ids, tf.int32)


class MailPrompts(tf.Module):
    """`MailLayout.prompt`."""

    def __init__(self, layout: MailLayout) -> None:
        self._layout, self._pairs = layout, BytePairs(layout.vocabulary)
        self.encode = tf.function(self._pairs, [tf.TensorSpec((), tf.string)], autograph=False)
        pieces = layout.vocabulary.pieces
        self._pieces = tf.constant(pieces)
        self._opens_word = tf.constant([piece[:1].isspace() for piece in pieces])
        self._opens_character = tf.constant([piece[:1] not in INNER_BYTES for piece in pieces])

    def __call__(self, draft: tf.Tensor, context: Context) -> Prompt:
        layout, head, draft = self._layout, self._head(context), clean(draft)
        end = _length(draft)
        room = layout.window - tf.size(head) - min(layout.SPARE, layout.window // 4)
        blocks = tf.constant([layout.BLOCK >> i for i in range(layout.BLOCK.bit_length())])

        def read_from(start: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            return start, self.encode(_last(draft, end - start))

        def drop_block(start: tf.Tensor, _: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            block = tf.reduce_max(tf.where(5 * blocks <= 3 * (end - start), blocks, 1))
            return read_from((start // block + 1) * block)

        start = tf.maximum(0, end - room * layout.DENSEST) // layout.BLOCK * layout.BLOCK
        _, ids = tf.while_loop(lambda _, ids: tf.size(ids) > room, drop_block, read_from(start))

        at, pieces = tf.range(tf.size(ids)), tf.gather(self._pieces, ids)
        opens = tf.gather(self._opens_word, ids)
        opens |= tf.gather(self._opens_character, ids) & (at <= tf.size(ids) - OPEN_TOKENS)
        cut = tf.maximum(0, tf.reduce_max(tf.where(opens, at, 0)))
        return Prompt(tf.concat([head, ids[:cut]], 0), tf.strings.reduce_join(pieces[cut:]))

    def _head(self, context: Context) -> tf.Tensor:
        room, marks = self._layout.window // 2, self._layout.opening(Context(), False).head
        previous = tf.strings.strip(clean(context.previous))
        fields = {"From": context.sender, "To": context.to}
        fields |= {"Date": context.when, "Subject": context.subject}
        lines = [_line(name, _one_line(value), "\n") for name, value in fields.items()]

        def header(count: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            quoted = _line("Previous", _first(previous, count), "\n\n")
            return count, self.encode(tf.strings.join([quoted, *lines]))

        _, ids = tf.while_loop(
            lambda count, ids: (tf.size(ids) > room) & (count > 0),
            lambda count, ids: header(count // 2),
            header(tf.constant(PREVIOUS)),
        )
        return tf.concat([marks[:1], ids[-room:], marks[1:]], 0)


def _line(name: str, value: tf.Tensor, end: str) -> tf.Tensor:
    return tf.where(value == "", "", tf.strings.join([f"{name}: ", value, end]))


def _one_line(text: tf.Tensor) -> tf.Tensor:
    spaced = tf.strings.regex_replace(clean(text), r"\s+", " ")
    return _first(tf.strings.strip(spaced), LONGEST_FIELD)


def _length(text: tf.Tensor) -> tf.Tensor:
    return tf.strings.length(text, unit="UTF8_CHAR")


def _first(text: tf.Tensor, count: tf.Tensor | int) -> tf.Tensor:
    return tf.strings.substr(text, 0, count, unit="UTF8_CHAR")


def _last(text: tf.Tensor, count: tf.Tensor | int) -> tf.Tensor:
    return tf.strings.substr(text, tf.maximum(_length(text) - count, 0), count, unit="UTF8_CHAR")


def _table(keys: list[int], values: list[int], default: int) -> tf.lookup.StaticHashTable:
    filling = tf.lookup.KeyValueTensorInitializer(keys, values, tf.int64, tf.int64)
    return tf.lookup.StaticHashTable(filling, default)
