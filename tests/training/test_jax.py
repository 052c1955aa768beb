import json
import os
import subprocess
import sys

import numpy as np

from compose_tf.training.step import measure
from tests.training.toy import Counting, toy_model

FIT = """
import json, sys
sys.modules["tensorflow"] = None  # any import of it now fails
import keras, numpy as np
from compose_tf.models import Transformer

folder = sys.argv[1]
model, batch = keras.saving.load_model(f"{folder}/start.keras"), np.load(f"{folder}/batch.npz")
assert keras.backend.backend() == "jax" and isinstance(model, Transformer)
model.compile(keras.optimizers.Adam(0.02))
print(json.dumps(model.fit(batch["ids"], batch["targets"], epochs=30, verbose=0).history["loss"]))
model.save_weights(f"{folder}/end.weights.h5")
"""


def test_stock_fit_on_jax_trains_the_same_transformer(tmp_path):
    def loss_here():
        loss, _, positions = measure(model, ids, targets).numpy()
        return loss / positions

    model = toy_model("transformer")
    ids, targets = next(Counting("transformer").batches(8, (0,)))
    model.save(tmp_path / "start.keras")
    np.savez(tmp_path / "batch", ids=ids, targets=targets)
    environment = os.environ | {"KERAS_BACKEND": "jax", "JAX_PLATFORMS": "cpu"}
    losses = json.loads(
        subprocess.check_output([sys.executable, "-c", FIT, tmp_path], env=environment, timeout=600)
    )
    np.testing.assert_allclose(losses[0], loss_here(), rtol=1e-4)
    model.load_weights(tmp_path / "end.weights.h5")
    assert loss_here() < losses[0] / 5
