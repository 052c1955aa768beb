"""The few numbers, fitted on held-out mail, that turn a model's scores into suggestions."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Calibration:
    """Weights are keyed by name, and one that is missing takes its default in the code."""

    gates: dict[str, list[float]] = field(default_factory=dict)  # see suggest/mixture.py
    confidence: dict[str, float] = field(default_factory=dict)  # see suggest/choice.py
    thresholds: dict[str, float] = field(default_factory=lambda: {"words": 0.52, "phrases": 0.5})
    strangest: float = 2.7  # bits a character, past which a draft is in a language it cannot read
