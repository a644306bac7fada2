"""SIMD vector types and intrinsics for kernels: one instruction updates a state in each lane.

numba keeps a running maximum or sum over a short array in memory; a vector stays in registers.
LLVM lowers a vector to the CPU's instruction set, and each lane is bit-identical to the scalar
computation. A vector is one row of a C-contiguous array, or starts at any index of a
one-dimensional array. There are no bounds checks.

An intrinsic is a typing function. It takes numba's types of its arguments, and returns the
signature and a function that emits LLVM IR for the argument values.
"""

from collections.abc import Callable
from typing import Any, override

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numpy.typing import NDArray

from hotdice._numerics.jit import compile_kernel

# Typed as Any, because numba's annotations describe the typing functions and not the calls.
count_trailing_zeros: Any = trailing_zeros
count_leading_zeros: Any = leading_zeros
intrinsic: Any = extending.intrinsic

_FLOAT_BYTES = 8
_ALIGNMENT_FLOATS = 16  # 128 bytes, a multiple of the cache line size


class FloatVector(types.Type):
    """The numba type of `lane_count` float64 values.

    Each `emit_` method emits the IR of one lanewise operation. A subclass for another element type
    overrides `llvm_type` and the operations that it supports.
    """

    def __init__(self, lane_count: int) -> None:
        if lane_count.bit_count() != 1:  # LLVM would pad the vector beyond the size of a row
            raise ValueError(f"lane_count must be a power of two: lane_count={lane_count}")
        super().__init__(f"{type(self).__name__}({lane_count})")
        self.lane_count = lane_count

    @property
    def llvm_type(self) -> Any:
        """The IR type. Calling it with a scalar gives a constant vector; with None, zeros."""
        return ir.VectorType(ir.DoubleType(), self.lane_count)

    def emit_add(self, builder: Any, x: Any, y: Any) -> Any:
        return builder.fadd(x, y)

    def emit_subtract(self, builder: Any, x: Any, y: Any) -> Any:
        return builder.fsub(x, y)

    def emit_multiply(self, builder: Any, x: Any, y: Any) -> Any:
        return builder.fmul(x, y)

    def emit_divide_by_six(self, builder: Any, x: Any) -> Any:
        return builder.fdiv(x, self.llvm_type(6.0))

    def emit_max(self, builder: Any, x: Any, y: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", x, y), x, y)

    def emit_min(self, builder: Any, x: Any, y: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", x, y), x, y)

    def emit_greater_equal(self, builder: Any, x: Any, y: Any) -> Any:
        """Emit 1.0 in the lanes where x >= y, and 0.0 in the others."""
        ones, zeros = self.llvm_type(1.0), self.llvm_type(None)
        return builder.select(builder.fcmp_ordered(">=", x, y), ones, zeros)


class UInt32Vector(FloatVector):
    """A vector of uint32 values, so a row has twice as many lanes. Division rounds down."""

    @property
    @override
    def llvm_type(self) -> Any:
        return ir.VectorType(ir.IntType(32), self.lane_count)

    @override
    def emit_add(self, builder: Any, x: Any, y: Any) -> Any:
        return builder.add(x, y)

    @override
    def emit_subtract(self, builder: Any, x: Any, y: Any) -> Any:
        return builder.sub(x, y)

    @override
    def emit_divide_by_six(self, builder: Any, x: Any) -> Any:
        return builder.udiv(x, self.llvm_type(6))

    @override
    def emit_max(self, builder: Any, x: Any, y: Any) -> Any:
        return builder.select(builder.icmp_unsigned(">", x, y), x, y)

    @override
    def emit_min(self, builder: Any, x: Any, y: Any) -> Any:
        return builder.select(builder.icmp_unsigned("<", x, y), x, y)


@extending.register_model(UInt32Vector)
@extending.register_model(FloatVector)
class VectorModel(extending.models.PrimitiveModel):
    """numba's data model of a vector: a single LLVM value."""

    def __init__(self, manager: Any, vector_type: FloatVector) -> None:
        super().__init__(manager, vector_type, vector_type.llvm_type)


def _make_lanewise_intrinsic(method: Callable[..., Any]) -> Any:
    """Return an intrinsic that dispatches `method` of `FloatVector` on its first operand's type."""

    @intrinsic
    def apply_lanewise(_: Any, *operand_types: Any) -> Any:
        vector_type = operand_types[0]

        def emit_ir(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            operands = cgutils.unpack_tuple(builder, args[0])
            return getattr(vector_type, method.__name__)(builder, *operands)

        return vector_type(types.StarArgTuple(operand_types)), emit_ir

    return apply_lanewise


add = _make_lanewise_intrinsic(FloatVector.emit_add)
subtract = _make_lanewise_intrinsic(FloatVector.emit_subtract)
multiply = _make_lanewise_intrinsic(FloatVector.emit_multiply)
divide_by_six = _make_lanewise_intrinsic(FloatVector.emit_divide_by_six)
lanewise_max = _make_lanewise_intrinsic(FloatVector.emit_max)
lanewise_min = _make_lanewise_intrinsic(FloatVector.emit_min)
greater_equal = _make_lanewise_intrinsic(FloatVector.emit_greater_equal)


@intrinsic
def convert_to_float(_: Any, vector: Any) -> Any:
    """Return a uint32 or float64 `vector` as a float64 vector with the same number of lanes."""
    float_type = FloatVector(vector.lane_count)

    def emit_ir(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        is_integer = isinstance(vector, UInt32Vector)
        return builder.uitofp(args[0], float_type.llvm_type) if is_integer else args[0]

    return float_type(vector), emit_ir


@intrinsic
def convert_like(_: Any, prototype: Any, floats: Any) -> Any:
    """Return the vector `floats` in the type of `prototype`. Conversion to uint32 truncates."""

    def emit_ir(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        is_integer = isinstance(prototype, UInt32Vector)
        return builder.fptoui(args[1], prototype.llvm_type) if is_integer else args[1]

    return prototype(prototype, floats), emit_ir


def _emit_pointer(
    context: Any, builder: Any, signature: Any, args: Any, vector_type: FloatVector
) -> Any:
    """Emit a pointer to the vector at `array[index]`, where `args` starts with those two."""
    array_type, (array, index, *_) = signature.args[0], args
    data = context.make_array(array_type)(context, builder, array).data
    pointer_type = vector_type.llvm_type.as_pointer()
    if array_type.ndim == 1:  # the index counts elements
        return builder.bitcast(builder.gep(data, [index]), pointer_type)
    return builder.gep(builder.bitcast(data, pointer_type), [index])  # the index counts vectors


def make_load(float_type: FloatVector, big_integer_type: FloatVector | None = None) -> Any:
    """Return the intrinsic `load(array, index)`, which reads `array[index]` as a vector.

    The array's dtype selects the vector type: `float_type` for float64, twice as many lanes for
    uint32, and `big_integer_type` for any other.
    """

    @intrinsic
    def load_vector(_: Any, array: Any, index: Any) -> Any:
        uint32_type = UInt32Vector(2 * float_type.lane_count)
        types_by_dtype = {types.float64: float_type, types.uint32: uint32_type}
        vector_type: Any = types_by_dtype.get(array.dtype, big_integer_type)

        def emit_ir(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            pointer = _emit_pointer(context, builder, signature, args, vector_type)
            return builder.load(pointer, align=_FLOAT_BYTES)

        return vector_type(array, types.intp), emit_ir

    return load_vector


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """Write `vector` to `array[index]`."""

    def emit_ir(context: Any, builder: Any, signature: Any, args: Any) -> None:
        pointer = _emit_pointer(context, builder, signature, args, vector)
        builder.store(args[2], pointer, align=_FLOAT_BYTES)

    return types.void(array, types.intp, vector), emit_ir


def make_broadcast(float_type: FloatVector) -> Any:
    """Return the intrinsic `broadcast(scalar)`, which copies a scalar to every lane.

    A uint32 gives a `UInt32Vector` with twice as many lanes, and any other type a `float_type`.
    """

    def emit_ir(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector_type, index_type = signature.return_type, ir.IntType(32)
        vector = builder.insert_element(vector_type.llvm_type(None), args[0], index_type(0))
        zero_indices = ir.VectorType(index_type, vector_type.lane_count)(None)
        return builder.shuffle_vector(vector, vector, zero_indices)  # every lane copies lane 0

    @intrinsic
    def broadcast_scalar(_: Any, scalar: Any) -> Any:
        if scalar == types.uint32:
            return UInt32Vector(2 * float_type.lane_count)(scalar), emit_ir
        return float_type(types.float64), emit_ir

    return broadcast_scalar


@intrinsic
def is_all_zero(_: Any, vector: Any) -> Any:
    """Return whether every lane of a float64 `vector` is zero."""

    def emit_ir(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        is_nonzero = builder.fcmp_unordered("!=", args[0], vector.llvm_type(None))
        mask_type = ir.IntType(vector.lane_count)  # one bit for each lane
        return builder.icmp_unsigned("==", builder.bitcast(is_nonzero, mask_type), mask_type(0))

    return types.boolean(vector), emit_ir


@compile_kernel
def allocate_aligned(row_count: int, lane_count: int) -> NDArray[np.float64]:
    """Return zeros [row_count, lane_count], aligned to a cache line: a split load is slower."""
    size = row_count * lane_count
    buffer = np.zeros(size + _ALIGNMENT_FLOATS)
    offset = -np.int64(buffer.ctypes.data // _FLOAT_BYTES) % _ALIGNMENT_FLOATS
    return buffer[offset : offset + size].reshape((row_count, lane_count))
