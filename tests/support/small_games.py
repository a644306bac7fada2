"""Short games for the tests of `hotdice.yahtzee.small`, and their exact state values."""

from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest

from hotdice.yahtzee.moves import Position
from hotdice.yahtzee.rules import JOKERS, PRESETS, Rules
from hotdice.yahtzee.small import values
from hotdice.yahtzee.small.positions import Game
from hotdice.yahtzee.turn import Turn

FIVE_BOXES = ("threes", "sixes", "three-of-a-kind", "large-straight", "yahtzee")
SHORT_RULES = Rules(boxes=("sixes", "three-of-a-kind", "yahtzee"), upper_threshold=18)
LATE_STATE = Position(frozenset(["twos", "sixes", "full-house", "chance"]), upper=40, yahtzee=50)
GAMES = {  # the rules and the initial state
    **{joker: (Rules(boxes=FIVE_BOXES, upper_threshold=25, joker=joker), None) for joker in JOKERS},
    "yatzy": (PRESETS["yatzy"], Position(frozenset(["fours", "two-pairs", "yahtzee"]), 52)),
    "yacht": (PRESETS["yacht"], Position(frozenset(["aces", "full-house"]), 60)),
    "late": (PRESETS["forced-joker"], LATE_STATE),
    "kniffel": (PRESETS["kniffel"], LATE_STATE),
    "bonus won": (PRESETS["plain"], replace(LATE_STATE, upper=65)),
    "no points for five alike": (replace(SHORT_RULES, yahtzee=0), None),
}
parametrize_games = pytest.mark.parametrize("game_name", GAMES)


@cache
def solve_game(game_name):
    """Return the `Game` of `GAMES[game_name]` and its state values."""
    game = Game(*GAMES[game_name])
    return game, values.solve(game)


@cache
def compute_exact_value(rules, state):
    """Return the value of `state` as a fraction, by recursion and with no canonical states."""
    return Turn.for_points(rules, state, compute_exact_value).value if state.open else Fraction(0)
