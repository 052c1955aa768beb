"""Distillation: a Transformer whose loss is taken against another's whole distribution."""

from typing import Any

from keras import ops

from compose_tf.models.attention import Tensor
from compose_tf.models.transformer import Transformer
from compose_tf.store.shapes import TransformerShape
from compose_tf.text.vocabulary import NO_TARGET


class Student(Transformer):
    """Trains, saves and exports as any Transformer does. The teacher must share its vocabulary."""

    def __init__(self, shape: TransformerShape, teacher: Transformer, **kwargs: Any) -> None:
        super().__init__(shape, **kwargs)
        teacher.trainable = False
        # Held as a function, so that its weights are not among the student's or in a checkpoint.
        self._teach = teacher.__call__

    def losses_by_position(self, inputs: Tensor, targets: Tensor, logits: Tensor) -> Tensor:
        """Cross-entropy from the teacher, in nats. The targets only say where the padding is."""
        wanted = ops.stop_gradient(ops.softmax(self._teach(inputs)))
        losses = ops.categorical_crossentropy(wanted, logits, from_logits=True)
        return ops.where(ops.not_equal(targets, NO_TARGET), losses, 0.0)
