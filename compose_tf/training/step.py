"""One step of learning, and one of measuring."""

from typing import Any

import keras
import tensorflow as tf

from compose_tf.models.predictor import Predictor
from compose_tf.text.vocabulary import NO_TARGET


def train_step(
    model: Predictor, optimizer: keras.Optimizer, inputs: Any, targets: tf.Tensor
) -> tf.Tensor:
    with tf.GradientTape() as tape:
        totals = measure(model, inputs, targets)
        # The mean is over the real positions of all replicas; Keras then sums their gradients.
        positions = tf.distribute.get_replica_context().all_reduce("sum", totals[2])
        loss = totals[0] / tf.stop_gradient(positions)
    gradients = tape.gradient(loss, model.trainable_variables)
    # An embedding's gradient is sparse; dense ones can be summed across machines.
    optimizer.apply([tf.convert_to_tensor(g) for g in gradients], model.trainable_variables)
    return totals


def measure(model: Predictor, inputs: Any, targets: tf.Tensor) -> tf.Tensor:
    """Summed loss, right guesses and positions, with padding left out of all three."""
    logits = model(inputs)
    loss = tf.reduce_sum(model.losses_by_position(inputs, targets, logits))
    right = tf.math.count_nonzero(tf.argmax(logits, -1, tf.int32) == targets, dtype=tf.float32)
    positions = tf.math.count_nonzero(targets != NO_TARGET, dtype=tf.float32)
    return tf.stack([loss, right, positions])
