"""The legal actions of one mask, with their rewards, next states and Q-values.

A solver that needs values but no policy can skip dominated entries. Scoring in a box is never worse
than a zero in the same box, so a roll compares only the boxes in which it scores and the *best
zero*: the maximum over all open boxes of a zero's Q-value, which is computed once for all rolls.
Five alike compares all of its legal entries, because the joker rule may forbid some boxes.
"""

from typing import NamedTuple

import numpy as np

from hotdice._numerics.jit import compile_kernel
from hotdice._numerics.simd import lanewise_max, store
from hotdice.yahtzee._kernels.turn import LANE_COUNT, broadcast, load
from hotdice.yahtzee._solvers.hands import FIVE_ALIKE_FACE, ROLL_COUNT
from hotdice.yahtzee._solvers.states import ILLEGAL, Array, StateSpace

_FIVE_ALIKE_ROLLS = np.flatnonzero(FIVE_ALIKE_FACE)


class LegalActions(NamedTuple):
    """The actions of one mask. Its state at `offset` is `space.state_start[mask] + offset`."""

    actions_by_roll: Array  # [roll, :action_counts[roll]]: its actions, in scorecard order
    action_counts: Array  # [roll]
    entries: Array  # [action]
    next_states: Array  # [action, offset]
    rewards: Array  # [action, offset]


@compile_kernel
def list_actions_by_roll(space: StateSpace, mask: int) -> tuple[Array, Array, Array]:
    """Return the first three fields of `LegalActions`, which do not depend on the upper total."""
    actions_by_roll = np.empty((ROLL_COUNT, space.box_count), np.uint16)
    action_counts = np.zeros(ROLL_COUNT, np.uint8)
    entries, action_count = np.empty(len(space.entry_points), np.uint16), 0
    action_by_entry = np.full(len(space.entry_points), ILLEGAL, np.uint16)
    joker_cases = space.joker_cases[mask]
    for box in range(space.box_count):
        if not mask >> box & 1:
            continue
        for roll in range(ROLL_COUNT):
            entry = space.entry_index[joker_cases[FIVE_ALIKE_FACE[roll]], box, roll]
            if entry == ILLEGAL:
                continue
            if action_by_entry[entry] == ILLEGAL:
                entries[action_count] = entry
                action_by_entry[entry] = action_count
                action_count += 1
            actions_by_roll[roll, action_counts[roll]] = action_by_entry[entry]
            action_counts[roll] += 1
    return actions_by_roll, action_counts, entries[:action_count]


@compile_kernel
def build_legal_actions(space: StateSpace, mask: int) -> LegalActions:
    """Return the actions of `mask`, with the reward and next state of each in each state."""
    actions_by_roll, action_counts, entries = list_actions_by_roll(space, mask)
    upper_totals = space.upper_totals[space.state_start[mask] : space.state_stop[mask]]
    next_states = np.empty((len(entries), len(upper_totals)), np.uint32)
    rewards = np.empty((len(entries), len(upper_totals)), np.int32)
    for action in range(len(entries)):
        entry = entries[action]
        points, increment = space.entry_points[entry], space.upper_increments[entry]
        next_state_by_total = space.state_index[mask ^ space.toggled_bits[entry]]
        for offset in range(len(upper_totals)):
            next_total = min(upper_totals[offset] + increment, space.upper_threshold)
            wins_bonus = (upper_totals[offset] < next_total) & (next_total == space.upper_threshold)
            next_states[action, offset] = next_state_by_total[np.uint32(next_total)]
            rewards[action, offset] = points + (space.upper_bonus if wins_bonus else 0)
    return LegalActions(actions_by_roll, action_counts, entries, next_states, rewards)


@compile_kernel
def fill_q_values(
    q_values: Array, actions: LegalActions, state_values: Array, first_offset: int
) -> None:
    """Set `q_values[action, lane]` to the reward plus the value of the next state. Lane 0 is the
    state at `first_offset`."""
    next_states, rewards = actions.next_states, actions.rewards
    for action in range(len(next_states)):
        for lane in range(min(LANE_COUNT, next_states.shape[1] - first_offset)):
            offset = np.uint64(first_offset + lane)
            next_value = state_values[next_states[action, offset]]
            q_values[action, lane] = rewards[action, offset] + next_value


@compile_kernel
def list_undominated_entries(space: StateSpace, mask: int) -> tuple[Array, Array, Array]:
    """Return the equivalent of `list_actions_by_roll` without the dominated entries.

    The rolls index a `q_values` that has a row for each entry of the rules, and a last row for the
    best zero. The third result lists the entries whose rows must be filled.
    """
    best_zero_row = len(space.entry_points)
    entries_by_roll = np.empty((ROLL_COUNT, space.box_count + 1), np.uint16)
    entry_counts = np.ones(ROLL_COUNT, np.uint8)
    entries_by_roll[:, 0] = best_zero_row
    is_used = np.zeros(len(space.entry_points), np.bool_)
    for box in range(space.box_count):
        if not mask >> box & 1:
            continue
        for index in range(space.scoring_roll_counts[box]):
            roll, entry = space.scoring_rolls[box, index, 0], space.scoring_rolls[box, index, 1]
            entries_by_roll[roll, entry_counts[roll]] = entry
            entry_counts[roll] += 1
            is_used[entry] = True
        if space.zero_entries[box] != ILLEGAL:
            is_used[space.zero_entries[box]] = True
    for roll in _FIVE_ALIKE_ROLLS:
        entry_counts[roll] = 0
        for box in range(space.box_count):
            entry = space.entry_index[space.joker_cases[mask, FIVE_ALIKE_FACE[roll]], box, roll]
            if mask >> box & 1 and entry != ILLEGAL:
                entries_by_roll[roll, entry_counts[roll]] = entry
                entry_counts[roll] += 1
                is_used[entry] = True
    return entries_by_roll, entry_counts, np.flatnonzero(is_used)


@compile_kernel
def fill_best_zero_value(q_values: Array, space: StateSpace, mask: int, lower_bound: float) -> None:
    """Fill the last row of `q_values[entry, lane]` with the Q-value of the best zero. The other
    rows must be filled already, with values of at least `lower_bound`."""
    maximum = broadcast(q_values.dtype.type(lower_bound))
    for box in range(space.box_count):
        if mask >> box & 1 and space.zero_entries[box] != ILLEGAL:
            maximum = lanewise_max(maximum, load(q_values, space.zero_entries[box]))
    store(q_values, len(space.entry_points), maximum)
