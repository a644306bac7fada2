"""The minimax backup of `yahtzee/opponents.py` and `yahtzee/target.py`, compiled. The lanes are
consecutive leads of one pair of states.

Values and leads are those of the first player, who maximizes; the second player minimizes.
"""

import numpy as np

from hotdice._numerics.jit import compile_kernel
from hotdice._numerics.simd import allocate_aligned, store, subtract
from hotdice.yahtzee._kernels.actions import (
    build_legal_actions,
    fill_best_zero_value,
    list_undominated_entries,
)
from hotdice.yahtzee._kernels.turn import LANE_COUNT, broadcast, compute_turn_value, load
from hotdice.yahtzee._solvers.hands import EMPTY_HAND, HAND_COUNT
from hotdice.yahtzee._solvers.stages import Stage
from hotdice.yahtzee._solvers.states import Array, StateSpace

INFINITE_SCORE = 1 << 60  # a sentinel above every score, with headroom for sums in int64
_LEAD_SIGNS = (1, -1)  # [mover]: the sign with which a reward changes the lead


@compile_kernel
def compute_score_bounds(space: StateSpace) -> tuple[Array, Array]:
    """Return [state] twice: the minimum and the maximum sum of the rewards on a path to it."""
    min_scores = np.full(len(space.upper_totals), INFINITE_SCORE)
    max_scores = np.zeros(len(space.upper_totals), np.int64)
    min_scores[-1] = 0
    for mask in space.masks[::-1]:
        _, _, _, next_states, rewards = build_legal_actions(space, mask)
        for action in range(len(next_states)):
            for offset in range(next_states.shape[1]):
                state = space.state_start[mask] + offset
                next_state, reward = next_states[action, offset], rewards[action, offset]
                min_scores[next_state] = min(min_scores[next_state], min_scores[state] + reward)
                max_scores[next_state] = max(max_scores[next_state], max_scores[state] + reward)
    return min_scores, max_scores


@compile_kernel
def compute_max_returns(space: StateSpace) -> Array:
    """Return [state]: the maximum sum of the remaining rewards."""
    max_returns = np.zeros(len(space.upper_totals), np.int64)
    for mask in space.masks:
        _, _, _, next_states, rewards = build_legal_actions(space, mask)
        for action in range(len(next_states)):
            for offset in range(next_states.shape[1]):
                state = space.state_start[mask] + offset
                max_return = rewards[action, offset] + max_returns[next_states[action, offset]]
                max_returns[state] = max(max_returns[state], max_return)
    return max_returns


@compile_kernel
def _fill_lead_q_values(
    q_values: Array, next_windows: Array, next_values: Array, first_lead: int, scale: int
) -> None:
    """Set `q_values[entry, lane]` to the next stage's value, from the lead `first_lead + lane`.

    next_windows  [action, 4]  the entry; then the minimum lead, maximum lead and origin of the
                               next pair's window, shifted to leads before the reward
    next_values                `Stage.values` of the next stage
    """
    lane_count, scalar_type = q_values.shape[1], q_values.dtype.type
    for action in range(len(next_windows)):
        entry = next_windows[action, 0]
        min_lead, max_lead = next_windows[action, 1], next_windows[action, 2]
        index = next_windows[action, 3] + first_lead
        if first_lead + lane_count <= min_lead:  # every lane is below the window
            store(q_values, entry, broadcast(scalar_type(0)))
        elif min_lead <= first_lead and first_lead + lane_count - 1 <= max_lead:  # or inside it
            store(q_values, entry, load(next_values, index))
        else:
            store(q_values, entry, broadcast(scalar_type(scale)))
            start_lane, stop_lane = min_lead - first_lead, max_lead - first_lead + 1
            for lane in range(min(start_lane, lane_count)):
                q_values[np.uint64(entry), np.uint64(lane)] = 0
            for lane in range(max(start_lane, 0), min(stop_lane, lane_count)):
                q_values[np.uint64(entry), np.uint64(lane)] = next_values[np.uint64(index + lane)]


@compile_kernel
def _copy_from_previous_row(stage: Stage, row: int, column: int, min_shared_lead: int) -> int:
    """Copy the values of the leads from `min_shared_lead` up from the pair [row - 1, column], as
    far as its window has them. Return the maximum lead that remains to be solved."""
    max_lead = stage.max_leads[row, column]
    min_lead = max(min_shared_lead, stage.min_leads[row, column], stage.min_leads[row - 1, column])
    if not min_lead <= max_lead <= stage.max_leads[row - 1, column]:
        return max_lead
    target, source = stage.origins[row, column], stage.origins[row - 1, column]
    for lead in range(min_lead, max_lead + 1):
        stage.values[target + lead] = stage.values[source + lead]
    return min_lead - 1


@compile_kernel
def back_up_stage(
    space: StateSpace, mover: int, winning_lead: int, next_stage: Stage, stage: Stage, masks: Array
) -> None:
    """Fill `stage.values` for the mover's states of `masks`, against every state of the opponent.

    space              the mover's states, which are the rows of both stages
    mover              0 for the first player, and 1 for the second
    winning_lead       from this lead up the value is 1, whatever the remaining turns score
    stage, next_stage  the stages before and after this turn
    """
    values = stage.values
    row_count = HAND_COUNT + len(space.entry_points) + 1
    buffer = allocate_aligned(row_count, LANE_COUNT).view(values.dtype)
    hand_values, q_values, lane_count = buffer[:HAND_COUNT], buffer[HAND_COUNT:], buffer.shape[1]
    # Negamax: the second player maximizes `pivot - value`. In floating point the pivot is 0, which
    # preserves the precision of small values. In unsigned fixed point it is the scale.
    pivot, lower_bound = (0, -1) if stage.scale == 1 else (stage.scale, 0)
    pivots = broadcast(values.dtype.type(pivot))
    for mask in masks:
        entries_by_roll, entry_counts, _ = list_undominated_entries(space, mask)
        _, _, entries, next_states, rewards = build_legal_actions(space, mask)
        next_windows = np.empty((len(entries), 4), np.int64)
        for offset in range(next_states.shape[1]):
            state = space.state_start[mask] + offset
            row = state - stage.first_states[0]
            # From this lead up, the points that win the upper bonus also win the game without it.
            # The upper total is then irrelevant, so the previous row has the same values.
            min_shared_lead = winning_lead - (space.upper_threshold - space.upper_totals[state])
            for column in range(stage.min_leads.shape[1]):
                min_lead, max_lead = stage.min_leads[row, column], stage.max_leads[row, column]
                if offset > 0 and min_shared_lead <= max_lead:
                    max_lead = _copy_from_previous_row(stage, row, column, min_shared_lead)
                if max_lead < min_lead:
                    continue
                for action in range(len(entries)):
                    next_row = next_states[action, offset] - next_stage.first_states[0]
                    lead_change = _LEAD_SIGNS[mover] * rewards[action, offset]
                    next_windows[action, 0] = entries[action]
                    next_windows[action, 1] = next_stage.min_leads[next_row, column] - lead_change
                    next_windows[action, 2] = next_stage.max_leads[next_row, column] - lead_change
                    next_windows[action, 3] = next_stage.origins[next_row, column] + lead_change
                origin = stage.origins[row, column]
                for lead in range(min_lead, max_lead + 1, lane_count):
                    _fill_lead_q_values(
                        q_values, next_windows, next_stage.values, lead, stage.scale
                    )
                    if mover:
                        for entry in entries:
                            store(q_values, entry, subtract(pivots, load(q_values, entry)))
                    fill_best_zero_value(q_values, space, mask, lower_bound)
                    compute_turn_value(hand_values, q_values, entries_by_roll, entry_counts)
                    if mover:
                        turn_values = load(hand_values, EMPTY_HAND)
                        store(hand_values, EMPTY_HAND, subtract(pivots, turn_values))
                    for lane in range(min(lane_count, max_lead + 1 - lead)):
                        values[np.uint64(origin + lead + lane)] = hand_values[EMPTY_HAND, lane]
