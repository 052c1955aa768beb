import numpy as np
import pytest

from compose_tf.evaluation.scores import Score, ratio


def test_a_score_is_a_ratio_of_sums_and_not_a_mean_of_ratios():
    assert ratio([(1, 1), (0, 9)]).value == pytest.approx(0.1)


def test_the_interval_of_a_coin_is_the_textbook_one():
    value, low, high = ratio([(i % 2, 1) for i in range(400)])
    error = 1.96 * np.sqrt(0.25 / 400)
    assert (value, low, high) == pytest.approx((0.5, 0.5 - error, 0.5 + error), abs=0.006)


def test_too_little_gives_no_interval_or_no_value():
    assert ratio([(1, 4), (0, 0)]) == Score(0.25, None, None)
    assert ratio([(0, 0)]) == ratio([]) == Score(None, None, None)


def test_messages_with_nothing_to_count_do_not_spoil_the_interval():
    assert ratio([(1, 2), (2, 4), *[(0, 0)] * 8]) == (0.5, 0.5, 0.5)
