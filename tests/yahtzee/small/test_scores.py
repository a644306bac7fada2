"""Policy evaluation, against a naive solver in exact fractions and the compiled solvers."""

from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from support.small_games import SHORT_RULES, compute_exact_value, parametrize_games, solve_game

from hotdice import InputError
from hotdice.yahtzee import extremes, moves, outcomes, strategies
from hotdice.yahtzee.moves import Position
from hotdice.yahtzee.small import chain, scores, values
from hotdice.yahtzee.small.positions import Game
from hotdice.yahtzee.turn import Turn

parametrize_ties = pytest.mark.parametrize("ties", strategies.TIE_RULES)


@parametrize_games
@parametrize_ties
def test_scores_match_compiled_solvers(game_name, ties):
    game, state_values = solve_game(game_name)
    markov_chain = chain.best_play(game, state_values, ties)
    means = scores.means(markov_chain)
    expected = outcomes.outcomes(game.rules, ties, game.position)
    assert tuple(scores.rows(game)) == expected.rows
    assert means[:, expected.rows.index("total")] == pytest.approx(state_values, abs=1e-11)
    assert means[game.start] == pytest.approx(expected.mean, abs=1e-11)
    assert scores.zeros(markov_chain)[game.start] == pytest.approx(expected.zero, abs=1e-13)
    assert scores.covariance(markov_chain, means) == pytest.approx(expected.covariance, abs=1e-8)

    for function, compiled in [
        (scores.lowest, extremes.lowest),
        (scores.highest, extremes.highest),
    ]:
        expected_extreme = tuple(compiled(game.rules, ties, game.position))
        assert function(markov_chain) == pytest.approx(expected_extreme, rel=1e-10, abs=0)

    expected_distribution = outcomes.distribution(game.rules, ties, position=game.position)
    distribution = scores.compute_distribution(markov_chain, len(expected_distribution) - 1)
    assert distribution == pytest.approx(expected_distribution, rel=1e-10, abs=0)


def test_scores_are_zero_in_terminal_state():
    game = Game(SHORT_RULES, Position(frozenset(), 12))
    state_values = values.solve(game)
    markov_chain = chain.best_play(game, state_values)
    assert state_values[game.start] == 0 and not scores.means(markov_chain).any()
    assert scores.lowest(markov_chain) == (0, 1)
    assert scores.compute_distribution(markov_chain, 2).tolist() == [1, 0, 0]


@cache
def compute_distribution_naively(rules, state, ties):
    """Return {score: probability} as fractions, by recursion and with no canonical states."""
    if not state.open:
        return {0: Fraction(1)}
    turn = Turn.for_points(rules, state, compute_exact_value)
    entry_probabilities, distribution = Counter(), Counter()
    for roll, p in strategies.final_rolls(turn, ties).items():
        entry_probabilities[strategies.move(turn, roll, 0, ties)] += p
    for entry, p in entry_probabilities.items():
        reward, next_state = moves.play(rules, state, entry)
        for score, q in compute_distribution_naively(rules, next_state, ties).items():
            distribution[reward + score] += p * q
    return distribution


@parametrize_ties
def test_distribution_and_median_match_naive_solver(ties):
    game = Game(SHORT_RULES)
    markov_chain = chain.best_play(game, values.solve(game), ties)
    exact = compute_distribution_naively(SHORT_RULES, game.position, ties)
    expected = [float(exact[score]) for score in range(max(exact) + 10)]
    # The truncations are below the largest reward, near the median, and beyond the support.
    for max_score in (0, 20, 60, len(expected) - 1):
        distribution = scores.compute_distribution(markov_chain, max_score)
        assert distribution == pytest.approx(expected[: max_score + 1], rel=1e-12, abs=0)

    expected_median = max(n for n in exact if 2 * sum(exact[m] for m in exact if m >= n) >= 1)
    assert scores.find_median(distribution) == expected_median


@pytest.mark.parametrize(
    ("distribution", "expected"),
    [([1], 0), ([0.2, 0.31], 1), ([0.5, 0, 0.5], 2), ([0.5 + 1e-15, 0.5], 1), ([0.501, 0.499], 0)],
)
def test_find_median_returns_upper_median(distribution, expected):
    assert scores.find_median(np.array(distribution)) == expected


def test_find_median_rejects_distribution_truncated_below_it():
    with pytest.raises(InputError, match="ends at 1, below its median"):
        scores.find_median(np.array([0.25, 0.25]))


@pytest.mark.parametrize("max_score", [-1, 2.5, 10**9])
def test_compute_distribution_rejects_invalid_max_score(max_score):
    with pytest.raises(InputError, match="max_score"):
        scores.compute_distribution(chain.best_play(*solve_game("yacht")), max_score)
