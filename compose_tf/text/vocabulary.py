"""What the character and the subword vocabularies have in common."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

NO_TARGET = -1  # in a row of target ids: padding, which no loss or measure counts


class Vocabulary(Protocol):
    end: int  # the mark that closes a text
    pieces: Sequence[bytes]  # the UTF-8 of each id; empty for a mark

    def encode(self, text: str) -> list[int]:
        """The ids of a text. A text that spells a mark stays text."""

    def save(self, folder: Path) -> None: ...


def decode(vocabulary: Vocabulary, ids: Sequence[int]) -> str:
    return b"".join(vocabulary.pieces[i] for i in ids).decode(errors="replace")
