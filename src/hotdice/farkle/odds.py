"""Exact counts and probabilities for one throw of 1 to 6 dice.

>>> from hotdice.farkle.rules import PRESETS
>>> farkle(PRESETS["facebook"], 6), farkles(PRESETS["facebook"], 6)
(Fraction(5, 216), 1080)
>>> count(2, lambda throw: 1 in throw)
11
"""

from collections.abc import Callable
from fractions import Fraction

from hotdice.dice import Dice, throws
from hotdice.farkle.rules import Rules, legal_keeps, score

__all__ = ["count", "farkle", "farkles", "hot_dice", "mean_score"]


def count(dice: int, event: Callable[[Dice], object]) -> int:
    """Return how many of the 6^dice ordered throws satisfy the predicate `event`."""
    return sum(weight for throw, weight in throws(dice).items() if event(throw))


def farkles(rules: Rules, dice: int) -> int:
    """Return how many ordered throws of `dice` dice score nothing."""
    return count(dice, lambda throw: not legal_keeps(rules, throw))


def farkle(rules: Rules, dice: int) -> Fraction:
    """Return the probability that a throw of `dice` dice scores nothing."""
    return Fraction(farkles(rules, dice), 6**dice)


def hot_dice(rules: Rules, dice: int) -> Fraction:
    """Return the probability that every die scores in a throw of `dice` dice."""
    return Fraction(count(dice, lambda throw: score(rules, throw)), 6**dice)


def mean_score(rules: Rules, dice: int) -> Fraction:
    """Return the expected maximum score of one throw of `dice` dice. A farkle counts as 0."""
    weighted_sum = sum(
        weight * max(legal_keeps(rules, throw).values(), default=0)
        for throw, weight in throws(dice).items()
    )
    return Fraction(weighted_sum, 6**dice)
