"""What the two architectures share: both score the next id, and both are trained on that."""

from dataclasses import asdict
from typing import Any, ClassVar, Self

import keras
from keras import ops

from compose_tf.models.attention import Tensor
from compose_tf.text.vocabulary import NO_TARGET


class Predictor(keras.Model):
    """`model(inputs)` gives logits (B, T, V), to be scored against target ids (B, T)."""

    shape_type: ClassVar[type]

    def __init__(self, shape: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.shape = shape

    def losses_by_position(self, inputs: Any, targets: Tensor, logits: Tensor) -> Tensor:
        """Cross-entropy in nats, (B, T); zero where the target is padding."""
        losses = ops.sparse_categorical_crossentropy(
            ops.maximum(targets, 0), logits, from_logits=True
        )
        return ops.where(ops.not_equal(targets, NO_TARGET), losses, 0.0)

    def compute_loss(
        self,
        x: Any = None,
        y: Tensor = None,
        y_pred: Tensor = None,
        sample_weight: Tensor = None,
        training: bool = True,
    ) -> Tensor:
        """The mean over real positions. With it, `model.fit` needs no loss of its own."""
        real = ops.sum(ops.cast(ops.not_equal(y, NO_TARGET), "float32"))
        return ops.sum(self.losses_by_position(x, y, y_pred)) / ops.maximum(real, 1.0)

    def get_config(self) -> dict[str, Any]:
        return {"shape": asdict(self.shape)}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(cls.shape_type(**config["shape"]))
