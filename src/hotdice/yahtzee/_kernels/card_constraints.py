"""The Bellman backup of a policy that is constrained by a card's keep rules and box rules."""

import numpy as np

from hotdice._numerics.jit import compile_kernel
from hotdice._numerics.simd import allocate_aligned, store
from hotdice.yahtzee._cards.compiler import CompiledCard
from hotdice.yahtzee._cards.conditions import UNBOUNDED
from hotdice.yahtzee._kernels.actions import LegalActions, build_legal_actions, fill_q_values
from hotdice.yahtzee._kernels.card_predicates import (
    NO_RULE,
    evaluate_decision_lists,
    find_next_breakpoint,
    find_true_intervals,
)
from hotdice.yahtzee._kernels.turn import (
    LANE_COUNT,
    allocate_hand_values,
    evaluate_keeps,
    load,
    maximize_over_actions,
    maximize_over_keeps,
)
from hotdice.yahtzee._solvers.hands import EMPTY_HAND, HAND_COUNT, ROLL_COUNT
from hotdice.yahtzee._solvers.states import Array, StateSpace


@compile_kernel
def _solve_constrained_turn(
    hand_values: Array,
    q_values: Array,
    actions_by_roll: Array,
    action_counts: Array,
    forced_keeps: Array,
) -> None:
    """Solve a turn as `solve_turn` does, and store its value in hand_values[0, EMPTY_HAND].

    There are two differences: a decision takes forced_keeps[decision] unless that is NO_RULE, and
    keeping all five dice ends the turn.
    """
    values, keep_values = hand_values[0], hand_values[1]
    maximize_over_actions(values, q_values, actions_by_roll, action_counts)
    for roll in range(ROLL_COUNT):
        store(keep_values, roll, load(values, roll))
    for rerolls in range(1, 3):
        evaluate_keeps(values, False)
        for keep in range(ROLL_COUNT, HAND_COUNT):
            store(keep_values, keep, load(values, keep))
        maximize_over_keeps(values, keep_values, 0)
        for roll in range(ROLL_COUNT):
            keep = forced_keeps[(rerolls - 1) * ROLL_COUNT + roll]
            if keep != NO_RULE:
                store(values, roll, load(keep_values, keep))
    evaluate_keeps(values, False)


@compile_kernel
def _fill_allowed_actions(
    allowed_actions: Array, allowed_counts: Array, legal: LegalActions, precedences: Array
) -> None:
    """Fill allowed_actions[roll, :allowed_counts[roll]] with those `legal` actions of the roll
    that have the highest precedences[entry]."""
    actions_by_roll, action_counts, entries, _, _ = legal
    for roll in range(ROLL_COUNT):
        max_precedence = -UNBOUNDED
        for j in range(action_counts[roll]):
            max_precedence = max(max_precedence, precedences[entries[actions_by_roll[roll, j]]])
        allowed_counts[roll] = 0
        for j in range(action_counts[roll]):
            if precedences[entries[actions_by_roll[roll, j]]] == max_precedence:
                allowed_actions[roll, allowed_counts[roll]] = actions_by_roll[roll, j]
                allowed_counts[roll] += 1


@compile_kernel
def back_up_constrained_values(
    card: CompiledCard, space: StateSpace, masks: Array, state_values: Array
) -> None:
    """Fill state_values[state] for the states of `masks`, given those of their successors.

    The constraints are constant between breakpoints, so those states share one SIMD vector.
    """
    entry_count = len(space.entry_points)
    hand_values, q_values = allocate_hand_values(2), allocate_aligned(entry_count, LANE_COUNT)
    forced_keeps = np.empty(2 * ROLL_COUNT, np.uint16)  # [decision]
    precedences = np.empty(entry_count, np.int64)
    allowed_actions = np.empty((ROLL_COUNT, space.box_count), np.uint16)
    allowed_counts = np.empty(ROLL_COUNT, np.uint8)
    for mask in masks:
        legal, intervals = build_legal_actions(space, mask), find_true_intervals(card, space, mask)
        state_count = space.state_stop[mask] - space.state_start[mask]
        i = segment_stop = 0
        while i < state_count:
            if i == segment_stop:
                segment_stop = find_next_breakpoint(card.keep_rules, intervals, i, state_count)
                segment_stop = find_next_breakpoint(card.box_rules, intervals, i, segment_stop)
                evaluate_decision_lists(forced_keeps, card.keep_rules, intervals, i, NO_RULE)
                evaluate_decision_lists(precedences, card.box_rules, intervals, i, 0)
                _fill_allowed_actions(allowed_actions, allowed_counts, legal, precedences)
            fill_q_values(q_values, legal, state_values, i)
            _solve_constrained_turn(
                hand_values, q_values, allowed_actions, allowed_counts, forced_keeps
            )
            active_lane_count = min(LANE_COUNT, segment_stop - i)
            for lane in range(active_lane_count):
                state_values[space.state_start[mask] + i + lane] = hand_values[0, EMPTY_HAND, lane]
            i += active_lane_count
