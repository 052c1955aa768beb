import numpy as np
from keras import ops

from compose_tf.models import SelfAttention, Transformer
from compose_tf.models.attention import KeyValues
from compose_tf.models.stored import load_model, save_model
from compose_tf.models.transformer import Cache
from compose_tf.store.catalog import locate
from compose_tf.store.folder import ModelFolder
from compose_tf.store.shapes import TransformerShape

SHAPE = TransformerShape(30, width=16, feed_forward=24, layers=2, heads=4, key_value_heads=2)
X = np.random.default_rng(0).normal(size=(1, 8, 16)).astype("float32")


def test_self_attention_is_the_weighted_sum_of_values():
    layer = SelfAttention(24, 28)
    context, weights, _ = layer(X)
    queries, keys, values = (np.array(part(X))[0] for part in (layer.query, layer.key, layer.value))
    expected = np.exp(queries @ keys.T / np.sqrt(24))
    expected /= expected.sum(axis=1, keepdims=True)
    assert context.shape == (1, 8, 28)
    np.testing.assert_allclose(weights[0, 0], expected, atol=1e-5)
    np.testing.assert_allclose(context[0], expected @ values, atol=1e-5)


def test_hidden_padding_changes_nothing():
    layer = SelfAttention(24, 28)
    padded = layer(X, ops.convert_to_tensor([np.arange(8) < 3])).context
    np.testing.assert_allclose(padded[:, :3], layer(X[:, :3]).context, atol=1e-5)


def test_reading_from_a_cache_is_the_same_as_reading_all_at_once():
    model, ids = Transformer(SHAPE), np.array([[3, 1, 4, 1, 5, 9, 2]])
    first = model.read(model.embedding(ids[:, :4]))
    spare = [(0, 0), (0, 0), (0, 3), (0, 0)]
    slots = [KeyValues(*(ops.pad(x, spare, constant_values=9) for x in new)) for new in first.new]
    rest = model.read(model.embedding(ids[:, 4:]), Cache(slots, ops.arange(7) < 4))
    np.testing.assert_allclose(model.logits(rest.hidden), model(ids)[:, 4:], atol=1e-5)


def test_weights_come_back_from_the_llama_layout(tmp_path):
    model, ids = Transformer(SHAPE), np.array([[3, 1, 4]])
    save_model(model, tmp_path)
    np.testing.assert_array_equal(load_model(tmp_path, SHAPE)(ids), model(ids))


def test_the_shipped_weights_score_as_they_do_in_transformers():
    """The expected values are from `transformers`, on the weights before they went to 8 bits."""
    folder = ModelFolder.open(locate("transformer"))
    ids = [0, 1, *folder.vocabulary.encode("Please let me know if you have any questions.")]
    scores = np.array(ops.log_softmax(load_model(folder.path, folder.shape)(np.array([ids]))))[0]
    expected = [-2.06, -3.85, -2.97, -0.12, -0.02, -0.6, -0.52, -0.96, -0.34, -0.48, -0.53]
    np.testing.assert_allclose(scores[range(len(ids) - 1), ids[1:]], expected, atol=0.06)
