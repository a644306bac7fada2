"""The Bellman backup of `yahtzee/exact.py`, compiled.

A value is a fixed-point big integer: `LIMB_COUNT` limbs in base 2^LIMB_BITS, least significant
first. `_solvers/exact.py` defines the denominator.
"""

import numpy as np

from hotdice._numerics.big_integers import BIG_INTEGER_LANES, LIMB_BITS, LIMB_COUNT
from hotdice._numerics.jit import compile_kernel
from hotdice._numerics.simd import allocate_aligned, count_trailing_zeros
from hotdice.yahtzee._kernels.actions import build_legal_actions
from hotdice.yahtzee._kernels.turn import solve_turn
from hotdice.yahtzee._solvers.hands import EMPTY_HAND, HAND_COUNT, KEEPS_BY_ROLL, ROLL_COUNT
from hotdice.yahtzee._solvers.states import Array, StateSpace

LIMB_MASK = (1 << LIMB_BITS) - 1


@compile_kernel
def _allocate_limbs(layer_count: int) -> Array:
    """Return an int64 buffer [layer, hand, limb, lane]."""
    buffer = allocate_aligned(layer_count * HAND_COUNT * LIMB_COUNT, BIG_INTEGER_LANES)
    return buffer.view(np.int64).reshape((layer_count, HAND_COUNT, LIMB_COUNT, BIG_INTEGER_LANES))


@compile_kernel
def _fill_exact_q_values(
    q_values: Array, next_states: Array, rewards: Array, reward_limbs: Array, state_values: Array
) -> None:
    """Set each Q-value to the reward plus the value of the next state, by addition with carry.

    q_values              [action, limb, lane]
    next_states, rewards  [action, lane]
    reward_limbs          [reward, limb]
    state_values          [state, limb]
    """
    for action in range(len(next_states)):
        for lane in range(next_states.shape[1]):
            reward, next_state = rewards[action, lane], next_states[action, lane]
            total = 0
            for limb in range(LIMB_COUNT):
                total += reward_limbs[reward, limb] + state_values[next_state, limb]
                q_values[action, limb, lane] = total & LIMB_MASK
                total >>= LIMB_BITS


@compile_kernel
def _count_suboptimal_moves(
    bitsets: Array, layers: Array, q_values: Array, actions_by_roll: Array, lane: int
) -> int:
    """Count the moves in one state's `bitsets[rerolls left, roll]` whose exact value is below that
    of their roll."""
    suboptimal_count = 0
    for rerolls in range(3):
        move_values = layers[rerolls - 1] if rerolls else q_values
        for roll in range(ROLL_COUNT):
            bitset = np.int64(bitsets[rerolls, roll])
            while bitset:
                slot = count_trailing_zeros(bitset)
                move = KEEPS_BY_ROLL[roll, slot] if rerolls else actions_by_roll[roll, slot]
                differs = False
                for limb in range(LIMB_COUNT):
                    differs |= move_values[move, limb, lane] != layers[rerolls, roll, limb, lane]
                suboptimal_count += differs
                bitset &= bitset - 1  # clears the lowest set bit
    return suboptimal_count


@compile_kernel
def back_up_exact_values(
    space: StateSpace, masks: Array, reward_limbs: Array, greedy_moves: Array, state_values: Array
) -> int:
    """Fill `state_values` for the states of `masks`, and count the suboptimal `greedy_moves`.

    reward_limbs  [reward, limb]
    greedy_moves  [row, rerolls left, roll]  from `find_greedy_moves`; with no rows, none is checked
    state_values  [state, limb]
    """
    layer_count = 3 if len(greedy_moves) else 1
    buffer = _allocate_limbs(1 + layer_count)
    q_values, layers = buffer[0], buffer[1:]
    row = suboptimal_count = 0
    for mask in masks:
        actions_by_roll, action_counts, _, next_states, rewards = build_legal_actions(space, mask)
        for start in range(0, next_states.shape[1], BIG_INTEGER_LANES):
            stop = min(start + BIG_INTEGER_LANES, next_states.shape[1])
            lane_next_states, lane_rewards = next_states[:, start:stop], rewards[:, start:stop]
            _fill_exact_q_values(
                q_values, lane_next_states, lane_rewards, reward_limbs, state_values
            )
            solve_turn(layers, q_values, actions_by_roll, action_counts, False)
            for lane in range(stop - start):
                state = space.state_start[mask] + start + lane
                for limb in range(LIMB_COUNT):
                    state_values[state, limb] = layers[-1, EMPTY_HAND, limb, lane]
                if len(greedy_moves):
                    suboptimal_count += _count_suboptimal_moves(
                        greedy_moves[row], layers, q_values, actions_by_roll, lane
                    )
                row += 1
    return suboptimal_count
