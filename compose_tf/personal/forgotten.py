"""Recognising a forgotten text without keeping it."""

import hashlib
import os
from typing import NamedTuple, Self

import numpy as np

from compose_tf.text.draft import clean_draft


class Trace(NamedTuple):
    """A salted hash of a text. Its length and byte sum pick the few places worth hashing."""

    length: int
    total: int
    salt: bytes
    digest: bytes

    @classmethod
    def of(cls, text: bytes) -> Self:
        salt = os.urandom(16)
        return cls(len(text), sum(text) % 256, salt, _hash(text, salt))

    def is_in(self, text: bytes) -> bool:
        sums = np.frombuffer(b"\0" + text, np.uint8).cumsum(dtype=np.uint8)
        places = np.flatnonzero(sums[self.length :] - sums[: -self.length] == self.total)
        return any(
            _hash(text[at : at + self.length], self.salt) == self.digest for at in places.tolist()
        )


def searchable(*texts: str) -> bytes:
    """The form in which texts are compared: case, spacing and line ends make no difference."""
    return "\0".join(" ".join(clean_draft(text).casefold().split()) for text in texts).encode()


def _hash(text: bytes, salt: bytes) -> bytes:
    return hashlib.blake2b(text, salt=salt, digest_size=16).digest()
