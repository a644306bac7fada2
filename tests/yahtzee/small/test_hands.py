"""The steps that go one die at a time, against sums and maxima over whole keeps."""

import numpy as np
import pytest

from hotdice.dice import keeps
from hotdice.yahtzee.moves import rolls_after
from hotdice.yahtzee.small import hands
from hotdice.yahtzee.small.hands import HANDS, NUMBER, ROLLS


def test_best_keep_maximizes_over_all_keeps():
    q_values = np.random.default_rng(1).random((len(HANDS), 1))
    expected = [max(q_values[NUMBER[keep], 0] for keep in keeps(roll)) for roll in ROLLS]
    assert hands.best_keep(q_values)[:, 0].tolist() == expected


def test_average_and_throw_the_rest_apply_transition_matrix():
    matrix = np.array([[rolls_after(keep).get(roll, 0) for roll in ROLLS] for keep in HANDS], float)
    assert hands.average(np.eye(len(ROLLS))) == pytest.approx(matrix, abs=1e-15)
    assert hands.throw_the_rest(np.eye(len(HANDS))) == pytest.approx(matrix.T, abs=1e-15)
