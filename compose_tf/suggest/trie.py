"""Every path of ids that the model has read lately, so that none is read twice."""

import math
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from compose_tf.suggest.mixture import Mixture, Opinion
from compose_tf.suggest.runtimes import Runtime
from compose_tf.text.prompts import Opening
from compose_tf.text.vocabulary import INNER_BYTES, Vocabulary

STATE_BYTES = 90_000_000  # some twenty-five drafts of the shipped Transformer
SCORE_BYTES = 32_000_000
MOST_NODES = 12_000
FADE = 0.985  # a character: surprise is averaged over about the last seventy


@dataclass(slots=True, eq=False)
class Node:
    """The model after a path of ids. All of it follows from that path and the recipient."""

    parent: "Node | None"
    token: int
    state: Any
    depth: int
    history: str  # the ids that phrases are matched against, one character each
    to: str
    bits: float = 0.0  # the model's surprise at the draft, and the characters that it is over
    characters: float = 0.0
    costs: tuple[float, ...] = ()  # its surprise at each of the last ids, the newest first
    model: np.ndarray | None = None  # next-id probabilities: the model's own, and mixed
    mixed: np.ndarray | None = None

    def ids(self) -> np.ndarray:
        return np.frombuffer(self.history.encode("utf-32-le", "surrogatepass"), "<i4")


class Trie:
    """Drafts share one store, and the nodes that were used longest ago leave it first."""

    def __init__(self, runtime: Runtime, vocabulary: Vocabulary, mixture: Mixture) -> None:
        self.runtime, self.vocabulary, self.mixture = runtime, vocabulary, mixture
        self._nodes: OrderedDict[tuple[Node, int] | tuple[Opening, str], Node] = OrderedDict()
        self._states = 0  # that those nodes keep alive
        self._scored: OrderedDict[Node, None] = OrderedDict()
        self._most_states = min(STATE_BYTES // runtime.state_bytes, MOST_NODES)
        self._most_scored = min(SCORE_BYTES // (8 * len(vocabulary.pieces)), MOST_NODES)
        self._lengths = [len(piece.translate(None, INNER_BYTES)) for piece in vocabulary.pieces]

    def root(self, opening: Opening, to: str = "") -> Node:
        """The node at which the draft starts."""
        if root := self._nodes.get((opening, to)):
            self._nodes.move_to_end((opening, to))
            return root
        state = self.runtime.begin(opening.source)
        for step in self.runtime.read(state, opening.head[:-1]):
            state = step.state
        (step,) = self.runtime.read(state, opening.head[-1:])
        # The end mark stands before every message of the profile, so greetings match there.
        background = [*self.vocabulary.encode(opening.background), self.vocabulary.end]
        before = Node(None, 0, state, len(opening.head) - 1, "", to)
        root = Node(before, opening.head[-1], step.state, before.depth + 1, "", to)
        root.history = "".join(map(chr, background))
        self._score(root, step.probabilities)
        self._nodes[opening, to] = root
        self._count(_states_in(opening))
        return root

    def walk(self, node: Node, ids: Sequence[int]) -> Node:
        """The node that `ids` lead to. The model reads those that it has not read before."""
        nodes = self._nodes
        for at, token in enumerate(ids):
            if (child := nodes.get(key := (node, token))) is None:
                return self._grow(node, ids[at:])
            nodes.move_to_end(key)
            node = child
        return node

    def probabilities(self, node: Node) -> np.ndarray:
        """Of the next id, with the writer's phrases mixed in."""
        model = self.model_probabilities(node)
        if node.mixed is None:
            node.mixed = self.mixture.mix(model, self.opinions(node))
        return node.mixed

    def opinions(self, node: Node) -> list[Opinion]:
        surprise = average_surprise(node.bits, node.characters)
        bits = [sum(node.costs[:order]) for order in self.mixture.orders]
        model = self.model_probabilities(node)
        return self.mixture.opinions(model, node.ids(), node.to, surprise, bits)

    def model_probabilities(self, node: Node) -> np.ndarray:
        if node.model is not None:
            if node in self._scored:
                self._scored.move_to_end(node)
            return node.model
        assert node.parent
        (step,) = self.runtime.read(node.parent.state, [node.token])
        return self._score(node, step.probabilities)

    def _grow(self, node: Node, ids: Sequence[int]) -> Node:
        chance = self.model_probabilities(node)[ids[0]]
        for at, step in enumerate(self.runtime.read(node.state, ids)):
            token, length = ids[at], self._lengths[ids[at]]
            child = Node(
                node, token, step.state, node.depth + 1, node.history + chr(token), node.to
            )
            cost = max(0.0, -math.log2(chance + 1e-12))
            child.costs = (cost, *node.costs)[: self.mixture.orders[-1]]
            child.bits = node.bits * FADE**length + cost
            child.characters = node.characters * FADE**length + length
            self._nodes[node, token] = node = child
            if at + 1 < len(ids):
                chance = step.probabilities[ids[at + 1]]
        self._score(node, step.probabilities)
        self._count(len(ids))
        return node

    def _score(self, node: Node, probabilities: np.ndarray) -> np.ndarray:
        node.model = probabilities.copy()
        self._scored[node] = None
        if len(self._scored) > self._most_scored:
            oldest, _ = self._scored.popitem(last=False)
            oldest.model = oldest.mixed = None
        return node.model

    def _count(self, new_states: int) -> None:
        self._states += new_states
        while self._states > self._most_states:
            (start, _), oldest = self._nodes.popitem(last=False)
            self._scored.pop(oldest, None)  # or its scores would keep its whole path alive
            self._states -= _states_in(start) if isinstance(start, Opening) else 1


def average_surprise(bits: float, characters: float) -> float:
    """Bits a character. A draft starts as if ten ordinary characters had been typed."""
    return (bits + 13) / (characters + 10)


def _states_in(opening: Opening) -> int:
    return len(opening.source) + len(opening.head)
