"""The maximin policy and the routes to a roll. `test_outcomes.py` covers the extreme scores."""

import pytest
from support import naive_yahtzee as naive
from support.yahtzee_cases import BONUS_RULES, FORCED_RULES, JOKER_RULES, generate_positions

from hotdice.dice import contains, throws
from hotdice.yahtzee import extremes, solve, strategies
from hotdice.yahtzee.moves import start
from hotdice.yahtzee.rules import PRESETS, Rules


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules", [JOKER_RULES, FORCED_RULES, BONUS_RULES, Rules(boxes=("aces", "twos", "chance"))]
)
def test_cautious_and_guaranteed_match_brute_force(rules):
    expected = naive.evaluate_cautious_policy(rules, start(rules))
    assert extremes.cautious(rules) == pytest.approx(expected, 1e-13)
    for position in generate_positions(rules):
        expected_guarantee, _ = naive.evaluate_cautious_policy(rules, position)
        assert extremes.guaranteed(rules, position) == expected_guarantee


@pytest.mark.slow
def test_guaranteed_is_18_in_full_game():
    assert extremes.guaranteed(PRESETS["free-joker"]) == 18


def test_route_exists_only_for_reachable_final_rolls():
    turn, ties = solve.turn(Rules(boxes=("small-straight", "sixes"))), "larger-earlier"
    final_roll_probabilities = strategies.final_rolls(turn, ties)
    assert sum(final_roll_probabilities.values()) == 1
    for final_roll in [*throws(5)][::25]:
        route = extremes.route(turn, final_roll, ties)
        assert (route is not None) == (final_roll in final_roll_probabilities)
        if route:
            (first_roll, first_keep), (second_roll, second_keep) = route
            assert first_keep == strategies.move(turn, first_roll, 2, ties)
            assert second_keep == strategies.move(turn, second_roll, 1, ties)
            assert contains(second_roll, first_keep) and contains(final_roll, second_keep)
