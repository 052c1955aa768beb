import keras
import numpy as np
import pytest

from compose_tf.models import Transformer
from compose_tf.store.shapes import TransformerShape
from compose_tf.training.sampling import Sampler

END = 0


@pytest.fixture(scope="module")
def model():
    """Its weights are large, so that the next id depends on all before it."""
    keras.utils.set_random_seed(0)
    model, random = Transformer(TransformerShape(6, 16, 16, 2, 4, 2)), np.random.default_rng(0)
    model.set_weights([random.normal(0, 0.6, w.shape) for w in model.get_weights()])
    return model


def test_a_cached_batch_writes_what_each_prompt_would_alone(model):
    def alone(prompt):
        ids = list(prompt)
        while len(ids) < 12 and (len(ids) == len(prompt) or ids[-1] != END):
            ids.append(int(np.argmax(model(np.array([ids]))[0, -1])))
        return ids[len(prompt) :]

    prompts = [[0, 1], [0, 2, 0, 3, 4], [0, 5, 5], [0, 3], [0, 4, 1, 2], [0, 2, 2]]
    written = Sampler(model, END, temperature=1.0, min_p=1.0).write(prompts, 12, [0])
    assert written == [alone(prompt) for prompt in prompts]
    assert len({len(prompt + ids) for prompt, ids in zip(prompts, written, strict=True)}) > 1


def test_samples_follow_the_tempered_distribution_and_the_seed(model):
    chances = np.exp(np.asarray(model(np.array([[0, 1]]))[0, -1]) / 2)
    chances[chances < 0.5 * chances.max()] = 0
    assert 1 < np.count_nonzero(chances) < 6
    sampler = Sampler(model, END, temperature=2.0, min_p=0.5)
    first, again, other = (sampler.write([[0, 1]] * 3000, 3, [seed]) for seed in (0, 0, 1))
    assert first == again != other
    shares = np.bincount(np.ravel(first), minlength=6) / 3000
    np.testing.assert_allclose(shares, chances / chances.sum(), atol=0.03)
