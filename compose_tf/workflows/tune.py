"""Fine-tunes the Transformer on the writer's own mail."""

import time
from dataclasses import replace

from compose_tf.evaluation.bits import bits_per_character
from compose_tf.personal.profile import Profile
from compose_tf.quiet import import_tensorflow
from compose_tf.staging import staged
from compose_tf.store import catalog
from compose_tf.store.folder import SETTINGS, ModelFolder
from compose_tf.suggest.runtimes import open_runtime
from compose_tf.text.prompts import MailLayout
from compose_tf.training.plan import Plan
from compose_tf.workflows.personalise import TOO_LITTLE, hold_out, personalise

EPOCHS = 2
LEARNING_RATE = 6e-4
BATCH = 2048  # tokens
KEPT = 0.7  # of the change to each weight: going part of the way back undoes overfitting
NEWEST = 2000  # messages: about what two cores get through in ten minutes
PREVIOUS = 150  # characters kept of a message being answered: reading it costs as much as learning
WRAP_UP = 40  # seconds of the budget for the export and the fit

CARD = """# A compose-tf transformer, tuned on one writer's mail

These weights have seen private mail and may repeat it. `compose-tf forget` removes them.
"""


def tune(profile: Profile, minutes: float) -> str:
    """Keep the tuned model only if it does better on the newest mail, which it has not seen."""
    deadline = time.monotonic() + max(minutes * 60 - WRAP_UP, minutes * 30)
    older, newest = hold_out(profile.messages())
    if sum(len(message.body) for message in newest) < TOO_LITTLE:
        return f"Not tuned: that takes {4 * TOO_LITTLE:,} characters of mail or more."

    import_tensorflow()
    import keras

    from compose_tf.models.stored import load_model
    from compose_tf.training.loop import train
    from compose_tf.training.rows import Rows
    from compose_tf.workflows.package import package

    start = ModelFolder.open(catalog.locate(catalog.DEFAULT))
    model, layout = load_model(start.path, start.shape), start.layout()
    assert isinstance(layout, MailLayout)
    lessons = [replace(m, previous=m.previous[:PREVIOUS]) for m in older[-NEWEST:]]
    rows = Rows(lessons, layout, BATCH, score_header=False)  # the header is not their writing
    plan = Plan(EPOCHS, len(rows), LEARNING_RATE, seconds=max(1, deadline - time.monotonic()))
    glance = list(Rows(newest, layout, score_header=False).batches(1, (0,)))
    optimizer = keras.optimizers.Muon(momentum=0.8, weight_decay=None, adam_weight_decay=None)
    untuned = model.get_weights()
    train(model, rows, glance, plan, graph=True, optimizer=optimizer)
    model.set_weights(
        [a + KEPT * (b - a) for a, b in zip(untuned, model.get_weights(), strict=True)]
    )

    def bits(folder: ModelFolder) -> float:
        return bits_per_character(folder, open_runtime(folder), newest)

    before = bits(start)
    to_beat = (
        min(before, bits(ModelFolder.open(profile.tuned))) if profile.tuned.is_dir() else before
    )
    try:
        with staged(profile.tuned, replaces_folder_with=SETTINGS) as draft:
            tuned = replace(start, path=draft)
            package(model, tuned, (), CARD, precision="int8")
            if not (after := bits(tuned)) < to_beat:
                raise _NoGainError
    except _NoGainError:
        return f"Tuning was not kept: {after:.3f} bits a character, against {to_beat:.3f} without."
    personalise(profile)
    return (
        f"Tuned: {before:.3f} to {after:.3f} bits a character on your newest mail, "
        f"a gain of {1 - after / before:.1%}."
    )


class _NoGainError(Exception):
    """Leaves the staged folder unused."""
