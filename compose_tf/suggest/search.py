"""Finds the likely ways to go on from the caret, each ending where a word does."""

import heapq
import math
import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from compose_tf.suggest.choice import SHORTEST
from compose_tf.suggest.trie import Node, Trie, average_surprise
from compose_tf.text.prompts import Prompt

NEGLIGIBLE = 0.05  # a spelling of the tail is left out if it can add at most this share
WORTH_A_DETOUR = 0.5  # the same, for a spelling that is not the tail's own
DETOURS = 3  # nodes that are tried off the tail's own tokens
LONGEST = 60  # bytes
LAST_CHARACTER = re.compile(r"""[^\s'\-_/\\(\[{<@#$&*+=~^`|]\Z""")


class Ending(NamedTuple):
    text: str
    probability: float  # that it comes next, and that its last word ends with it
    ids: np.ndarray  # of the open word and the ending


class Effort(NamedTuple):
    """Which continuations are worth a model call."""

    floor: float = 0.33  # none less likely than this
    slack: float = 1.0  # nor this much less likely than the last ending found
    branches: int = 1000  # nor any once this many were tried, if there is an ending


class Found(NamedTuple):
    endings: list[Ending]
    surprise: float  # at the last stretch of the draft, in bits a character


class Branch(NamedTuple):
    cost: float  # minus its probability, so that a heap gives the likeliest first
    text: bytes  # beyond the caret
    number: int
    node: Node
    token: int


class Spelling(NamedTuple):
    """One more token along the tail. The greatest is walked first."""

    is_own: bool  # the tokenizer's way to spell the tail
    typed: int  # bytes of the tail that are covered after it
    chance: float
    number: int
    node: Node
    token: int


class Fit(NamedTuple):
    """The tokens that take a node on the tail up to the caret or past it."""

    node: Node
    tokens: np.ndarray
    chances: np.ndarray  # from the start of the tail
    typed: int  # bytes of each that are typed already


class Search:
    def __init__(self, trie: Trie) -> None:
        self.trie, self._pieces = trie, trie.vocabulary.pieces
        self._ids = {piece: i for i, piece in enumerate(self._pieces)}
        self._sorted = sorted(self._ids)
        self._order = np.array([self._ids[piece] for piece in self._sorted])
        self._closes_word = np.array([_closes_word(piece) for piece in self._pieces], np.float32)

    def run(self, prompt: Prompt, to: str, effort: Effort) -> Found:
        settled = self.trie.walk(self.trie.root(prompt.opening, to), prompt.settled)
        fits, total = self._fits(settled, prompt.tail)
        branches: list[Branch] = []
        for node, tokens, chances, typed in fits:
            for i in np.flatnonzero(chances > effort.floor * total).tolist():
                cost, token = -float(chances[i]) / total, int(tokens[i])
                branches.append(
                    Branch(cost, self._pieces[token][typed:], len(branches), node, token)
                )
        bits = settled.bits - math.log2(total + 1e-30)
        surprise = average_surprise(bits, settled.characters + len(prompt.tail))
        return Found(list(self._extend(branches, settled, effort)), surprise)

    def greedy(self, prompt: Prompt, longest: int) -> Ending:
        """The model's likeliest id at each step, up to the end mark or `longest` bytes."""
        settled = node = self.trie.walk(self.trie.root(prompt.opening), prompt.settled)
        text, chance = b"", 1.0
        if prompt.tail:
            fits, total = self._fits(settled, prompt.tail)
            best = max(fits, key=lambda fit: fit.chances.max(initial=0))
            if best.chances.any() and self._has_room(best.node):
                token = int(best.tokens[best.chances.argmax()])
                text, chance = self._pieces[token][best.typed :], float(best.chances.max()) / total
                node = self.trie.walk(best.node, [token])
            else:
                longest = 0
        while len(text) < longest and self._has_room(node):
            probabilities = self.trie.model_probabilities(node)
            token = int(probabilities.argmax())
            chance *= float(probabilities[token])
            if not self._pieces[token]:
                break
            text, node = text + self._pieces[token], self.trie.walk(node, [token])
        return Ending(text.decode(errors="ignore"), chance, node.ids()[len(settled.history) :])

    def _fits(self, node: Node, tail: str) -> tuple[list[Fit], float]:
        """All that can follow the tail, and the chance of the tail itself.

        The tail is walked in its own tokens, then in a few other spellings, since the tokens of a
        whole word need not start with those of its first letters.
        """
        text, own = tail.encode(), self.trie.vocabulary.encode(tail)
        fits, waiting, numbers = [], [], count()
        typed, chance, total, detours = 0, 1.0, 0.0, DETOURS
        while True:
            rest, probabilities = text[typed:], self.trie.probabilities(node)
            low, high = bisect_left(self._sorted, rest), bisect_left(self._sorted, rest + b"\xff")
            chances = probabilities.take(self._order[low:high]) * np.float64(chance)
            fits.append(Fit(node, self._order[low:high], chances, len(rest)))
            total += float(chances.sum())
            for size in range(1, len(rest) if self._has_room(node) else 0):
                if (token := self._ids.get(rest[:size])) is not None:
                    along = own[:1] == [token], typed + size, chance * float(probabilities[token])
                    waiting.append(Spelling(*along, next(numbers), node, token))
            waiting = sorted(way for way in waiting if self._matters(way, total))
            if not waiting or not (waiting[-1].is_own or detours):
                return fits, total
            is_own, typed, chance, _, node, token = waiting.pop()
            own, detours = (own[1:], detours) if is_own else ([], detours - 1)
            node = self.trie.walk(node, [token])

    def _matters(self, way: Spelling, total: float) -> bool:
        """A detour seldom leads anywhere, and one that parts a word from its space never does."""
        if way.is_own:
            return way.chance > NEGLIGIBLE * total
        return way.chance > WORTH_A_DETOUR * total and self._pieces[way.token] != b" "

    def _extend(self, branches: list[Branch], settled: Node, effort: Effort) -> Iterator[Ending]:
        heapq.heapify(branches)
        numbers, floor, has_ending = count(len(branches)), effort.floor, False
        for tried in count():
            if not branches or -branches[0].cost <= floor:
                return
            if has_ending and tried >= effort.branches:
                return
            cost, text, _, node, token = heapq.heappop(branches)
            if not self._pieces[token] or len(text) > LONGEST or not self._has_room(node):
                continue
            node = self.trie.walk(node, [token])
            probabilities = self.trie.probabilities(node)
            chance = -cost * float(probabilities.dot(self._closes_word))
            if chance > floor and LAST_CHARACTER.search(words := text.decode(errors="replace")):
                yield Ending(words, chance, node.ids()[len(settled.history) :])
                if len(words) >= SHORTEST:
                    floor, has_ending = max(effort.floor, chance - effort.slack), True
            for token in np.flatnonzero(probabilities > floor / -cost).tolist():
                further = cost * float(probabilities[token]), text + self._pieces[token]
                heapq.heappush(branches, Branch(*further, next(numbers), node, token))

    def _has_room(self, node: Node) -> bool:
        return node.depth < self.trie.runtime.longest


def _closes_word(piece: bytes) -> bool:
    """Whether a word is over when this piece follows it. A part of a character may be a letter."""
    first = piece.decode(errors="replace")[:1]
    return not (first.isalnum() or first == "\ufffd" or piece == b"'t")
