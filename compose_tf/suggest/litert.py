"""A LiteRT file's signatures, run on the interpreter's own buffers with nothing copied."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from compose_tf.errors import ComposeError
from compose_tf.quiet import muted


class Signature:
    """Write into `inputs`, then `run`. A resize makes the inputs anew.

    The public SignatureRunner would copy every input, and so the whole cache, at every step. This
    makes the same calls as it does, less the copies.
    """

    def __init__(self, interpreter: Interpreter, name: str) -> None:
        runner = interpreter.get_signature_runner(name)
        self._native, self._graph = runner._interpreter_wrapper, runner._subgraph_index
        self._input_at, self._output_at = dict(runner._inputs), dict(runner._outputs)
        self.sizes = {n: int(d["shape"].prod()) for n, d in runner.get_output_details().items()}
        self.resize()

    def resize(self, **shapes: Sequence[int]) -> None:
        for name, shape in shapes.items():
            size = np.array(shape, np.int32)
            self._native.ResizeInputTensor(self._input_at[name], size, True, self._graph)
        self._native.AllocateTensors(self._graph)
        self.inputs = self._views(self._input_at)
        for array in self.inputs.values():
            array.fill(0)  # a stray NaN would spoil the sums even from behind a mask

    def run(self) -> dict[str, Any]:
        """The outputs, which hold until the next run or resize."""
        self._native.Invoke(self._graph)
        return self._views(self._output_at)

    def _views(self, tensors: dict[str, int]) -> dict[str, Any]:
        native = self._native
        return {name: native.tensor(native, at, self._graph) for name, at in tensors.items()}


def open_signatures(path: Path, first: str, second: str) -> tuple[Signature, Signature]:
    if not path.is_file():
        raise ComposeError(f"the model folder is damaged: {path} is missing")
    try:
        with muted():
            interpreter = Interpreter(str(path), num_threads=1)
            return Signature(interpreter, first), Signature(interpreter, second)
    except (ValueError, RuntimeError) as error:
        raise ComposeError(f"the model folder is damaged: LiteRT cannot run {path}") from error
