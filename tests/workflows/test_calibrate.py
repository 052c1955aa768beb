from random import Random

import pytest

from compose_tf.suggest.choice import DEFAULT_WEIGHTS, STYLES, confidence, signs_of
from compose_tf.suggest.engine import Candidate
from compose_tf.workflows.calibrate import Record, fit_confidence, fit_threshold

START = list(DEFAULT_WEIGHTS.values())


def records(claimed, true):
    """One-key messages whose one ending has probability `claimed(u)` and is right at `true(u)`."""
    random = Random(0)
    for u in (random.random() for _ in range(4000)):
        text = "yes" if random.random() < true(u) else "not"
        yield Record("yes", [[Candidate(text, signs_of(text, claimed(u), "", 1.3))], [], []], [])


def test_an_overconfident_model_is_corrected():
    weights = fit_confidence(list(records(lambda u: 0.9, lambda u: 0.6)), START)
    assert confidence(signs_of("yes", 0.9, "", 1.3), weights) == pytest.approx(0.6, abs=0.03)


def test_the_threshold_is_the_lowest_that_keeps_the_precision():
    # Right as often as claimed, and claims spread evenly: those over 0.4 are 70% right.
    honest = list(records(lambda u: 0.001 + 0.99 * u, lambda u: u))
    assert fit_threshold(honest, START, STYLES["words"], 0.5) == pytest.approx(0.42, abs=0.04)
