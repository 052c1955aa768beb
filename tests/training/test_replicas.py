import subprocess
import sys

import keras
import numpy as np
import pytest

from compose_tf import ComposeError
from compose_tf.training.replicas import worker_name
from tests.training.toy import SHAPES, trained

# Plain SGD, since Muon and Adam would hide a gradient of the wrong size.
ON_TWO_CPUS = """
import sys, keras, numpy as np, tensorflow as tf
from tests.training.toy import SHAPES, trained

cpu = tf.config.list_physical_devices("CPU")[0]
tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
with tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"]).scope():
    for name in SHAPES:
        weights, history = trained(name, graph=True, optimizer=keras.optimizers.SGD())
        np.savez(f"{sys.argv[1]}/{name}", weights=weights, history=history)
"""


@pytest.fixture(scope="module")
def mirrored(tmp_path_factory, pytestconfig):
    """Devices are fixed once TensorFlow has started, so this takes a process of its own."""
    folder = tmp_path_factory.mktemp("mirrored")
    command = [sys.executable, "-c", ON_TWO_CPUS, folder]
    subprocess.run(command, cwd=pytestconfig.rootpath, check=True, timeout=600)
    return folder


@pytest.mark.parametrize("architecture", SHAPES)
def test_two_devices_give_the_weights_of_one(architecture, mirrored):
    weights, history = trained(architecture, optimizer=keras.optimizers.SGD())
    on_two = np.load(mirrored / f"{architecture}.npz")
    np.testing.assert_allclose(on_two["weights"], weights, atol=1e-5)
    np.testing.assert_allclose(on_two["history"], history, atol=1e-5)


@pytest.mark.parametrize(
    "config",
    [
        "{not json",
        "[]",
        '{"cluster": {"worker": ["127.0.0.1:1"]}}',
        '{"cluster": {"worker": ["127.0.0.1:1"]}, "task": {"type": "worker", "index": 1}}',
        '{"cluster": {"ps": ["127.0.0.1:1"]}, "task": {"type": "ps", "index": 0}}',
    ],
)
def test_a_tf_config_that_names_no_worker_is_refused(config, monkeypatch):
    monkeypatch.setenv("TF_CONFIG", config)
    with pytest.raises(ComposeError, match="TF_CONFIG must"):
        worker_name()
