"""The training loop."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice

import keras
import numpy as np
import tensorflow as tf

from compose_tf.errors import ComposeError
from compose_tf.models.predictor import Predictor
from compose_tf.training.batches import Batch, Examples
from compose_tf.training.checkpoint import Checkpoint, Position
from compose_tf.training.plan import Epoch, Plan, Progress
from compose_tf.training.replicas import Step, chiefs_value, spread
from compose_tf.training.step import measure, train_step

CHECKPOINT_SECONDS = 60


def muon() -> keras.Optimizer:
    """Muon for the hidden matrices, and AdamW for embeddings, outputs and vectors."""
    return keras.optimizers.Muon(weight_decay=0.05, exclude_layers=["logits", "/V/"])


def train(
    model: Predictor,
    examples: Examples,
    validation: Sequence[Batch],
    plan: Plan,
    *,
    graph: bool = False,
    optimizer: keras.Optimizer | None = None,
    checkpoint: Checkpoint | None = None,
    report: Callable[[Progress], None] = lambda progress: None,
) -> list[Epoch]:
    """Train the model in place, eagerly unless `graph` is set.

    Inside a `tf.distribute` strategy's scope, its replicas share each batch.
    """
    optimizer = optimizer or muon()
    optimizer.build(model.trainable_variables)
    variables = [*model.variables, *optimizer.variables]
    at = checkpoint.restore(variables) if checkpoint else Position()
    learn = as_step(partial(train_step, model, optimizer), validation[0], graph)
    score = as_step(partial(measure, model), validation[0], graph)

    began = saved = time.monotonic()
    for epoch in range(len(at.history), plan.epochs):
        for batch in islice(examples.batches(plan.examples, (plan.seed, epoch)), at.batches, None):
            done = (epoch + at.examples / plan.examples) / plan.epochs
            if plan.seconds < math.inf:
                done = max(done, chiefs_value(time.monotonic() - began) / plan.seconds)
            if done >= 1:
                return at.history
            optimizer.learning_rate = plan.rate_at(done)
            at.totals = (at.totals + learn(*batch).numpy().astype(float)).tolist()
            if not math.isfinite(at.totals[0]):
                raise ComposeError("training diverged; try a lower learning rate")
            at.batches += 1
            at.examples += len(batch.targets)
            report(Progress(done, means(at.totals)[0], at.history))
            if checkpoint and time.monotonic() - saved > CHECKPOINT_SECONDS:
                checkpoint.save(variables, at)
                saved = time.monotonic()
        finished = Epoch(*means(at.totals), *validate(score, validation))
        at = Position([*at.history, finished])
        if checkpoint:
            checkpoint.save(variables, at)
        report(Progress((epoch + 1) / plan.epochs, finished.loss, at.history))
    return at.history


def as_step(function: Step, sample: Batch, graph: bool) -> Step:
    """The function on tensors: as it is, or traced once for batches of any size."""
    function = spread(function)
    if graph:
        any_size = tf.nest.map_structure(lambda a: tf.TensorSpec([None] * a.ndim, a.dtype), sample)
        function = tf.function(function, input_signature=list(any_size), autograph=False)
    return lambda *batch: function(*tf.nest.map_structure(tf.convert_to_tensor, batch))


def validate(score: Step, batches: Iterable[Batch]) -> tuple[float, float]:
    return means(np.sum([score(*batch).numpy() for batch in batches], axis=0).tolist())


def means(totals: Sequence[float]) -> tuple[float, float]:
    loss, right, positions = totals
    return loss / positions, right / positions
