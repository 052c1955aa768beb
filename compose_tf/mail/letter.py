"""What every reader produces: a mail as it was sent, with its quotes and signature still in it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from compose_tf.errors import ComposeError
from compose_tf.mail import limits
from compose_tf.mail.message import Message
from compose_tf.mail.people import Person


class Part(NamedTuple):
    kind: Literal["plain", "flowed", "flowed-delsp", "html"]
    text: str


@dataclass(slots=True)
class Letter:
    parts: list[Part]
    sender: Person = field(default_factory=Person)
    to: list[Person] = field(default_factory=list)
    copied: str = ""  # Cc and Bcc, unparsed
    date: str = ""
    subject: str = ""
    id: str = ""
    in_reply_to: str = ""
    labels: list[str] = field(default_factory=list)  # Gmail's, which stand in for folders
    unwanted: str = ""  # why it is nobody's writing: "chat", "deleted", ...
    newsletter: bool = False

    def __post_init__(self) -> None:
        check_length(sum(len(part.text) for part in self.parts))


class Found(NamedTuple):
    """One item of a source. `load` is apart so that its failure costs only this item."""

    place: str  # such as "Sent.mbox, message 12"
    folder: tuple[str, ...]  # outermost first
    load: Callable[[], Letter | Message]  # a Message needs no cleaning, and is the writer's own


def unreadable(place: str, cause: str) -> Found:
    def load() -> Letter:
        raise ComposeError(cause)

    return Found(place, (), load)


def check_length(characters: int) -> None:
    if characters > limits.TEXT_CHARACTERS:
        raise ComposeError(limits.TOO_MUCH_TEXT)
