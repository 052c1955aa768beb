import pytest

from compose_tf.evaluation.bleu import bleu, examples

pytestmark = pytest.mark.filterwarnings("error")


def test_the_posts_example_has_a_unigram_bleu_of_three_quarters():
    assert bleu("this is small test", "this is a test", order=1) == 0.75


@pytest.mark.parametrize("text", ["now", "now.", "now if you have any questions."])
def test_a_right_prediction_of_any_length_scores_one(text):
    assert bleu(text, text) == 1


@pytest.mark.parametrize("prediction", ["", "something else"])
def test_silence_or_no_shared_word_scores_zero(prediction):
    assert bleu("this is small test", prediction) == 0


def test_word_order_counts_only_above_unigrams():
    assert bleu("a b c d", "d c b a", order=1) == 1
    assert bleu("a b c d", "d c b a") < 0.5


@pytest.mark.parametrize("body", ["Hi Maya,\n\nThanks. See you.\nSam", "Ok. Go", "A"])
def test_truth_and_prediction_both_stop_at_the_end_of_the_sentence(body):
    found = examples(body, lambda draft: body[len(draft) :])
    assert len(found) == min(3, len(body))
    for typed, truth, prediction in found:
        assert truth and truth == prediction
        assert body.startswith(typed + truth)
        assert "\n" not in truth and ". " not in truth


def test_every_model_gets_the_same_cuts():
    body = "Please let me know if you have any questions."
    silent, wrong = examples(body, lambda _: ""), examples(body, lambda _: "x")
    assert [e.input for e in silent] == [e.input for e in wrong]
    assert {e.prediction for e in silent} == {""}
