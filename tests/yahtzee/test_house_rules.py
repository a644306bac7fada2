"""Seeded random rule sets, against the brute-force solver."""

from random import Random

import pytest
from pytest import approx
from support import naive_yahtzee as naive

from hotdice import Yahtzee
from hotdice.yahtzee.moves import start
from hotdice.yahtzee.rules import BOXES, JOKERS, UPPER, Rules
from hotdice.yahtzee.small import values as small_values
from hotdice.yahtzee.small.positions import Game
from hotdice.yahtzee.turn import Turn


def sample_rules(seed):
    rng, lower_boxes = Random(seed), [box for box in BOXES[6:] if box != "full-house"]
    return Rules(
        boxes=(
            rng.choice(UPPER),
            "full-house",
            rng.choice(lower_boxes) if seed % 3 == 0 else "yahtzee",
        ),
        upper_bonus=rng.choice([0, 35]),
        upper_threshold=rng.choice([3, 10]),
        full_house=rng.choice([0, 25]),
        extra_bonus=rng.choice([0, 100]),
        joker=JOKERS[seed % len(JOKERS)],
        five_alike_full_house=seed % 4 > 0,
        full_house_adds_dice=rng.choice([False, True]),
        matching_dice_only=rng.choice([False, True]),
        fixed_straights=rng.choice([False, True]),
        four_alike_two_pairs=rng.choice([False, True]),
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_solvers_match_brute_force_on_random_rules(seed):
    rules = sample_rules(seed)
    game, expected = Yahtzee(rules), naive.compute_exact_value(rules, start(rules))
    assert game.solve(exact=True).fraction == expected
    assert [game.solve().value, game.distribution().mean] == approx([expected] * 2, rel=1e-12)
    expected_probability = naive.compute_target_probability(rules, start(rules), 60)
    assert game.solve(target=60).value == approx(expected_probability, rel=1e-12)


def test_four_alike_two_pairs_gives_same_value_in_every_solver():
    game = Yahtzee("yatzy", boxes=["two-pairs"], four_alike_two_pairs=True)
    position = start(game.rules)
    expected = naive.compute_exact_value(game.rules, position)
    assert float(expected) == approx(12.543598, abs=5e-7)
    assert game.solve(exact=True).fraction == expected
    small_game = Game(game.rules)
    values = [
        game.solve().value,
        game.distribution().mean,
        small_values.solve(small_game)[small_game.start],
        Turn(game.rules, position, lambda entry: entry.points).value,
    ]
    assert values == approx([expected] * len(values), rel=1e-12)
