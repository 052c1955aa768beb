"""Runs one model over messages, and sums up what it did."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from compose_tf.evaluation.bits import Cost, message_cost
from compose_tf.evaluation.bleu import Example, bleu, examples
from compose_tf.evaluation.exact_match import Matches, count_matches
from compose_tf.evaluation.scores import Score, ratio
from compose_tf.evaluation.typist import Typed
from compose_tf.mail.message import Message
from compose_tf.store.catalog import locate
from compose_tf.store.folder import ModelFolder
from compose_tf.suggest.composer import Composer
from compose_tf.suggest.runtimes import open_runtime
from compose_tf.text.context import date_of

FIELDS = ("subject", "previous", "sender", "to", "date")
# What is left out of the context, to see what it is worth.
ABLATIONS: dict[str, Sequence[str]] = {field: [field] for field in FIELDS} | {"all": FIELDS}


class Effort(NamedTuple):
    """What one message costs the model, and the typist."""

    cost: Cost
    typed: Typed


class Measured(NamedTuple):
    effort: Effort
    matches: Matches
    examples: list[Example]
    without: Mapping[str, Effort]  # for each ablation that changes this message


class Worth(NamedTuple):
    """How much worse the scores are without a field, over the messages that have it."""

    messages: int
    bits_per_character: Score
    keystrokes_saved: Score


class Evaluator:
    """The model alone, with no profile: a profile may hold the very mail that is scored."""

    def __init__(self, model: str | os.PathLike[str], style: str = "words") -> None:
        self.composer = Composer.load(model, style=style)
        self.folder = ModelFolder.open(locate(model))
        self._layout, self._runtime = self.folder.layout(), open_runtime(self.folder)

    def measure(self, message: Message, *, fields: bool = False) -> Measured:
        """`message` has a clean body. With `fields`, it is typed again without each of them."""

        def complete(draft: str) -> str:
            completion = self.composer.complete(draft, **_context(message))
            return completion.text if completion else ""

        suggest = self._suggester(message)
        effort, matches = self._effort(message, suggest), count_matches(message.body, suggest)
        without = {}
        for name, left_out in ABLATIONS.items() if fields else ():
            if (bare := replace(message, **dict.fromkeys(left_out, ""))) != message:
                without[name] = self._effort(bare, self._suggester(bare))
        return Measured(effort, matches, examples(message.body, complete), without)

    def _effort(self, message: Message, suggest: Callable[[int], str]) -> Effort:
        typed = Typed()
        typed.type(message.body, suggest)
        return Effort(message_cost(self._layout, self._runtime, message), typed)

    def _suggester(self, message: Message) -> Callable[[int], str]:
        context = _context(message)

        @cache
        def suggest(at: int) -> str:
            suggestion = self.composer.suggest(message.body[:at], **context)
            return suggestion.text if suggestion else ""

        return suggest


def headline(messages: Sequence[Measured]) -> dict[str, Score]:
    typed = [message.effort.typed for message in messages]

    def mean_bleu(order: int) -> Score:
        return ratio(
            (sum(bleu(e.truth, e.prediction, order) for e in m.examples), len(m.examples))
            for m in messages
        )

    return {
        "bits_per_character": ratio(message.effort.cost for message in messages),
        "bleu_1": mean_bleu(1),
        "bleu_4": mean_bleu(4),
        "keystrokes_saved": ratio((_keys_saved(t), t.characters) for t in typed),
        "precision": ratio((t.taken, t.shown) for t in typed),
        "length_taken": ratio((t.taken_characters, t.taken) for t in typed),
    }


def field_worth(messages: Sequence[Measured]) -> dict[str, Worth]:
    return {
        name: _worth((m.effort, m.without[name]) for m in messages if name in m.without)
        for name in ABLATIONS
    }


def _worth(pairs: Iterable[tuple[Effort, Effort]]) -> Worth:
    """Each message is compared with itself, which makes the interval far narrower."""
    bits, keys = [], []
    for full, bare in pairs:
        bits.append((bare.cost.bits - full.cost.bits, full.cost.characters))
        keys.append((_keys_saved(full.typed) - _keys_saved(bare.typed), full.typed.characters))
    return Worth(len(bits), ratio(bits), ratio(keys))


def _keys_saved(typed: Typed) -> int:
    return round(typed.saved * typed.characters)


def _context(message: Message) -> dict[str, Any]:
    return {field: getattr(message, field) for field in FIELDS} | {"date": date_of(message)}
