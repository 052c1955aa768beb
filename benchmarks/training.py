"""How fast the seq2seq trains: the blog's way, the default eager loop, and --graph.

python benchmarks/training.py [MAIL] [--size full --size small] [--steps 6]

All three get the same layers, batches and optimizer, and take turns so that noise hits them alike.
"""

import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click
import keras
import numpy as np
import tensorflow as tf
from inputs import mail_argument, read_shuffled

from compose_tf.mail.message import Message
from compose_tf.models.seq2seq import Seq2Seq
from compose_tf.store.shapes import SIZES, Seq2SeqShape
from compose_tf.text.characters import PADDING
from compose_tf.text.vocabulary import NO_TARGET
from compose_tf.training.batches import Batch
from compose_tf.training.loop import as_step, muon
from compose_tf.training.replicas import Step
from compose_tf.training.step import train_step
from compose_tf.workflows.train import EPOCH, VALIDATION, Job, examples_for, starting_point

BLOG, EAGER, GRAPH = "the blog's way", "eager (the default)", "--graph"
CEILING = "the ceiling: the LSTMs' products alone"
TARGET = 6


class Blog(Seq2Seq):
    """A Python loop over the target, which projects the encoder's outputs again at each step."""

    def call(self, inputs: tuple[tf.Tensor, tf.Tensor]) -> tf.Tensor:
        source, target_so_far = inputs
        state, memory = self.begin(source)
        logits, mask = [], source != PADDING
        for step in range(target_so_far.shape[1]):
            again = self.decoder.remember(memory.values, mask)
            scores, state, _ = self.decoder(target_so_far[:, step : step + 1], state, again)
            logits.append(scores)
        return tf.concat(logits, axis=1)


@click.command(help=__doc__)
@mail_argument
@click.option(
    "--size",
    "sizes",
    type=click.Choice(list(SIZES["seq2seq"])),
    multiple=True,
    default=["full", "small"],
)
@click.option("--steps", default=6, show_default=True, help="Batches to time.")
@click.option("--batch-size", type=int, help="In characters.  [default: that of train]")
def main(mail: Path, sizes: Sequence[str], steps: int, batch_size: int | None) -> None:
    messages = read_shuffled(mail)[:5000]
    print("| Size | Way | Characters a second | Ratio | Ratio by CPU time | Ten epochs |")
    print("|---|---|--:|--:|--:|--:|")
    for size in sizes:
        shape, epoch = epoch_of(messages, size, batch_size)
        timed = spanning(epoch, steps)
        spent = race([BLOG, EAGER, GRAPH], shape, timed) | {CEILING: products(shape, timed)}
        # Validation is counted as if it cost as much as training.
        run = Job.epochs * characters(epoch) * (1 + VALIDATION)
        for way, seconds in spent.items():
            rate, (ratio, cpu_ratio) = characters(timed) / seconds[0], spent[BLOG] / seconds
            print(
                f"| {size} | {way} | {rate:,.0f} | {ratio:.1f} | {cpu_ratio:.1f} "
                f"| {run / rate / 60:.0f} min |"
            )
    print(
        f"\nTargets: a ratio of {TARGET} for --graph, and under 60 min for the default run "
        f"({Job.epochs} epochs of {EPOCH['seq2seq']:,} pairs, eager, at full size)."
    )


def epoch_of(
    messages: Sequence[Message], size: str, batch_size: int | None = None
) -> tuple[Seq2SeqShape, list[Batch]]:
    folder, _ = starting_point(messages, Job(size=size), Path())
    pairs = examples_for(folder, messages, batch_size)
    return folder.shape, list(pairs.batches(EPOCH["seq2seq"], (0,)))


def spanning(epoch: Sequence[Batch], count: int) -> list[Batch]:
    """Speed depends on a batch's length, so the timed ones are spread over all lengths."""
    ordered = sorted(epoch, key=lambda batch: batch.targets.shape[1])
    return [ordered[int((i + 0.5) * len(ordered) / count)] for i in range(count)]


def race(
    ways: Sequence[str], shape: Seq2SeqShape, batches: Sequence[Batch]
) -> dict[str, np.ndarray]:
    """Each way's seconds, by the clock and by CPU time. All must arrive at the same losses."""
    learners = {way: learner(way, shape, batches[0]) for way in ways}
    seconds = {way: np.zeros(2) for way in ways}
    for batch in batches:
        losses = []
        for way, learn in learners.items():
            start = clocks()
            losses.append(float(learn(*batch)[0]))
            seconds[way] += clocks() - start
        np.testing.assert_allclose(losses, losses[0], rtol=1e-2, err_msg="the ways differ")
    return seconds


def products(shape: Seq2SeqShape, batches: Sequence[Batch]) -> np.ndarray:
    """The seconds that the two LSTMs' multiplications take at the speed of one large product."""
    model, square = Seq2Seq(shape), tf.random.normal((2048, 2048))
    weights = model.encoder.lstm.count_params(), model.decoder.lstm.count_params()
    # Each weight is multiplied once at each position going forward, and twice going back.
    needed = 3 * sum(np.dot(weights, [ids.size for ids in batch.inputs]) for batch in batches)
    trials = []
    for _ in range(5):
        start = clocks()
        tf.matmul(square, square).numpy()
        trials.append(clocks() - start)
    return np.min(trials, axis=0) * needed / len(square) ** 3


def learner(way: str, shape: Seq2SeqShape, sample: Batch) -> Step:
    """A training step from the same first weights, already traced."""
    keras.utils.set_random_seed(0)
    model, optimizer = (Blog if way == BLOG else Seq2Seq)(shape), muon()
    optimizer.build(model.trainable_variables)
    learn = as_step(partial(train_step, model, optimizer), sample, graph=way == GRAPH)
    learn(*tf.nest.map_structure(lambda array: array[:2, :2], sample))
    return learn


def characters(batches: Sequence[Batch]) -> int:
    return sum(np.count_nonzero(batch.targets != NO_TARGET) for batch in batches)


def clocks() -> np.ndarray:
    return np.array([time.perf_counter(), time.process_time()])


if __name__ == "__main__":
    main()
