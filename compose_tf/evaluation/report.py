"""An evaluation's result, as JSON and as tables."""

import json
from dataclasses import dataclass
from typing import Any

from rich import box
from rich.console import Group
from rich.table import Column, Table
from rich.text import Text

from compose_tf.evaluation.bleu import Example
from compose_tf.evaluation.exact_match import ExactMatch
from compose_tf.evaluation.labels import visible
from compose_tf.evaluation.measures import Worth
from compose_tf.evaluation.scores import INTERVAL, Score

EXAMPLES = 10  # rows of the table; the JSON has them all
WIDTH = 48  # characters of an example's input
SCORES = {
    "bits_per_character": ("Bits per character", ".3f"),
    "bleu_1": ("BLEU, unigrams", ".3f"),
    "bleu_4": ("BLEU, up to 4-grams", ".3f"),
    "keystrokes_saved": ("Keystrokes saved", ".1%"),
    "precision": ("Precision", ".1%"),
    "length_taken": ("Characters a Tab", ".1f"),
}


@dataclass(frozen=True)
class Report:
    settings: dict[str, Any]
    notes: list[str]  # what a reader must know before quoting a score
    scores: dict[str, Score]
    exact_match: dict[str, ExactMatch]
    fields: dict[str, Worth]  # empty unless asked for
    examples: list[Example]

    def json(self) -> str:
        return json.dumps(_plain(vars(self)), indent=1)

    def __rich__(self) -> Group:
        opening = (
            "{model} ({architecture}, style {style}) on {messages:,} of {available:,} messages "
            "({split}), {characters:,} characters."
        ).format_map(self.settings)
        tables = [self._scores(), self._exact_match(), self._fields(), self._examples()]
        lines = [Text(line) for line in (opening, *self.notes)]
        return Group(*lines, *(table for table in tables if table.row_count))

    def _scores(self) -> Table:
        table = _table("Score", f"Value ({INTERVAL:.0%} interval)")
        for name, score in self.scores.items():
            title, form = SCORES[name]
            table.add_row(title, _shown(score, form))
        return table

    def _exact_match(self) -> Table:
        table = _table("Words", "Offered", "ExactMatch", "Coverage")
        for length, (offered, right, coverage) in self.exact_match.items():
            table.add_row(length, f"{offered:,}", _shown(right, ".1%"), _shown(coverage, ".1%"))
        return table

    def _fields(self) -> Table:
        table = _table("Field", "Messages", "Bits it spares", "Keystrokes it saves")
        for name, (messages, bits, keys) in self.fields.items():
            table.add_row(name, f"{messages:,}", _shown(bits, "+z.3f"), _shown(keys, "+z.2%"))
        return table

    def _examples(self) -> Table:
        table = _table("Input", "Truth", "Prediction")
        table.show_lines = True
        spread = self.examples[:: max(1, len(self.examples) // EXAMPLES)]
        for typed, *rest in spread[:EXAMPLES]:
            cells = typed if len(typed) <= WIDTH else f"…{typed[-WIDTH:]}", *rest
            table.add_row(*(Text(visible(cell, spaces=False)) for cell in cells))
        return table


def _table(*headers: str) -> Table:
    return Table(*(Column(header, overflow="fold") for header in headers), box=box.SIMPLE_HEAD)


def _shown(score: Score, form: str) -> str:
    if score.value is None:
        return "none"
    interval = "" if score.low is None else f" ({score.low:{form}} to {score.high:{form}})"
    return f"{score.value:{form}}{interval}"


def _plain(value: Any) -> Any:
    """Named tuples become objects, where `json` would drop their names."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else value
