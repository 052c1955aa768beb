"""Models to and from a model folder's weights."""

from collections.abc import Iterator
from pathlib import Path

import keras
import numpy as np

from compose_tf.errors import ComposeError
from compose_tf.models.seq2seq import Seq2Seq
from compose_tf.models.transformer import Transformer
from compose_tf.store.shapes import Seq2SeqShape, Shape
from compose_tf.store.weights import Precision, read_weights, write_weights

WEIGHTS = "model.safetensors"

Model = Seq2Seq | Transformer


def new_model(shape: Shape) -> Model:
    return Seq2Seq(shape) if isinstance(shape, Seq2SeqShape) else Transformer(shape)


def load_model(folder: Path, shape: Shape) -> Model:
    stored = read_weights(sorted(folder.glob("*.safetensors")))
    model = new_model(shape)
    for name, variable in _named_variables(model):
        if name not in stored:
            raise ComposeError(f"the model in {folder} lacks the weight {name}")
        weight = _flipped(stored.pop(name), variable)
        if weight.shape != tuple(variable.shape):
            raise ComposeError(f"in {folder}, the weight {name} does not fit config.json")
        variable.assign(weight.astype(np.float32))
    return model


def save_model(model: Model, folder: Path, precision: Precision = "float32") -> None:
    weights = {name: _flipped(v.numpy(), v) for name, v in _named_variables(model)}
    write_weights(weights, folder / WEIGHTS, precision)


def _flipped(weight: np.ndarray, variable: keras.Variable) -> np.ndarray:
    """Keras's kernels are (in, out). On disk they are (out, in), as in PyTorch."""
    return weight.T if variable.name.endswith("kernel") else weight


def _named_variables(model: Model) -> Iterator[tuple[str, keras.Variable]]:
    if isinstance(model, Transformer):
        yield from ((f"model.{name}.weight", layer.weights[0]) for name, layer in _llama(model))
    else:
        for name, layer in _seq2seq(model):
            yield from ((f"{name}.{variable.name}", variable) for variable in layer.weights)


def _llama(model: Transformer) -> Iterator[tuple[str, keras.Layer]]:
    yield "embed_tokens", model.embedding
    for i, block in enumerate(model.blocks):
        yield f"layers.{i}.input_layernorm", block.attention_norm
        yield f"layers.{i}.self_attn.q_proj", block.attention.query
        yield f"layers.{i}.self_attn.k_proj", block.attention.key
        yield f"layers.{i}.self_attn.v_proj", block.attention.value
        yield f"layers.{i}.self_attn.o_proj", block.join
        yield f"layers.{i}.post_attention_layernorm", block.feed_forward_norm
        yield f"layers.{i}.mlp.gate_proj", block.gate
        yield f"layers.{i}.mlp.up_proj", block.up
        yield f"layers.{i}.mlp.down_proj", block.down
    yield "norm", model.norm


def _seq2seq(model: Seq2Seq) -> Iterator[tuple[str, keras.Layer]]:
    yield "encoder.embedding", model.encoder.embedding
    yield "encoder.lstm", model.encoder.lstm
    yield "bridge", model.bridge
    yield "decoder.embedding", model.decoder.embedding
    if attention := model.decoder.attention:
        yield "decoder.attention.W1", attention.W1
        yield "decoder.attention.W2", attention.W2
        yield "decoder.attention.V", attention.V
    yield "decoder.lstm", model.decoder.lstm
    yield "decoder.dense", model.decoder.dense
