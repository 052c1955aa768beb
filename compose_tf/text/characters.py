"""The seq2seq's vocabulary: one id a character."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Self

PADDING, START, END, UNKNOWN = range(4)
MARKS = ("<pad>", "<start>", "<end>", "<unknown>")


class Characters:
    FILE = "characters.json"
    end = END

    def __init__(self, alphabet: str) -> None:
        self.alphabet = alphabet
        self.pieces = [b""] * len(MARKS) + [character.encode() for character in alphabet]
        self._ids = {character: i for i, character in enumerate(alphabet, len(MARKS))}

    @classmethod
    def learn(cls, texts: Iterable[str]) -> Self:
        """Keep the characters that make up at least one in a million of the texts."""
        counts: Counter[str] = Counter()
        for text in texts:
            counts.update(text)
        fewest = counts.total() / 1_000_000
        return cls("".join(sorted(c for c, count in counts.items() if count >= fewest)))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(json.loads((folder / cls.FILE).read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / self.FILE).write_text(json.dumps(self.alphabet) + "\n")

    def encode(self, text: str) -> list[int]:
        return [self._ids.get(character, UNKNOWN) for character in text]

    def label(self, token: int) -> str:
        return self.pieces[token].decode() or MARKS[token]
