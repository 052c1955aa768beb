"""Inputs of any size, cut from one mail file."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from random import Random

import click

from compose_tf.mail.message import Message
from compose_tf.mail.selection import Selection
from compose_tf.mail.sources import read_mail
from compose_tf.mail.tally import Tally

SAMPLE = Path(__file__).parents[1] / "data" / "sample-emails.csv"

mail_argument = click.argument("mail", type=click.Path(exists=True, path_type=Path), default=SAMPLE)


def read_shuffled(mail: Path) -> list[Message]:
    """In a seeded order, so that the first few are like the rest."""
    messages = list(read_mail([mail], Selection(every_sender=True), Tally()))
    Random(0).shuffle(messages)
    return messages


def grown(messages: Sequence[Message], count: int) -> list[Message]:
    """So many messages. Past the file's own, each is half of one and half of another."""
    random, result = Random(0), list(messages[:count])
    while len(result) < count:
        first, second = random.sample(messages, 2)
        body = first.body[: len(first.body) // 2] + second.body[len(second.body) // 2 :]
        result.append(replace(first, body=body))
    return result


def long_draft(messages: Sequence[Message], words: int) -> str:
    return " ".join(islice(cycle(" ".join(m.body for m in messages[:words]).split(" ")), words))
