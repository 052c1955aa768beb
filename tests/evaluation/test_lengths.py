import math

import pytest

from compose_tf.evaluation.lengths import length_curves, loss_by_input_length
from compose_tf.models import Seq2Seq
from compose_tf.store.shapes import Seq2SeqShape
from compose_tf.text.characters import Characters
from compose_tf.training.pairs import Pairs


def test_a_model_that_knows_nothing_has_the_same_loss_at_every_length():
    model = Seq2Seq(Seq2SeqShape(8, 4, 4, 4, 0, window=32))
    model.set_weights([0 * weight for weight in model.get_weights()])
    pairs = Pairs(["ab ab. " * 8], Characters("ab. "), window=32)
    losses = loss_by_input_length(model, pairs, 100)
    assert list(losses) == ["0-15", "16-31", "32+"]
    (line,) = length_curves({"blank": losses}).axes[0].lines
    assert list(line.get_ydata()) == pytest.approx([math.log(8)] * 3, abs=1e-4)
