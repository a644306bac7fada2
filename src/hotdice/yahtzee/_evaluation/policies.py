"""Deterministic policies as arrays: optimal, greedy, from a value estimate, and from a card.

In every policy here, keeping all five dice ends the turn.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from hotdice._common.tables import Table
from hotdice.yahtzee import solve
from hotdice.yahtzee._cards.card import CardStrategy
from hotdice.yahtzee._cards.compiler import compile_card
from hotdice.yahtzee._kernels.card_moves import compute_card_moves
from hotdice.yahtzee._kernels.greedy import break_ties, find_greedy_moves
from hotdice.yahtzee._kernels.policy_steps import remove_deferred_rerolls
from hotdice.yahtzee._kernels.transitions import PolicyTable
from hotdice.yahtzee._solvers.states import (
    Aggregation,
    Array,
    StateSpace,
    build_state_space,
    encode_boxes,
    get_scored_bit,
    get_state_masks,
)
from hotdice.yahtzee.moves import Position
from hotdice.yahtzee.rules import MAX_UPPER_TOTAL, Rules
from hotdice.yahtzee.turn import TOLERANCE


class Policy(NamedTuple):
    """A policy: the states that it distinguishes, and a function from masks to its policy table."""

    rules: Rules
    space: StateSpace
    compute_moves: Callable[[Array], PolicyTable]


def _build_uncapped_space(rules: Rules, origin: Position) -> StateSpace:
    """Return a space with a state for each upper total, even above the bonus threshold.

    Its `upper_threshold` is the maximum upper total, so its rewards omit the upper bonus.
    `compute_bonus_offsets` supplies it.
    """
    space = build_state_space(
        replace(rules, upper_threshold=MAX_UPPER_TOTAL), origin, Aggregation.NONE
    )
    return space._replace(upper_bonus=0)


def count_positions(rules: Rules, origin: Position) -> int:
    """Return the number of positions that are reachable from `origin`."""
    return len(_build_uncapped_space(rules, origin).upper_totals)


def compute_bonus_offsets(rules: Rules, space: StateSpace) -> Array:
    """Return [state]: the upper bonus that has been won, if the rewards of `space` omit it; else 0.

    The true reward of a transition is its reward in `space` plus the change in this offset.
    """
    has_bonus = space.upper_totals >= rules.upper_threshold
    return np.where(has_bonus, rules.upper_bonus - space.upper_bonus, 0)


def get_optimal_values(rules: Rules, space: StateSpace) -> Array:
    """Return the optimal state values [state] of `space`."""
    capped_totals = space.upper_totals.clip(max=rules.upper_threshold)
    return solve.get_value_table(rules)[get_state_masks(space), capped_totals]


def _compute_greedy_moves(space: StateSpace, state_values: Array, masks: Array) -> PolicyTable:
    """Return the policy table that is greedy with respect to `state_values`.

    A tie goes to the larger keep, and to the earlier box.
    """
    tied_moves = find_greedy_moves(space, masks, state_values, False, TOLERANCE)
    moves = break_ties(space, masks, tied_moves, False)
    remove_deferred_rerolls(moves)
    return moves


def build_lookahead_policy(rules: Rules, space: StateSpace, state_values: Array) -> Policy:
    """Return the policy that solves each turn exactly, with `state_values` as terminal values."""
    terminal_values = state_values + compute_bonus_offsets(rules, space)
    return Policy(rules, space, partial(_compute_greedy_moves, space, terminal_values))


def build_optimal_policy(rules: Rules, origin: Position) -> Policy:
    """Return the policy that maximizes the expected score."""
    space = build_state_space(rules, origin, Aggregation.BONUS_DECIDED)
    return build_lookahead_policy(rules, space, get_optimal_values(rules, space))


def build_greedy_policy(rules: Rules, origin: Position) -> Policy:
    """Return the myopic policy: it maximizes each turn's expected points, upper bonus excluded."""
    space = build_state_space(rules, origin, Aggregation.BONUS_DECIDED)
    space_without_bonus = space._replace(upper_bonus=0)
    terminal_values = np.zeros(len(space.upper_totals))
    return Policy(
        rules, space, partial(_compute_greedy_moves, space_without_bonus, terminal_values)
    )


def _encode_row_masks(rules: Rules, table: Table) -> Array:
    """Return the mask of each row of a `goals.table`. Rows with equal open boxes are adjacent."""
    run_starts = np.flatnonzero(np.append(True, table.open[1:] != table.open[:-1]))
    run_masks = [encode_boxes(rules, boxes.split(",")) for boxes in table.open[run_starts]]
    masks = np.repeat(run_masks, np.diff(run_starts, append=len(table.open)))
    return masks | np.where(table.yahtzee > 0, get_scored_bit(rules), 0)


def build_estimate_policy(
    rules: Rules, origin: Position, table: Table, estimates: Array
) -> tuple[Policy, bool]:
    """Return the lookahead policy for estimates[row], the value of each row of a `goals.table`.

    If `rules` never depend on whether the Yahtzee box has scored, the rows in which it has are
    ignored. The second result is True if their estimates differ from those of the remaining rows.
    """
    masks, upper_totals = _encode_row_masks(rules, table), table.upper
    has_scored, has_ignored_estimates = table.yahtzee > 0, False
    if has_scored.any() and not get_scored_bit(rules):
        is_zeroed = ~has_scored & np.isin(masks, masks[has_scored])  # the Yahtzee box holds a 0
        has_ignored_estimates = bool((estimates[has_scored] != estimates[is_zeroed]).any())
        masks, upper_totals = masks[~has_scored], upper_totals[~has_scored]
        estimates = estimates[~has_scored]

    # Use the coarsest state aggregation under which the rows of each state have equal estimates.
    for aggregation in (Aggregation.BONUS_DECIDED, Aggregation.NONE, None):
        if aggregation:
            space = build_state_space(rules, origin, aggregation)
        else:
            space = _build_uncapped_space(rules, origin)
        states = space.state_index[masks, upper_totals.clip(max=space.upper_threshold)]
        is_reachable = states >= 0
        states, reachable_estimates = states[is_reachable], estimates[is_reachable]
        state_values = np.zeros(len(space.upper_totals))
        state_values[states] = reachable_estimates
        if (state_values[states] == reachable_estimates).all():
            break
    return build_lookahead_policy(rules, space, state_values), has_ignored_estimates


def build_card_policy(card: CardStrategy, rules: Rules, origin: Position) -> Policy:
    """Return the policy of `card`.

    Its states are not aggregated: a card may test the upper total after the bonus is decided.
    """
    space = build_state_space(rules, origin, Aggregation.NONE)
    return Policy(rules, space, partial(compute_card_moves, compile_card(card, rules), space))
