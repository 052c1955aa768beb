"""Fits the mixture's gates, so that it gives held-out mail the highest likelihood."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from compose_tf.mail.message import Message
from compose_tf.suggest.mixture import EXPERTS, SIGNS, Mixture
from compose_tf.suggest.trie import Trie
from compose_tf.text.context import Context
from compose_tf.text.prompts import Layout

PULL = 2.0  # towards the gates that the fit starts from, so that little mail moves them little


class Vote(NamedTuple):
    """On one id of the mail: the chances that it was given, and each expert's signs."""

    model: float
    experts: np.ndarray  # (experts,)
    signs: np.ndarray  # (experts, signs), all zero for an expert with no match


def votes(trie: Trie, layout: Layout, messages: Iterable[Message]) -> Iterator[Vote]:
    for message in messages:
        for opening, ids, _ in layout.cover(Context.of(message), message.body):
            node = trie.root(opening, message.to)
            for token in ids:
                experts, signs = np.zeros(len(EXPERTS)), np.zeros((len(EXPERTS), len(SIGNS)))
                for expert, match, its_signs in trie.opinions(node):
                    experts[expert] = match.weights[match.ids == token].sum()
                    signs[expert] = its_signs
                yield Vote(float(trie.model_probabilities(node)[token]), experts, signs)
                node = trie.walk(node, [token])


def fit_gates(seen: Iterable[Vote], mixture: Mixture) -> dict[str, list[float]]:
    model, experts, signs = map(np.array, zip(*seen, strict=True))
    start = np.array(mixture.gates)

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        gates = flat.reshape(start.shape)
        odds = np.exp(np.einsum("nes,es->ne", signs, gates).clip(max=30)) * signs[:, :, 0]
        given, total = model + (odds * experts).sum(1) + 1e-12, 1 + odds.sum(1)
        slopes = odds * (1 / total[:, None] - experts / given[:, None])
        value = np.log(total / given).sum() + PULL / 2 * ((gates - start) ** 2).sum()
        return value, (np.einsum("ne,nes->es", slopes, signs) + PULL * (gates - start)).ravel()

    best = minimize(loss, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 100})
    fitted = best.x.reshape(start.shape).round(3).tolist()
    return {expert: fitted[i] for i, expert in enumerate(EXPERTS) if signs[:, i].any()}
