"""Decisions sampled from seeded games of a Yahtzee policy, with the loss of every legal move.

To first order, a change to a card improves its expected score by the sum, over such decisions, of
the new move's action value minus the old move's. So one sample ranks thousands of candidate
changes, and only the best are evaluated exactly.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hotdice._numerics.jit import compile_kernel
from hotdice.player.cards.yahtzee import load_strategy
from hotdice.yahtzee._cards.conditions import (
    BONUS_DICE_PER_FACE,
    Conditions,
    Features,
    compute_entry_features,
)
from hotdice.yahtzee._cards.patterns import TOP_OPEN_FACE, compute_keep_features, match_pattern
from hotdice.yahtzee._evaluation import policies, simulation
from hotdice.yahtzee._evaluation.policy_evaluation import ForwardPass
from hotdice.yahtzee._kernels.actions import build_legal_actions
from hotdice.yahtzee._kernels.turn import evaluate_keeps_scalar
from hotdice.yahtzee._solvers.hands import (
    HAND_COUNT,
    HAND_INDEX,
    HANDS,
    KEEP_COUNTS,
    KEEPS_BY_ROLL,
    ROLL_COUNT,
)
from hotdice.yahtzee._solvers.states import (
    ILLEGAL,
    Aggregation,
    Array,
    StateSpace,
    build_state_space,
    get_scored_bit,
    get_state_masks,
    get_state_slice,
    group_masks_by_turns_left,
    list_all_entries,
)
from hotdice.yahtzee.moves import start
from hotdice.yahtzee.rules import PRESETS, UPPER

PRESET = "free-joker"  # the rules of the published card
RULES = PRESETS[PRESET]
ORIGIN = start(RULES)  # the initial position of every game

type FeatureColumns = dict[str, Array]  # by feature: its value in each row


class EvaluatedPolicy(NamedTuple):
    """A policy and its state values."""

    policy: policies.Policy
    state_values: Array

    @property
    def expected_score(self) -> float:
        return float(self.state_values[-1])


def evaluate_card(toml: str) -> EvaluatedPolicy:
    """Evaluate the card with the text `toml`, by backward induction.

    The value of a state that the card reaches is exact. That of any other state is imputed: its
    optimal value minus the card's mean loss with the same number of turns left.
    """
    policy = policies.build_card_policy(load_strategy(toml), RULES, ORIGIN)
    forward_pass = ForwardPass(policy)
    transitions_by_turn = [*forward_pass.iterate_transitions()]
    values = forward_pass.optimal_values.copy()
    mask_groups = group_masks_by_turns_left(policy.space)[1:]
    for transitions, masks in zip(reversed(transitions_by_turn), mask_groups):
        states = get_state_slice(policy.space, masks)
        returns = transitions["reward"] + values[transitions["next_state"]]
        weighted_returns = transitions["probability"] * returns
        card_values = np.bincount(transitions["state"], weighted_returns, states.stop)[states]
        reach_probabilities = forward_pass.reach_probabilities[states]
        mean_loss = (reach_probabilities * (values[states] - card_values)).sum()
        values[states] = np.where(reach_probabilities > 0, card_values, values[states] - mean_loss)
    return EvaluatedPolicy(policy, values)


def evaluate_optimal_policy() -> EvaluatedPolicy:
    """Return the optimal policy and its values, on the unaggregated state space of a card."""
    space = build_state_space(RULES, ORIGIN, Aggregation.NONE)
    values = policies.get_optimal_values(RULES, space)
    return EvaluatedPolicy(policies.build_lookahead_policy(RULES, space, values), values)


class _ActionValues(NamedTuple):
    """The action values of some simulated turns, padded with -inf."""

    keep_values: Array  # [turn, rerolls left - 1, j]: of the roll's j-th keep
    entry_values: Array  # [turn, j]: of the last roll's j-th scoring action
    entries: Array  # [turn, j]: the entry of that action


@compile_kernel
def _fill_hand_values(
    hand_values: Array,
    q_values: Array,
    actions_by_roll: Array,
    action_counts: Array,
    moves: Array,
    maximize: bool,
) -> None:
    """Evaluate one state's turn under its `moves`, or under the best moves if `maximize`.

    hand_values                     [rerolls left, hand]  output for 0 and 1, as in `solve_turn`
    q_values                        [action]
    actions_by_roll, action_counts                        as in `LegalActions`
    moves                           [rerolls left, roll]
    """
    for roll in range(ROLL_COUNT):
        hand_values[0, roll] = q_values[moves[0, roll]]
        if maximize:
            for j in range(action_counts[roll]):
                hand_values[0, roll] = max(hand_values[0, roll], q_values[actions_by_roll[roll, j]])
    evaluate_keeps_scalar(hand_values[0])
    for roll in range(ROLL_COUNT):
        hand_values[1, roll] = hand_values[0, moves[1, roll]]
        if maximize:
            for j in range(KEEP_COUNTS[roll]):
                keep_value = hand_values[0, KEEPS_BY_ROLL[roll, j]]
                hand_values[1, roll] = max(hand_values[1, roll], keep_value)
    evaluate_keeps_scalar(hand_values[1])


@compile_kernel
def _fill_action_values(
    output: _ActionValues,
    turns: Array,
    space: StateSpace,
    mask: int,
    moves: Array,
    state_values: Array,
    maximize: bool,
) -> None:
    """Fill `output` for simulated `turns`, which all have `mask` and are sorted by state.

    `moves` is the policy table of `mask`, and `state_values` gives the terminal values of a turn.
    """
    actions_by_roll, action_counts, entries, next_states, rewards = build_legal_actions(space, mask)
    hand_values, q_values = np.empty((2, HAND_COUNT)), np.empty(len(entries))
    evaluated_i = -1
    for turn in range(len(turns)):
        i = turns[turn].state - space.state_start[mask]
        if i != evaluated_i:
            for action in range(len(entries)):
                q_values[action] = rewards[action, i] + state_values[next_states[action, i]]
            _fill_hand_values(
                hand_values, q_values, actions_by_roll, action_counts, moves[i], maximize
            )
            evaluated_i = i
        last_roll = 0
        for rerolls in range(2, -1, -1):
            roll = turns[turn].hands[2 * (2 - rerolls)]
            if roll < 0:
                break
            last_roll = roll
            if rerolls:
                # Keep 0 is all five dice, which ends the turn.
                output.keep_values[turn, rerolls - 1, 0] = hand_values[0, roll]
                for j in range(1, KEEP_COUNTS[roll]):
                    keep = KEEPS_BY_ROLL[roll, j]
                    output.keep_values[turn, rerolls - 1, j] = hand_values[rerolls - 1, keep]
        for j in range(action_counts[last_roll]):
            output.entry_values[turn, j] = q_values[actions_by_roll[last_roll, j]]
            output.entries[turn, j] = entries[actions_by_roll[last_roll, j]]


class Sample(NamedTuple):
    """Sampled keep decisions and box decisions.

    A loss is relative to the best move of its decision, and is divided by the number of games, so
    that a sum of losses is in points per game.
    """

    rolls: Array  # [keep decision]
    keep_losses: Array  # [keep decision, j]: of the roll's j-th keep
    keep_features: FeatureColumns  # [keep decision]: of the scorecard and the roll
    entries: Array  # [box decision, j]
    box_losses: Array  # [box decision, j]: of entries[decision, j]
    box_features: FeatureColumns  # [box decision]: of the scorecard


def _compute_scorecard_columns(masks: Array, upper_totals: Array) -> FeatureColumns:
    """Vectorize `compute_scorecard_features`, and add "open faces", the upper bits of each mask."""
    is_open = {box: (masks >> index & 1).astype(np.int8) for index, box in enumerate(RULES.boxes)}
    zero_lead_totals = sum(
        BONUS_DICE_PER_FACE * face * (1 - is_open[box]) for face, box in enumerate(UPPER, 1)
    )
    return is_open | {
        "boxes": np.sum([*is_open.values()], axis=0, dtype=np.int8),
        "upper boxes": np.sum([is_open[box] for box in UPPER], axis=0, dtype=np.int8),
        "open faces": (masks % 2 ** len(UPPER)).astype(np.int8),
        "lead": (upper_totals - zero_lead_totals).astype(np.int8),
        "bonus": upper_totals < RULES.upper_threshold,
        "extra bonus": masks & get_scored_bit(RULES) > 0,
    }


def _stack_features(rows: list[Features], names: Iterable[str]) -> FeatureColumns:
    return {name: np.array([row[name] for row in rows], np.int8) for name in names}


def select_rows(columns: FeatureColumns, rows: Array) -> FeatureColumns:
    """Index every column by `rows`, an array of indices or a Boolean mask."""
    return {name: column[rows] for name, column in columns.items()}


def sample_decisions(
    evaluated: EvaluatedPolicy, game_count: int, seed: int, assume_optimal: bool
) -> Sample:
    """Simulate `game_count` games of a policy, and return their decisions.

    The action values assume optimal play after the move if `assume_optimal`, and else the policy's.
    """
    _, space, compute_moves = evaluated.policy
    turns = simulation.simulate_games(evaluated.policy, game_count, seed).ravel()
    turns = turns[np.argsort(turns["state"], kind="stable")]
    values = policies.get_optimal_values(RULES, space) if assume_optimal else evaluated.state_values
    masks = get_state_masks(space)[turns["state"]]
    keep_values = np.full((len(turns), 2, KEEPS_BY_ROLL.shape[1]), -np.inf, np.float32)
    entry_values = np.full((len(turns), space.box_count), -np.inf, np.float32)
    entries = np.full(entry_values.shape, ILLEGAL, np.uint16)
    for first, stop in pairwise([0, *np.flatnonzero(np.diff(masks)) + 1, len(masks)]):
        group = slice(first, stop)  # the turns with one mask
        output = _ActionValues(keep_values[group], entry_values[group], entries[group])
        moves = compute_moves(masks[first : first + 1])
        mask = masks[first]
        _fill_action_values(output, turns[group], space, mask, moves, values, assume_optimal)

    def compute_losses(q_values: Array) -> Array:
        return (q_values.max(axis=1, keepdims=True) - q_values) / game_count

    box_features = _compute_scorecard_columns(masks, space.upper_totals[turns["state"]])
    rolls = turns["hands"][:, [2, 0]]  # [turn, rerolls left - 1]; -1 if the turn ended before
    turn_indices, reroll_indices = np.nonzero(rolls >= 0)
    rolls = rolls[turn_indices, reroll_indices]
    roll_features = _stack_features(
        [compute_keep_features((), dice, 0) for dice in HANDS[:ROLL_COUNT]], ("alike", "run")
    )
    keep_features = select_rows(box_features, turn_indices) | select_rows(roll_features, rolls)
    keep_features["rerolls"] = (reroll_indices + 1).astype(np.int8)
    return Sample(
        rolls=rolls,
        keep_losses=compute_losses(keep_values[turn_indices, reroll_indices]),
        keep_features=keep_features,
        entries=entries,
        box_losses=compute_losses(entry_values),
        box_features=box_features,
    )


class Candidates(NamedTuple):
    """The moves that one pattern or box offers, by decision and then in the card's order."""

    decisions: Array  # [candidate]
    losses: Array  # [candidate]
    features: FeatureColumns  # [candidate]: of the decision and the move


def list_keep_candidates(sample: Sample, pattern: str) -> Candidates:
    """Return each match of `pattern` in each keep decision of `sample`."""
    matches_by_roll = [match_pattern(pattern, dice) for dice in HANDS[:ROLL_COUNT]]
    matches = [
        (roll, *match) for roll in range(ROLL_COUNT) for match in matches_by_roll[roll]
    ]  # (roll, keep, implied conditions)
    counts_by_roll = np.array([len(roll_matches) for roll_matches in matches_by_roll])
    counts = counts_by_roll[sample.rolls]
    decisions = np.repeat(np.arange(len(counts)), counts)
    # Align the end of each decision's candidates with the end of its roll's `matches`. If those
    # are candidates 5 and 6 and matches 40 and 41, the offset is 42 - 7.
    offsets = counts_by_roll.cumsum()[sample.rolls] - counts.cumsum()
    match_indices = np.arange(len(decisions)) + np.repeat(offsets, counts)

    match_features = _stack_features(
        [compute_keep_features(keep, HANDS[roll], 0) for roll, keep, _ in matches],
        ("face", "count"),
    )
    features = select_rows(sample.keep_features, decisions)
    features |= select_rows(match_features, match_indices)
    features["own box"] = features["open faces"] >> np.maximum(features["face"] - 1, 0) & 1
    keep_indices = np.array(
        [KEEPS_BY_ROLL[roll].tolist().index(HAND_INDEX[keep]) for roll, keep, _ in matches]
    )
    losses = sample.keep_losses[decisions, keep_indices[match_indices]]
    if pattern != TOP_OPEN_FACE:
        return Candidates(decisions, losses, features)
    needs_own_box = np.array([bool(conditions) for _, _, conditions in matches])[match_indices]
    is_allowed = ~needs_own_box | (features["own box"] == 1)
    return Candidates(decisions[is_allowed], losses[is_allowed], select_rows(features, is_allowed))


def list_box_candidates(sample: Sample, box: str) -> Candidates:
    """Return the entry in `box`, for each box decision of `sample` in which one is legal."""
    all_entries = list_all_entries(RULES)
    box_entries = [index for index, entry in enumerate(all_entries) if entry.box == box]
    decisions, j = np.nonzero(np.isin(sample.entries, box_entries))
    rows = [compute_entry_features(entry) for entry in all_entries]
    entry_features = select_rows(_stack_features(rows, rows[0]), sample.entries[decisions, j])
    features = select_rows(sample.box_features, decisions) | entry_features
    features["lead after"] = features["lead"] + features["lead change"]
    return Candidates(decisions, sample.box_losses[decisions, j], features)


def evaluate_conditions(conditions: Conditions, features: FeatureColumns) -> Array:
    """Return [row]: whether all `conditions` hold."""
    is_satisfied = np.ones(len(features["boxes"]), bool)
    for feature, minimum, maximum in conditions:
        is_satisfied &= features[feature] >= np.int8(max(minimum, -127))
        is_satisfied &= features[feature] <= np.int8(min(maximum, 127))
        if feature.startswith("lead"):
            is_satisfied &= features["bonus"]
    return is_satisfied
