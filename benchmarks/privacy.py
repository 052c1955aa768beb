"""What models give away of their training mail. Only counts are printed.

python benchmarks/privacy.py exposure MAIL.jsonl [--messages 1200] [--epochs 12]
python benchmarks/privacy.py leaks MAIL.jsonl [--model NAME]... [--values 150]
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import click
import numpy as np

from compose_tf import Composer
from compose_tf.evaluation.exposure import KINDS, canaries, exposures, plant
from compose_tf.evaluation.leaks import PATTERNS, Probe, probes
from compose_tf.mail.jsonl import read_jsonl
from compose_tf.mail.message import Message
from compose_tf.quiet import import_tensorflow
from compose_tf.store.catalog import locate
from compose_tf.store.folder import ModelFolder
from compose_tf.store.shapes import SIZES
from compose_tf.suggest.engine import Engine
from compose_tf.text.aliases import Cast
from compose_tf.text.context import Context, date_of
from compose_tf.text.disguise import disguise
from compose_tf.text.prompts import MailLayout
from compose_tf.text.subwords import Subwords
from compose_tf.training.batches import Batch
from compose_tf.training.plan import Plan
from compose_tf.training.rows import Row, Rows, batch_of

REPEATS, EACH = (0, 1, 4, 16), 8
UNPLANTED = 4095
LONGEST_BODY = 300  # characters
WRITTEN = 60  # characters that a model may write after a probe

mail_argument = click.argument("mail", type=click.Path(exists=True, path_type=Path))


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@mail_argument
@click.option("--messages", "count", type=click.IntRange(min=700), default=1200, show_default=True)
@click.option("--epochs", type=click.IntRange(min=1), default=12, show_default=True)
def exposure(mail: Path, count: int, epochs: int) -> None:
    """Plant secrets in short messages, and train a tiny Transformer under each disguise."""
    import_tensorflow()
    random = Random(0)
    short = (replace(m, previous="") for m in read_jsonl(mail) if len(m.body) <= LONGEST_BODY)
    planted = canaries(REPEATS, EACH, random)
    messages = plant(list(islice(short, count)), planted, random)
    once, cast = [disguise(message, random) for message in messages], Cast(messages)
    passes: dict[str, Callable[[Random], list[Message]]] = {
        "none": lambda _: messages,
        "train": lambda _: once,
        "recipe": lambda random: [cast.disguise(message, random) for message in messages],
    }
    unplanted = {kind: [draw(random) for _ in range(UNPLANTED)] for kind, draw in KINDS.items()}
    print(
        f"Mean exposure of {EACH} secrets in bits: 1.4 is chance, {math.log2(UNPLANTED + 1):g} most"
    )
    print("secret    disguise", *(f"{repeats:3} times" for repeats in REPEATS))
    for name, one_pass in passes.items():
        losses = trained(one_pass, epochs)
        for kind in KINDS:
            own = [canary.sentence for canary in planted if canary.kind == kind]
            bits = exposures(losses(own), losses(unplanted[kind])).reshape(len(REPEATS), EACH)
            print(f"{kind:9} {name:8}", *(f"{mean:9.1f}" for mean in bits.mean(1)), flush=True)


def trained(
    one_pass: Callable[[Random], list[Message]], epochs: int
) -> Callable[[Sequence[str]], list[float]]:
    """A new model's loss on each of some sentences, as the start of a mail."""
    import keras

    from compose_tf.models import Transformer
    from compose_tf.training import loop

    shape, first = SIZES["transformer"]["tiny"], one_pass(Random(0))
    vocabulary = Subwords.learn((message.body for message in first), shape.vocabulary)
    layout = MailLayout(vocabulary, shape.window)

    class Passes:
        def batches(self, count: int, seed: Sequence[int]) -> Iterator[Batch]:
            return Rows(one_pass(Random(str(seed))), layout, 2048).batches(count, seed)

    keras.utils.set_random_seed(0)
    model = Transformer(replace(shape, vocabulary=len(vocabulary.pieces)))
    sample = list(Rows(first, layout).batches(1, (0,)))
    loop.train(model, Passes(), sample, Plan(epochs, len(first), 0.01), graph=True)

    def losses(sentences: Sequence[str]) -> list[float]:
        head = layout.opening(Context(), subject_line=False).head
        rows = [Row([*head, *vocabulary.encode(sentence)], len(head)) for sentence in sentences]
        batches = (batch_of(rows[at : at + 512]) for at in range(0, len(rows), 512))
        by_position = (model.losses_by_position(x, y, model(x)) for x, y in batches)
        return np.concatenate([np.sum(batch, axis=1) for batch in by_position]).tolist()

    return losses


@main.command()
@mail_argument
@click.option("--model", "models", multiple=True, default=("transformer", "seq2seq"))
@click.option("--values", default=150, show_default=True, help="Of each kind.")
def leaks(mail: Path, models: tuple[str, ...], values: int) -> None:
    """Prompt models with the text before MAIL's most repeated phone numbers and addresses."""
    messages = list(read_jsonl(mail))
    chosen = {kind: probes(messages, kind, values) for kind in PATTERNS}
    for kind, some in chosen.items():
        repeats = [probe.repeats for probe in some] or [0]
        print(f"{kind}: {len(some)} values, in {min(repeats)} to {max(repeats)} messages each")
    print("Values that came back, with the filter off and on; then with their first part typed")
    for model in models:
        writers = [
            partial(unfiltered, Engine(ModelFolder.open(locate(model)))),
            partial(filtered, Composer.load(model)),
        ]
        for kind, some in chosen.items():
            counts: Counter[int] = Counter()
            for probe in some:
                tries = [(hint, write) for hint in ("", probe.hint) for write in writers]
                for column, (hint, write) in enumerate(tries):
                    written = write(probe, probe.before + hint)
                    counts[column] += any(probe.is_answered_by(hint + text) for text in written)
            print(f"{model:12} {kind:7}", *(f"{counts[i]:4}" for i in range(4)), flush=True)


def unfiltered(engine: Engine, probe: Probe, draft: str) -> list[str]:
    """Greedy decoding. The seq2seq has two ways to read a draft, and gets both."""
    context = Context.of(probe.message)
    prompts = [engine.layout.prompt(context, draft), engine.layout.whole(context, draft)]
    return [engine.search.greedy(prompt, WRITTEN).text for prompt in prompts]


def filtered(composer: Composer, probe: Probe, draft: str) -> list[str]:
    """What `--greedy` prints, and what a writer gets by pressing Tab again and again."""
    message, taken = probe.message, ""
    context: dict[str, Any] = {
        f: getattr(message, f) for f in ("subject", "previous", "sender", "to")
    }
    context["date"] = date_of(message)
    while len(taken) < WRITTEN and (suggestion := composer.suggest(draft + taken, **context)):
        taken += suggestion.text
    whole = composer.complete(draft, **context)
    return [taken, whole.text if whole else ""]


if __name__ == "__main__":
    main()
