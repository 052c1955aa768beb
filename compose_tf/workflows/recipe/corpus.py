"""What teacher and student read: real mail in a new disguise each pass, and written text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

from compose_tf.mail.message import Message
from compose_tf.personal.secrets import without_secrets
from compose_tf.text.aliases import WORD, Cast
from compose_tf.text.disguise import disguise
from compose_tf.text.names import display_name
from compose_tf.text.prompts import MailLayout
from compose_tf.text.wordlists import word_list
from compose_tf.training.batches import Batch
from compose_tf.training.rows import Rows

MODERN = 0.5  # of bare greetings and sign-offs
GREETINGS = ("Hi", "Hi", "Hi", "Hello", "Hey", "Dear")
SIGN_OFFS = ("Best", "Best", "Thanks", "Thanks", "Best regards", "Kind regards", "Cheers")
LONGEST_ROW = 2000  # characters, roughly: of a longer message, one window is read


def is_fit(message: Message) -> bool:
    """False if it holds a password, a key, a card number or an obscenity."""
    text = f"{message.subject}\n{message.previous}\n{message.body}"
    is_polite = word_list("offensive").isdisjoint(WORD.findall(text.lower()))
    return is_polite and not without_secrets(text)[1]


def modernise(message: Message, random: Random) -> Message:
    """Office mail of 2001 opens with "Maya," and closes with "Sam". Today's says a little more."""
    body = message.body
    to, sender = (display_name(raw).partition(" ")[0] for raw in (message.to, message.sender))
    greeting = to and re.match(rf"{re.escape(to)} ?[,:-]*\n+(?=\S)", body)
    if greeting and random.random() < MODERN:
        body = f"{random.choice(GREETINGS)} {to},\n\n{body[greeting.end() :]}"
    text, _, last = body.rpartition("\n")
    last_line = text.rstrip().rpartition("\n")[2]
    is_bare = last == sender and len(last_line.split()) > 3
    if is_bare and random.random() < MODERN:
        body = f"{text.rstrip()}\n\n{random.choice(SIGN_OFFS)},\n{sender}"
    return replace(message, body=body)


class Mail:
    """Real mail, which is only ever handed out in disguise."""

    def __init__(self, messages: Sequence[Message], cast: Cast, *, is_english: bool) -> None:
        self.messages, self._cast, self._is_english = messages, cast, is_english

    def disguised(self, count: int, random: Random) -> Iterator[Message]:
        for message in _drawn(self.messages, count, random):
            message = self._cast.disguise(message, random)
            yield modernise(message, random) if self._is_english else message


class Written(NamedTuple):
    texts: Sequence[Message]
    share: float  # of all the text in a mix


class Mix:
    """Examples for the loop. `rows` of them hold each real message once."""

    def __init__(
        self, mail: Mail, written: Sequence[Written], layout: MailLayout, batch_size: int
    ) -> None:
        self._mail, self.layout, self.batch_size = mail, layout, batch_size
        self._written = [source for source in written if source.texts]
        own_share = 1 - sum(source.share for source in self._written)
        total = len(mail.messages) * _mean_length(mail.messages) / own_share
        self._rows = [total * share / _mean_length(texts) for texts, share in self._written]
        self.rows = len(mail.messages) + round(sum(self._rows))

    def batches(self, count: int, seed: Sequence[int]) -> Iterator[Batch]:
        random = Random(str(seed))
        messages = [
            disguise(text, random)  # a teacher may recite a real address
            for (texts, _), rows in zip(self._written, self._rows, strict=True)
            for text in _drawn(texts, int(rows * count / self.rows), random)
        ]
        messages += self._mail.disguised(count - len(messages), random)
        return Rows(messages, self.layout, self.batch_size).batches(count, seed)


def _drawn(messages: Sequence[Message], count: int, random: Random) -> list[Message]:
    """None comes twice before every one has come once."""
    order = random.sample(range(len(messages)), min(count, len(messages)))
    return [messages[i] for i in np.resize(order, count)]


def _mean_length(messages: Sequence[Message]) -> float:
    return fmean(min(len(m.body) + len(m.previous[:600]), LONGEST_ROW) for m in messages)
