"""One turn: backward induction, its truncation, and input validation."""

import pytest
from pytest import approx
from support import naive_farkle as naive
from support.farkle_cases import FACEBOOK, ZILCH, parametrize_small_rules

from hotdice import InputError
from hotdice.farkle.goals import solve
from hotdice.farkle.rules import Rules
from hotdice.farkle.turn import NEGLIGIBLE, Turn, reach


def test_turn_keeps_single_one_and_banks_450_with_one_die():
    turn = solve(FACEBOOK)
    assert (round(turn.best(5, 100), 3), round(turn.best(4, 150), 3)) == (399.831, 307.289)
    assert (turn.best(1, 450), round(turn.roll(1, 450), 3)) == (450, 333.461)


@pytest.mark.slow
@parametrize_small_rules
def test_roll_matches_naive_solver(rules):
    turn = Turn(rules, on_board=False)
    compute_expected = naive.solve_turn(rules, float, 0.0, False, 30_000)
    for dice in range(1, 7):
        for held in (0, 150, 900):
            assert turn.roll(dice, held) == approx(compute_expected(dice, held), abs=1e-8)


def test_truncation_is_negligible_and_relative_to_points_held():
    depth = reach(ZILCH) * ZILCH.step
    assert Turn(ZILCH, lambda points: 1.0 * (points >= depth)).value < NEGLIGIBLE
    added_points = [solve(ZILCH).roll(6, held) - held for held in (depth, 50 * depth)]
    assert added_points[0] == approx(added_points[1], abs=1e-6) and added_points[0] > 0
    assert solve(FACEBOOK).roll(1, 900_000) == approx(900_000 / 3 + 25)


def test_chart_and_can_bank_respect_minimum_and_forced_hot_dice():
    default, forced = solve(FACEBOOK), solve(Rules(must_roll_hot_dice=True))
    assert default.chart(1, 1000) == [(300, None)] and default.chart(6, 1000) == []
    assert default.can_bank(6, 20_000) and not forced.can_bank(6, 20_000)
    assert not default.can_bank(1, 250)
    assert Turn(FACEBOOK, lambda points: 1.0 * (points == 500), 0.0).chart(2, 550) == [(500, None)]


@pytest.mark.parametrize(("dice", "held"), [(0, 100), (7, 100), (3, -50), (3, 125)])
def test_roll_rejects_invalid_turn_state(dice, held):
    with pytest.raises(InputError):
        solve(FACEBOOK).roll(dice, held)
