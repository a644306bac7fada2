"""Backward induction in integer arithmetic, and the errors of the floating-point solver.

A value is stored as the limbs of its numerator over `_get_denominator(space)`.
"""

from fractions import Fraction

import numpy as np

from hotdice._numerics.big_integers import LIMB_BITS, LIMB_COUNT
from hotdice.yahtzee._kernels.exact import LIMB_MASK, back_up_exact_values
from hotdice.yahtzee._kernels.greedy import find_greedy_moves
from hotdice.yahtzee._solvers.backward_induction import compute_state_values, run_backward_induction
from hotdice.yahtzee._solvers.hands import ROLL_COUNT
from hotdice.yahtzee._solvers.states import Array, StateSpace


def _get_denominator(space: StateSpace) -> int:
    """Return the common denominator of all values. A turn rolls at most 15 dice."""
    return 6 ** (15 * space.box_count)


def _encode_limbs(number: int) -> list[int]:
    return [(number >> LIMB_BITS * index) & LIMB_MASK for index in range(LIMB_COUNT)]


def _decode_limbs(limbs: list[int]) -> int:
    return sum(limb << LIMB_BITS * index for index, limb in enumerate(limbs))


def decode_value(space: StateSpace, limbs: Array) -> Fraction:
    """Return one row of `compute_exact_values` as a fraction."""
    return Fraction(_decode_limbs(limbs.tolist()), _get_denominator(space))


def _encode_rewards(space: StateSpace) -> Array:
    """Return [reward, limb], for every reward from 0 to the maximum."""
    rewards = range(space.entry_points.max() + space.upper_bonus + 1)
    return np.array([_encode_limbs(reward * _get_denominator(space)) for reward in rewards])


def compute_exact_values(space: StateSpace) -> Array:
    """Return [state, limb]: the optimal state values."""
    state_values = np.zeros((len(space.upper_totals), LIMB_COUNT), np.int64)
    reward_limbs, no_moves = _encode_rewards(space), np.empty((0, 3, ROLL_COUNT), np.uint32)

    def back_up_batch(masks: Array) -> None:
        back_up_exact_values(space, masks, reward_limbs, no_moves, state_values)

    run_backward_induction(space, "Solving exactly", back_up_batch)
    return state_values


def count_suboptimal_moves(space: StateSpace, tolerance: float) -> int:
    """Count the moves that are within `tolerance` of the maximum in floating point, but are not
    optimal in exact arithmetic."""
    state_values = np.zeros((len(space.upper_totals), LIMB_COUNT), np.int64)
    reward_limbs, float_values = _encode_rewards(space), compute_state_values(space)

    def back_up_batch(masks: Array) -> int:
        greedy_moves = find_greedy_moves(
            space, masks, float_values, worst_case=False, tolerance=tolerance
        )
        return back_up_exact_values(space, masks, reward_limbs, greedy_moves, state_values)

    return sum(run_backward_induction(space, "Solving exactly", back_up_batch))


def compute_rounding_errors(space: StateSpace, exact_values: Array) -> Array:
    """Return [state]: the floating-point value minus `exact_values[state]`.

    A float is a fraction too, so each difference is exact until the final division.
    """
    denominator, errors = _get_denominator(space), []
    for float_value, limbs in zip(compute_state_values(space).tolist(), exact_values.tolist()):
        float_numerator, float_denominator = float_value.as_integer_ratio()
        difference = float_numerator * denominator - _decode_limbs(limbs) * float_denominator
        errors.append(difference / (float_denominator * denominator))
    return np.array(errors)
