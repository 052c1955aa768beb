import keras
import numpy as np
from scipy.special import log_softmax, softmax

from compose_tf.models import Transformer
from compose_tf.models.student import Student
from compose_tf.store.shapes import TransformerShape
from compose_tf.text.vocabulary import NO_TARGET

SHAPE = TransformerShape(12, 8, 8, layers=1, heads=2, key_value_heads=1)
IDS, TARGETS = np.array([[0, 3, 5]]), np.array([[3, 5, NO_TARGET]])


def test_the_loss_is_the_cross_entropy_from_the_teacher_outside_the_padding():
    teacher = Transformer(SHAPE)
    teacher.set_weights([weight * 5 for weight in teacher.get_weights()])
    student = Student(SHAPE, teacher)
    wanted = -(softmax(teacher(IDS), -1) * log_softmax(student(IDS), -1)).sum(-1) * [1, 1, 0]
    losses = student.losses_by_position(IDS, TARGETS, student(IDS))
    np.testing.assert_allclose(losses, wanted, rtol=1e-5)


def test_stock_fit_moves_the_student_and_leaves_the_teacher():
    keras.utils.set_random_seed(0)
    teacher = Transformer(SHAPE)
    teacher.set_weights(before := [weight * 5 for weight in teacher.get_weights()])
    student = Student(SHAPE, teacher)
    student.compile(keras.optimizers.Adam(0.02))
    losses = student.fit(IDS, TARGETS, epochs=20, verbose=0).history["loss"]
    assert losses[-1] < 0.8 * losses[0]
    assert student.count_params() == teacher.count_params()
    assert all(map(np.array_equal, teacher.get_weights(), before))
