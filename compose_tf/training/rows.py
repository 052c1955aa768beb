"""The Transformer's examples: a message a row, laid out as the Composer will lay it out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from compose_tf.mail.message import Message
from compose_tf.text.context import Context
from compose_tf.text.draft import clean_draft
from compose_tf.text.prompts import MailLayout
from compose_tf.text.vocabulary import NO_TARGET
from compose_tf.training.batches import Batch, like_lengths, padded

# Fields are left out at random, since writers' programs leave them out too.
DROP_FIELD = 0.15
DROP_HEADER = 0.12


class Row(NamedTuple):
    ids: list[int]
    unscored: int  # leading ids that are read but not predicted


class Rows:
    def __init__(
        self,
        messages: Sequence[Message],
        layout: MailLayout,
        batch_size: int = 4096,
        score_header: bool = True,
    ) -> None:
        """`batch_size` is in tokens. A model whose header is scored can complete a subject."""
        self.messages, self.layout = messages, layout
        self.batch_size, self.score_header = batch_size, score_header

    def __len__(self) -> int:
        return len(self.messages)

    def sample(self, count: int, seed: Sequence[int] = (0,)) -> list[Row]:
        """No message comes twice before every one has come once."""
        random = np.random.default_rng(seed)
        chosen = np.resize(random.permutation(len(self.messages)), count)
        return [self.row(self.messages[i], random) for i in chosen.tolist()]

    def row(self, message: Message, random: np.random.Generator) -> Row:
        """The message with some fields left out. Of a long one, one window."""
        kept = (random.random(len(Context._fields)) > DROP_FIELD) & (random.random() > DROP_HEADER)
        context = Context(*(f if k else "" for f, k in zip(Context.of(message), kept, strict=True)))
        windows = list(self.layout.cover(context, clean_draft(message.body) or " "))
        at = random.integers(len(windows))
        opening, body, _ = windows[at]
        end = [self.layout.vocabulary.end] if at == len(windows) - 1 else []
        return Row([*opening.head, *body, *end], 1 if self.score_header else len(opening.head))

    def batches(self, count: int, seed: Sequence[int]) -> Iterator[Batch]:
        rows = self.sample(count, seed)
        for group in like_lengths([len(row.ids) - 1 for row in rows], self.batch_size, seed):
            yield batch_of([rows[i] for i in group])


def batch_of(rows: Sequence[Row]) -> Batch:
    targets = [[NO_TARGET] * (unscored - 1) + ids[unscored:] for ids, unscored in rows]
    return Batch(padded([row.ids[:-1] for row in rows], 0), padded(targets, NO_TARGET))
