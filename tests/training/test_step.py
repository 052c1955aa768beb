import keras
import numpy as np
import pytest
import tensorflow as tf

from compose_tf.text.characters import PADDING
from compose_tf.text.vocabulary import NO_TARGET
from compose_tf.training.step import train_step
from tests.training.toy import SHAPES, Counting, flat, toy_model


def widened(ids, padding):
    return np.pad(ids, ((0, 0), (0, 3)), constant_values=padding)


@pytest.mark.parametrize("architecture", SHAPES)
def test_padding_changes_neither_the_totals_nor_the_step(architecture):
    def step(*batch):
        model, tensors = toy_model(architecture), tf.nest.map_structure(tf.constant, batch)
        return train_step(model, keras.optimizers.SGD(1.0), *tensors).numpy(), flat(model)

    inputs, targets = next(Counting(architecture).batches(8, (0,)))
    totals, weights = step(inputs, targets)
    wide_inputs = tf.nest.map_structure(lambda ids: widened(ids, PADDING), inputs)
    wide_totals, wide_weights = step(wide_inputs, widened(targets, NO_TARGET))
    assert totals[2] == np.count_nonzero(targets != NO_TARGET)
    np.testing.assert_allclose(wide_totals, totals, rtol=1e-5)
    np.testing.assert_allclose(wide_weights, weights, atol=1e-5)
