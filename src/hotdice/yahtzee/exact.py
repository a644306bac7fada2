"""The maximum expected score as a fraction, by backward induction in integer arithmetic.

A turn rolls at most 15 dice, so with k turns left every value is an integer multiple of 6^(-15k).
Over the common denominator of the whole game, every mean of six values divides exactly and every
comparison is exact. The recurrence and the compiled turn are those of `solve.py`.

>>> from hotdice.yahtzee.rules import Rules
>>> value(Rules(boxes=("sixes",)))
Fraction(455, 36)
"""

from fractions import Fraction
from functools import lru_cache

import numpy as np

from hotdice._cache.memoization import cache_on_disk
from hotdice._common.tables import Table
from hotdice.yahtzee._solvers.exact import (
    compute_exact_values,
    compute_rounding_errors,
    count_suboptimal_moves,
    decode_value,
)
from hotdice.yahtzee._solvers.states import (
    Aggregation,
    Array,
    StateSpace,
    build_state_space,
    encode_position,
    split_by_turn,
)
from hotdice.yahtzee.moves import Position, check, start
from hotdice.yahtzee.rules import Rules
from hotdice.yahtzee.turn import TOLERANCE, Turn

__all__ = ["errors_by_turn", "misjudged", "turn", "value"]


@lru_cache(maxsize=2)
def _get_state_space(rules: Rules) -> StateSpace:
    """Return the states that `solve.state_count` counts."""
    return build_state_space(rules, aggregation=Aggregation.BONUS_DECIDED)


@lru_cache(maxsize=2)
@cache_on_disk
def _get_limb_table(rules: Rules) -> Array:
    """Return [state, limb]: the numerator of each state value, least significant limb first."""
    return compute_exact_values(_get_state_space(rules))


@cache_on_disk
def misjudged(rules: Rules, tolerance: float = TOLERANCE) -> Array:
    """Count the moves, over all decisions of the game, that are within `tolerance` of the maximum
    in floating point but are not optimal in exact arithmetic."""
    return np.array(count_suboptimal_moves(_get_state_space(rules), tolerance))


def value(rules: Rules, position: Position | None = None) -> Fraction:
    """Return the exact state value of `position`, by default the empty scorecard: the expected
    points still to come under the optimal policy."""
    position = start(rules) if position is None else position
    check(rules, position)
    space = _get_state_space(rules)
    state = space.state_index[encode_position(rules, position)]
    return decode_value(space, _get_limb_table(rules)[state])


def turn(rules: Rules, position: Position | None = None) -> Turn:
    """Return the optimal turn from `position`, with its action values as fractions."""
    return Turn.for_points(rules, start(rules) if position is None else position, value)


@cache_on_disk
def compute_float_errors(rules: Rules) -> Array:
    """Return [state]: the floating-point value minus the exact one. The initial state is last."""
    return compute_rounding_errors(_get_state_space(rules), _get_limb_table(rules))


def errors_by_turn(rules: Rules) -> Table:
    """Tabulate the rounding error of `solve.value`, in points. A row has a `turn`, the number of
    `states` that it can start from, and the `largest` and `mean` of their absolute errors.

    >>> from hotdice.yahtzee.rules import Rules
    >>> bool(errors_by_turn(Rules(boxes=("sixes", "chance"))).largest.max() < 1e-13)
    True
    """
    turn_errors = split_by_turn(_get_state_space(rules), abs(compute_float_errors(rules)))
    columns = {
        "turn": range(1, len(turn_errors) + 1),
        "states": [len(errors) for errors in turn_errors],
        "largest": [errors.max() for errors in turn_errors],
        "mean": [errors.mean() for errors in turn_errors],
    }
    return Table(columns, "Yahtzee: the floating-point solver's error, in points")
