"""Training, validation and test sets that share no writer and no text."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from compose_tf.errors import ComposeError
from compose_tf.mail.message import Message

HELD_OUT = 0.05  # the share of validation, and of test
FEWEST_MESSAGES = 10
FEWEST_WRITERS = 10


class Splits(NamedTuple):
    train: list[Message]
    validation: list[Message]
    test: list[Message]


def split(messages: Sequence[Message], seed: int = 0) -> Splits:
    """Split about 90/5/5 by writer, or by date when whole writers cannot fill those shares.

    A body that occurs more than once is kept once, so that none lands on two sides.
    """
    distinct: dict[str, Message] = {}
    for message in messages:
        distinct.setdefault(" ".join(message.body.split()), message)
    distinct.pop("", None)
    if len(distinct) < FEWEST_MESSAGES:
        raise ComposeError(
            f"too little mail to split: {len(distinct)} distinct messages, "
            f"and at least {FEWEST_MESSAGES} are needed"
        )
    usable = list(distinct.values())
    size = max(1, round(len(usable) * HELD_OUT))
    return _by_writer(usable, size, seed) or _by_date(usable, size)


def _by_writer(messages: list[Message], size: int, seed: int) -> Splits | None:
    by_writer = defaultdict(list)
    for message in messages:
        by_writer[_writer(message.sender)].append(message)
    if len(by_writer) < FEWEST_WRITERS:
        return None
    writers = sorted(by_writer)
    random.Random(seed).shuffle(writers)
    # In a large corpus, no one person may make up most of a held-out set.
    largest = size // 3 if len(writers) >= 10 * FEWEST_WRITERS else 2 * size
    splits = Splits([], [], [])
    for writer in writers:
        mail = by_writer[writer]
        held_out = min(splits.validation, splits.test, key=len)
        fits = len(held_out) < size and len(mail) <= min(largest, 2 * size - len(held_out))
        (held_out if fits else splits.train).extend(mail)
    return splits if min(map(len, splits)) * 2 >= size else None


def _by_date(messages: list[Message], size: int) -> Splits:
    """The newest mail is held out, as it is what a model trained today will meet."""
    ordered = sorted(messages, key=lambda message: message.date)
    return Splits(ordered[: -2 * size], ordered[-2 * size : -size], ordered[-size:])


def _writer(sender: str) -> tuple[str, ...]:
    """One key for "Lee, Sam K." and "Sam Lee <sam@example.com>", who has several addresses."""
    name = sender.partition("<")[0].strip() or sender
    return tuple(sorted(re.findall(r"\w{2,}", name.casefold())))
