"""The greedy policy. test_scores.py compares its chain with the compiled solvers."""

import numpy as np
import pytest
from support.small_games import solve_game

from hotdice import InputError
from hotdice.yahtzee.small import chain
from hotdice.yahtzee.small.hands import Decision


@pytest.mark.parametrize(
    ("ties", "expected"), [("larger-earlier", [0, 1, 0, 0]), ("smaller-later", [0, 0, 1, 0])]
)
def test_choose_breaks_tie_within_tolerance(ties, expected):
    q_values = np.array([[1], [2 - 1e-12], [2], [2 - 1e-6]])
    decision = Decision(np.arange(4)[:, None], q_values, q_values.max(axis=0, keepdims=True))
    assert chain.choose(decision, np.ones((1, 1)), ties)[:, 0].tolist() == expected


def test_best_play_rejects_unknown_tie_rule():
    with pytest.raises(InputError, match="tie rule"):
        chain.best_play(*solve_game("yacht"), ties="first")
