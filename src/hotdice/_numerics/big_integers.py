"""A SIMD vector of multiple-precision integers: the exact counterpart of `simd.FloatVector`.

A row is [LIMB_COUNT, BIG_INTEGER_LANES] int64, least significant limb first. A normalized limb uses
`LIMB_BITS` bits, and the spare bits hold the carries of a sum of six. Addition therefore propagates
no carry; `emit_divide_by_six` normalizes its result.
"""

from typing import Any, override

from llvmlite import ir
from numba.core.cgutils import pack_array, unpack_tuple
from numba.extending import register_model

from hotdice._numerics.simd import FloatVector, VectorModel

BIG_INTEGER_LANES = 8
LIMB_COUNT, LIMB_BITS = 11, 56  # enough for 6^(15 * 15) times any score

_LIMB = ir.VectorType(ir.IntType(64), BIG_INTEGER_LANES)  # `_LIMB(n)` is n in every lane
_LIMB_MASK = (1 << LIMB_BITS) - 1


class BigIntegerVector(FloatVector):
    """The numba type of `BIG_INTEGER_LANES` non-negative integers of `LIMB_COUNT` limbs each."""

    @property
    @override
    def llvm_type(self) -> Any:
        return ir.ArrayType(_LIMB, LIMB_COUNT)

    @override
    def emit_add(self, builder: Any, x: Any, y: Any) -> Any:
        sums = map(builder.add, unpack_tuple(builder, x), unpack_tuple(builder, y))
        return pack_array(builder, list(sums))

    @override
    def emit_divide_by_six(self, builder: Any, x: Any) -> Any:
        """Emit x / 6. Each lane of `x` must be a multiple of 6."""
        thirds = _emit_exact_divide_by_three(builder, unpack_tuple(builder, x))
        return pack_array(builder, _emit_halve(builder, thirds))

    @override
    def emit_max(self, builder: Any, x: Any, y: Any) -> Any:
        return _emit_select(builder, _emit_less_than(builder, x, y), y, x)

    @override
    def emit_min(self, builder: Any, x: Any, y: Any) -> Any:
        return _emit_select(builder, _emit_less_than(builder, x, y), x, y)


def _emit_exact_divide_by_three(builder: Any, limbs: list[Any]) -> list[Any]:
    """Emit exact (Hensel) division by 3, which runs from the least significant limb upwards.

    Each quotient limb is the limb times the inverse of 3 modulo the base. In base 10 the inverse is
    7. For 81 / 3, the low limb is 1 * 7 mod 10 = 7, with the carry (1 - 3 * 7) / 10 = -2. The high
    limb is (8 - 2) * 7 mod 10 = 2, so the quotient is 27.
    """
    inverse = _LIMB(pow(3, -1, 1 << LIMB_BITS))
    quotient_limbs, carry = [], _LIMB(0)
    for limb in limbs:
        dividend = builder.add(limb, carry)
        quotient = builder.and_(builder.mul(dividend, inverse), _LIMB(_LIMB_MASK))
        remainder = builder.sub(dividend, builder.mul(quotient, _LIMB(3)))
        carry = builder.ashr(remainder, _LIMB(LIMB_BITS))
        quotient_limbs.append(quotient)
    return quotient_limbs


def _emit_halve(builder: Any, limbs: list[Any]) -> list[Any]:
    """Emit a right shift by one bit. Each limb takes its top bit from the next limb."""
    halved_limbs = []
    for limb, next_limb in zip(limbs, [*limbs[1:], _LIMB(0)]):
        low_bits = builder.lshr(limb, _LIMB(1))
        top_bit = builder.shl(next_limb, _LIMB(LIMB_BITS - 1))
        halved_limbs.append(builder.and_(builder.or_(low_bits, top_bit), _LIMB(_LIMB_MASK)))
    return halved_limbs


def _emit_less_than(builder: Any, x: Any, y: Any) -> Any:
    """Emit the lane mask of x < y, which holds where x - y ends with a borrow."""
    borrow = _LIMB(0)
    for x_limb, y_limb in zip(unpack_tuple(builder, x), unpack_tuple(builder, y)):
        difference = builder.add(builder.sub(x_limb, y_limb), borrow)
        borrow = builder.ashr(difference, _LIMB(LIMB_BITS))
    return builder.icmp_signed("<", borrow, _LIMB(0))


def _emit_select(builder: Any, mask: Any, if_true: Any, if_false: Any) -> Any:
    limb_pairs = zip(unpack_tuple(builder, if_true), unpack_tuple(builder, if_false))
    return pack_array(builder, [builder.select(mask, *pair) for pair in limb_pairs])


register_model(BigIntegerVector)(VectorModel)
