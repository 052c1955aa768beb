import numpy as np
import pytest
from keras import ops

from compose_tf.models import BahdanauAttention, Decoder, Encoder, Seq2Seq
from compose_tf.store.shapes import Seq2SeqShape

B, S, H = 3, 7, 16
random = np.random.default_rng(0)


def normal(*shape):
    return ops.convert_to_tensor(random.normal(size=shape), "float32")


def test_attention_has_the_shapes_of_the_post():
    attention, state, outputs = BahdanauAttention(8), normal(B, H), normal(B, S, H)
    context, weights = attention(state, outputs)
    scores = attention.score(ops.reshape(state, (B, 1, H)), attention.remember(outputs))
    assert scores.shape == weights.shape == (B, S, 1)
    assert context.shape == (B, H)
    np.testing.assert_allclose(np.sum(weights, axis=1), 1, rtol=1e-5)


def test_attention_is_the_formula_of_the_post():
    attention, state, outputs = BahdanauAttention(8), normal(B, H), normal(B, S, H)
    context, _ = attention(state, outputs)
    scores = np.exp(attention.V(np.tanh(attention.W1(outputs) + attention.W2(state[:, None]))))
    expected = (scores / scores.sum(axis=1, keepdims=True) * np.array(outputs)).sum(axis=1)
    np.testing.assert_allclose(context, expected, atol=1e-5)


def test_padding_gets_no_attention():
    attention = BahdanauAttention(8)
    mask = ops.convert_to_tensor(np.arange(S) < np.array([[1], [4], [S]]))
    _, weights = attention(normal(B, H), attention.remember(normal(B, S, H), mask))
    assert ((np.array(weights)[:, :, 0] > 0) == np.array(mask)).all()


def test_encoder_and_decoder_work_on_their_own():
    ids = ops.convert_to_tensor(random.integers(1, 20, (B, S)))
    outputs, state = Encoder(20, 4, H)(ids)
    decoder = Decoder(20, 4, H)
    logits, after, weights = decoder(ids[:, :2], state, decoder.remember(outputs, ids > 0))
    assert outputs.shape == (B, S, H)
    assert state.hidden.shape == after.cell.shape == (B, H)
    assert (logits.shape, weights.shape) == ((B, 2, 20), (B, 2, S))


@pytest.fixture(params=[8, 0], ids=["attention", "no attention"])
def model(request):
    return Seq2Seq(Seq2SeqShape(20, 4, 12, H, request.param))


def test_padding_changes_nothing(model):
    target = np.array([[1, 7, 8]])
    plain = model((np.array([[1, 5, 6]]), target))
    np.testing.assert_allclose(model((np.array([[1, 5, 6, 0, 0]]), target)), plain, atol=1e-5)


def test_step_by_step_is_the_same_as_all_at_once(model):
    source, target = map(ops.convert_to_tensor, ([[1, 5, 6]], [[1, 7, 8, 9]]))
    whole = model((source, target))
    state, memory = model.begin(source)
    for t in range(4):
        logits, state, _ = model.decoder(target[:, t : t + 1], state, memory)
        np.testing.assert_allclose(logits[:, 0], whole[:, t], atol=1e-5)
