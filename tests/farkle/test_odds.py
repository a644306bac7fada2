"""The exact counts and probabilities of one throw."""

from fractions import Fraction
from itertools import product

import pytest

from hotdice.farkle import odds
from hotdice.farkle.rules import PRESETS

FACEBOOK, ZILCH = PRESETS["facebook"], PRESETS["zilch"]


@pytest.mark.parametrize("dice_count", range(1, 6))
def test_farkles_match_enumeration_of_ordered_throws(dice_count):
    throws_without_singles = product((2, 3, 4, 6), repeat=dice_count)
    expected = sum(max(map(throw.count, throw)) < 3 for throw in throws_without_singles)
    assert odds.farkles(FACEBOOK, dice_count) == expected


def test_odds_match_known_values():
    assert odds.farkles(FACEBOOK, 5) == 600
    assert odds.farkle(ZILCH, 6) == 0
    assert odds.hot_dice(FACEBOOK, 3) == Fraction(2**3 + 4, 216)
    assert odds.mean_score(FACEBOOK, 2) == 50
