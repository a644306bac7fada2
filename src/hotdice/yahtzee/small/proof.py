"""Two results without floating point: the optimal expected score, and the minimum score.

The backward induction of `values.solve` is repeated in fixed-point numbers: integers that count a
tiny unit. Sums and maxima are then exact. Only the mean over one die is not: it is rounded down, by
less than one unit. If some numbers are each at most e too low, so are their maximum and their mean.
Each computed value is therefore a lower bound, and its error is at most one unit for each die that
can still be thrown.

>>> from fractions import Fraction
>>> from hotdice.yahtzee.rules import Rules
>>> from hotdice.yahtzee.small.positions import Game
>>> game = Game(Rules(boxes=("chance",)))
>>> lower_bounds = lower_values(game)
>>> low, high = value_range(game, lower_bounds)
>>> low <= Fraction(70, 3) <= high, high - low < 1e-13
(True, True)
>>> may_end_below(game, lower_bounds, 5), may_end_below(game, lower_bounds, 6)
(False, True)
"""

from fractions import Fraction

import numpy as np

from hotdice.yahtzee.small.hands import EMPTY_HAND, Array, Decision, solve_turn, throw_the_rest
from hotdice.yahtzee.small.positions import Game, Group

__all__ = ["lower_values", "may_end_below", "slack", "units", "value_range"]


def units(game: Game) -> int:
    """Return the scale, in units per point: a power of 2 at which six values sum within int64."""
    max_reward = max((int(group.gain.max()) for group in game.groups), default=0)
    max_sum = 6 * max_reward * len(game.position.open)
    return 2 ** (63 - max_sum.bit_length())


def slack(game: Game) -> int:
    """Return the error bound of `lower_values` in units: five dice, three times in each turn."""
    return 5 * 3 * len(game.position.open)


def _solve_turn_in_integers(
    group: Group, lower_bounds: Array, scale: int
) -> tuple[Array, list[Decision]]:
    """Apply `solve_turn` to `group` with `scale` units per point, rounding each mean down."""
    q_values = group.gain.astype(np.int64) * scale + lower_bounds[group.after]
    return solve_turn(group.menu, q_values, np.floor_divide)


def lower_values(game: Game) -> Array:
    """Return [state]: a lower bound on the state value, in `units`."""
    lower_bounds, scale = np.zeros(game.size, np.int64), units(game)
    for group in game.groups:
        lower_bounds[group.positions], _ = _solve_turn_in_integers(group, lower_bounds, scale)
    return lower_bounds


def value_range(game: Game, lower: Array) -> tuple[Fraction, Fraction]:
    """Return an interval that contains the initial state's value. `lower` is `lower_values`."""
    lower_bound, scale = int(lower[game.start]), units(game)
    return Fraction(lower_bound, scale), Fraction(lower_bound + slack(game), scale)


def _find_reachable_entries(decisions: list[Decision], error_bound: int) -> Array:
    """Return [entry, state]: whether some sequence of possibly optimal actions ends in the entry.

    An action is certainly suboptimal if its value is more than `error_bound` below the maximum.
    """
    # `throw_the_rest` propagates these weights; only whether a weight is positive matters.
    weights = np.zeros(decisions[0].of_moves.shape)  # [action, state]
    weights[EMPTY_HAND] = 1
    for decision in decisions:
        is_reachable_roll = throw_the_rest(weights) > 0  # [roll, state]
        slots, rolls, states = np.nonzero(is_reachable_roll & decision.is_best(error_bound))
        weights = np.zeros(decision.of_moves.shape)
        weights[decision.menu[slots, rolls], states] = 1
    return weights > 0


def may_end_below(game: Game, lower: Array, score: int) -> bool:
    """Return whether possibly optimal actions can end below `score`. `lower` is `lower_values`.

    False proves that no optimal policy ever ends below `score`, however it breaks ties. The search
    runs forwards, and records the minimum points with which each state can be reached. Rewards are
    nonnegative, so a state that is reached with `score` or more is pruned.
    """
    scale, error_bound = units(game), slack(game)
    min_points = np.full(game.size, score)  # [state], capped at `score`
    min_points[game.start] = 0
    for group in reversed(game.groups):
        points = min_points[group.positions]
        if (points < score).any():
            _, decisions = _solve_turn_in_integers(group, lower, scale)
            is_reachable = _find_reachable_entries(decisions, error_bound)  # [entry, state]
            next_points = points + group.gain
            np.minimum.at(min_points, group.after[is_reachable], next_points[is_reachable])
        min_points[group.positions] = score  # so that only terminal states are left at the end
    return bool(min_points.min() < score)
