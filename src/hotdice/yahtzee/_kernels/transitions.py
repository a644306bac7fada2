"""Forward propagation of probabilities through one turn of a policy.

This is the compiled equivalent of `strategies.decisions`. Its result is the transitions of the
policy's Markov chain. The docstring of `_solvers` defines mask, entry, hand and the other terms.

The `moves` of one state are [rerolls left, roll]: the hand to keep, or with no reroll left the
action to take. Rolls have the hand indices below `ROLL_COUNT`, so a roll is also the keep of all
its dice.
"""

import numpy as np

from hotdice._numerics.jit import compile_kernel
from hotdice.yahtzee._kernels.actions import build_legal_actions
from hotdice.yahtzee._solvers.hands import EMPTY_HAND, HAND_COUNT, HAND_PLUS_DIE, ROLL_COUNT
from hotdice.yahtzee._solvers.states import Array, StateSpace

# [row, rerolls left, roll]: the `moves` of one state in each row, ordered by mask and then offset.
type PolicyTable = Array

TRANSITION_DTYPE = np.dtype(
    [
        ("state", "u4"),
        ("next_state", "u4"),
        ("entry", "u2"),
        ("reward", "u2"),  # includes the upper bonus
        ("probability", "f8"),  # conditional on `state`
    ],
    align=True,
)


@compile_kernel
def _propagate_to_rolls(probabilities: Array) -> None:
    """Distribute `probabilities[keep]` over the rolls that the keep leads to, one die at a time."""
    # Descending indices are ascending sizes, so a keep has its full probability when it is visited.
    for keep in range(EMPTY_HAND, ROLL_COUNT - 1, -1):
        if probabilities[np.uint64(keep)]:
            face_probability = probabilities[np.uint64(keep)] / 6
            for face in range(6):
                probabilities[HAND_PLUS_DIE[np.uint64(keep), face]] += face_probability


@compile_kernel
def allocate_hand_probabilities() -> Array:
    """Return a reusable buffer [rerolls left, hand] for `propagate_keeps`, with the distribution of
    the first roll filled in."""
    hand_probabilities = np.zeros((3, HAND_COUNT))
    hand_probabilities[2, EMPTY_HAND] = 1
    _propagate_to_rolls(hand_probabilities[2])
    return hand_probabilities


@compile_kernel
def propagate_keeps(hand_probabilities: Array, moves: Array, keep_all_ends_turn: bool) -> None:
    """Fill `hand_probabilities[rerolls left, roll]` with reach probabilities under `moves`.

    Keeping all five dice ends the turn if `keep_all_ends_turn`, and otherwise skips one reroll.
    """
    for hand in range(HAND_COUNT):
        hand_probabilities[0, hand] = hand_probabilities[1, hand] = 0
    for rerolls in range(2, 0, -1):
        roll_probabilities, keeps = hand_probabilities[rerolls], moves[rerolls]
        keep_probabilities = hand_probabilities[rerolls - 1]
        for roll in range(ROLL_COUNT):
            keep_probabilities[keeps[roll]] += roll_probabilities[roll]
        if keep_all_ends_turn and rerolls == 2:
            # Move the probability of each five-dice keep directly to the end of the turn.
            for roll in range(ROLL_COUNT):
                hand_probabilities[0, roll] = keep_probabilities[roll]
                keep_probabilities[roll] = 0
        _propagate_to_rolls(keep_probabilities)


@compile_kernel
def sum_action_probabilities(
    action_probabilities: Array, hand_probabilities: Array, moves: Array
) -> None:
    """Fill `action_probabilities[action]` with the probability that the turn ends with the action.
    `hand_probabilities` comes from `propagate_keeps`."""
    action_probabilities[:] = 0
    for roll in range(ROLL_COUNT):
        action_probabilities[moves[0, roll]] += hand_probabilities[0, roll]


@compile_kernel
def _has_same_keeps(moves: Array, other_moves: Array) -> bool:
    """Return whether two states have the same keep for every roll, at both rerolls."""
    differing_bits = 0  # the loop has no early exit, so that LLVM vectorizes it
    for roll in range(ROLL_COUNT):
        differing_bits |= moves[1, roll] ^ other_moves[1, roll]
        differing_bits |= moves[2, roll] ^ other_moves[2, roll]
    return differing_bits == 0


@compile_kernel
def list_transitions(
    space: StateSpace,
    masks: Array,
    policy: PolicyTable,
    keep_all_ends_turn: bool,
    is_reachable: Array,
) -> Array:
    """Return the transitions of positive probability from the reachable states of `masks`.

    The result has `TRANSITION_DTYPE`. `is_reachable[state]` is read for the states of `masks`, and
    is set in place for their next states.
    """
    max_transition_count = len(policy) * len(space.entry_points)  # one for each state and entry
    transitions = np.empty(max_transition_count, TRANSITION_DTYPE)
    transition_count = 0
    hand_probabilities = allocate_hand_probabilities()
    # Adjacent states often have the same keeps, and then share their `hand_probabilities`.
    row, propagated_row = -1, -1
    for mask in masks:
        _, _, entries, next_states, rewards = build_legal_actions(space, mask)
        action_probabilities = np.empty(len(entries))
        for offset in range(next_states.shape[1]):
            row += 1
            state = space.state_start[mask] + offset
            if not is_reachable[state]:
                continue
            if propagated_row < 0 or not _has_same_keeps(policy[row], policy[propagated_row]):
                propagate_keeps(hand_probabilities, policy[row], keep_all_ends_turn)
                propagated_row = row
            sum_action_probabilities(action_probabilities, hand_probabilities, policy[row])
            for action in range(len(entries)):
                if action_probabilities[action]:
                    transition = transitions[transition_count]
                    transition.state = state
                    transition.next_state = next_states[action, offset]
                    transition.entry = entries[action]
                    transition.reward = rewards[action, offset]
                    transition.probability = action_probabilities[action]
                    is_reachable[transition.next_state] = True
                    transition_count += 1
    return transitions[:transition_count].copy()  # a view would keep the large buffer alive
