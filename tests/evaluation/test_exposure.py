from random import Random

from compose_tf.evaluation.exposure import canaries, exposures, plant
from compose_tf.mail.message import Message


def test_exposure_is_the_bits_saved_by_the_rank():
    assert exposures([0.5, 3.5, 9.0], [7, 6, 5, 4, 3, 2, 1]).tolist() == [3.0, 1.0, 0.0]


def test_a_model_that_scores_all_alike_exposes_nothing():
    assert exposures([2.0], [2.0] * 7).tolist() == [0.0]


def test_each_canary_lands_in_as_many_messages_as_it_repeats():
    planted = canaries([0, 1, 5], 2, Random(0))
    mail = plant([Message("Fine.")] * 60, planted, Random(0))
    assert len(mail) == 60
    for canary in planted:
        assert sum(canary.sentence in message.body for message in mail) == canary.repeats
