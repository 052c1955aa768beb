"""Exported against live, and cached against fresh."""

import math
import shutil
from dataclasses import replace

import numpy as np
import pytest
from keras import ops

from compose_tf.evaluation.bits import bits_per_character
from compose_tf.export.litert import export_litert
from compose_tf.models.stored import load_model
from compose_tf.store.catalog import locate
from compose_tf.store.folder import LITERT, ModelFolder
from compose_tf.suggest.engine import Engine, Scene
from compose_tf.suggest.runtimes import open_runtime
from compose_tf.text.context import Context


@pytest.fixture(scope="module", params=["tiny_seq2seq", "tiny_transformer"])
def in_float(request, tmp_path_factory):
    path = shutil.copytree(
        request.getfixturevalue(request.param), tmp_path_factory.mktemp("f") / "m"
    )
    folder = ModelFolder.open(path)
    model = load_model(path, folder.shape)
    export_litert(model, path / LITERT, quantize=False)
    return replace(folder, calibration=replace(folder.calibration, strangest=math.inf)), model


def live(model, prompt):
    """The model's probabilities after the last id of the head, and after each settled id."""
    source, head, _ = prompt.opening
    ids = np.array([[*head, *prompt.settled]])
    logits = model((np.array([source]), ids) if source else ids)
    return np.array(ops.softmax(logits))[0, len(head) - 1 :]


def test_the_exported_step_is_the_live_model(in_float, sample_messages):
    folder, model = in_float
    runtime, message = open_runtime(folder), sample_messages[0]
    for prompt in folder.layout().cover(Context.of(message), message.body):
        source, head, _ = prompt.opening
        steps = runtime.read(runtime.begin(source), [*head, *prompt.settled])
        exported = [step.probabilities.copy() for step in steps][len(head) - 1 :]
        np.testing.assert_allclose(exported, live(model, prompt), atol=1e-4)


def test_a_warm_cache_agrees_with_a_fresh_one(in_float, sample_messages):
    folder, _ = in_float
    text = "\n".join(message.body for message in sample_messages[:14])
    assert len(folder.vocabulary.encode(text)) > 2 * folder.shape.window
    typing = [text[:n] for n in range(40)]
    pasted = [text[:n] for n in range(300, len(text), 170)]
    edited = [text[:20] + "really " + text[20:n] for n in range(80, 90)]
    past_the_window = [text[:n] for n in range(len(text) - 12, len(text))]
    scenes = [Scene(Context(subject="Budget", to="Maya")), Scene(Context(previous=text[:700]))]
    warm, spare, compared = Engine(folder), open_runtime(folder), 0
    for draft in [*typing, *typing[:25:-1], *pasted, *edited, *past_the_window, *pasted[::-1]]:
        for scene in scenes:
            expected = dict(Engine(folder, spare).options(scene, draft))
            warm.options.cache_clear()
            assert dict(warm.options(scene, draft)) == pytest.approx(expected, abs=1e-4)
            compared += len(expected)
    assert compared > 10


def test_eight_bits_cost_at_most_a_hundredth_of_a_bit_a_character(sample_messages):
    folder, messages = ModelFolder.open(locate("transformer")), sample_messages[:15]
    model, bits = load_model(folder.path, folder.shape), 0.0
    for message in messages:
        for prompt in folder.layout().cover(Context.of(message), message.body):
            chances = live(model, prompt)[range(len(prompt.settled)), prompt.settled]
            bits -= np.log2(chances).sum()
    in_float = bits / sum(len(message.body) for message in messages)
    assert bits_per_character(folder, open_runtime(folder), messages) == pytest.approx(
        in_float, abs=0.01
    )
