"""The Markov chain that a policy induces on the states, generated one turn at a time."""

from collections.abc import Callable, Iterator

import numpy as np

from hotdice._common import progress
from hotdice._numerics.parallel import map_parallel
from hotdice.yahtzee._kernels.greedy import break_ties, find_greedy_moves
from hotdice.yahtzee._kernels.transitions import TRANSITION_DTYPE, PolicyTable, list_transitions
from hotdice.yahtzee._solvers.backward_induction import compute_state_values
from hotdice.yahtzee._solvers.states import (
    Array,
    StateSpace,
    get_state_slice,
    group_masks_by_turns_left,
    split_into_batches,
)
from hotdice.yahtzee.moves import is_last_tie_selected
from hotdice.yahtzee.turn import TOLERANCE

# NumPy concatenates raw bytes much faster than structured records.
_RAW_TRANSITION_DTYPE = np.dtype((np.void, TRANSITION_DTYPE.itemsize))


def generate_transitions(
    space: StateSpace, get_policy_table: Callable[[Array], PolicyTable], keep_all_ends_turn: bool
) -> Iterator[Array]:
    """Yield the transitions of positive probability for each turn, from the first to the last.

    `get_policy_table` maps an array of masks to their policy table. It is called only for the masks
    that the policy reaches from the initial state.
    """
    is_reachable = np.zeros(len(space.upper_totals), bool)
    is_reachable[-1] = True

    def list_batch_transitions(masks: Array) -> Array:
        policy = get_policy_table(masks)
        transitions = list_transitions(space, masks, policy, keep_all_ends_turn, is_reachable)
        return transitions.view(_RAW_TRANSITION_DTYPE)

    with progress.report_progress("Evaluating the strategy") as set_progress:
        for masks in reversed(group_masks_by_turns_left(space)[1:]):
            states = get_state_slice(space, masks)
            mask_starts = space.state_start[masks] - states.start
            reachable_masks = masks[np.logical_or.reduceat(is_reachable[states], mask_starts)]
            batches = split_into_batches(reachable_masks)
            yield np.concatenate(map_parallel(list_batch_transitions, batches)).view(
                TRANSITION_DTYPE
            )
            set_progress(1 - states.start / len(space.upper_totals))


def generate_optimal_transitions(space: StateSpace, ties: str) -> Iterator[Array]:
    """Return `generate_transitions` of the optimal policy with the tie rule `ties`."""
    select_last, state_values = is_last_tie_selected(ties), compute_state_values(space)

    def compute_greedy_policy(masks: Array) -> PolicyTable:
        greedy_moves = find_greedy_moves(
            space, masks, state_values, worst_case=False, tolerance=TOLERANCE
        )
        return break_ties(space, masks, greedy_moves, select_last)

    return generate_transitions(space, compute_greedy_policy, keep_all_ends_turn=False)
