"""The integer bounds, against exact fractions and the floating-point results."""

from dataclasses import replace
from fractions import Fraction

import pytest
from support.small_games import SHORT_RULES, compute_exact_value, parametrize_games, solve_game

from hotdice.yahtzee.rules import Rules
from hotdice.yahtzee.small import chain, proof, scores, values
from hotdice.yahtzee.small.positions import Game
from hotdice.yahtzee.strategies import TIE_RULES


def test_value_range_contains_exact_value():
    rules = Rules(boxes=("sixes", "yahtzee"), upper_threshold=18)
    game = Game(rules)
    low, high = proof.value_range(game, proof.lower_values(game))
    assert low < compute_exact_value(rules, game.position) < high < low + Fraction(1, 10**13)


def test_lower_values_do_not_overflow_at_maximum_points():
    game = Game(replace(SHORT_RULES, yahtzee=1000, extra_bonus=1000, upper_bonus=1000))
    low, high = proof.value_range(game, proof.lower_values(game))
    assert float(low) == pytest.approx(values.solve(game)[game.start], abs=1e-10) == float(high)


@parametrize_games
def test_may_end_below_changes_at_minimum_score(game_name):
    game, state_values = solve_game(game_name)
    chains = [chain.best_play(game, state_values, ties) for ties in TIE_RULES]
    min_score = min(scores.lowest(markov_chain)[0] for markov_chain in chains)
    lower_bounds = proof.lower_values(game)
    assert proof.may_end_below(game, lower_bounds, min_score + 1)
    assert not proof.may_end_below(game, lower_bounds, min_score)
