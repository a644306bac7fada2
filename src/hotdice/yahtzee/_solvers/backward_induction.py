"""Backward induction: one Bellman backup of each state, from the last turn to the first."""

from collections.abc import Callable

import numpy as np

from hotdice._common import progress
from hotdice._numerics.parallel import map_parallel
from hotdice.yahtzee._kernels.bellman import back_up_state_values
from hotdice.yahtzee._kernels.turn import LANE_COUNT
from hotdice.yahtzee._solvers.states import (
    Array,
    StateSpace,
    group_masks_by_turns_left,
    split_into_batches,
)


def run_backward_induction[Result](
    space: StateSpace, task: str, back_up_batch: Callable[[Array], Result]
) -> list[Result]:
    """Call `back_up_batch` on every batch of non-terminal masks, and return its results.

    The turns run in sequence from the last to the first, and the batches of one turn in parallel.
    `task` labels the progress bar.
    """
    results = []
    with progress.report_progress(task) as set_progress:
        for masks in group_masks_by_turns_left(space)[1:]:
            results += map_parallel(back_up_batch, split_into_batches(masks))
            set_progress(space.state_stop[masks[-1]] / len(space.upper_totals))
    return results


def compute_state_values(space: StateSpace, worst_case: bool = False) -> Array:
    """Return [state]: the maximum expected sum of the remaining rewards, or with `worst_case` the
    maximum sum that can be guaranteed."""
    # The padding lets a vector load read past the last state.
    state_values = np.zeros(len(space.upper_totals) + LANE_COUNT)

    def back_up_batch(masks: Array) -> None:
        back_up_state_values(space, masks, worst_case, state_values)

    run_backward_induction(space, "Solving Yahtzee", back_up_batch)
    return state_values[:-LANE_COUNT]
