"""Two-player value iteration, against the naive solver."""

from itertools import product

import numpy as np
import pytest
from pytest import approx
from support import naive_farkle as naive
from support.farkle_cases import SMALL_RULES, make_position, parametrize_small_rules

from hotdice.farkle import goals, grid
from hotdice.farkle._solvers.two_players import solve_win_probabilities
from hotdice.farkle.rules import Rules


@pytest.mark.slow
@pytest.mark.parametrize("name", ["odd-scores", "board-and-penalty"])
def test_win_probabilities_match_naive_value_iteration(name):
    rules = SMALL_RULES[name]
    for state, expected in list(naive.solve_two_players(rules, 1e-10).items())[::7]:
        assert goals.value(rules, "win", make_position(*state)) == approx(expected, abs=2e-9)


@pytest.mark.slow
@parametrize_small_rules
def test_win_probabilities_are_fixed_point_of_naive_backup(rules):
    """The Bellman equation has a unique fixed point, so this verifies the solution."""
    table, modes = solve_win_probabilities(rules), grid.build_modes(rules)

    def get_index(score, farkles, on_board):
        return modes.get_index(farkles, on_board), (score - grid.get_min_score(rules)) // rules.step

    values = {
        (mover, opponent): table[*get_index(*mover), *get_index(*opponent)]
        for mover, opponent in product(naive.list_player_states(rules), repeat=2)
    }
    compute_backup = naive.make_two_player_backup(rules)
    for state in list(values)[:: len(values) // 9 | 1]:
        actual = values[state], goals.value(rules, "win", make_position(*state))
        assert actual == approx([compute_backup(values, state)] * 2, abs=2e-9)


def test_win_probabilities_are_monotonic_in_both_scores():
    table = solve_win_probabilities(Rules(target=1000, floor=-500))
    assert np.diff(table, axis=1).min() > -1e-8 and np.diff(table, axis=3).max() < 1e-8
