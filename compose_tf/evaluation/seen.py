"""A model folder's record of the mail that it learned from, so that it is not scored on it."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from compose_tf.errors import ComposeError
from compose_tf.mail.message import Message

SEEN = "seen.bin"
SIZE = 4  # bytes a message


def mark(message: Message) -> bytes:
    """A hash of the letters alone: rewrapping keeps it, and no number can be guessed from it."""
    letters = "".join(filter(str.isalpha, message.body))
    return hashlib.sha256(letters.encode()).digest()[:SIZE]


def write_seen(folder: Path, messages: Iterable[Message], start: Path | None = None) -> None:
    """`start` is the model folder that training went on from, whose record is kept."""
    inherited = (start and read_seen(start)) or set()
    (folder / SEEN).write_bytes(b"".join(sorted(inherited.union(map(mark, messages)))))


def read_seen(folder: Path) -> set[bytes] | None:
    """None if the folder keeps no record."""
    if not (folder / SEEN).exists():
        return None
    marks = (folder / SEEN).read_bytes()
    if not marks or len(marks) % SIZE:
        raise ComposeError(f"the model folder is damaged: {folder / SEEN} is cut off")
    return {marks[at : at + SIZE] for at in range(0, len(marks), SIZE)}
