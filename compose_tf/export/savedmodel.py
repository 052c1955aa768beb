"""A SavedModel from strings to strings, which needs nothing but TensorFlow to run."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import tensorflow as tf

from compose_tf.export.greedy import Decoding, decode_seq2seq, decode_transformer
from compose_tf.export.strings import MailPrompts, SentencePrompts, valid
from compose_tf.models.stored import Model
from compose_tf.store.folder import ModelFolder
from compose_tf.text.context import Context
from compose_tf.text.prompts import MailLayout

Tensors = dict[str, tf.Tensor]

OUTPUTS = {  # of one draft
    "completion": tf.TensorSpec((), tf.string),
    "confidence": tf.TensorSpec((), tf.float32),
    "predicted": tf.RaggedTensorSpec((None,), tf.string, ragged_rank=0),
    "probabilities": tf.RaggedTensorSpec((None,), tf.float32, ragged_rank=0),
    "typed": tf.RaggedTensorSpec((None,), tf.string, ragged_rank=0),
    "attention": tf.RaggedTensorSpec((None, None), tf.float32, ragged_rank=1),
}


def export_savedmodel(model: Model, folder: ModelFolder, path: Path) -> None:
    """`model` has the weights, and `folder` the vocabulary."""
    layout, vocabulary = folder.layout(), folder.vocabulary
    prompts = MailPrompts(layout) if isinstance(layout, MailLayout) else SentencePrompts(layout)
    pieces = tf.constant(vocabulary.pieces)
    labels = tf.constant([vocabulary.label(i) for i in range(len(vocabulary.pieces))])

    def complete_one(row: tuple[tf.Tensor, Context]) -> Tensors:
        draft, context = row
        if isinstance(prompts, SentencePrompts):
            seen = prompts.whole(draft)
            decoding = decode_seq2seq(model, pieces, prompts(draft), seen)
        else:
            prompt = prompts(draft, context)
            seen, decoding = decode_transformer(model, pieces, prompt, prompts.encode(prompt.tail))
        return {
            "completion": _whole_words(decoding, pieces),
            "confidence": tf.reduce_prod(decoding.probabilities),
            "predicted": tf.gather(labels, decoding.ids),
            "probabilities": decoding.probabilities,
            "typed": tf.gather(labels, seen),
            "attention": tf.RaggedTensor.from_tensor(decoding.attention),
        }

    @_taking_strings("draft", *Context._fields)
    def with_context(draft: tf.Tensor, *context: tf.Tensor) -> Tensors:
        for field in context:
            tf.debugging.assert_equal(tf.size(field), tf.size(draft), "inputs differ in length")
        rows = draft, Context(*context)
        done = tf.map_fn(complete_one, rows, parallel_iterations=1, fn_output_signature=OUTPUTS)
        return {name: _padded(batch) for name, batch in done.items()}

    @_taking_strings("draft")
    def complete(draft: tf.Tensor) -> Tensors:
        return with_context(draft, *[tf.zeros_like(draft)] * len(Context._fields))

    owner = tf.Module()
    owner.weights, owner.prompts = [variable.value for variable in model.variables], prompts
    owner.complete = complete
    tf.saved_model.save(owner, path, {"serving_default": complete, "with_context": with_context})


def _taking_strings(*names: str) -> Callable[[Callable[..., Tensors]], Any]:
    batches = [tf.TensorSpec((None,), tf.string, name) for name in names]
    return tf.function(input_signature=batches, autograph=False)


def _whole_words(decoding: Decoding, pieces: tf.Tensor) -> tf.Tensor:
    """A decoding that stopped short of the end mark may have stopped inside a word."""
    text, has_ended = valid(decoding.text), pieces[decoding.ids[-1]] == ""
    text = tf.where(has_ended, text, tf.strings.regex_replace(text, r"\S+$", ""))
    return tf.strings.regex_replace(text, r"\s+$", "")


def _padded(batch: tf.Tensor | tf.RaggedTensor) -> tf.Tensor:
    return batch.to_tensor() if isinstance(batch, tf.RaggedTensor) else batch
