import numpy as np
import pytest
from scipy.special import softmax

from compose_tf.export.litert import export_litert
from compose_tf.models import Transformer
from compose_tf.store.shapes import TransformerShape
from compose_tf.suggest.litert import open_signatures

SHAPE = TransformerShape(8000, 64, 64, layers=1, heads=2, key_value_heads=1)


@pytest.mark.parametrize(("quantize", "size", "error"), [(True, 1, 0.05), (False, 4, 1e-4)])
def test_each_matrix_is_stored_once_and_is_no_input(tmp_path, quantize, size, error):
    model = Transformer(SHAPE)
    embedding = model.embedding.embeddings.numpy()
    embedding[7] *= 0.01  # one scale for all rows would round this one to nothing
    model.embedding.embeddings.assign(embedding)
    export_litert(model, path := tmp_path / "model.tflite", quantize=quantize)
    assert path.stat().st_size < 1.6 * size * model.count_params()

    step, _ = open_signatures(path, "step", "chunk")
    assert set(step.inputs) == {"ids", "filled", "keys_0", "values_0"}
    step.inputs["ids"][:] = 7
    wanted = softmax(model(np.array([[7, 0]]))[0, :1], -1)
    np.testing.assert_allclose(step.run()["probabilities"], wanted, rtol=error)
