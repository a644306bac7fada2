"""The definitions of the goals, and the myopic goal "turn"."""

from fractions import Fraction

import pytest
from support import naive_yahtzee as naive
from support.yahtzee_cases import make_position

from hotdice.yahtzee.goals import GOALS, Aim
from hotdice.yahtzee.moves import FINISHED, Keep, legal_moves, start
from hotdice.yahtzee.rules import PRESETS


def test_turn_goal_maximizes_immediate_reward():
    rules, goal = PRESETS["forced-joker"], GOALS["turn"]
    turn = goal.solver(rules, start(rules), Aim())
    moves = legal_moves(rules, start(rules), (4, 4, 4, 5, 5), 1)
    best_move = max(moves, key=lambda move: turn.worth(move, 1))
    assert (best_move.box, turn.worth(best_move, 1)) == ("full-house", 25)
    assert turn.worth(Keep("444"), 1) == pytest.approx(745 / 36, 1e-15)

    def compute_q_value(entry, reward, next_position):
        return (reward * naive.DENOMINATOR,)

    position = make_position("sixes", "chance", upper=45, yahtzee=50)  # both bonuses are reachable
    (numerator,) = naive.solve_exact_turn(rules, position, compute_q_value, [naive.compute_mean])
    expected = Fraction(numerator, naive.DENOMINATOR)
    assert goal.fraction(rules, position) == expected
    assert goal.value(rules, position, Aim()) == float(expected)
    assert goal.value(rules, FINISHED, Aim()) == 0


def test_goal_flags_match_reads():
    for goal in GOALS.values():
        flags = goal.has_target, goal.has_opponent, goal.needs_score
        assert flags == tuple(key in goal.reads for key in ("target", "opponent", "score"))
