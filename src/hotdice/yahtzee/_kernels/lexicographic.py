"""Lexicographic optimization: the recurrences of `yahtzee/ties.py` and `extremes.cautious`.

A secondary objective W is maximized or minimized over only the moves that are greedy for the
primary objective V. With x the points that a transition from s to t adds to some rows of the
scorecard, the Q-value of its action is:

    MEAN              x + W(t)
    COVARIANCE        (reward + V(t) - V(s)) * (x + M(t) - M(s)) + W(t)
    ZERO_PROBABILITY  0 if x > 0, and otherwise W(t)

M is the expected sum of the remaining x. The two factors of the covariance are martingale
differences, so their products over the turns sum to the covariance of the totals.
"""

from typing import NamedTuple

import numpy as np

from hotdice._numerics.jit import compile_kernel
from hotdice._numerics.simd import count_trailing_zeros
from hotdice.yahtzee._kernels.actions import build_legal_actions
from hotdice.yahtzee._kernels.distributions import get_category
from hotdice.yahtzee._kernels.turn import evaluate_keeps_scalar
from hotdice.yahtzee._solvers.hands import EMPTY_HAND, HAND_COUNT, KEEPS_BY_ROLL, ROLL_COUNT
from hotdice.yahtzee._solvers.states import Array, StateSpace

MEAN, COVARIANCE, ZERO_PROBABILITY = range(3)


class SecondaryObjective(NamedTuple):
    """The definition of W."""

    statistic: int  # MEAN, COVARIANCE or ZERO_PROBABILITY
    primary_values: Array  # [state]: V
    increments: Array  # [category of transition]: x
    mean_bounds: Array = np.zeros((2, 0))  # [minimum or maximum, state]: M, for COVARIANCE only


@compile_kernel
def _back_up_greedy_moves(
    hand_values: Array, bitsets: Array, move_values: Array, moves_by_roll: Array
) -> None:
    """Set the value of each roll to the maximum over its greedy moves, then evaluate the keeps.

    hand_values    [hand]        the output
    bitsets        [roll]        the slots of the greedy moves
    move_values    [move]
    moves_by_roll  [roll, slot]
    """
    for roll in range(ROLL_COUNT):
        bitset = np.int64(bitsets[roll])
        maximum = move_values[moves_by_roll[roll, np.uint64(count_trailing_zeros(bitset))]]
        bitset &= bitset - 1  # clears the lowest set bit
        while bitset:
            move = moves_by_roll[roll, np.uint64(count_trailing_zeros(bitset))]
            maximum = max(maximum, move_values[move])
            bitset &= bitset - 1
        hand_values[roll] = maximum
    evaluate_keeps_scalar(hand_values)


@compile_kernel
def back_up_secondary_values(
    space: StateSpace,
    masks: Array,
    greedy_moves: Array,
    objective: SecondaryObjective,
    sign: int,
    state_values: Array,
) -> None:
    """Set `state_values[state]` to the maximum of `sign * W` for the states of `masks`, over their
    `greedy_moves` from `find_greedy_moves`."""
    statistic, primary_values, increments, mean_bounds = objective
    layers, row = np.empty((3, HAND_COUNT)), 0
    # A writable copy has the numba type of `actions_by_roll`, so one specialization serves both.
    keeps_by_roll = KEEPS_BY_ROLL.copy()
    for mask in masks:
        actions_by_roll, _, entries, next_states, rewards = build_legal_actions(space, mask)
        q_values = np.empty(len(entries))
        for offset in range(next_states.shape[1]):
            state = space.state_start[mask] + offset
            for action in range(len(entries)):
                reward, next_state = rewards[action, offset], next_states[action, offset]
                increment = increments[get_category(entries[action], reward, space.entry_points)]
                if statistic == MEAN:
                    q_values[action] = sign * increment + state_values[next_state]
                elif statistic == COVARIANCE:
                    total_difference = reward + primary_values[next_state] - primary_values[state]
                    bound = int(sign * total_difference > 0)  # the one that maximizes sign * W
                    # `total_difference` has mean 0, so any constant can stand for M(state).
                    difference = increment + mean_bounds[bound, next_state] - mean_bounds[0, state]
                    product = sign * total_difference * difference
                    q_values[action] = product + state_values[next_state]
                elif increment > 0:
                    q_values[action] = 0.0  # a row that has points cannot end at zero
                else:
                    q_values[action] = state_values[next_state]
            _back_up_greedy_moves(layers[0], greedy_moves[row, 0], q_values, actions_by_roll)
            _back_up_greedy_moves(layers[1], greedy_moves[row, 1], layers[0], keeps_by_roll)
            _back_up_greedy_moves(layers[2], greedy_moves[row, 2], layers[1], keeps_by_roll)
            state_values[state] = layers[2, EMPTY_HAND]
            row += 1
