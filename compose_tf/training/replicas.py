"""What the loop needs inside a `tf.distribute` scope. Outside of one, none of it does anything."""

import json
import os
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
import tensorflow as tf

from compose_tf.errors import ComposeError
from compose_tf.text.vocabulary import NO_TARGET

Step = Callable[[Any, Any], tf.Tensor]  # from a batch's inputs and targets to its totals
Value = TypeVar("Value")


def worker_name() -> str:
    """This process's place in TF_CONFIG, like "worker-1", or "" if there is no TF_CONFIG."""
    if not (text := os.environ.get("TF_CONFIG")):
        return ""
    try:
        config = json.loads(text)
        cluster, job, index = config["cluster"], config["task"]["type"], config["task"]["index"]
        if set(cluster) <= {"chief", "worker"} and index in range(len(cluster[job])):
            return f"{job}-{index}"
    except (ValueError, KeyError, TypeError):
        pass
    raise ComposeError(
        "TF_CONFIG must list workers and name one of them, like "
        '{"cluster": {"worker": ["a:2222", "b:2222"]}, "task": {"type": "worker", "index": 0}}'
    )


def choose_strategy() -> tf.distribute.Strategy:
    """The workers in TF_CONFIG, or else this machine's GPUs. Call it before any other operation."""
    if worker_name():
        return tf.distribute.MultiWorkerMirroredStrategy()
    return tf.distribute.MirroredStrategy()


def spread(step: Step) -> Step:
    """Deal each batch's rows out to the replicas, run the step on all, and add up its totals."""
    if not tf.distribute.has_strategy():
        return step
    strategy = tf.distribute.get_strategy()
    replicas = strategy.num_replicas_in_sync

    def on_own_rows(*batch: Any) -> tf.Tensor:
        count = tf.shape(batch[1])[0]
        first = tf.distribute.get_replica_context().replica_id_in_sync_group
        rows = first + tf.range(0, count, replicas)
        # Where the rows do not come out even, the last is repeated with nothing to predict.
        inputs, targets = tf.nest.map_structure(
            lambda whole: tf.gather(whole, tf.minimum(rows, count - 1)), batch
        )
        return step(inputs, tf.where(rows[:, None] < count, targets, NO_TARGET))

    return lambda *batch: strategy.reduce("sum", strategy.run(on_own_rows, batch), axis=None)


def is_chief() -> bool:
    """The first worker alone reads and writes results, so the workers need no disk in common."""
    return not _among_workers() or tf.distribute.get_strategy().extended.should_checkpoint


def chiefs_array(array: np.ndarray) -> np.ndarray:
    """Every worker calls this with an array of one shape, and gets the chief's."""
    if not _among_workers():
        return array
    strategy = tf.distribute.get_strategy()
    parts = strategy.experimental_distribute_values_from_function(
        lambda context: tf.constant(
            np.zeros_like(array) if context.replica_id_in_sync_group else array
        )
    )
    return strategy.reduce("sum", parts, axis=None).numpy()


def chiefs_value(value: Value) -> Value:
    """The same, for anything that JSON can hold."""
    if not _among_workers():
        return value
    codes = np.array(list(json.dumps(value).encode()), np.int32)
    length = chiefs_array(np.array(len(codes)))
    return json.loads(bytes(chiefs_array(np.resize(codes, length)).tolist()))


def _among_workers() -> bool:
    return isinstance(tf.distribute.get_strategy(), tf.distribute.MultiWorkerMirroredStrategy)
