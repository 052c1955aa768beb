"""From messages to a model folder that the Composer can load."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

import keras

from compose_tf.errors import ComposeError
from compose_tf.evaluation.seen import write_seen
from compose_tf.mail.message import Message
from compose_tf.mail.splits import Splits, split
from compose_tf.models.stored import Model, load_model, new_model
from compose_tf.staging import check_replaceable, staged
from compose_tf.store.folder import SETTINGS, ModelFolder
from compose_tf.store.shapes import SIZES, Seq2SeqShape
from compose_tf.store.weights import Precision
from compose_tf.text.characters import Characters
from compose_tf.text.disguise import disguise
from compose_tf.text.prompts import MailLayout
from compose_tf.text.subwords import Subwords
from compose_tf.training import loop
from compose_tf.training.batches import Batch
from compose_tf.training.checkpoint import Checkpoint
from compose_tf.training.pairs import Pairs
from compose_tf.training.plan import Epoch, Plan, Progress
from compose_tf.training.rows import Rows
from compose_tf.workflows.package import package, training_card

# An epoch's examples, unless the mail holds fewer: ten epochs end within an hour on two cores.
EPOCH = {"seq2seq": 25_000, "transformer": 1_000}
LEARNING_RATE = {"seq2seq": 5e-3, "transformer": 3e-3}
GOING_ON = 0.1  # of that rate, for weights that are trained already
FEWEST_STEPS = 30  # in an epoch: little mail gets smaller batches
VALIDATION = 0.05  # of an epoch


@dataclass(frozen=True)
class Job:
    architecture: str = "seq2seq"
    size: str = "full"
    attention: bool = True  # the seq2seq can do without
    start: Path | None = None  # a model folder to go on from, in place of the three above
    epochs: int = 10
    examples: int | None = None
    learning_rate: float | None = None
    seed: int = 0
    batch_size: int | None = None  # in characters or tokens
    # The repr names a run, which these do not change.
    graph: bool = field(default=False, repr=False)
    precision: Precision = field(default="float32", repr=False)


def train(
    messages: Iterable[Message],
    out: Path,
    job: Job,
    report: Callable[[Progress], None] = lambda progress: None,
) -> list[Epoch]:
    """Train, calibrate and write the folder `out`. A killed run resumes when it is repeated."""
    check_job(job, out)
    originals = split(list(messages))
    random = Random(job.seed)
    splits = Splits(*([disguise(message, random) for message in part] for part in originals))
    keras.utils.set_random_seed(job.seed)
    folder, model = starting_point(splits.train, job, out)

    examples = examples_for(folder, splits.train)
    plan = plan_for(job, folder.architecture, len(examples))
    examples.batch_size = job.batch_size or batch_size_for(examples, plan)
    validation = validation_batches(folder, splits.validation, plan, job.batch_size)
    checkpoint = Checkpoint(checkpoint_of(out), run_name(job, splits.train))
    history = loop.train(
        model, examples, validation, plan, graph=job.graph, checkpoint=checkpoint, report=report
    )
    finish(model, folder, job, plan, splits, history, originals.train + originals.validation)
    return history


def finish(
    model: Model,
    folder: ModelFolder,
    job: Job,
    plan: Plan,
    splits: Splits,
    history: Sequence[Epoch],
    seen: Iterable[Message],
) -> None:
    """Write the folder, and only then drop the checkpoint. `seen` is the mail before disguise."""
    card = training_card(folder, model, plan, splits, history)
    with staged(folder.path, replaces_folder_with=SETTINGS) as draft:
        drafted = replace(folder, path=draft)
        package(model, drafted, splits.validation, card, history=history, precision=job.precision)
        write_seen(draft, seen, job.start)
    checkpoint_of(folder.path).unlink()


def check_job(job: Job, out: Path) -> None:
    """Refuse now what would otherwise show only after the training."""
    if out.is_file():
        raise ComposeError(f"{out} is a file, and a model is a folder; choose another place")
    check_replaceable(out, SETTINGS)
    if job.architecture == "transformer" and not job.attention:
        raise ComposeError("only the seq2seq can do without attention")


def starting_point(messages: Iterable[Message], job: Job, out: Path) -> tuple[ModelFolder, Model]:
    if job.start:
        folder = ModelFolder.open(job.start)
        return replace(folder, path=out), load_model(folder.path, folder.shape)
    shape, bodies = SIZES[job.architecture][job.size], (message.body for message in messages)
    vocabulary: Characters | Subwords
    if isinstance(shape, Seq2SeqShape):
        vocabulary = Characters.learn(bodies)
        shape = shape if job.attention else replace(shape, attention_units=0)
    else:
        vocabulary = Subwords.learn(bodies, shape.vocabulary)
    shape = replace(shape, vocabulary=len(vocabulary.pieces))
    return ModelFolder(out, shape, vocabulary), new_model(shape)


def examples_for(
    folder: ModelFolder, messages: Sequence[Message], batch_size: int | None = None
) -> Pairs | Rows:
    layout = folder.layout()
    examples = (
        Rows(messages, layout)
        if isinstance(layout, MailLayout)
        else Pairs([message.body for message in messages], layout.vocabulary, layout.window)
    )
    examples.batch_size = batch_size or examples.batch_size
    return examples


def batch_size_for(examples: Pairs | Rows, plan: Plan) -> int:
    """The examples' own, unless an epoch would then be too few steps."""
    count = min(plan.examples, len(examples), max(EPOCH.values()))
    positions = sum(batch.targets.size for batch in examples.batches(count, (plan.seed,)))
    return min(examples.batch_size, positions * plan.examples // count // FEWEST_STEPS + 1)


def validation_batches(
    folder: ModelFolder, messages: Sequence[Message], plan: Plan, batch_size: int | None
) -> list[Batch]:
    held_out = examples_for(folder, messages, batch_size)
    count = min(len(held_out), max(100, round(plan.examples * VALIDATION)))
    return list(held_out.batches(count, (plan.seed,)))


def plan_for(job: Job, architecture: str, available: int) -> Plan:
    rate = job.learning_rate or LEARNING_RATE[architecture] * (GOING_ON if job.start else 1)
    return Plan(job.epochs, job.examples or min(EPOCH[architecture], available), rate, job.seed)


def checkpoint_of(out: Path) -> Path:
    """Beside the folder, which appears only when it is whole."""
    out = out.resolve()
    return out.with_name(f"{out.name}.checkpoint")


def run_name(job: Job, messages: Iterable[Message]) -> str:
    digest = hashlib.sha256(repr(job).encode())
    for message in messages:
        digest.update(repr(message).encode())
    return digest.hexdigest()
