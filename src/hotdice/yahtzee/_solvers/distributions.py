"""Moments and score distributions, by forward propagation along a policy's Markov chain.

A *row* is a row of the scorecard, as in `moves.compute_row_points`. `_kernels/distributions.py`
defines the *category* of a transition.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from hotdice._common.errors import InputError, format_value
from hotdice.yahtzee._kernels.distributions import (
    propagate_moments,
    propagate_score_bounds,
    propagate_score_probabilities,
)
from hotdice.yahtzee._solvers.markov_chain import generate_optimal_transitions
from hotdice.yahtzee._solvers.states import (
    MAX_STAGE_SIZE,
    Array,
    StateSpace,
    build_state_space,
    get_state_slice,
    group_masks_by_turns_left,
    list_all_entries,
)
from hotdice.yahtzee.moves import Position, compute_row_points
from hotdice.yahtzee.rules import Rules

_INFINITE_SCORE = 1 << 30  # the initial value of a running minimum


def _tabulate_row_increments(rules: Rules) -> dict[str, Array]:
    """Return [row][category]: the points that a transition of the category adds to the row."""
    categories = [
        compute_row_points(rules, entry, bonus)
        for entry in list_all_entries(rules)
        for bonus in (0, rules.upper_bonus)
    ]
    return {row: np.array([points[row] for points in categories], float) for row in categories[0]}


def get_row_increments(rules: Rules, row: str) -> Array:
    """Return [category]: the points that a transition of the category adds to `row`."""
    increments = _tabulate_row_increments(rules)
    if not isinstance(row, str) or row not in increments:
        row_names = ", ".join(increments)
        raise InputError(f"there is no row {format_value(row)}; the rows are {row_names}")
    return increments[row]


def compute_moments(rules: Rules, ties: str, position: Position) -> Array:
    """Return the arrays of `Outcomes` as the fields of one record, which the cache can store."""
    space = build_state_space(rules, position)
    increments = np.column_stack(list(_tabulate_row_increments(rules).values()))
    category_count, row_count = increments.shape
    state_moments = np.zeros((len(space.upper_totals), 1 + 2 * row_count))
    # The initial state has probability 1, and there every row is zero.
    state_moments[-1, 0] = state_moments[-1, 1 + row_count :] = 1
    category_moments = np.zeros((len(position.open), category_count, 1 + row_count))
    for turn, transitions in enumerate(generate_optimal_transitions(space, ties)):
        propagate_moments(
            transitions, space.entry_points, increments, state_moments, category_moments[turn]
        )

    terminal_states = get_state_slice(space, group_masks_by_turns_left(space)[0])
    final_moments = state_moments[terminal_states].sum(axis=0)
    _, mean, zero_probability = np.split(final_moments, [1, 1 + row_count])
    probabilities = category_moments[:, :, 0]  # [turn, category]
    prior_sums = category_moments[:, :, 1:].sum(axis=0)  # [category, row]
    # E[X X^T] sums the products of the increments of every ordered pair of turns.
    across_turns = np.einsum("ki,kj", prior_sums, increments)
    within_turns = np.einsum("k,ki,kj", probabilities.sum(axis=0), increments, increments)
    fields = {
        "mean": mean,
        "covariance": across_turns + across_turns.T + within_turns - np.outer(mean, mean),
        "zero": zero_probability,
        "entry_chance": probabilities[:, 0::2] + probabilities[:, 1::2],
    }
    dtype = [(name, "f8", array.shape) for name, array in fields.items()]
    return np.array(tuple(fields.values()), dtype)


def compute_score_distribution(space: StateSpace, chain: Iterable[Array]) -> Array:
    """Return [n]: the probability that the rewards along `chain` sum to n, up to the maximum sum.

    `chain` yields the transitions of each turn. The distributions of one turn's states are packed
    into one array, in which a state holds only the scores from its minimum to its maximum.
    """
    state_count = len(space.upper_totals)
    min_scores, max_scores = np.full(state_count, _INFINITE_SCORE), np.full(state_count, -1)
    origins = np.zeros_like(min_scores)
    min_scores[-1] = max_scores[-1] = 0
    states, probabilities = np.array([state_count - 1]), np.ones(1)
    for transitions in chain:
        propagate_score_bounds(transitions, min_scores, max_scores)
        states = np.flatnonzero(np.bincount(transitions["next_state"]))
        stops = np.cumsum(max_scores[states] - min_scores[states] + 1)
        if stops[-1] > MAX_STAGE_SIZE:
            raise InputError("these rules allow too many scores to solve: use smaller bonuses")
        origins[states] = stops - 1 - max_scores[states]
        next_probabilities = np.zeros(stops[-1])
        propagate_score_probabilities(
            transitions, min_scores, max_scores, origins, probabilities, next_probabilities
        )
        probabilities = next_probabilities
    scores = [np.arange(min_scores[state], max_scores[state] + 1) for state in states]
    return np.bincount(np.concatenate(scores), probabilities)


def compute_optimal_distribution(rules: Rules, ties: str, position: Position) -> Array:
    """Return the score distribution of the optimal policy from `position`."""
    space = build_state_space(rules, position)
    return compute_score_distribution(space, generate_optimal_transitions(space, ties))


@lru_cache(maxsize=1)
def _list_optimal_transitions(rules: Rules, ties: str, position: Position) -> list[Array]:
    """Return the whole chain. It is cached, because callers usually query several rows."""
    return list(generate_optimal_transitions(build_state_space(rules, position), ties))


def compute_distribution_with_zero(rules: Rules, ties: str, position: Position, row: str) -> Array:
    """Return [n]: the probability that the optimal policy scores n in total and 0 in `row`."""
    space = build_state_space(rules, position)
    adds_without_bonus, adds_with_bonus = get_row_increments(rules, row).reshape(-1, 2).T > 0

    def generate_filtered_transitions() -> Iterator[Array]:
        for transitions in map(np.copy, _list_optimal_transitions(rules, ties, position)):
            entries = transitions["entry"]
            wins_bonus = transitions["reward"] > space.entry_points[entries]
            adds = np.where(wins_bonus, adds_with_bonus[entries], adds_without_bonus[entries])
            transitions["probability"][adds] = 0
            yield transitions

    return compute_score_distribution(space, generate_filtered_transitions())


def compute_five_alike_distribution(rules: Rules, ties: str) -> Array:
    """Return [n]: the probability that n turns of the optimal policy end with five alike."""
    space = build_state_space(rules)
    is_five_alike = np.array([entry.five_alike for entry in list_all_entries(rules)])

    def generate_indicator_transitions() -> Iterator[Array]:
        for transitions in generate_optimal_transitions(space, ties):
            transitions["reward"] = is_five_alike[transitions["entry"]]
            yield transitions

    return compute_score_distribution(space, generate_indicator_transitions())
