"""Scores a model on mail that it has not learned from."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from random import Random

from rich.console import Console

from compose_tf.errors import ComposeError
from compose_tf.evaluation import bleu, scores
from compose_tf.evaluation.exact_match import exact_match
from compose_tf.evaluation.measures import Evaluator, field_worth, headline
from compose_tf.evaluation.report import Report
from compose_tf.evaluation.seen import mark, read_seen
from compose_tf.mail import splits
from compose_tf.mail.message import Message
from compose_tf.staging import staged
from compose_tf.store.catalog import SHIPPED, available
from compose_tf.text.draft import clean_draft

LONGEST_BODY = 2000  # so that one pasted report does not stand for all
FEW = 20  # with fewer messages, the bootstrap's intervals are too narrow


def evaluate(
    messages: Iterable[Message],
    model: str | os.PathLike[str],
    *,
    style: str = "words",
    split: str | None = None,
    most: int = 100,
    fields: bool = False,
    track: Callable[[Sequence[Message]], Iterable[Message]] = iter,
) -> Report:
    """Score a seeded sample of at `most` messages from `split`, "test" or "all".

    By default they come from all that the model's record does not list. A folder with no record
    may have been trained on these very messages, so it gets their test split.
    """
    evaluator = Evaluator(model, style)
    folder, seen = evaluator.folder, read_seen(evaluator.folder.path)
    split = split or ("unseen" if seen else "all" if model in available() else "test")
    pool = _pool(list(messages), split, seen or set())
    chosen = Random(0).sample(pool, min(most, len(pool)))
    measured = [evaluator.measure(_typed(message), fields=fields) for message in track(chosen)]

    notes = []
    if seen and (known := sum(mark(message) in seen for message in chosen)):
        notes.append(f"The model has seen {known:,} of these messages, so the scores flatter it.")
    if folder.path.is_relative_to(SHIPPED):  # a record misses mail that was cleaned another way
        notes.append("This model was trained on Enron's mail; scores on that mail flatter it.")
    elif not seen:
        notes.append(
            "This model keeps no record of its training mail. "
            + ("Scores on that mail flatter it." if split == "all" else "--split all scores more.")
        )
    if len(chosen) < FEW:
        notes.append("With so few messages, the scores are less sure than their intervals say.")
    notes.append("The simulated typist reads for free and misses nothing, so people save less.")

    settings = {
        "model": os.fspath(model),
        "architecture": folder.architecture,
        "style": style,
        "threshold": folder.calibration.thresholds[style],
        "split": split,
        "available": len(pool),
        "messages": len(chosen),
        "characters": sum(message.effort.cost.characters for message in measured),
        "longest_body": LONGEST_BODY,
        "cuts_per_message": bleu.CUTS,
        "bleu": bleu.METHOD,
        "interval": scores.INTERVAL,
        "resamples": scores.RESAMPLES,
        "versions": {name: version(name) for name in ("compose-tf", "nltk")},
    }
    return Report(
        settings,
        notes,
        headline(measured),
        exact_match([message.matches for message in measured]),
        field_worth(measured) if fields else {},
        [example for message in measured for example in message.examples],
    )


def save_report(report: Report, folder: Path) -> None:
    """Both files quote mail, so only their owner may read them."""
    with staged(folder / "evaluation.json") as data, staged(folder / "evaluation.txt") as tables:
        data.write_text(report.json() + "\n", encoding="utf-8")
        with tables.open("w", encoding="utf-8") as file:
            Console(file=file, width=120, color_system=None, force_jupyter=False).print(report)
        data.chmod(0o600)
        tables.chmod(0o600)


def _pool(messages: list[Message], split: str, seen: set[bytes]) -> list[Message]:
    if split == "test":
        try:
            messages = splits.split(messages).test
        except ComposeError as error:
            raise ComposeError(f"{error}; --split all scores them unsplit") from None
    pool = [message for message in messages if _typed(message).body]
    if not pool:
        raise ComposeError("there is no text to score: no message has a body")
    if split == "unseen" and not (pool := [m for m in pool if mark(m) not in seen]):
        raise ComposeError("the model has seen all of this mail; --split all scores it anyway")
    return pool


def _typed(message: Message) -> Message:
    return replace(message, body=clean_draft(message.body.strip()[:LONGEST_BODY]).strip())
