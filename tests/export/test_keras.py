import keras
import numpy as np
import pytest

from compose_tf.models import Seq2Seq, Transformer
from compose_tf.store.shapes import Seq2SeqShape, TransformerShape

IDS = np.int32([[5, 6, 7, 8], [9, 4, 0, 0]])


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    ("kind", "shape", "inputs"),
    [
        (Seq2Seq, Seq2SeqShape(12, 4, 8, 6, 5), (IDS, IDS[:, :2])),
        (Seq2Seq, Seq2SeqShape(12, 4, 8, 6, 0), (IDS, IDS[:, :2])),
        (Transformer, TransformerShape(12, 16, 24, layers=2, heads=4), IDS),
    ],
    ids=["seq2seq", "without attention", "transformer"],
)
def test_a_keras_file_gives_back_the_same_model(kind, shape, inputs, tmp_path):
    model, random = kind(shape), np.random.default_rng(0)
    model.set_weights([random.normal(size=weight.shape) for weight in model.weights])
    model.save(tmp_path / "model.keras")
    loaded = keras.saving.load_model(tmp_path / "model.keras")
    assert (type(loaded), loaded.shape) == (kind, shape)
    np.testing.assert_array_equal(loaded(inputs), model(inputs))
