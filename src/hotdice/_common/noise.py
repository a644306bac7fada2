"""Selection, ordering and formatting that do not depend on floating-point rounding noise.

The last bits of a computed value vary with the CPU, the BLAS kernel and the summation order.
Values within a tolerance are therefore tied, and tied items keep their input order.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from math import inf, isclose
lazy import heapq

lazy import numpy as np
lazy from numpy.typing import NDArray

type TiePredicate = Callable[[float, float], bool]

GUARD_DIGITS = 6  # digits beyond a rounding position that decide the rounding direction
# Relative. A *cost* is a decision's regret times its occupancy. A regret is a difference of two
# values, so it is less accurate than either.
COST_TOLERANCE = 1e-9
_PROBABILITY_TOLERANCE = 1e-14  # a probability this close to 1 is 1
is_cost_tied: TiePredicate = partial(isclose, rel_tol=COST_TOLERANCE)


def group_ties(values: Sequence[float], is_tied: TiePredicate, descending: bool) -> list[list[int]]:
    """Return the indices of `values`, sorted by value, in groups that tie with their first."""
    groups: list[list[int]] = []
    for index in sorted(range(len(values)), key=values.__getitem__, reverse=descending):
        if groups and is_tied(values[index], values[groups[-1][0]]):
            groups[-1].append(index)
        else:
            groups.append([index])
    return groups


def select_largest[Item](
    items: Iterable[Item],
    key: Callable[[Item], float],
    is_tied: TiePredicate = is_cost_tied,
    count: int | None = None,
) -> list[Item]:
    """Return the `count` largest items, or all, in descending order. Ties keep their input order.

    >>> select_largest([0.3, 0.1 + 0.2, 0.5], float, count=2)
    [0.5, 0.3]
    """
    pairs = [(key(item), item) for item in items]
    if count and count < len(pairs):
        cutoff = heapq.nlargest(count, [value for value, _ in pairs])[-1]
        pairs = [pair for pair in pairs if pair[0] >= cutoff or is_tied(pair[0], cutoff)]
    groups = group_ties([value for value, _ in pairs], is_tied, descending=True)
    return [pairs[index][1] for group in groups for index in sorted(group)][:count]


def find_first_maximum[Item](
    items: Sequence[Item], key: Callable[[Item], float], rel_tol: float = 0, abs_tol: float = 0
) -> Item:
    """Return the largest item. A later item wins only by more than `abs_tol + rel_tol * |value|`.

    >>> find_first_maximum([0.3, 0.1 + 0.2], float, rel_tol=1e-14)
    0.3
    """
    best, threshold = items[0], -inf
    for item in items:
        value = key(item)
        if value > threshold:
            best, threshold = item, value + abs_tol + rel_tol * abs(value)
    return best


def compute_complement[Value: (float, NDArray[np.float64])](probability: Value) -> Value:
    """Return `1 - probability`; exactly 0 if `probability` is within rounding error of 1."""
    complement = 1.0 - probability
    return abs(complement) * (complement > _PROBABILITY_TOLERANCE)


def remove_noise(value: float, decimals: int = 0) -> float:
    """Prepare `value` for rounding to `decimals`: a value within noise of a boundary moves onto it.

    >>> int(remove_noise(24.999999999999996))
    25
    """
    return round(float(value), decimals + GUARD_DIGITS)


def format_float(value: float, spec: str) -> str:
    """Format `value` without noise or negative zero. `spec` is `[+][,].precision` and f, % or g.

    >>> format_float(0.12500000000000003, ".2f"), format_float(-1e-17, "+.2%")
    ('0.12', '+0.00%')
    """
    match = re.fullmatch(r"(\+?)(,?\.(\d+)([f%g]))", spec)
    if not match:
        raise ValueError(f"spec must state a precision and the type f, % or g: spec={spec!r}")
    sign, unsigned_spec, precision, presentation = match.groups()
    if presentation == "g":
        value = float(f"{value:.{int(precision) + GUARD_DIGITS}g}")
    else:
        value = remove_noise(value, int(precision) + (2 if presentation == "%" else 0))
    return format(value, f"{sign}z{unsigned_spec}")
