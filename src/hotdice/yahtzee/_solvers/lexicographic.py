"""Lexicographic optimization: the range of a secondary objective over all optimal policies.

`_kernels/lexicographic.py` has the recurrences. An `increments` argument is [category], from
`distributions.get_row_increments`. A *range* is the array [minimum, maximum] at the initial state.
"""

import numpy as np

from hotdice.yahtzee._kernels.greedy import find_greedy_moves
from hotdice.yahtzee._kernels.lexicographic import (
    COVARIANCE,
    MEAN,
    ZERO_PROBABILITY,
    SecondaryObjective,
    back_up_secondary_values,
)
from hotdice.yahtzee._solvers.backward_induction import compute_state_values, run_backward_induction
from hotdice.yahtzee._solvers.states import Array, StateSpace, get_state_slice
from hotdice.yahtzee.turn import TOLERANCE

_MINIMIZE, _MAXIMIZE = -1, 1


def _optimize_secondary(
    space: StateSpace,
    objective: SecondaryObjective,
    signs: tuple[int, ...] = (_MINIMIZE, _MAXIMIZE),
    worst_case: bool = False,
) -> Array:
    """Return [sign, state]: the optimum of `objective` in the direction of each of `signs`.

    With `worst_case`, the primary values are guarantees. Those are integers, so ties are exact.
    """
    terminal_value = 1.0 if objective.statistic == ZERO_PROBABILITY else 0.0
    tolerance = 0.0 if worst_case else TOLERANCE
    values = {sign: np.full(len(space.upper_totals), sign * terminal_value) for sign in signs}

    def back_up_batch(masks: Array) -> None:
        primary_values = objective.primary_values
        greedy_moves = find_greedy_moves(space, masks, primary_values, worst_case, tolerance)
        for sign in signs:
            back_up_secondary_values(space, masks, greedy_moves, objective, sign, values[sign])

    run_backward_induction(space, "Choosing among the best moves", back_up_batch)
    return np.array([sign * values[sign] for sign in signs])


def evaluate_maximin_policy(space: StateSpace, total_increments: Array) -> Array:
    """Return the maximin score, and the maximum mean score of a policy of maximin moves."""
    guarantees = compute_state_values(space, worst_case=True)
    objective = SecondaryObjective(MEAN, guarantees, total_increments)
    (means,) = _optimize_secondary(space, objective, (_MAXIMIZE,), worst_case=True)
    return np.array([guarantees[-1], means[-1]])


def compute_variance_range(space: StateSpace, total_increments: Array) -> Array:
    """Return the range of the variance of the total score."""
    state_values = compute_state_values(space)
    mean_bounds = np.array([state_values, state_values])  # every optimal policy has the same mean
    objective = SecondaryObjective(COVARIANCE, state_values, total_increments, mean_bounds)
    return _optimize_secondary(space, objective)[:, -1]


def compute_covariance_range(space: StateSpace, increments: Array) -> Array:
    """Return bounds on the range of the covariance of the total with the sum of `increments`."""
    state_values = compute_state_values(space)
    mean_bounds = _optimize_secondary(space, SecondaryObjective(MEAN, state_values, increments))
    objective = SecondaryObjective(COVARIANCE, state_values, increments, mean_bounds)
    return _optimize_secondary(space, objective)[:, -1]


def compute_zero_range(space: StateSpace, increments: Array) -> Array:
    """Return the range of the probability that the sum of `increments` is zero."""
    objective = SecondaryObjective(ZERO_PROBABILITY, compute_state_values(space), increments)
    return _optimize_secondary(space, objective)[:, -1]


def count_ties(space: StateSpace, tolerance: float) -> Array:
    """Return [state, rerolls left]: the number of rolls that have more than one greedy move."""
    state_values = compute_state_values(space)
    tie_counts = np.zeros((len(space.upper_totals), 3), np.uint8)

    def count_batch_ties(masks: Array) -> None:
        bitsets = find_greedy_moves(
            space, masks, state_values, worst_case=False, tolerance=tolerance
        )
        has_second_bit = bitsets & (bitsets - 1) != 0
        tie_counts[get_state_slice(space, masks)] = has_second_bit.sum(axis=2, dtype=np.uint8)

    run_backward_induction(space, "Counting ties", count_batch_ties)
    return tie_counts
