"""The step interface, and each architecture's exported layers behind it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from compose_tf.errors import ComposeError
from compose_tf.store.folder import LITERT, ModelFolder
from compose_tf.store.shapes import Seq2SeqShape, TransformerShape
from compose_tf.suggest.litert import Signature, open_signatures
from compose_tf.text.characters import PADDING


class Step(NamedTuple):
    """After one id. The arrays are the runtime's own, and hold only until it goes on."""

    state: Any
    probabilities: np.ndarray  # (V,), of the next id
    attention: np.ndarray | None = None  # (layers, heads, S), over what was read


class Runtime(Protocol):
    """States are values: any of them can be gone on from, in any order."""

    vocabulary: int
    state_bytes: int
    longest: int  # ids that can be read in a row

    def begin(self, source: Sequence[int]) -> Any: ...

    def read(self, state: Any, ids: Sequence[int], attention: bool = False) -> Iterator[Step]: ...


def open_runtime(folder: ModelFolder) -> Runtime:
    path = folder.path / LITERT
    if isinstance(folder.shape, Seq2SeqShape):
        runtime: Runtime = Seq2SeqRuntime(*open_signatures(path, "begin", "step"))
    else:
        runtime = TransformerRuntime(*open_signatures(path, "step", "chunk"), folder.shape)
    if runtime.vocabulary != folder.shape.vocabulary:
        raise ComposeError(f"the model folder is damaged: {path} is another model's")
    return runtime


class Decoding(NamedTuple):
    memory: dict[str, np.ndarray]
    lstm: np.ndarray  # (2, H): hidden and cell


class Seq2SeqRuntime:
    longest = 1 << 30

    def __init__(self, begin: Signature, step: Signature) -> None:
        self._begin, self._step = begin, step
        self.vocabulary = step.sizes["probabilities"]
        self._memory: dict[str, np.ndarray] = {}
        self.state_bytes = 4 * step.sizes["new"]

    def begin(self, source: Sequence[int]) -> Decoding:
        self._begin.resize()  # the encoder's loop may have moved its buffers
        self._begin.inputs["source"][:] = PADDING
        self._begin.inputs["source"][0, : len(source)] = source
        memory = {name: array.copy() for name, array in self._begin.run().items()}
        return Decoding(memory, np.concatenate([memory.pop("hidden"), memory.pop("cell")]))

    def read(self, state: Decoding, ids: Sequence[int], attention: bool = False) -> Iterator[Step]:
        inputs = self._step.inputs
        if state.memory is not self._memory:
            self._memory = state.memory
            for name, array in state.memory.items():
                inputs[name][:] = array
        for i in ids:
            inputs["ids"][:] = i
            inputs["hidden"][0], inputs["cell"][0] = state.lstm
            outputs = self._step.run()
            state = Decoding(state.memory, outputs["new"].copy())
            weights = outputs["attention"][None, :, state.memory["mask"][0]] if attention else None
            yield Step(state, outputs["probabilities"][0], weights)


@dataclass(slots=True, eq=False)
class Position:
    """One token's keys and values, linked to those before it."""

    before: "Position | None"
    index: int
    key_values: np.ndarray  # (2 * layers, key/value heads, head size)


class CachedSignature:
    """A signature whose flat cache holds the positions of the path that it read last.

    Going on from another path copies in only the positions that differ.
    """

    SLOTS = 32  # the cache grows and shrinks by this many

    def __init__(self, signature: Signature, shape: TransformerShape) -> None:
        self.signature, self._shape = signature, shape
        self._names = [f"{part}_{i}" for i in range(shape.layers) for part in ("keys", "values")]
        self._resize(self.SLOTS)

    def hold(self, state: Position | None, coming: int) -> None:
        """Make the cache hold the path to `state`, with room for the ids that are to follow."""
        length = state.index + 1 if state else 0
        # The slack keeps a search that crosses a size from resizing to and fro.
        if not length <= self._slots <= length + coming + 2 * self.SLOTS:
            self._resize(((length + coming) // self.SLOTS + 1) * self.SLOTS)
        held, missing = self._held, []
        while state and not (state.index < len(held) and held[state.index] is state):
            missing.append(state)
            state = state.before
        if missing:
            start = length - len(missing)
            held[start:] = reversed(missing)
            news = np.array([position.key_values for position in held[start:]])
            for cache, new in zip(self._cache, news.swapaxes(0, 1), strict=True):
                cache[start:length] = new
        filled = self.signature.inputs["filled"]
        filled[:length], filled[length:] = True, False

    def _resize(self, slots: int) -> None:
        size = (1, self._shape.key_value_heads, slots, self._shape.head_size)
        self.signature.resize(filled=(slots,), **dict.fromkeys(self._names, size))
        self._cache = [self.signature.inputs[name][0].swapaxes(0, 1) for name in self._names]
        self._held: list[Position] = []
        self._slots = slots


class TransformerRuntime:
    CHUNK_FROM = 8  # fewer ids are read sooner one by one

    def __init__(self, step: Signature, chunk: Signature, shape: TransformerShape) -> None:
        self._step, self._chunk = CachedSignature(step, shape), CachedSignature(chunk, shape)
        self.vocabulary = step.sizes["probabilities"]
        self.state_bytes = 4 * step.sizes["new"]
        self.longest = shape.window

    def begin(self, source: Sequence[int]) -> None:
        return None

    def read(
        self, state: Position | None, ids: Sequence[int], attention: bool = False
    ) -> Iterator[Step]:
        while ids:
            reader = self._chunk if attention or len(ids) >= self.CHUNK_FROM else self._step
            reader.hold(state, coming=len(ids))
            inputs = reader.signature.inputs
            width, length = inputs["ids"].shape[1], state.index + 1 if state else 0
            now, ids = ids[:width], ids[width:]
            inputs["ids"][0, : len(now)] = now
            outputs = reader.signature.run()
            for t in range(len(now)):
                state = Position(state, length + t, outputs["new"][:, :, t].copy())
                weights = None
                if attention:
                    row = outputs["attention"][:, :, t]  # over the cache's slots, then the chunk
                    weights = np.dstack([row[..., :length], row[..., -width:][..., : t + 1]])
                yield Step(state, outputs["probabilities"][t], weights)
