"""The maximum expected score, by backward induction over the turns.

The state value V of a position is the expected number of points still to come under the optimal
policy. The *reward* of an entry is the points that it adds to the score, bonuses included.

    V(no open box) = 0
    V(position)    = the value of the optimal turn, with Q(entry) = reward + V(next position)

`turn.py` defines the optimal turn, and `hotdice.yahtzee.small` has this induction in readable
NumPy. Here a compiled equivalent solves the whole game once, and the values are cached on disk.

>>> from hotdice.yahtzee.rules import PRESETS
>>> round(value(PRESETS["free-joker"]), 4)
254.5896
>>> round(turn(PRESETS["free-joker"]).keep((6, 6, 6), rerolls=2), 2)
265.12
"""

from functools import lru_cache

import numpy as np

from hotdice._cache.memoization import cache_on_disk
from hotdice.yahtzee._solvers.states import Aggregation, Array, build_state_space, encode_position
from hotdice.yahtzee.moves import Position, check, start
from hotdice.yahtzee.rules import Rules
from hotdice.yahtzee.turn import Turn
lazy from hotdice.yahtzee._solvers.backward_induction import compute_state_values

__all__ = ["state_count", "turn", "value", "values_by_upper"]


@cache_on_disk
def get_value_table(rules: Rules) -> Array:
    """Return the state values as [mask, upper total], indexed by `encode_position`. The element of
    an unreachable position is NaN or meaningless."""
    space = build_state_space(rules)
    state_values = np.append(compute_state_values(space), np.nan)  # index -1 is unreachable
    return state_values[space.state_index]


@lru_cache(maxsize=4)
def _get_shared_table(rules: Rules) -> Array:
    """Return `get_value_table(rules)` from memory. Callers must not modify it."""
    return get_value_table(rules)


def value(rules: Rules, position: Position | None = None) -> float:
    """Return the state value of `position`, by default the empty scorecard: the expected points
    still to come under the optimal policy."""
    position = start(rules) if position is None else position
    check(rules, position)
    return float(_get_shared_table(rules)[encode_position(rules, position)])


def values_by_upper(rules: Rules, open: frozenset[str], yahtzee: int) -> Array:
    """Return the `value` of the boxes `open` at each upper total from 0 to the threshold. The
    element of a total that the filled boxes cannot make is meaningless."""
    mask, _ = encode_position(rules, Position(open, 0, yahtzee))
    return _get_shared_table(rules)[mask].copy()


def turn(rules: Rules, position: Position | None = None) -> Turn:
    """Return the optimal turn from `position`. Its action values are expected points to come."""
    return Turn.for_points(rules, start(rules) if position is None else position, value)


def state_count(rules: Rules) -> int:
    """Return the number of states, terminal states included. Positions share one *state* if they
    differ only in an upper total at which the bonus is already won or unreachable.

    >>> from hotdice.yahtzee.rules import Rules
    >>> state_count(Rules(boxes=("full-house", "chance")))
    4
    """
    return len(build_state_space(rules, aggregation=Aggregation.BONUS_DECIDED).upper_totals)
