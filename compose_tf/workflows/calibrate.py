"""Fits a Calibration by typing held-out mail against an engine."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from compose_tf.evaluation.typist import Typed, comes_next
from compose_tf.mail.message import Message
from compose_tf.store.calibration import Calibration
from compose_tf.suggest.choice import (
    DEFAULT_WEIGHTS,
    STYLES,
    Style,
    Suggestion,
    choose,
    confidence,
    weights_of,
)
from compose_tf.suggest.engine import Candidate, Engine, Scene
from compose_tf.text.context import Context
from compose_tf.text.draft import clean_draft
from compose_tf.workflows.gates import fit_gates, votes

LONGEST_BODY = 1000  # so that one long message does not stand for all
# Precision on a few hundred suggestions is off by a point or two, and the promise is a floor.
HEADROOM = 0.007
# What the fit starts from counts as much as this many suggestions shown, or endings seen.
PRIOR_SHOWN = 150
PULL = 20.0
ORDINARY = 0.995  # the share of held-out keys that must not be taken for a foreign language


class Record(NamedTuple):
    """A message, and at each of its keys what could be offered and the model's surprise."""

    body: str
    candidates: Sequence[list[Candidate]]
    surprises: Sequence[float]


def sample(messages: Iterable[Message], characters: int) -> list[Message]:
    """The first messages, cleaned and cut short, up to about this much text."""
    chosen = []
    for message in messages:
        if characters > 0 and (body := clean_draft(message.body[:LONGEST_BODY])):
            chosen.append(replace(message, body=body))
            characters -= len(body)
    return chosen


def calibrate(engine: Engine, messages: Sequence[Message], *, language: bool) -> Calibration:
    """With `language`, the messages also show how surprising the model's own language gets."""
    gates = fit_gates(votes(engine.trie, engine.layout, messages), engine.trie.mixture)
    start = replace(engine.calibration, gates=engine.calibration.gates | gates)
    engine = engine.calibrated(replace(start, strangest=np.inf) if language else start)
    records = [record(engine, message) for message in messages]
    weights = fit_confidence(records, weights_of(start.confidence))
    thresholds = {
        name: fit_threshold(records, weights, style, start.thresholds[name])
        for name, style in STYLES.items()
    }
    strangest = start.strangest
    if language:
        surprises = list(chain.from_iterable(record.surprises for record in records))
        strangest = round(float(np.quantile(surprises, ORDINARY)), 2)
    return Calibration(
        start.gates, dict(zip(DEFAULT_WEIGHTS, weights, strict=True)), thresholds, strangest
    )


def record(engine: Engine, message: Message) -> Record:
    scene, body = Scene(Context.of(message), message.to), message.body
    keys = [engine.candidates(scene, body[:at]) for at in range(len(body))]
    return Record(body, *zip(*keys, strict=True))


def fit_confidence(records: Sequence[Record], start: list[float]) -> list[float]:
    """A key's endings count as one between them, or a single long repeat would outweigh all."""
    seen = [
        (*signs, comes_next(text, body, at), 1 / len(candidates))
        for body, keys, _ in records
        for at, candidates in enumerate(keys)
        for text, signs in candidates
    ]
    table = np.array(seen, float).reshape(len(seen), len(start) + 2)
    signs, right, share = table[:, :-2], table[:, -2], table[:, -1]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, moved = signs @ weights, weights - start
        value = share @ (np.logaddexp(0, odds) - right * odds) + PULL / 2 * moved @ moved
        return value, signs.T @ (share * (expit(odds) - right)) + PULL * moved

    return minimize(loss, start, jac=True, method="L-BFGS-B").x.round(3).tolist()


def fit_threshold(
    records: Sequence[Record], weights: list[float], style: Style, start: float
) -> float:
    """The lowest threshold that keeps the style's precision, drawn to `start` if mail is scarce."""
    options = [
        [[Suggestion(text, confidence(signs, weights)) for text, signs in key] for key in keys]
        for _, keys, _ in records
    ]
    low, high = 0.3, 0.95
    for _ in range(9):
        middle, typed = (low + high) / 2, Typed()
        for (body, _, _), by_key in zip(records, options, strict=True):
            typed.type(body, partial(_offer, body, by_key, style, middle))
        is_precise = not typed.shown or typed.precision >= style.precision + HEADROOM
        low, high = (low, middle) if is_precise else (middle, high)
    return round((high * typed.shown + start * PRIOR_SHOWN) / (typed.shown + PRIOR_SHOWN), 3)


def _offer(
    body: str, by_key: list[list[Suggestion]], style: Style, threshold: float, at: int
) -> str:
    chosen = by_key[at] and choose(body[:at], by_key.__getitem__, style, threshold)
    return chosen.text if chosen else ""
