"""The greedy moves of every decision for given state values, and the one that a tie rule selects.

The moves of a roll are numbered by *slot*: slot j is `actions_by_roll[roll, j]` with no reroll
left, and otherwise `KEEPS_BY_ROLL[roll, j]`. A set of moves is a bitset of slots, so 0b101 is the
roll's first and third move. Results have a *row* for each state of `masks`, in order.
"""

import numpy as np

from hotdice._numerics.jit import compile_kernel
from hotdice._numerics.simd import (
    add,
    allocate_aligned,
    count_leading_zeros,
    count_trailing_zeros,
    greater_equal,
    store,
    subtract,
)
from hotdice.yahtzee._kernels.actions import (
    build_legal_actions,
    fill_q_values,
    list_actions_by_roll,
)
from hotdice.yahtzee._kernels.turn import (
    LANE_COUNT,
    allocate_hand_values,
    broadcast,
    load,
    solve_turn,
)
from hotdice.yahtzee._solvers.hands import KEEP_COUNTS, KEEPS_BY_ROLL, ROLL_COUNT
from hotdice.yahtzee._solvers.states import Array, StateSpace


@compile_kernel
def count_states(space: StateSpace, masks: Array) -> int:
    """Return the total number of states of `masks`."""
    state_count = 0
    for mask in masks:
        state_count += space.state_stop[mask] - space.state_start[mask]
    return state_count


@compile_kernel
def _mark_greedy_moves(
    bitsets: Array,
    roll_values: Array,
    move_values: Array,
    moves_by_roll: Array,
    move_counts: Array,
    tolerance: float,
) -> None:
    """Set `bitsets[roll, lane]` to the slots whose value is within `tolerance` of the maximum.

    The lanes hold floats, so `bitset + bitset` stands for a left shift.

    roll_values    [roll, lane]                the maximum over the roll's moves
    move_values    [move, lane]
    moves_by_roll  [roll, :move_counts[roll]]
    """
    for roll in range(ROLL_COUNT):
        threshold = subtract(load(roll_values, roll), broadcast(tolerance))
        bitset = broadcast(0.0)
        for slot in range(move_counts[roll] - 1, -1, -1):
            is_greedy = greater_equal(load(move_values, moves_by_roll[roll, slot]), threshold)
            bitset = add(add(bitset, bitset), is_greedy)
        store(bitsets, roll, bitset)


@compile_kernel
def find_greedy_moves(
    space: StateSpace, masks: Array, state_values: Array, worst_case: bool, tolerance: float
) -> Array:
    """Return [row, rerolls left, roll]: the bitset of the moves that are within `tolerance` of the
    maximum, given `state_values[state]`."""
    greedy_moves = np.empty((count_states(space, masks), 3, ROLL_COUNT), np.uint32)
    layers = allocate_hand_values(3)
    q_values = allocate_aligned(len(space.entry_points), LANE_COUNT)
    bitsets = allocate_aligned(ROLL_COUNT, LANE_COUNT)
    row = 0
    for mask in masks:
        actions = build_legal_actions(space, mask)
        actions_by_roll, action_counts = actions.actions_by_roll, actions.action_counts
        state_count = space.state_stop[mask] - space.state_start[mask]
        for first_offset in range(0, state_count, LANE_COUNT):
            fill_q_values(q_values, actions, state_values, first_offset)
            solve_turn(layers, q_values, actions_by_roll, action_counts, worst_case)
            used_lane_count = min(LANE_COUNT, state_count - first_offset)
            for rerolls in range(3):
                roll_values = layers[rerolls]
                if rerolls:
                    keep_values = layers[rerolls - 1]
                    _mark_greedy_moves(
                        bitsets, roll_values, keep_values, KEEPS_BY_ROLL, KEEP_COUNTS, tolerance
                    )
                else:
                    _mark_greedy_moves(
                        bitsets, roll_values, q_values, actions_by_roll, action_counts, tolerance
                    )
                for lane in range(used_lane_count):
                    state_bitsets = greedy_moves[row + lane, rerolls]
                    for roll in range(ROLL_COUNT):
                        state_bitsets[roll] = bitsets[roll, lane]
            row += used_lane_count
    return greedy_moves


@compile_kernel
def _select_moves(moves: Array, bitsets: Array, moves_by_roll: Array, select_last: bool) -> None:
    """Set `moves[roll]` to the move of the lowest slot in `bitsets[roll]`, or of the highest."""
    for roll in range(ROLL_COUNT):
        bitset = bitsets[roll]  # 32 bits: one for each slot
        slot = 31 - count_leading_zeros(bitset) if select_last else count_trailing_zeros(bitset)
        moves[roll] = moves_by_roll[roll, np.uint64(slot)]


@compile_kernel
def break_ties(space: StateSpace, masks: Array, greedy_moves: Array, select_last: bool) -> Array:
    """Return the policy table that selects the first of the `greedy_moves`, or the last."""
    policy, row = np.empty(greedy_moves.shape, np.uint16), 0
    for mask in masks:
        actions_by_roll, _, _ = list_actions_by_roll(space, mask)
        for _state in range(space.state_start[mask], space.state_stop[mask]):
            _select_moves(policy[row, 0], greedy_moves[row, 0], actions_by_roll, select_last)
            _select_moves(policy[row, 1], greedy_moves[row, 1], KEEPS_BY_ROLL, select_last)
            _select_moves(policy[row, 2], greedy_moves[row, 2], KEEPS_BY_ROLL, select_last)
            row += 1
    return policy
