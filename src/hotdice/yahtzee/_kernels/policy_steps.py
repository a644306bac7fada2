"""The inner loops of `yahtzee/_evaluation`: building, evaluating and simulating a policy."""

import numpy as np

from hotdice._numerics.jit import compile_kernel
from hotdice._numerics.simd import allocate_aligned
from hotdice.yahtzee._kernels.actions import build_legal_actions, fill_q_values
from hotdice.yahtzee._kernels.transitions import PolicyTable
from hotdice.yahtzee._kernels.turn import LANE_COUNT, allocate_hand_values, solve_turn
from hotdice.yahtzee._solvers.hands import EMPTY_HAND, HAND_PLUS_DIE, ROLL_COUNT
from hotdice.yahtzee._solvers.states import Array, StateSpace


@compile_kernel
def remove_deferred_rerolls(moves: PolicyTable) -> None:
    """Where `moves` keeps all five dice with two rerolls left, substitute its next keep.

    Rerolling at once is at least as good. Afterwards, keeping all five dice always ends the turn.
    """
    for row in range(len(moves)):
        for roll in range(ROLL_COUNT):
            if moves[row, 2, roll] == roll:
                moves[row, 2, roll] = moves[row, 1, roll]


@compile_kernel
def solve_state_turn(
    space: StateSpace, mask: int, state: int, state_values: Array
) -> tuple[Array, Array, Array]:
    """Solve the turn of one `state`, given the values of its successors.

    Return hand_values[rerolls left, hand] as in `solve_turn`, q_values[action] and entries[action].
    """
    legal = build_legal_actions(space, mask)
    hand_values = allocate_hand_values(3)
    q_values = allocate_aligned(len(legal.entries), LANE_COUNT)
    fill_q_values(q_values, legal, state_values, state - space.state_start[mask])
    solve_turn(hand_values, q_values, legal.actions_by_roll, legal.action_counts, False)
    return hand_values[:, :, 0].copy(), q_values[:, 0].copy(), legal.entries


@compile_kernel
def propagate_transitions(
    transitions: Array,
    bonus_offsets: Array,
    optimal_values: Array,
    reach_probabilities: Array,
    one_turn_values: Array,
) -> None:
    """Advance a `ForwardPass` by the `transitions` of one turn. The other arrays are [state].

    Each reward is corrected in place by the change in `bonus_offsets`. The last two arrays are
    accumulators.
    """
    for transition in transitions:
        state, next_state = transition.state, transition.next_state
        probability = transition.probability
        transition.reward += bonus_offsets[next_state] - bonus_offsets[state]
        reach_probabilities[next_state] += probability * reach_probabilities[state]
        one_turn_values[state] += probability * (transition.reward + optimal_values[next_state])


@compile_kernel
def simulate_turns(
    space: StateSpace,
    mask: int,
    moves: PolicyTable,
    games: Array,
    dice: Array,
    turns: Array,
    states: Array,
) -> None:
    """Simulate one turn of the games with the indices `games`, whose states all have `mask`.

    dice    [game, roll, die]  from `generate_dice`
    turns   [game]             output: a record of `TURN_DTYPE`
    states  [game]             replaced by the next states
    """
    _, _, entries, next_states, rewards = build_legal_actions(space, mask)
    for game in games:
        turn, i = turns[game], states[game] - space.state_start[mask]
        turn.state = states[game]
        turn.hands[:] = -1
        hand = np.int64(EMPTY_HAND)
        for roll_index in range(3):
            die_index, rerolls = 0, 2 - roll_index
            while hand >= ROLL_COUNT:  # fewer than five dice
                hand = np.int64(HAND_PLUS_DIE[hand, dice[game, roll_index, die_index] - 1])
                die_index += 1
            turn.hands[2 * roll_index] = hand
            if rerolls == 0 or moves[i, rerolls, hand] == hand:
                break
            hand = np.int64(moves[i, rerolls, hand])
            turn.hands[2 * roll_index + 1] = hand
        action = moves[i, 0, hand]
        turn.entry, turn.reward = entries[action], rewards[action, i]
        states[game] = next_states[action, i]
