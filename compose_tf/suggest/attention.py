"""What a model looks at while it writes a completion."""

from typing import NamedTuple

import numpy as np

from compose_tf.suggest.runtimes import Runtime
from compose_tf.text.prompts import Prompt
from compose_tf.text.vocabulary import Vocabulary


class Attention(NamedTuple):
    typed: list[str]  # S labels: what the model could look at
    predicted: list[str]  # T labels
    weights: np.ndarray  # (layers, heads, T, S)


def trace(runtime: Runtime, vocabulary: Vocabulary, prompt: Prompt, completion: str) -> Attention:
    """Each row is the step that predicts one id of the completion."""
    opening, settled, tail = prompt
    known, predicted = [*opening.head, *settled], vocabulary.encode(tail + completion)
    typed = len(tail.encode())
    while predicted and 0 < len(vocabulary.pieces[predicted[0]]) <= typed:
        typed -= len(vocabulary.pieces[predicted[0]])
        known.append(predicted.pop(0))
    predicted = predicted[: max(0, runtime.longest - len(known))] or [vocabulary.end]

    state = runtime.begin(opening.source)
    for step in runtime.read(state, known[:-1]):
        state = step.state
    steps = runtime.read(state, [known[-1], *predicted[:-1]], attention=True)
    rows = [step.attention for step in steps if step.attention is not None]
    # An encoder-decoder looks at its source, and a Transformer at all that it has read.
    seen = opening.source or [*known, *predicted[:-1]]
    weights = np.zeros((*rows[0].shape[:2], len(rows), len(seen)), np.float32)
    for t, row in enumerate(rows):
        weights[:, :, t, : row.shape[-1]] = row
    return Attention([*map(vocabulary.label, seen)], [*map(vocabulary.label, predicted)], weights)
