"""The minimum and maximum scores of the optimal policy, and the score that can be guaranteed.

The extremes of the optimal policy are the ends of the support of `outcomes.distribution`. The
guarantee G is the maximin value: the recurrence of `solve.py`, with the minimum over the dice in
place of the mean.

    G(no open box) = 0
    G(position)    = the worst-case value of a turn, with Q(entry) = reward + G(next position)

>>> from hotdice.yahtzee.rules import Rules
>>> rules = Rules(boxes=("aces", "chance"))
>>> lowest(rules, "larger-earlier").score, highest(rules, "larger-earlier").score
(5, 35)
>>> guaranteed(rules)
8
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hotdice._cache.memoization import cache_on_disk
from hotdice.dice import Dice, contains, throws
from hotdice.yahtzee import strategies
from hotdice.yahtzee._solvers.states import Array, build_state_space, encode_position
from hotdice.yahtzee.moves import Position, check, start
from hotdice.yahtzee.outcomes import distribution, outcomes
from hotdice.yahtzee.rules import Rules
from hotdice.yahtzee.turn import Turn
lazy from hotdice.yahtzee._solvers.backward_induction import compute_state_values
lazy from hotdice.yahtzee._solvers.distributions import get_row_increments
lazy from hotdice.yahtzee._solvers.lexicographic import evaluate_maximin_policy

__all__ = [
    "Caution",
    "Extreme",
    "cautious",
    "earliest_turns",
    "guaranteed",
    "highest",
    "lowest",
    "route",
]


class Extreme(NamedTuple):
    """A final `score` and its probability, `chance`."""

    score: int
    chance: float


class Caution(NamedTuple):
    """A policy's worst-case score, `guaranteed`, and its `mean` score."""

    guaranteed: int
    mean: float


def lowest(rules: Rules, ties: str, position: Position | None = None) -> Extreme:
    """Return the minimum score of the optimal policy with the tie rule `ties`. Given a `position`,
    count only the points still to come."""
    probabilities = distribution(rules, ties, position=position)
    score = int(np.flatnonzero(probabilities)[0])
    return Extreme(score, float(probabilities[score]))


def highest(rules: Rules, ties: str, position: Position | None = None) -> Extreme:
    """Return the maximum score of the optimal policy with the tie rule `ties`. Given a `position`,
    count only the points still to come."""
    probabilities = distribution(rules, ties, position=position)
    return Extreme(len(probabilities) - 1, float(probabilities[-1]))


def earliest_turns(rules: Rules, ties: str) -> dict[str, tuple[int | None, int | None]]:
    """Return for each box the first turn in which the optimal policy can score in it, and the first
    in which it can write a zero there. Turns count from 1, and None means never."""
    result = outcomes(rules, ties)

    def find_first_turn(box: str, is_zero: bool) -> int | None:
        is_match = [entry.box == box and (entry.points == 0) == is_zero for entry in result.entries]
        turns = np.flatnonzero(result.entry_chance[:, is_match].any(axis=1))
        return int(turns[0]) + 1 if len(turns) else None

    return {
        box: (find_first_turn(box, is_zero=False), find_first_turn(box, is_zero=True))
        for box in rules.boxes
    }


def route(turn: Turn, final: Dice, ties: str) -> list[tuple[Dice, Dice]] | None:
    """Return a first and a second roll, each with its optimal keep, that can lead to the roll
    `final`. Return None if `final` is unreachable with the tie rule `ties`."""
    first_roll_by_keep = {strategies.move(turn, roll, 2, ties): roll for roll in throws(5)}
    for second_roll in throws(5):
        second_keep = strategies.move(turn, second_roll, 1, ties)
        if not contains(final, second_keep):
            continue
        for first_keep, first_roll in first_roll_by_keep.items():
            if contains(second_roll, first_keep):
                return [(first_roll, first_keep), (second_roll, second_keep)]
    return None


@lru_cache(maxsize=2)
@cache_on_disk
def _get_guarantee_table(rules: Rules) -> Array:
    """Return G as [mask, upper total], indexed by `encode_position`."""
    space = build_state_space(rules)
    return compute_state_values(space, worst_case=True).astype(np.int32)[space.state_index]


def guaranteed(rules: Rules, position: Position | None = None) -> int:
    """Return the maximin value of `position`: the maximum number of points still to come that a
    player can secure against every sequence of dice.

    >>> from hotdice.yahtzee.moves import Position
    >>> from hotdice.yahtzee.rules import Rules
    >>> guaranteed(Rules(boxes=("aces", "chance")), Position(frozenset(["chance"])))
    5
    """
    position = start(rules) if position is None else position
    check(rules, position)
    return int(_get_guarantee_table(rules)[encode_position(rules, position)])


@cache_on_disk
def _evaluate_cautious_policy(rules: Rules) -> Array:
    return evaluate_maximin_policy(build_state_space(rules), get_row_increments(rules, "total"))


def cautious(rules: Rules) -> Caution:
    """Return the guarantee and the mean score of the cautious policy, which is lexicographic: at
    every decision it maximizes the guarantee, and among those moves the mean.

    >>> from hotdice.yahtzee.rules import Rules
    >>> round(cautious(Rules(boxes=("chance",))).mean, 2)
    19.93
    """
    guarantee, mean = _evaluate_cautious_policy(rules)
    return Caution(int(guarantee), float(mean))
