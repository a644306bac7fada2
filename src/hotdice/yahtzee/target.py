"""The maximum probability of reaching a target: at least n more points.

    P(position, n) = 1 if n <= 0, and 0 if n is more than can still be scored
    P(position, n) = the value of the optimal turn, with Q(entry) = P(next position, n - reward)

With only Chance open, the probability of 25 points is a little less than one half:

>>> from hotdice.yahtzee.moves import Position
>>> from hotdice.yahtzee.rules import PRESETS
>>> round(chance(PRESETS["plain"], Position(frozenset(["chance"])), need=25), 3)
0.417
"""

from numbers import Integral

import numpy as np

from hotdice._cache.memoization import cache_on_disk
from hotdice._common.errors import InputError, format_value
from hotdice._common.validation import validate_integer
from hotdice.yahtzee._solvers.states import Array, list_all_entries
from hotdice.yahtzee.moves import FINISHED, Position, check, most_points, start, upper_totals
from hotdice.yahtzee.rules import Rules
from hotdice.yahtzee.turn import Turn
lazy from hotdice.yahtzee._solvers.minimax import MinimaxSolver

__all__ = ["chance", "chances", "maximum", "turn"]

_MAX_TARGET = 100_000  # in points
# A target is a game against a finished opponent, with a payoff of 1 for every lead from 0 up.
_TARGET_PAYOFF = np.empty(0)
_TASK = "Playing for a target"


def maximum(rules: Rules, position: Position | None = None) -> int:
    """Return an upper bound on the points still to come: the maximum of each open box, plus every
    reachable bonus. Under a forced joker, which may forbid a box, the bound may be unattainable."""
    position = start(rules) if position is None else position
    check(rules, position)
    upper_bound = sum(most_points(rules, box) for box in position.open)
    if 0 < rules.upper_threshold - position.upper <= max(upper_totals(frozenset(position.open))):
        upper_bound += rules.upper_bonus
    if position.yahtzee:
        upper_bound += len(position.open) * rules.extra_bonus
    elif "yahtzee" in position.open and rules.yahtzee:
        upper_bound += (len(position.open) - 1) * rules.extra_bonus
    return upper_bound


@cache_on_disk
def _solve_targets(rules: Rules, max_need: int, position: Position) -> Array:
    solver = MinimaxSolver(rules, position, FINISHED, range(-max_need, 1), _TARGET_PAYOFF)
    return solver.compute_initial_values(_TASK)[::-1].copy()


def chances(rules: Rules, up_to: int, position: Position | None = None) -> Array:
    """Return [n]: the maximum probability of at least n more points, for n from 0 to `up_to`."""
    position = start(rules) if position is None else position
    check(rules, position)
    return _solve_targets(rules, validate_integer("a target", up_to, 0, _MAX_TARGET), position)


@cache_on_disk
def _compute_q_values(rules: Rules, position: Position, need: int) -> Array:
    """Return [entry]: the maximum probability of reaching the target after writing it."""
    solver = MinimaxSolver(rules, position, FINISHED, range(-need, -need + 1), _TARGET_PAYOFF)
    return solver.compute_q_values(solver.solve_second_stage(_TASK), 0, position, FINISHED, -need)


def _validate_query(rules: Rules, position: Position, need: int) -> None:
    check(rules, position)
    if not isinstance(need, Integral):
        raise InputError(f"need must be an integer, not {format_value(need)}")


def turn(rules: Rules, position: Position, need: int) -> Turn:
    """Return the optimal turn from `position`. Its action values are probabilities of at least
    `need` more points."""
    _validate_query(rules, position, need)
    if not 0 < need <= maximum(rules, position):
        return Turn(rules, position, lambda entry: float(need <= 0))
    q_values = _compute_q_values(rules, position, int(need)).tolist()
    q_value_by_entry = dict(zip(list_all_entries(rules), q_values))
    return Turn(rules, position, lambda entry: q_value_by_entry[entry])


def chance(rules: Rules, position: Position, need: int) -> float:
    """Return the maximum probability of at least `need` more points from `position`."""
    _validate_query(rules, position, need)
    if not position.open:
        return float(need <= 0)
    return float(turn(rules, position, need).value)
