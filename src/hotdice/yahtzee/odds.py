"""The exact probability of scoring in a box, on one roll and in a turn played for that box alone.

The joker rule does not apply here, and an upper box scores with one die of its face.

>>> from hotdice.yahtzee.rules import PRESETS
>>> one_roll(PRESETS["plain"], "yahtzee"), one_turn(PRESETS["plain"], "yahtzee")
(Fraction(1, 1296), Fraction(347897, 7558272))
"""

from dataclasses import replace
from fractions import Fraction

from hotdice.dice import throws
from hotdice.yahtzee.moves import start
from hotdice.yahtzee.rules import Rules, points
from hotdice.yahtzee.turn import Turn

__all__ = ["one_roll", "one_turn"]


def one_roll(rules: Rules, box: str) -> Fraction:
    """Return the probability that one roll of five dice scores in `box`."""
    scoring_count = sum(count for dice, count in throws(5).items() if points(rules, box, dice))
    return Fraction(scoring_count, 6**5)


def one_turn(rules: Rules, box: str) -> Fraction:
    """Return the maximum probability of scoring in `box` with three rolls."""
    one_box_rules = replace(rules, boxes=(box,))
    return Turn(one_box_rules, start(one_box_rules), lambda entry: Fraction(entry.points > 0)).value
