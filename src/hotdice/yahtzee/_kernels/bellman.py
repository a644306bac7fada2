"""The Bellman backup of `yahtzee/solve.py`, compiled. The lanes are the states of one mask."""

import numpy as np

from hotdice._numerics.jit import compile_kernel
from hotdice._numerics.simd import add, allocate_aligned, store
from hotdice.yahtzee._kernels.actions import fill_best_zero_value, list_undominated_entries
from hotdice.yahtzee._kernels.turn import (
    LANE_COUNT,
    allocate_hand_values,
    broadcast,
    compute_turn_value,
    load,
    solve_turn,
)
from hotdice.yahtzee._solvers.hands import EMPTY_HAND
from hotdice.yahtzee._solvers.states import Array, StateSpace


@compile_kernel
def _fill_entry_q_values(
    q_values: Array,
    space: StateSpace,
    mask: int,
    entries: Array,
    state_values: Array,
    first_offset: int,
) -> None:
    """Set `q_values[entry, lane]` to the reward plus the value of the next state, for each of
    `entries`. Unlike `actions.fill_q_values`, it needs no table of next states."""
    first_state = space.state_start[mask] + first_offset
    stop_state = min(first_state + LANE_COUNT, space.state_stop[mask])
    totals = space.upper_totals[first_state:stop_state]
    for entry in entries:
        next_mask = mask ^ space.toggled_bits[entry]
        points, increment = space.entry_points[entry], space.upper_increments[entry]
        if space.toggled_bits[entry] & space.upper_bits:
            for lane in range(len(totals)):
                next_total = min(totals[lane] + increment, space.upper_threshold)
                wins_bonus = (totals[lane] < next_total) & (next_total == space.upper_threshold)
                reward = points + (space.upper_bonus if wins_bonus else 0)
                next_state = space.state_index[next_mask, np.uint32(next_total)]
                q_values[entry, lane] = reward + state_values[np.uint32(next_state)]
        else:  # a lower box: the next mask has the same upper totals at the same offsets
            next_values = load(state_values, space.state_start[next_mask] + first_offset)
            store(q_values, entry, add(broadcast(float(points)), next_values))


@compile_kernel
def back_up_state_values(
    space: StateSpace, masks: Array, worst_case: bool, state_values: Array
) -> None:
    """Fill `state_values[state]` for the states of `masks`, from the values of the next turn."""
    layers = allocate_hand_values(1)
    q_values = allocate_aligned(len(space.entry_points) + 1, LANE_COUNT)
    hand_values = layers[0]
    for mask in masks:
        entries_by_roll, entry_counts, entries = list_undominated_entries(space, mask)
        state_count = space.state_stop[mask] - space.state_start[mask]
        for first_offset in range(0, state_count, LANE_COUNT):
            _fill_entry_q_values(q_values, space, mask, entries, state_values, first_offset)
            fill_best_zero_value(q_values, space, mask, 0)
            if worst_case:
                solve_turn(layers, q_values, entries_by_roll, entry_counts, worst_case)
            else:
                compute_turn_value(hand_values, q_values, entries_by_roll, entry_counts)
            for lane in range(min(LANE_COUNT, state_count - first_offset)):
                state = space.state_start[mask] + first_offset + lane
                state_values[state] = hand_values[EMPTY_HAND, lane]
