"""Training on several devices or machines, from mail that need not fit in memory."""

import hashlib
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

import keras
import tensorflow as tf

from compose_tf.errors import ComposeError
from compose_tf.mail.jsonl import read_jsonl
from compose_tf.mail.message import Message
from compose_tf.mail.splits import split
from compose_tf.models.stored import Model, new_model
from compose_tf.store.folder import ModelFolder
from compose_tf.text.disguise import disguise
from compose_tf.training import loop
from compose_tf.training.checkpoint import Checkpoint
from compose_tf.training.plan import Epoch, Plan, Progress
from compose_tf.training.replicas import chiefs_value, choose_strategy, is_chief, worker_name
from compose_tf.training.shards import Shards, Streamed
from compose_tf.workflows.train import (
    EPOCH,
    Job,
    batch_size_for,
    check_job,
    checkpoint_of,
    examples_for,
    finish,
    plan_for,
    run_name,
    starting_point,
    validation_batches,
)

MOST_HELD_OUT = 5_000  # messages kept in memory, for validation and calibration
LOST_WORKER = (
    tf.errors.UnavailableError,
    tf.errors.AbortedError,
    tf.errors.CancelledError,
    tf.errors.DeadlineExceededError,
)


def train(
    mail: Path, out: Path, job: Job, report: Callable[[Progress], None] = lambda progress: None
) -> bool:
    """Every worker calls this alike. Returns whether this one is the chief, which writes `out`."""
    check_job(job, out)
    splits = split([stand_in(message) for message in read_jsonl(mail)])
    random = Random(job.seed)
    held_out = random.sample(splits.validation, min(len(splits.validation), MOST_HELD_OUT))
    validation = [disguise(message, random) for message in originals(mail, held_out)]
    with shard_folder(out) as scratch:
        shards = Shards.write((disguise(m, random) for m in originals(mail, splits.train)), scratch)
        checkpoint = Checkpoint(checkpoint_of(out), f"{run_name(job, shards)}, from shards")
        with joined():
            if chiefs_value(checkpoint.run) != checkpoint.run:
                raise ComposeError("this worker was given other mail or options than the first")
            keras.utils.set_random_seed(job.seed)
            folder, mirrored = starting_point(shards, job, out)
            plan, history = fit(mirrored, folder, shards, validation, job, checkpoint, report)
            if not is_chief():
                return False
    model = new_model(folder.shape)  # an export of mirrored weights would call on the other workers
    model.set_weights(mirrored.get_weights())
    seen = originals(mail, splits.train + held_out)
    finish(model, folder, job, plan, splits._replace(validation=validation), history, seen)
    return True


def fit(
    model: Model,
    folder: ModelFolder,
    shards: Shards,
    held_out: Sequence[Message],
    job: Job,
    checkpoint: Checkpoint,
    report: Callable[[Progress], None],
) -> tuple[Plan, list[Epoch]]:
    some = examples_for(folder, list(islice(shards, EPOCH[folder.architecture])))
    plan = plan_for(job, folder.architecture, len(some))
    size = job.batch_size or batch_size_for(some, plan)
    examples = Streamed(shards, partial(examples_for, folder, batch_size=size))
    validation = validation_batches(folder, held_out, plan, job.batch_size)
    return plan, loop.train(
        model, examples, validation, plan, graph=True, checkpoint=checkpoint, report=report
    )


def stand_in(message: Message) -> Message:
    """All that `split` looks at, with a digest in place of the text."""
    words = " ".join(message.body.split())
    digest = words and hashlib.blake2b(words.encode(), digest_size=12).hexdigest()
    return Message(digest, sender=sys.intern(message.sender), date=message.date)


def originals(mail: Path, stand_ins: Sequence[Message]) -> Iterator[Message]:
    """The messages that these stand for, each once."""
    wanted = {message.body for message in stand_ins}
    for message in read_jsonl(mail):
        if (digest := stand_in(message).body) in wanted:
            wanted.remove(digest)
            yield message


@contextmanager
def shard_folder(out: Path) -> Iterator[Path]:
    """Its name is fixed, so that the next run clears away what a killed one left."""
    out = out.resolve()
    folder = out.with_name(f".{out.name}.{worker_name() or 'local'}.shards")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder)


@contextmanager
def joined() -> Iterator[None]:
    """Wait for the other workers, if there are any, and enter the strategy's scope."""
    try:
        with choose_strategy().scope():
            yield
    except LOST_WORKER as error:
        raise ComposeError(
            "lost touch with another worker; start them all again to resume"
        ) from error
