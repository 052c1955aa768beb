"""The phrase index: what this writer has typed after the same last few ids.

It is a suffix array over their mail read backwards, so each longer match is a range inside the
shorter one's. The file is mapped rather than read, and opens at once whatever its size.
"""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from compose_tf.mail.message import Message
from compose_tf.staging import staged
from compose_tf.text.draft import clean_draft
from compose_tf.text.names import recipient_keys
from compose_tf.text.vocabulary import Vocabulary

SAMPLE = 512  # a common phrase is judged on this many of its uses
HALF_LIFE = 150  # in messages
OLD_MAIL = 0.15  # the weight that the oldest mail keeps beside the newest
SAME_RECIPIENT = 4.0


class Continuations(NamedTuple):
    """The ids that followed a phrase, with repeats."""

    ids: np.ndarray
    weights: np.ndarray  # summing to 1
    uses: int


class Arrays(NamedTuple):
    backwards: np.ndarray  # all ids, last first; big-endian, so that bytes sort as ids do
    suffixes: np.ndarray
    following: np.ndarray  # by suffix: the id typed next
    owners: np.ndarray  # by suffix: its message
    shares: np.ndarray  # by id: its share of the mail, weighted by recency


class PhraseIndex:
    def __init__(self, arrays: Arrays, recipients: dict[str, list[int]], messages: int) -> None:
        self._arrays, self._recipients, self._messages = arrays, recipients, messages
        self._text = arrays.backwards.view(np.uint8).data
        self._suffixes = arrays.suffixes.data
        used = np.flatnonzero(arrays.shares)
        self._everything = Continuations(used, arrays.shares[used], len(arrays.suffixes))
        self._weights = lru_cache(maxsize=32)(self._weigh)

    @classmethod
    def build(cls, messages: Sequence[Message], vocabulary: Vocabulary) -> Self:
        """Messages come oldest first."""
        from pydivsufsort import divsufsort  # slow to import, and not needed to look up

        rows = [
            np.array([vocabulary.end, *vocabulary.encode(clean_draft(message.body))], np.uint32)
            for message in messages
        ]
        backwards = np.concatenate(rows)[::-1].copy()
        owners = np.repeat(np.arange(len(rows), dtype=np.int32), [len(row) for row in rows])[::-1]
        suffixes = divsufsort(backwards).astype(np.int32)
        shares = np.bincount(backwards, _recency(len(rows))[owners], len(vocabulary.pieces))
        arrays = Arrays(
            backwards.astype(">u4"),
            suffixes,
            backwards[suffixes - 1].astype(np.int32),  # the newest id wraps round to an end mark
            owners[suffixes],
            (shares / shares.sum()).astype(np.float32),
        )
        recipients: dict[str, list[int]] = {}
        for i, message in enumerate(messages):
            for key in recipient_keys(message.to):
                recipients.setdefault(key, []).append(i)
        return cls(arrays, recipients, len(messages))

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = [np.load(folder / f"{name}.npy", mmap_mode="r") for name in Arrays._fields]
        notes = json.loads((folder / "messages.json").read_bytes())
        return cls(Arrays(*map(np.asarray, arrays)), **notes)

    def save(self, folder: Path) -> None:
        with staged(folder, replaces_folder_with="messages.json") as draft:
            draft.mkdir(mode=0o700)
            for name, array in self._arrays._asdict().items():
                np.save(draft / f"{name}.npy", array)
            notes = {"recipients": self._recipients, "messages": self._messages}
            (draft / "messages.json").write_text(json.dumps(notes))
            for file in draft.iterdir():
                file.chmod(0o600)

    def continuations(
        self, history: np.ndarray, orders: Sequence[int], to: str
    ) -> Iterator[Continuations]:
        """For each order in turn, what followed that many last ids, until there is no match."""
        low, high = 0, len(self._suffixes)
        for order in orders:
            if order == 0:
                yield self._everything
                continue
            if order > len(history):
                return
            low, high = self._narrow(history[-order:], low, high)
            if low == high:
                return
            sample = slice(low, high, (high - low) // SAMPLE + 1)
            weights = self._weights(to)[self._arrays.owners[sample]]
            yield Continuations(self._arrays.following[sample], weights / weights.sum(), high - low)

    def holds(self, phrase: np.ndarray) -> bool:
        low, high = self._narrow(phrase, 0, len(self._suffixes))
        return low < high

    def _narrow(self, phrase: np.ndarray, low: int, high: int) -> tuple[int, int]:
        wanted = phrase[::-1].astype(">u4").tobytes()
        text, size = self._text, len(wanted)

        def start_of(suffix: int) -> bytes:
            return text[4 * suffix : 4 * suffix + size].tobytes()

        low = bisect_left(self._suffixes, wanted, low, high, key=start_of)
        return low, bisect_right(self._suffixes, wanted, low, high, key=start_of)

    def _weigh(self, to: str) -> np.ndarray:
        weights = _recency(self._messages)
        theirs = [i for key in recipient_keys(to) for i in self._recipients.get(key, ())]
        weights[theirs] *= SAME_RECIPIENT
        return weights


def _recency(messages: int) -> np.ndarray:
    return (OLD_MAIL + 0.5 ** (np.arange(messages)[::-1] / HALF_LIFE)).astype(np.float32)
