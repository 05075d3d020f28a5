"""Whole vectors as values in numba, which stay in the processor's registers.

numba's own loops write every partial sum back to memory. Here a vector is a row of blocks of 16
numbers. LLVM maps a block to whatever the processor has: one wide register, or several narrow ones.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core.cgutils import get_or_insert_function, pack_array, unpack_tuple
from numba.extending import models, register_model

intrinsic: Any = extending.intrinsic  # callers leave out the first argument of each
_LANES = 16  # 64 bytes, a line of the processor's cache
_BLOCK = ir.VectorType(ir.FloatType(), _LANES)
_FAST = ("fast",)  # sums may be taken in any order


def padded(matrix: np.ndarray) -> np.ndarray:
    """A copy for `load` and `store`: a record for each row, filled out to whole blocks with zeros.

    The width is part of its type, so numba compiles a kernel for each. `["row"]` is the matrix.
    """
    record = np.dtype([("row", np.float32, -(-matrix.shape[1] // _LANES) * _LANES)])
    memory = np.zeros(len(matrix) * record.itemsize + 64, np.uint8)
    rows = np.ndarray(len(matrix), record, memory, offset=-memory.ctypes.data % 64)
    rows["row"][:, : matrix.shape[1]] = matrix
    return rows


class Vector(types.Type):
    """numba's type for one row."""

    def __init__(self, blocks: int) -> None:
        self.blocks = blocks
        super().__init__(f"Vector({blocks})")


@register_model(Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.ArrayType(_BLOCK, vector.blocks))


def _address(context: Any, builder: Any, signature: Any, args: Any, vector: Vector) -> Any:
    rows = context.make_array(signature.args[0])(context, builder, args[0])
    first = builder.bitcast(rows.data, context.get_value_type(vector).as_pointer())
    return builder.gep(first, [args[1]])


@intrinsic
def load(_: Any, rows: Any, number: Any) -> Any:
    """`rows[number]`."""
    vector = Vector(rows.dtype.size // 64)

    def write(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args, vector), align=4)

    return vector(rows, types.int64), write


@intrinsic
def store(_: Any, rows: Any, number: Any, vector: Any) -> Any:
    """`rows[number] = vector`."""

    def write(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args, vector), align=4)

    return types.void(rows, types.int64, vector), write


@intrinsic
def add_scaled(_: Any, vector: Any, scale: Any, other: Any) -> Any:
    """`vector + scale * other`."""

    def write(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        scales = _BLOCK(None)
        for lane in range(_LANES):
            scales = builder.insert_element(scales, args[1], ir.IntType(32)(lane))
        blocks = zip(unpack_tuple(builder, args[0]), unpack_tuple(builder, args[2]), strict=True)
        sums = [
            builder.fadd(a, builder.fmul(scales, b, flags=_FAST), flags=_FAST) for a, b in blocks
        ]
        return pack_array(builder, sums)

    return vector(vector, types.float32, vector), write


@intrinsic
def dot(_: Any, vector: Any, other: Any) -> Any:
    """`vector @ other`."""

    def write(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums = _BLOCK(None)
        for a, b in zip(
            unpack_tuple(builder, args[0]), unpack_tuple(builder, args[1]), strict=True
        ):
            sums = builder.fadd(sums, builder.fmul(a, b, flags=_FAST), flags=_FAST)
        kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _BLOCK])
        total = get_or_insert_function(builder.module, kind, "llvm.vector.reduce.fadd.v16f32")
        return builder.call(total, [ir.FloatType()(0), sums], fastmath=_FAST)

    return types.float32(vector, vector), write
