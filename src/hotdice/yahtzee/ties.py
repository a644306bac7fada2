"""Ties between optimal moves: their number, and their effect on other statistics.

Every way of breaking ties gives an optimal policy, with the same state values V. The minimum and
maximum of another statistic W come from lexicographic optimization: a second backward induction
for W, over only the tied moves.

    variance       Q(entry) = (reward + V(next) - V(state))^2 + W(next);    W(terminal) = 0
    covariance     the same, with one of the two factors counting only the selected rows
    zero in a row  Q(entry) = 0 if it adds to the row, and else W(next);    W(terminal) = 1

Ties are detected in floating point. Where `exact.misjudged` is 0, they are exactly the true ties.

>>> from hotdice.yahtzee.rules import Rules
>>> variance_range(Rules(boxes=("three-of-a-kind",))).round(2).tolist()
[107.89, 108.54]
"""

import numpy as np

from hotdice._cache.memoization import cache_on_disk
from hotdice._common.errors import InputError, format_value
from hotdice._common.tables import Table
from hotdice.yahtzee._solvers.hands import ROLL_COUNT
from hotdice.yahtzee._solvers.states import Aggregation, Array, build_state_space, split_by_turn
from hotdice.yahtzee.rules import Rules
from hotdice.yahtzee.turn import TOLERANCE
lazy from hotdice.yahtzee._solvers.distributions import get_row_increments
lazy from hotdice.yahtzee._solvers.lexicographic import (
    compute_covariance_range,
    compute_variance_range,
    compute_zero_range,
    count_ties,
)

__all__ = ["by_turn", "covariance_range", "variance_range", "zero_range"]


@cache_on_disk
def count_tied_rolls(rules: Rules, tolerance: float = TOLERANCE) -> Array:
    """Return [state, rerolls left]: the number of rolls that have a second move within `tolerance`
    of the maximum."""
    return count_ties(build_state_space(rules, aggregation=Aggregation.BONUS_DECIDED), tolerance)


def by_turn(rules: Rules, tolerance: float = TOLERANCE) -> Table:
    """Tabulate the decisions that have a second move within `tolerance` of the maximum.

    A decision is a state, a roll and a number of rerolls left. A row has a `turn`, its numbers of
    `states` and `decisions`, and the numbers of ties at the `first_keep`, at the `second_keep` and
    at the choice of a `box`.

    >>> from hotdice.yahtzee.rules import Rules
    >>> table = by_turn(Rules(boxes=("yahtzee",)))
    >>> table.decisions.tolist(), table.first_keep.tolist(), table.box.tolist()
    ([756], [66], [0])
    """
    space = build_state_space(rules, aggregation=Aggregation.BONUS_DECIDED)
    counts_by_turn = split_by_turn(space, count_tied_rolls(rules, tolerance))
    columns = {
        "turn": list(range(1, len(counts_by_turn) + 1)),
        "states": [len(counts) for counts in counts_by_turn],
        "decisions": [counts.size * ROLL_COUNT for counts in counts_by_turn],
    }
    for rerolls, column in [(2, "first_keep"), (1, "second_keep"), (0, "box")]:
        columns[column] = [int(counts[:, rerolls].sum()) for counts in counts_by_turn]
    return Table(columns, "Yahtzee: decisions with more than one best move")


@cache_on_disk
def variance_range(rules: Rules) -> Array:
    """Return the minimum and maximum variance of the final score over all optimal policies."""
    return compute_variance_range(build_state_space(rules), get_row_increments(rules, "total"))


@cache_on_disk
def covariance_range(rules: Rules, rows: tuple[str, ...]) -> Array:
    """Return a lower and an upper bound, over all optimal policies, on the covariance of the final
    score with the sum of some `rows` of `Yahtzee.expectations`. If no tie changes the mean of that
    sum, both bounds are attained.

    >>> from hotdice.yahtzee.rules import Rules
    >>> covariance_range(Rules(boxes=("three-of-a-kind",)), ("three-of-a-kind",)).round(2).tolist()
    [107.89, 108.54]
    """
    if not isinstance(rows, tuple | list) or not rows:
        raise InputError(f"rows must be a non-empty tuple of row names, not {format_value(rows)}")
    increments = np.sum([get_row_increments(rules, row) for row in rows], axis=0)
    return compute_covariance_range(build_state_space(rules), increments)


@cache_on_disk
def zero_range(rules: Rules, row: str) -> Array:
    """Return the minimum and maximum probability that a `row` of `Yahtzee.expectations` ends at
    zero, over all optimal policies, including stochastic and history-dependent ones.

    >>> from hotdice.yahtzee.rules import Rules
    >>> zero_range(Rules(boxes=("three-of-a-kind",)), "three-of-a-kind").round(3).tolist()
    [0.285, 0.288]
    """
    return compute_zero_range(build_state_space(rules), get_row_increments(rules, row))
