"""Puts weight matrices into a LiteRT file that was converted without them.

The converter holds a score of copies of every constant, so a graph is converted with its matrices
as inputs, and those inputs are made constants here. A tied embedding is then stored once, too.
"""

from collections.abc import Iterable

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from compose_tf.store.weights import to_8_bits

OPERATORS = schema.BuiltinOperator
# The versions that take 8-bit weights with a scale for each row.
FULLY_CONNECTED_VERSION, EMBEDDING_LOOKUP_VERSION = 12, 4


def with_matrices(
    converted: bytes, matrices: Iterable[tuple[str, np.ndarray]], *, quantize: bool
) -> memoryview:
    """Each matrix, (out, in), takes the place of the input of its name in every signature."""
    file = schema.ModelT.InitFromPackedBuf(converted, 0)
    size = 2 * len(converted)
    for name, matrix in matrices:
        buffer, scales = schema.BufferT(), None
        if quantize:
            matrix, scales = _quantized(matrix)
        buffer.data = np.ascontiguousarray(matrix).view(np.uint8).ravel()
        file.buffers.append(buffer)
        size += 2 * matrix.nbytes  # room to spare, as the builder grows by copying
        for signature in file.signatureDefs:
            tensor = _take_input(file, signature, name)
            tensor.buffer = len(file.buffers) - 1
            if scales:
                tensor.type, tensor.quantization = schema.TensorType.INT8, scales
    if quantize:
        _use_8_bit_operators(file)
    builder = flatbuffers.Builder(min(size, flatbuffers.Builder.MAX_BUFFER_SIZE))
    builder.Finish(file.Pack(builder), b"TFL3")
    return memoryview(builder.Bytes)[builder.Head() :]


def _quantized(matrix: np.ndarray) -> tuple[np.ndarray, schema.QuantizationParametersT]:
    integers, column = to_8_bits(matrix)
    scales = schema.QuantizationParametersT()
    scales.scale, scales.zeroPoint = column[:, 0], np.zeros(len(matrix), np.int64)
    return integers, scales


def _take_input(file: schema.ModelT, signature: schema.SignatureDefT, name: str) -> schema.TensorT:
    (entry,) = (entry for entry in signature.inputs if entry.name == name.encode())
    signature.inputs.remove(entry)
    graph = file.subgraphs[signature.subgraphIndex]
    graph.inputs = graph.inputs[graph.inputs != entry.tensorIndex]
    return graph.tensors[entry.tensorIndex]


def _use_8_bit_operators(file: schema.ModelT) -> None:
    for code in file.operatorCodes:
        if code.builtinCode == OPERATORS.FULLY_CONNECTED:
            code.version = FULLY_CONNECTED_VERSION
        elif code.builtinCode == OPERATORS.GATHER:  # only the embedding gathers; it must scale too
            code.builtinCode = code.deprecatedBuiltinCode = OPERATORS.EMBEDDING_LOOKUP
            code.version = EMBEDDING_LOOKUP_VERSION
    for graph in file.subgraphs:
        for operator in graph.operators:
            kind = file.operatorCodes[operator.opcodeIndex].builtinCode
            if kind == OPERATORS.FULLY_CONNECTED:
                operator.builtinOptions.asymmetricQuantizeInputs = True
            elif kind == OPERATORS.EMBEDDING_LOOKUP:
                operator.inputs = operator.inputs[::-1]  # the ids come first
                operator.builtinOptions = None
                operator.builtinOptionsType = schema.BuiltinOptions.NONE
