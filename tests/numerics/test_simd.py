"""Each SIMD intrinsic agrees with scalar arithmetic, for every element type."""

from random import Random

import numpy as np
import pytest

from hotdice._numerics import simd
from hotdice._numerics.big_integers import (
    BIG_INTEGER_LANES,
    LIMB_BITS,
    LIMB_COUNT,
    BigIntegerVector,
)
from hotdice._numerics.jit import compile_kernel

pytestmark = pytest.mark.slow

LANE_COUNT = 4
load = simd.make_load(simd.FloatVector(LANE_COUNT), BigIntegerVector(BIG_INTEGER_LANES))


@compile_kernel
def apply_operations(rows):
    """Read the operands from rows 0 and 1, and write the results to rows 2 to 4."""
    x, y = load(rows, 0), load(rows, 1)
    simd.store(rows, 2, simd.divide_by_six(simd.add(x, y)))
    simd.store(rows, 3, simd.lanewise_max(x, y))
    simd.store(rows, 4, simd.lanewise_min(x, y))


@pytest.mark.parametrize(
    ("dtype", "lane_count"), [(np.float64, LANE_COUNT), (np.uint32, 2 * LANE_COUNT)]
)
def test_intrinsics_match_numpy(dtype, lane_count):
    rows = np.random.default_rng(0).uniform(0, 1e9, (5, lane_count)).astype(dtype)
    x, y = rows[:2]
    apply_operations(rows)
    expected = np.array([(x + y) / 6, np.maximum(x, y), np.minimum(x, y)]).astype(dtype)
    assert rows[2:].tolist() == expected.tolist()


def split_limbs(integers):
    """Return [limb, lane] for one integer in each lane."""
    shifts = range(0, LIMB_COUNT * LIMB_BITS, LIMB_BITS)
    return [[(integer >> shift) % (1 << LIMB_BITS) for integer in integers] for shift in shifts]


def test_big_integer_intrinsics_match_python_integers():
    random = Random(0)
    x, y = ([6 * random.getrandbits(600) for _ in range(BIG_INTEGER_LANES)] for _ in range(2))
    y[0], y[1] = x[0] + 6, x[1] - 6  # these differ only in the low limbs
    rows = np.zeros((5, LIMB_COUNT, BIG_INTEGER_LANES), np.int64)
    rows[:2] = split_limbs(x), split_limbs(y)
    apply_operations(rows)
    expected = [[(a + b) // 6 for a, b in zip(x, y)], [*map(max, x, y)], [*map(min, x, y)]]
    assert rows[2:].tolist() == [*map(split_limbs, expected)]
