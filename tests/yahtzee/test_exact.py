"""The integer solver, against brute force and closed forms."""

from fractions import Fraction

import pytest
from support import naive_yahtzee as naive
from support.yahtzee_cases import BONUS_RULES, JOKER_RULES, YATZY_RULES, generate_positions

from hotdice.dice import throws
from hotdice.yahtzee import exact
from hotdice.yahtzee.rules import Rules


@pytest.mark.slow
@pytest.mark.parametrize("rules", [JOKER_RULES, BONUS_RULES, YATZY_RULES])
def test_value_matches_brute_force(rules):
    for position in generate_positions(rules):
        assert exact.value(rules, position) == naive.compute_exact_value(rules, position)


def test_value_matches_closed_forms_and_floating_point():
    assert exact.value(Rules(boxes=("chance",))) == Fraction(70, 3)
    assert exact.value(Rules(boxes=("sixes",))) == 5 * 6 * (1 - Fraction(5, 6) ** 3)
    assert exact.turn(JOKER_RULES).value == exact.value(JOKER_RULES)
    assert 0 < abs(exact.compute_float_errors(JOKER_RULES)).max() < 1e-13


def test_misjudged_counts_suboptimal_moves_within_tolerance():
    rules = Rules(boxes=("chance",))
    turn, tolerance = exact.turn(rules), 0.3
    expected = sum(
        0 < turn.roll(roll, rerolls) - move_value <= tolerance
        for roll in throws(5)
        for rerolls in range(3)
        for move_value in turn.moves(roll, rerolls).values()
    )
    assert exact.misjudged(rules, tolerance) == expected > 0
    assert exact.misjudged(rules) == 0
