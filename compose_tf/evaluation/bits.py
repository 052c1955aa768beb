"""Bits per character: the model's own surprise at a text, comparable across vocabularies."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from compose_tf.errors import ComposeError
from compose_tf.mail.message import Message
from compose_tf.store.folder import ModelFolder
from compose_tf.suggest.runtimes import Runtime
from compose_tf.text.context import Context
from compose_tf.text.draft import clean_draft
from compose_tf.text.prompts import Layout

UNDERFLOW = 1e-38  # a float32 probability can round to zero


class Cost(NamedTuple):
    bits: float
    characters: int


def bits_per_character(folder: ModelFolder, runtime: Runtime, messages: Iterable[Message]) -> float:
    """Over the cleaned bodies alone: the context is read but not scored, and neither is the end."""
    layout = folder.layout()
    costs = [message_cost(layout, runtime, message) for message in messages]
    if not (characters := sum(cost.characters for cost in costs)):
        raise ComposeError("there is no text to score: every body is empty")
    return sum(cost.bits for cost in costs) / characters


def message_cost(layout: Layout, runtime: Runtime, message: Message) -> Cost:
    body, bits = clean_draft(message.body), 0.0
    for opening, settled, _ in layout.cover(Context.of(message), body):
        ids = [*opening.head, *settled]
        steps = runtime.read(runtime.begin(opening.source), ids[:-1])
        for at, step in enumerate(steps, 1):
            if at >= len(opening.head):
                bits -= math.log2(max(float(step.probabilities[ids[at]]), UNDERFLOW))
    return Cost(bits, len(body))
