"""The turns of simulated two-player games, and `opponents.estimate`, compiled.

No dice are rolled. A turn is propagated forward to the probability of each action, and one action
is sampled. The turn's *luck* is a martingale difference: the estimated win probability after that
action, minus its expectation over the actions. `_solvers/curves.py` defines curves and codes.
"""

from typing import NamedTuple

import numpy as np

from hotdice._numerics.jit import compile_kernel
from hotdice._numerics.simd import allocate_aligned, store
from hotdice.yahtzee._kernels.actions import LegalActions, build_legal_actions
from hotdice.yahtzee._kernels.transitions import (
    allocate_hand_probabilities,
    propagate_keeps,
    sum_action_probabilities,
)
from hotdice.yahtzee._kernels.turn import LANE_COUNT, allocate_hand_values, broadcast, solve_turn
from hotdice.yahtzee._solvers.curves import MAX_CODE
from hotdice.yahtzee._solvers.hands import KEEPS_BY_ROLL, ROLL_COUNT
from hotdice.yahtzee._solvers.states import Array, StateSpace
from hotdice.yahtzee.turn import TOLERANCE

# The square of a code is a fixed-point probability, so a sum of them does not depend on its order.
_PROBABILITY_SCALE = MAX_CODE * MAX_CODE


class GameBatch(NamedTuple):
    """The scorecards of a batch of games. Each array is [game, seat]."""

    masks: Array
    upper_totals: Array
    scores: Array


class ValueTables(NamedTuple):
    """The solitaire solutions that both policies read."""

    codes: Array  # the concatenated curves
    spans: Array  # [mask, upper total]: (start, stop) of its curve in `codes`
    state_values: Array  # [mask, upper total]: the expected remaining points


@compile_kernel
def compute_greedy_action_probabilities(
    actions: LegalActions, q_values: Array, layers: Array, hand_probabilities: Array
) -> Array:
    """Return [action]: the probability that the greedy policy for `q_values[action]` ends the turn
    with it. Of tied moves, the policy selects the first.

    `layers` and `hand_probabilities` are buffers from `allocate_hand_values(3)` and
    `allocate_hand_probabilities()`.
    """
    actions_by_roll, q_lanes = actions.actions_by_roll, allocate_aligned(len(q_values), LANE_COUNT)
    for action in range(len(q_values)):
        store(q_lanes, action, broadcast(q_values[action]))
    solve_turn(layers, q_lanes, actions_by_roll, actions.action_counts, False)
    moves = np.empty((3, ROLL_COUNT), np.uint16)
    for roll in range(ROLL_COUNT):
        slot = 0
        while q_lanes[actions_by_roll[roll, slot], 0] < layers[0, roll, 0] - TOLERANCE:
            slot += 1
        moves[0, roll] = actions_by_roll[roll, slot]
        for rerolls in range(1, 3):
            threshold, slot = layers[rerolls, roll, 0] - TOLERANCE, 0
            while layers[rerolls - 1, KEEPS_BY_ROLL[roll, slot], 0] < threshold:
                slot += 1
            moves[rerolls, roll] = KEEPS_BY_ROLL[roll, slot]
    action_probabilities = np.empty(len(q_lanes))
    propagate_keeps(hand_probabilities, moves, False)
    sum_action_probabilities(action_probabilities, hand_probabilities, moves)
    return action_probabilities


@compile_kernel
def _evaluate_curve(curve: Array, points: int) -> int:
    """Return the probability that the codes `curve` give for `points`, in fixed point."""
    if points < 0:
        return _PROBABILITY_SCALE
    if points >= len(curve):
        return 0
    return int(np.int64(curve[points])) ** 2


@compile_kernel
def _compute_score_weights(curve: Array) -> tuple[Array, Array]:
    """Treat `curve` as a survival function, and return its central differences and their prefix
    sums. `weights[n + 1]` is half the fixed-point probability of n further points."""
    weights, prefix_sums = np.empty(len(curve) + 2, np.uint32), np.zeros(len(curve) + 3, np.uint64)
    for index in range(len(weights)):
        difference = _evaluate_curve(curve, index - 2) - _evaluate_curve(curve, index)
        weights[index] = max(difference, 0) // 4
        prefix_sums[index + 1] = prefix_sums[index] + weights[index]
    return weights, prefix_sums


@compile_kernel
def _estimate_win_probability(curve: Array, lead: int, weights: Array, prefix_sums: Array) -> float:
    """Return the mean of the player's `curve` at the opponent's further points minus `lead`. The
    last two arguments are the opponent's `_compute_score_weights`."""
    beaten_count = min(max(lead + 1, 0), len(weights))  # the scores that `lead` already exceeds
    curve, weights = curve[max(beaten_count - 1 - lead, 0) :], weights[beaten_count:]
    total = prefix_sums[beaten_count] * np.uint64(_PROBABILITY_SCALE)
    for index in range(min(len(curve), len(weights))):
        code = np.uint32(curve[index])
        total += np.uint64(np.uint32(code * code)) * weights[index]
    return total / (float(prefix_sums[-1]) * _PROBABILITY_SCALE)


@compile_kernel
def compute_policy_q_values(
    space: StateSpace,
    tables: ValueTables,
    batch: GameBatch,
    game: int,
    seat: int,
    actions: LegalActions,
) -> tuple[Array, Array]:
    """Return [action] twice, for the mover `seat` in `game`: the Q-values of the policy "win"
    (estimated win probabilities) and of the policy "average" (expected remaining points)."""
    codes, spans, state_values = tables
    mask, upper_total = batch.masks[game, seat], batch.upper_totals[game, seat]
    offset = space.state_index[mask, upper_total] - space.state_start[mask]
    entries, rewards = actions.entries, actions.rewards[:, offset]
    opponent_mask, opponent_total = batch.masks[game, 1 - seat], batch.upper_totals[game, 1 - seat]
    opponent_start = spans[opponent_mask, opponent_total, 0]
    opponent_curve = codes[opponent_start : spans[opponent_mask, opponent_total, 1]]
    weights, prefix_sums = _compute_score_weights(opponent_curve)
    later_turn_count, opponent_turn_count = -1, 0  # the first excludes this turn
    for box in range(space.box_count):
        later_turn_count += mask >> box & 1
        opponent_turn_count += opponent_mask >> box & 1

    win_values, point_values = np.empty(len(entries)), np.empty(len(entries))
    for action in range(len(entries)):
        entry = entries[action]
        next_mask = mask ^ space.toggled_bits[entry]
        next_total = min(upper_total + space.upper_increments[entry], space.upper_threshold)
        point_values[action] = rewards[action] + state_values[next_mask, next_total]
        curve = codes[spans[next_mask, next_total, 0] : spans[next_mask, next_total, 1]]
        lead = batch.scores[game, seat] + rewards[action] - batch.scores[game, 1 - seat]
        if opponent_turn_count == 0:
            win_values[action] = _evaluate_curve(curve, -lead) / _PROBABILITY_SCALE
        elif later_turn_count == 0:
            win_values[action] = 1 - _evaluate_curve(opponent_curve, lead) / _PROBABILITY_SCALE
        else:
            win_values[action] = _estimate_win_probability(curve, lead, weights, prefix_sums)
    return win_values, point_values


@compile_kernel
def simulate_turns(
    space: StateSpace,
    tables: ValueTables,
    batch: GameBatch,
    seat: int,
    plays_to_win: bool,
    uniforms: Array,
) -> tuple[Array, Array]:
    """Play one turn of `seat` in each game, and update `batch` in place.

    `uniforms[game]`, in [0, 1), selects the action by inverse transform sampling. Return [game]
    twice: the sampled entry and the mover's luck.
    """
    layers, hand_probabilities = allocate_hand_values(3), allocate_hand_probabilities()
    sampled_entries, luck = np.empty(len(uniforms), np.uint16), np.empty(len(uniforms))
    for game in range(len(uniforms)):
        mask, upper_total = batch.masks[game, seat], batch.upper_totals[game, seat]
        actions = build_legal_actions(space, mask)
        win_values, point_values = compute_policy_q_values(
            space, tables, batch, game, seat, actions
        )
        probabilities = compute_greedy_action_probabilities(
            actions, win_values if plays_to_win else point_values, layers, hand_probabilities
        )
        expected_win_value, cumulative_probability, sampled_action = 0.0, 0.0, 0
        for action in range(len(probabilities)):
            if probabilities[action] and cumulative_probability <= uniforms[game]:
                sampled_action = action
            expected_win_value += probabilities[action] * win_values[action]
            cumulative_probability += probabilities[action]
        entry = actions.entries[sampled_action]
        sampled_entries[game], luck[game] = entry, win_values[sampled_action] - expected_win_value

        offset = space.state_index[mask, upper_total] - space.state_start[mask]
        next_total = min(upper_total + space.upper_increments[entry], space.upper_threshold)
        batch.masks[game, seat] = mask ^ space.toggled_bits[entry]
        batch.upper_totals[game, seat] = next_total
        batch.scores[game, seat] += actions.rewards[sampled_action, offset]
    return sampled_entries, luck
