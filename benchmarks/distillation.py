"""What a teacher adds: small students that differ in nothing else, after the same steps.

python benchmarks/distillation.py TRAIN.jsonl UNSEEN.jsonl... [--teacher MODEL] [--messages N]

The students take the teacher's vocabulary and read the same batches once. They are scored on mail
that neither they nor the teacher may have seen.
"""

import math
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

import click
import numpy as np

from compose_tf.mail.jsonl import read_jsonl
from compose_tf.quiet import import_tensorflow
from compose_tf.store.catalog import source
from compose_tf.store.folder import ModelFolder
from compose_tf.store.shapes import SIZES
from compose_tf.text.aliases import Cast
from compose_tf.text.context import Context
from compose_tf.text.draft import clean_draft
from compose_tf.text.prompts import MailLayout
from compose_tf.training.plan import Plan
from compose_tf.training.rows import Row, Rows, batch_of

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
BATCH = 512  # tokens
SCORED = 20  # messages of each unseen file


@click.command(help=__doc__)
@click.argument("mail", type=FILE)
@click.argument("unseen", type=FILE, nargs=-1, required=True)
@click.option("--teacher", "name", default="transformer", show_default=True)
@click.option("--size", type=click.Choice(list(SIZES["transformer"])), default="tiny")
@click.option("--messages", "count", default=3000, show_default=True)
@click.option("--learning-rate", "rate", default=0.01, show_default=True)
def main(mail: Path, unseen: list[Path], name: str, size: str, count: int, rate: float) -> None:
    import_tensorflow()
    import keras

    from compose_tf.models import Transformer
    from compose_tf.models.stored import load_model
    from compose_tf.training import loop
    from compose_tf.workflows.recipe.transfer import new_student

    folder = ModelFolder.open_llama(source(name))
    teacher = load_model(folder.path, folder.shape)
    shape = replace(SIZES["transformer"][size], vocabulary=folder.shape.vocabulary)
    layout = MailLayout(folder.vocabulary, shape.window)
    messages, random = list(islice(read_jsonl(mail), count)), Random(0)
    cast = Cast(messages)
    examples = Rows([cast.disguise(message, random) for message in messages], layout, BATCH)
    sizes = [batch.targets.size for batch in examples.batches(len(messages), (0, 0))]

    scored = []  # the first window of each message, and its length in bytes
    for path in unseen:
        candidates = [m for m in read_jsonl(path) if clean_draft(m.body)]
        for message in random.sample(candidates, min(SCORED, len(candidates))):
            opening, ids, _ = next(layout.cover(Context.of(message), clean_draft(message.body)))
            row = Row([*opening.head, *ids], len(opening.head))
            scored.append((batch_of([row]), sum(len(folder.vocabulary.pieces[i]) for i in ids)))
    batches, lengths = [batch for batch, _ in scored], np.array([n for _, n in scored])

    def bits(model: Transformer) -> np.ndarray:
        def cost(inputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
            return Transformer.losses_by_position(model, inputs, targets, model(inputs))

        step = loop.as_step(cost, batches[0], graph=True)
        return np.array([np.sum(step(*batch)) for batch in batches]) / math.log(2)

    keras.utils.set_random_seed(0)
    student = new_student(shape, teacher)
    plain, embedded = Transformer(shape), Transformer(shape)
    embedded.set_weights(student.get_weights())
    plain.set_weights([plain.get_weights()[0], *student.get_weights()[1:]])
    models = {"plain": plain, "with the teacher's embedding": embedded, "and distilled": student}

    print(f"{plain.count_params():,} weights, {len(sizes)} steps, {sum(sizes):,} tokens")
    print(f"Bits a byte on {len(batches)} messages; change from the line above, with 95% interval")
    draws = np.random.default_rng(0).integers(len(batches), size=(2000, len(batches)))
    above = None
    for title, model in models.items():
        loop.train(model, examples, batches[:1], Plan(1, len(messages), rate), graph=True)
        costs, change = bits(model), ""
        if above is not None:
            low, high = np.quantile(
                (costs - above)[draws].sum(1) / lengths[draws].sum(1), [0.025, 0.975]
            )
            change = f"{(costs - above).sum() / lengths.sum():+.3f} ({low:+.3f} to {high:+.3f})"
        print(f"{title:29} {costs.sum() / lengths.sum():.3f}  {change}", flush=True)
        above = costs
    print(f"{'the teacher':29} {bits(teacher).sum() / lengths.sum():.3f}")


if __name__ == "__main__":
    main()
