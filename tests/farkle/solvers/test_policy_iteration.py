"""Policy iteration: agreement with backward induction, and failure to converge."""

import numpy as np
import pytest
from pytest import approx
from support.farkle_cases import SMALL_RULES

from hotdice import InputError
from hotdice._cache import memoization
from hotdice.farkle import goals
from hotdice.farkle._solvers import backward_induction, policy_iteration
from hotdice.farkle._solvers.policy_iteration import solve_average_reward, solve_race
from hotdice.farkle.rules import PRESETS, Rules


@pytest.mark.parametrize("rules", [*PRESETS.values(), SMALL_RULES["board-and-penalty"]])
def test_average_reward_and_bias_match_long_horizon_totals(rules):
    totals = backward_induction.solve_expected_totals(rules, 40)
    assert totals[40] - totals[39] == approx(goals.value(rules, "average"), abs=1e-7)
    assert totals[40] - totals[40, 0] == approx(solve_average_reward(rules)[1:], abs=1e-7)


@pytest.mark.parametrize("solve", [solve_average_reward, solve_race])
def test_policy_iteration_raises_and_caches_nothing_without_convergence(solve, monkeypatch):
    rules = Rules(target=1050, floor=-150, straight=1450)
    with monkeypatch.context() as patch, memoization.bypass_cache():
        patch.setattr(policy_iteration, "_MAX_ITERATIONS", 1)
        with pytest.raises(InputError, match="did not converge: max_iterations=1, residual="):
            solve(rules)
    assert np.isfinite(solve(rules)).all()
