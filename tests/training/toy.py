"""Models and examples small enough to train in a moment."""

import keras
import numpy as np

from compose_tf.models.stored import new_model
from compose_tf.store.shapes import Seq2SeqShape, TransformerShape
from compose_tf.text.characters import PADDING
from compose_tf.text.vocabulary import NO_TARGET
from compose_tf.training import loop
from compose_tf.training.batches import Batch, padded
from compose_tf.training.plan import Plan

SHAPES = {
    "seq2seq": Seq2SeqShape(12, 4, 8, 8, 4),
    "transformer": TransformerShape(12, 16, 16, layers=1, heads=2, key_value_heads=1),
}
PLAN = Plan(epochs=2, examples=8, learning_rate=0.02)


class Counting:
    """Runs of consecutive ids, in batches of 3, 4 and 1 rows: not all can be halved."""

    def __init__(self, architecture):
        self.architecture = architecture

    def batches(self, count, seed):
        random = np.random.default_rng(seed)
        rows = [list(range(start, 12)) for start in random.integers(6, 11, count)]
        for group in (rows[:3], rows[3:7], rows[7:]):
            ids = padded([row[:-1] for row in group], PADDING)
            inputs = (ids, ids) if self.architecture == "seq2seq" else ids
            yield Batch(inputs, padded([row[1:] for row in group], NO_TARGET))


def toy_model(architecture):
    keras.utils.set_random_seed(0)
    return new_model(SHAPES[architecture])


def trained(architecture, plan=PLAN, **options):
    """All the weights as one vector, and the history."""
    model, examples = toy_model(architecture), Counting(architecture)
    history = loop.train(model, examples, list(examples.batches(8, (9,)))[:1], plan, **options)
    return flat(model), history


def flat(model):
    return np.concatenate([weight.ravel() for weight in model.get_weights()])
