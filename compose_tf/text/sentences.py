"""How a text is cut into the seq2seq's input and target."""

import re
from itertools import pairwise
from typing import NamedTuple

from compose_tf.text.characters import END, START, Characters

# A sentence keeps the space or line end that closes it. The end mark then follows from the text
# itself, and tells the model nothing about what comes next.
SENTENCE_END = re.compile(r"[.!?] |\n\n?")


class Pair(NamedTuple):
    typed: str
    rest: str  # of the sentence


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends. Together they cover the text."""
    edges = [0, *(match.end() for match in SENTENCE_END.finditer(text)), len(text)]
    return [(start, end) for start, end in pairwise(edges) if start < end]


def source_ids(characters: Characters, typed: str, window: int) -> list[int]:
    """What the encoder reads. The start mark gives an empty draft something to attend to."""
    return [START, *characters.encode(typed[-window:])][-window:]


def target_ids(characters: Characters, rest: str) -> list[int]:
    return [START, *characters.encode(rest), END]
