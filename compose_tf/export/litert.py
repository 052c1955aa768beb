"""The steps that the Composer runs, traced from the Keras layers into one LiteRT file."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import keras
import tensorflow as tf

from compose_tf.export.matrices import with_matrices
from compose_tf.models.attention import KeyValues, Memory
from compose_tf.models.seq2seq import Seq2Seq, State
from compose_tf.models.stored import Model
from compose_tf.models.transformer import Cache, Transformer

CHUNK = 32  # tokens that the Transformer reads in one call

Tensors = dict[str, tf.Tensor]


def export_litert(model: Model, path: Path, *, quantize: bool = True) -> None:
    """With `quantize`, matrices are stored at 8 bits and multiplied as integers."""
    if isinstance(model, Seq2Seq):
        path.write_bytes(_converted(_seq2seq(model), model.variables, quantize=quantize))
        return
    matrices = {f"matrix_{i}": v for i, v in enumerate(model.variables) if v.ndim == 2}
    vectors = [variable for variable in model.variables if variable.ndim == 1]
    graph = _converted(_transformer(model, matrices), vectors, quantize=False)
    values = ((name, v.numpy().T if _is_kernel(v) else v.numpy()) for name, v in matrices.items())
    path.write_bytes(with_matrices(graph, values, quantize=quantize))


def _converted(
    signatures: dict[str, Any], variables: Sequence[keras.Variable], *, quantize: bool
) -> bytes:
    owner = tf.Module()
    owner.weights = [variable.value for variable in variables]
    with tempfile.TemporaryDirectory() as scratch:
        # Converted together, the signatures share one copy of the weights.
        tf.saved_model.save(owner, scratch, signatures)
        converter = tf.lite.TFLiteConverter.from_saved_model(scratch)
        converter.optimizations = [tf.lite.Optimize.DEFAULT] if quantize else []
        return converter.convert()


def _traced(function: Callable[..., Tensors], **inputs: tf.TensorSpec) -> Any:
    return tf.function(function, autograph=False).get_concrete_function(**inputs)


def _seq2seq(model: Seq2Seq) -> dict[str, Any]:
    def begin(source: tf.Tensor) -> Tensors:
        state, memory = model.begin(source)
        return state._asdict() | memory._asdict()

    def step(ids: tf.Tensor, hidden: tf.Tensor, cell: tf.Tensor, **memory: tf.Tensor) -> Tensors:
        logits, state, attention = model.decoder(ids, State(hidden, cell), Memory(**memory))
        return {
            "probabilities": tf.nn.softmax(logits[0]),
            "attention": attention[0],
            "new": tf.concat(state, axis=0),
        }

    encode = _traced(begin, source=tf.TensorSpec((1, model.shape.window), tf.int32))
    begun = {name: tf.TensorSpec(t.shape, t.dtype) for name, t in encode.structured_outputs.items()}
    return {"begin": encode, "step": _traced(step, ids=tf.TensorSpec((1, 1), tf.int32), **begun)}


def _transformer(model: Transformer, matrices: dict[str, keras.Variable]) -> dict[str, Any]:
    """The cache is an input of any length, so that a short draft pays for a short cache.

    The matrices are inputs as well, (out, in) as LiteRT wants them, until `with_matrices`.
    """
    shape = model.shape
    layers = [(f"keys_{i}", f"values_{i}") for i in range(shape.layers)]
    slots = tf.TensorSpec((1, shape.key_value_heads, None, shape.head_size))
    inputs = {name: slots for names in layers for name in names}
    inputs["filled"] = tf.TensorSpec((None,), tf.bool)
    for name, variable in matrices.items():
        inputs[name] = tf.TensorSpec(variable.shape[:: -1 if _is_kernel(variable) else 1])

    def read(ids: tf.Tensor, **given: tf.Tensor) -> Tensors:
        past = Cache([KeyValues(given[k], given[v]) for k, v in layers], given["filled"])
        with keras.StatelessScope(
            [
                (v, tf.transpose(given[n]) if _is_kernel(v) else given[n])
                for n, v in matrices.items()
            ]
        ):
            # LiteRT's 8-bit lookup takes a flat list of ids.
            hidden, new, attention = model.read(model.embedding(ids[0])[None], past)
            outputs = {
                "probabilities": tf.nn.softmax(model.logits(hidden)[0]),
                "new": tf.concat(tf.nest.flatten(new), axis=0),
            }
        if ids.shape[1] > 1:
            outputs["attention"] = tf.concat(attention, axis=0)
        return outputs

    return {
        name: _traced(read, ids=tf.TensorSpec((1, count), tf.int32), **inputs)
        for name, count in (("step", 1), ("chunk", CHUNK))
    }


def _is_kernel(variable: keras.Variable) -> bool:
    return variable.name == "kernel"
