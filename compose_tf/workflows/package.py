"""From trained layers to a whole model folder."""

import math
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from compose_tf.evaluation.curves import training_curves
from compose_tf.export.litert import export_litert
from compose_tf.mail.message import Message
from compose_tf.mail.splits import Splits
from compose_tf.models.stored import Model, save_model
from compose_tf.staging import staged
from compose_tf.store.folder import CARD, LITERT, SETTINGS, ModelFolder
from compose_tf.store.weights import Precision
from compose_tf.suggest.engine import Engine
from compose_tf.training.plan import Epoch, Plan
from compose_tf.workflows.calibrate import calibrate, sample

CALIBRATION_CHARACTERS = 40_000
CURVES = "training.png"


def package(
    model: Model,
    folder: ModelFolder,
    held_out: Sequence[Message],
    card: str,
    *,
    history: Sequence[Epoch] = (),
    precision: Precision = "float32",
) -> None:
    """Write the folder, whole or not at all. With no held-out mail, its calibration is kept."""
    with staged(folder.path, replaces_folder_with=SETTINGS) as draft:
        folder = replace(folder, path=draft)
        folder.save()
        save_model(model, draft, precision)
        export_litert(model, draft / LITERT)
        if held_out:
            shuffled = Random(0).sample(held_out, len(held_out))
            typed = sample(shuffled, CALIBRATION_CHARACTERS)
            replace(folder, calibration=calibrate(Engine(folder), typed, language=True)).save()
        if history:
            training_curves({folder.architecture: history}).savefig(draft / CURVES, dpi=110)
        (draft / CARD).write_text(card, encoding="utf-8")


def training_card(
    folder: ModelFolder, model: Model, plan: Plan, splits: Splits, history: Sequence[Epoch]
) -> str:
    rows = "\n".join(
        f"| {number} | {epoch.loss:.3f} | {epoch.accuracy:.1%} "
        f"| {epoch.validation_loss:.3f} | {epoch.validation_accuracy:.1%} |"
        for number, epoch in enumerate(history, 1)
    )
    unit = "character" if folder.architecture == "seq2seq" else "token"
    return f"""# A compose-tf {folder.architecture}

{model.count_params():,} weights, trained on {len(splits.train):,} messages for
{plan.epochs} epochs of {plan.examples:,} examples
(seed {plan.seed}, learning rate {plan.learning_rate:g}).
On {len(splits.validation):,} other messages it scores \
{history[-1].validation_loss / math.log(2):.2f} bits a {unit}.

Addresses, links and long numbers were replaced before training. Names and wording were not, so
share this folder only with people who may read the mail.

![Loss and accuracy]({CURVES})

| Epoch | Loss | Accuracy | Validation loss | Validation accuracy |
|---|---|---|---|---|
{rows}
"""
