"""Weights on disk: safetensors, in floats or at 8 bits."""

from pathlib import Path
from typing import Literal

import ml_dtypes  # noqa: F401  (lets NumPy read bfloat16)
import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from compose_tf.errors import ComposeError

Precision = Literal["float32", "float16", "int8"]
SCALE = "_scale"  # after an 8-bit matrix's name: what each of its rows is multiplied by


def to_8_bits(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The integers, and each row's scale as a column."""
    scales = np.maximum(np.abs(matrix).max(axis=1, keepdims=True), 1e-12) / 127
    return np.rint(matrix / scales).astype(np.int8, order="C"), scales


def write_weights(weights: dict[str, np.ndarray], path: Path, precision: Precision) -> None:
    stored = {}
    for name, weight in weights.items():
        if precision != "int8":
            stored[name] = weight.astype(precision, order="C")
        elif weight.ndim == 1:
            stored[name] = weight
        else:
            stored[name], stored[name + SCALE] = to_8_bits(weight)
    path.write_bytes(save(stored, {"format": "pt"}))  # `transformers` asks whose axis order it is


def read_weights(paths: list[Path]) -> dict[str, np.ndarray]:
    stored = {}
    for path in paths:
        try:
            stored.update(load_file(path))
        except SafetensorError as error:
            raise ComposeError(f"{path} is damaged: {error}") from error
    return {
        name: weight * stored[name + SCALE] if name + SCALE in stored else weight
        for name, weight in stored.items()
        if not name.endswith(SCALE)
    }
