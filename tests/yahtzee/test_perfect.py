"""The fixed-point solution of a whole two-player game, against the endgame solver."""

import pytest
from support.yahtzee_cases import FOUR_BOX_RULES

from hotdice import InputError
from hotdice.yahtzee import opponents, perfect
from hotdice.yahtzee.moves import start
from hotdice.yahtzee.rules import Rules


@pytest.mark.slow
def test_solve_meets_error_bound_and_reports_regrets():
    rules = FOUR_BOX_RULES
    games = opponents.simulate(rules, "win", "average", 3)
    solution = perfect.solve(rules, [games])
    float_value = opponents.chance(rules, opponents.Match(start(rules), start(rules)))
    assert 0 < abs(solution.chance - float_value) < solution.error < 2e-7
    for game in range(3):
        assert solution.losses["win"][game] == pytest.approx(games.losses(game, 4), abs=1e-7)
    assert solution.losses["average"].sum() > solution.losses["win"].sum()
    with pytest.raises(InputError, match="too large|too many"):
        perfect.solve(Rules())
