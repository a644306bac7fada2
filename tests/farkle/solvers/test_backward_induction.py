"""Finite-horizon tables: their monotonicity, and agreement with the naive solver."""

from functools import cache

import numpy as np
import pytest
from pytest import approx
from support import naive_farkle as naive
from support.farkle_cases import FACEBOOK, MINIMAL

from hotdice.farkle._solvers.backward_induction import (
    solve_finite_horizon,
    solve_target_probabilities,
)


def test_target_probabilities_are_monotonic_in_need_farkles_and_turns():
    probabilities = solve_target_probabilities(FACEBOOK, 10, 300)  # [turns left, mode, need]
    assert np.diff(probabilities, axis=2).max() < 1e-13
    assert np.diff(probabilities, axis=1).max() < 1e-13
    assert np.diff(probabilities[:, 0, 60:], axis=0).min() >= 0


@pytest.mark.slow
def test_finite_horizon_high_score_of_two_games_matches_naive_solver():
    """Each game is one turn. The second maximizes its excess over the first, as in notebook 10."""
    rules, max_score = MINIMAL, 14_000
    margins = np.arange(-max_score, max_score + 1, 50)  # the score minus the record
    values_by_margin = solve_finite_horizon(rules, 1, np.maximum(margins, 0.0))[1, 0]
    excess_by_record = values_by_margin[margins <= 0][::-1]
    terminal_values = np.maximum.accumulate(margins[margins >= 0] + excess_by_record)
    actual = solve_finite_horizon(rules, 1, terminal_values)[1, 0, 0]

    @cache
    def compute_high_score(record):
        if record > 7000:
            return record
        turn = naive.solve_turn(rules, lambda held: max(held, record), record, True, max_score)
        return turn(6, 0)

    first_turn = naive.solve_turn(rules, compute_high_score, compute_high_score(0), True, max_score)
    assert actual == approx(first_turn(6, 0), abs=1e-5)


def test_finite_horizon_accepts_nonmonotonic_terminal_values():
    values = solve_finite_horizon(FACEBOOK, 2, 1.0 * (np.arange(40) == 10))
    last_turn = naive.solve_turn(FACEBOOK, lambda held: float(held == 500), 0.0, True, 550)
    assert values[1, 0, 0] == approx(last_turn(6, 0), abs=1e-12)
    assert round(values[1, 0, 0], 4) == 0.3225

    def get_next_value(held):
        return values[1, 0, min(held // 50, 39)]

    first_turn = naive.solve_turn(FACEBOOK, get_next_value, values[1, 1, 0], True, 30_000)
    assert values[2, 0, 0] == approx(first_turn(6, 0))
