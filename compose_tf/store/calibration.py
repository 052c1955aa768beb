"""The few numbers, fitted on held-out mail, that turn a model's scores into suggestions."""

from dataclasses import dataclass, field
from itertools import chain


@dataclass(frozen=True)
class Calibration:
    """Weights are keyed by name, and one that is missing takes its default in the code."""

    gates: dict[str, list[float]] = field(default_factory=dict)  # see suggest/mixture.py
    confidence: dict[str, float] = field(default_factory=dict)  # see suggest/choice.py
    thresholds: dict[str, float] = field(default_factory=lambda: {"words": 0.5, "phrases": 0.47})
    strangest: float = 2.7  # bits a character, past which a draft is in a language it cannot read

    def __post_init__(self) -> None:
        numbers = chain(*self.gates.values(), self.confidence.values(), self.thresholds.values())
        if not all(isinstance(number, int | float) for number in (*numbers, self.strangest)):
            raise ValueError("a calibration holds only numbers")
        if self.thresholds.keys() != {"words", "phrases"}:
            raise ValueError("there must be one threshold for words and one for phrases")
