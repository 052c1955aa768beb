"""The seq2seq's loss by how much has been typed: where attention is meant to help."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial

from matplotlib.figure import Figure

from compose_tf.models.seq2seq import Seq2Seq
from compose_tf.text.sentences import Pair
from compose_tf.training.loop import as_step, validate
from compose_tf.training.pairs import Pairs
from compose_tf.training.step import measure

BAND = 16  # characters
BATCH = 256  # pairs


def loss_by_input_length(model: Seq2Seq, examples: Pairs, count: int) -> dict[str, float]:
    """Nats a character on `count` sampled pairs, by bands of length. Any model gets the same."""
    bands: dict[int, list[Pair]] = defaultdict(list)
    for pair in (pairs := examples.sample(count)):
        bands[len(pair.typed) // BAND * BAND].append(pair)
    score = as_step(partial(measure, model), examples.batch(pairs[:1]), graph=True)
    losses = {}
    for start, band in sorted(bands.items()):
        name = f"{start}+" if start + BAND > examples.window else f"{start}-{start + BAND - 1}"
        batches = (examples.batch(band[at : at + BATCH]) for at in range(0, len(band), BATCH))
        losses[name], _ = validate(score, batches)
    return losses


def length_curves(runs: Mapping[str, Mapping[str, float]]) -> Figure:
    """One line for each named result of `loss_by_input_length`."""
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    for name, losses in runs.items():
        axes.plot(list(losses), list(losses.values()), "o-", label=name)
    axes.set(title="Loss on held-out mail, in nats", xlabel="characters typed", ylim=(0, None))
    axes.grid(alpha=0.3)
    axes.legend()
    return figure
