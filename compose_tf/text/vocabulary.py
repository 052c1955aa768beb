"""What the character and the subword vocabularies have in common."""

from pathlib import Path
from typing import Protocol

INNER_BYTES = bytes(range(0x80, 0xC0))  # of UTF-8: they start no character
NO_TARGET = -1  # in a row of target ids: padding, which no loss or measure counts


class Vocabulary(Protocol):
    end: int  # the mark that closes a text
    pieces: list[bytes]  # the UTF-8 of each id; empty for a mark

    def encode(self, text: str) -> list[int]:
        """The ids of a text. A text that spells a mark stays text."""

    def label(self, token: int) -> str:
        """An id as people read it: its text, or a mark's name."""

    def save(self, folder: Path) -> None: ...
