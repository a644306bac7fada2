"""The chunked storage of the win-probability curves."""

import pytest
from support.yahtzee_cases import make_position

from hotdice.yahtzee import opponents
from hotdice.yahtzee._solvers import curves
from hotdice.yahtzee.moves import FINISHED, start
from hotdice.yahtzee.rules import Rules


@pytest.mark.slow
def test_curves_round_trip_through_chunks(monkeypatch):
    rules = Rules(boxes=("aces", "yahtzee"), upper_threshold=2, extra_bonus=7)
    monkeypatch.setattr(curves, "_CHUNK_SIZE", 7)  # no other test caches curves for these rules
    positions = start(rules), make_position("aces", yahtzee=50), make_position("yahtzee", upper=3)
    for position in positions:
        for lead in range(-60, 1, 5):
            match = opponents.Match(position, FINISHED, lead)
            expected = opponents.chance(rules, match)
            assert opponents.estimate(rules, match) == pytest.approx(expected, abs=2e-5)
