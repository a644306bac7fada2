"""One Gauss-Seidel sweep of the linear system that `_solvers.extrapolation` defines.

The unknown x is the waiting player's win probability minus 1/2, or its error. The players swap
roles after each turn, which negates x.
"""

import numpy as np
from numpy.typing import NDArray

from hotdice._numerics.jit import compile_kernel
from hotdice._numerics.simd import add, multiply, store
from hotdice.farkle._kernels.turn import LANE_COUNT, broadcast, load
from hotdice.farkle.grid import Floats, Ints, Modes

# The length of a turn's outcomes, in full SIMD vectors. Larger banks share the last entry.
OUTCOME_COUNT = 5 * LANE_COUNT


@compile_kernel
def run_linear_sweep(
    states: NDArray[np.int32],
    modes: Modes,
    score_groups: Ints,
    bank_probabilities: Floats,
    farkle_probabilities: Floats,
    source_term: Floats,
    x: Floats,
) -> None:
    """Set x[state] to minus the expectation of x[next state], for each of `states` in order.

    states                 [state, 4]: the mover's mode and score, then the opponent's
    score_groups           [opponent's score]: its group; similar scores share a turn's outcomes
    bank_probabilities     [mover, group, t]: the probability of banking t steps; 0 at t = 0. The
                           first axis is the flat index of the mover's [mode, score].
    farkle_probabilities   [mover, group]
    source_term            [mode, score, mode, score]: added to x[next state] after a penalty
    x                      the same axes, the last padded by `OUTCOME_COUNT`; updated in place
    """
    mode_count, score_count, _, column_count = x.shape
    flat_x, flat_probabilities = x.ravel(), bank_probabilities.ravel()
    lane_sums = np.zeros(LANE_COUNT)
    for index in range(len(states)):
        mode, score = states[index, 0], states[index, 1]
        opponent_mode, opponent_score = states[index, 2], states[index, 3]
        mover = mode * score_count + score
        opponent = opponent_mode * score_count + opponent_score
        group = score_groups[opponent_score]

        # The dot product of bank_probabilities[mover, group] and x[opponent, mode 0, score:].
        outcome_base = (mover * bank_probabilities.shape[1] + group) * OUTCOME_COUNT
        x_base = opponent * mode_count * column_count + score
        total = broadcast(0.0)
        for t in range(0, OUTCOME_COUNT, LANE_COUNT):
            probabilities = load(flat_probabilities, outcome_base + t)
            total = add(total, multiply(probabilities, load(flat_x, x_base + t)))
        store(lane_sums, 0, total)

        next_score = max(score - modes.penalty[mode], 0)
        farkle_state = (opponent_mode, opponent_score, modes.after_farkle[mode], next_score)
        penalty_term = source_term[farkle_state] if modes.penalty[mode] else 0.0
        farkle_value = x[farkle_state] + penalty_term
        expectation = lane_sums.sum() + farkle_probabilities[mover, group] * farkle_value
        x[mode, score, opponent_mode, opponent_score] = -expectation
