"""A run's whole state in one file, so that a killed run goes on as if nothing had happened."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import keras
import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from compose_tf.errors import ComposeError
from compose_tf.staging import staged
from compose_tf.training.plan import Epoch
from compose_tf.training.replicas import chiefs_array, chiefs_value, is_chief


@dataclass
class Position:
    """How far a run has come."""

    history: list[Epoch] = field(default_factory=list)
    batches: int = 0  # done in the epoch under way
    examples: int = 0
    totals: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    run: str  # names the data and the settings; a checkpoint of another run is refused

    def save(self, variables: Sequence[keras.Variable], position: Position) -> None:
        if not is_chief():
            return
        arrays = {str(i): np.asarray(variable.numpy()) for i, variable in enumerate(variables)}
        with staged(self.path) as draft:
            save_file(arrays, draft, {"run": self.run, "position": json.dumps(asdict(position))})

    def restore(self, variables: Sequence[keras.Variable]) -> Position:
        """Load the variables, if there is a checkpoint. Workers get the chief's."""
        stored = self._read(variables) if is_chief() and self.path.exists() else None
        for variable in variables:
            variable.assign(chiefs_array(np.asarray(variable.numpy())))
        if not (stored := chiefs_value(stored)):
            return Position()
        position = Position(**json.loads(stored))
        position.history = [Epoch(*epoch) for epoch in position.history]
        return position

    def _read(self, variables: Sequence[keras.Variable]) -> str:
        try:
            with safe_open(self.path, "numpy") as stored:
                notes = stored.metadata() or {}
                if notes.get("run") != self.run:
                    raise ComposeError(
                        f"{self.path} is from a run with other mail or settings; "
                        "repeat that run to finish it, or delete the file"
                    )
                for i, variable in enumerate(variables):
                    variable.assign(stored.get_tensor(str(i)).reshape(variable.shape))
        except SafetensorError as error:
            raise ComposeError(f"{self.path} is damaged; delete it to start again") from error
        return notes["position"]
