"""The policy table of a strategy card: `card.choose_move`, compiled, for all states of some masks.

`intervals` is the result of `find_true_intervals` for one mask, and `i` indexes that mask's states.
"""

import numpy as np

from hotdice._numerics.jit import compile_kernel
from hotdice.yahtzee._cards.compiler import CompiledCard
from hotdice.yahtzee._kernels.actions import list_actions_by_roll
from hotdice.yahtzee._kernels.card_predicates import (
    NO_RULE,
    evaluate_decision_lists,
    find_next_breakpoint,
    find_true_intervals,
)
from hotdice.yahtzee._kernels.greedy import count_states
from hotdice.yahtzee._kernels.transitions import PolicyTable
from hotdice.yahtzee._solvers.hands import EMPTY_HAND, ROLL_COUNT
from hotdice.yahtzee._solvers.states import Array, StateSpace

_PRECEDENCE_WEIGHT = 1 << 33  # exceeds any difference of two priorities
_ACTION_BITS = 10
_MAX_ACTION = (1 << _ACTION_BITS) - 1


@compile_kernel
def _fill_keeps(keeps: Array, card: CompiledCard, intervals: Array, i: int) -> None:
    """Fill keeps[decision] for state `i`: by the first applicable rule, or else by priority."""
    evaluate_decision_lists(keeps, card.keep_rules, intervals, i, NO_RULE)

    offsets, pairs = card.keep_cells
    priorities = np.zeros(len(offsets) - 1, np.int64)  # [cell group]
    for group in range(len(priorities)):
        for row in range(offsets[group], offsets[group + 1]):
            predicate = pairs[row, 0]
            is_true = (intervals[predicate, 0] <= i) & (i < intervals[predicate, 1])
            priorities[group] += pairs[row, 1] * is_true  # faster than a branch

    offsets, pairs = card.keep_candidates
    for decision in range(len(keeps)):
        if keeps[decision] == NO_RULE:
            best_priority, best_keep = 0, EMPTY_HAND
            for row in range(offsets[decision], offsets[decision + 1]):
                if priorities[pairs[row, 0]] > best_priority:
                    best_priority, best_keep = priorities[pairs[row, 0]], pairs[row, 1]
            keeps[decision] = best_keep


@compile_kernel
def _compute_sort_keys(
    card: CompiledCard, intervals: Array, entries: Array, state_count: int
) -> Array:
    """Return the sort keys [action, i] of the scoring actions. The card takes the largest.

    A key packs (precedence, priority, 1023 - action) into one integer, so a maximum is also an
    argmax, and a tie goes to the earlier box. With no rule and the priority 5, action 2 has the key
    5 * 1024 + 1021. The keys are below 2**53 and are stored as floats, whose maximum is faster.
    """
    keys, ranks = np.empty((len(entries), state_count)), np.empty(state_count, np.int64)
    for action in range(len(entries)):
        entry = entries[action]
        ranks[:] = 0
        offsets, pairs = card.box_rules
        for row in range(offsets[entry + 1] - 1, offsets[entry] - 1, -1):  # the first writes last
            for i in range(intervals[pairs[row, 0], 0], intervals[pairs[row, 0], 1]):
                ranks[np.uint64(i)] = pairs[row, 1] * _PRECEDENCE_WEIGHT
        offsets, pairs = card.box_cells
        for row in range(offsets[entry], offsets[entry + 1]):
            for i in range(intervals[pairs[row, 0], 0], intervals[pairs[row, 0], 1]):
                ranks[np.uint64(i)] += pairs[row, 1]
        for i in range(state_count):
            keys[action, i] = (ranks[i] << _ACTION_BITS) + _MAX_ACTION - action
    return keys


@compile_kernel
def _fill_moves(moves: Array, card: CompiledCard, space: StateSpace, mask: int) -> None:
    """Fill moves[i, rerolls left * ROLL_COUNT + roll] for the states of `mask`."""
    intervals, state_count = find_true_intervals(card, space, mask), len(moves)

    # The keeps are constant between the breakpoints of their predicates.
    next_breakpoint = 0
    for i in range(state_count):
        if i == next_breakpoint:
            next_breakpoint = find_next_breakpoint(card.keep_rules, intervals, i, state_count)
            next_breakpoint = find_next_breakpoint(card.keep_cells, intervals, i, next_breakpoint)
            _fill_keeps(moves[i, ROLL_COUNT:], card, intervals, i)
        else:
            current_moves, previous_moves = moves[i], moves[i - 1]
            for index in range(ROLL_COUNT, 3 * ROLL_COUNT):
                current_moves[index] = previous_moves[index]

    actions_by_roll, action_counts, entries = list_actions_by_roll(space, mask)
    keys = _compute_sort_keys(card, intervals, entries, state_count)
    max_keys = np.empty(state_count)
    for roll in range(ROLL_COUNT):
        max_keys[:] = -np.inf
        for j in range(action_counts[roll]):
            action = actions_by_roll[roll, j]
            for i in range(state_count):
                max_keys[i] = max(max_keys[i], keys[action, i])
        for i in range(state_count):
            moves[i, roll] = _MAX_ACTION - (np.int64(max_keys[i]) & _MAX_ACTION)


@compile_kernel
def compute_card_moves(card: CompiledCard, space: StateSpace, masks: Array) -> PolicyTable:
    """Return the policy table [row, rerolls left, roll], with a row for each state of `masks`."""
    moves, row = np.empty((count_states(space, masks), 3 * ROLL_COUNT), np.uint16), 0
    for mask in masks:
        state_count = space.state_stop[mask] - space.state_start[mask]
        _fill_moves(moves[row : row + state_count], card, space, mask)
        row += state_count
    return moves.reshape((len(moves), 3, ROLL_COUNT))
