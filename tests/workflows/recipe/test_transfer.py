import numpy as np

from compose_tf.models import Transformer
from compose_tf.store.shapes import TransformerShape
from compose_tf.text.subwords import Subwords
from compose_tf.workflows.recipe.transfer import new_student, with_vocabulary


def transformer(vocabulary, width):
    return TransformerShape(vocabulary, width, 8, layers=1, heads=2, key_value_heads=1)


def test_a_new_token_gets_the_mean_of_its_old_pieces():
    old, new = Subwords.learn(["ab ab ab"], 300), Subwords.learn(["abé\nabé"], 300)
    teacher = Transformer(transformer(len(old.pieces), 8))
    before, *layers = teacher.get_weights()
    after, *moved = with_vocabulary(teacher, old, new).get_weights()
    (token,) = new.encode("abé")
    assert len(old.encode("abé")) == 3
    np.testing.assert_allclose(after[token], before[old.encode("abé")].mean(0))
    np.testing.assert_array_equal(after[new.end], before[old.end])
    assert all(map(np.array_equal, moved, layers))


def test_the_students_embedding_keeps_the_teachers_geometry():
    random, teacher = np.random.default_rng(0), Transformer(transformer(20, 16))
    taught = random.normal(size=(20, 4)) @ random.normal(size=(4, 16))
    teacher.embedding.embeddings.assign(taught + 5)
    own = new_student(transformer(20, 4), teacher).embedding.embeddings.numpy()
    taught -= taught.mean(0)
    assert np.corrcoef((own @ own.T).ravel(), (taught @ taught.T).ravel())[0, 1] > 0.999
