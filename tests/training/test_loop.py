from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from compose_tf import ComposeError
from compose_tf.training import loop
from compose_tf.training.checkpoint import Checkpoint
from tests.training.toy import PLAN, SHAPES, flat, toy_model, trained

eagerly = cache(trained)


class Killed(Exception):
    pass


@pytest.mark.parametrize("architecture", SHAPES)
def test_eager_and_graph_give_the_same_weights(architecture):
    weights, history = eagerly(architecture)
    traced_weights, traced_history = trained(architecture, graph=True)
    assert np.abs(weights - flat(toy_model(architecture))).max() > 0.02
    np.testing.assert_allclose(traced_weights, weights, atol=2e-4)
    np.testing.assert_allclose(traced_history, history, atol=1e-4)


@pytest.mark.parametrize("architecture", SHAPES)
def test_loss_falls_from_epoch_to_epoch(architecture):
    first, second = eagerly(architecture)[1]
    assert second.loss < first.loss
    assert second.validation_loss < first.validation_loss


def test_the_seed_decides_the_weights():
    weights = eagerly("transformer")[0]
    np.testing.assert_array_equal(trained("transformer")[0], weights)
    assert not np.allclose(trained("transformer", replace(PLAN, seed=1))[0], weights, atol=1e-3)


def test_a_run_killed_inside_an_epoch_resumes_to_the_same_weights(tmp_path, monkeypatch):
    def die_late(progress):
        if progress.done > 0.6:
            raise Killed

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    checkpoint, seen = Checkpoint(tmp_path / "checkpoint", "run"), []
    with pytest.raises(Killed):
        trained("transformer", checkpoint=checkpoint, report=die_late)
    weights, history = trained("transformer", checkpoint=checkpoint, report=seen.append)
    assert seen[0].done == (1 + 3 / 8) / 2
    np.testing.assert_array_equal(weights, eagerly("transformer")[0])
    assert history == eagerly("transformer")[1]


def test_a_run_out_of_time_stops():
    assert trained("transformer", replace(PLAN, epochs=10**6, seconds=1e-9))[1] == []


def test_a_run_that_diverges_says_so():
    with pytest.raises(ComposeError, match="diverged"):
        trained("transformer", replace(PLAN, learning_rate=1e30))
