"""The scores of the optimal policy: the moments of every row, and the final score's distribution.

Both are propagated forward along the policy's Markov chain, one turn at a time. Let X be the vector
of the scorecard's rows so far, P(s) the reach probability of state s, and E[X; s] the expectation
of X times the indicator of reaching s. A transition from s to t with probability p that adds x to
the rows, and a reward to the score, contributes:

    E[X; t]                += p * (E[X; s] + x P(s))
    E[X X^T]               += p * (E[X; s] x^T + x E[X; s]^T + x x^T P(s))
    P(score n + reward; t) += p * P(score n; s)

>>> from hotdice.yahtzee.rules import Rules
>>> result = outcomes(Rules(boxes=("chance",)), "larger-earlier")
>>> round(float(result.mean[result.rows.index("chance")]), 2)
23.33
"""

from dataclasses import dataclass

import numpy as np

from hotdice._cache.memoization import cache_on_disk
from hotdice._common.tables import compute_correlation
from hotdice.yahtzee._solvers.states import Array, list_all_entries
from hotdice.yahtzee.moves import (
    Entry,
    Position,
    check,
    compute_row_points,
    is_last_tie_selected,
    start,
)
from hotdice.yahtzee.rules import Rules
lazy from hotdice.yahtzee._solvers.distributions import (
    compute_distribution_with_zero,
    compute_five_alike_distribution,
    compute_moments,
    compute_optimal_distribution,
)

__all__ = ["Outcomes", "distribution", "outcomes", "yahtzees"]

_COVARIANCE_TOLERANCE = 1e-12  # relative to E[X] E[Y]; a smaller covariance is cancellation error


@dataclass(frozen=True)
class Outcomes:
    """The rows of a finished scorecard as random variables. `mean`, `covariance` and `zero`, the
    probability that a row ends at zero, are in the order of `rows`. `entry_chance[turn, i]` is the
    probability of writing `entries[i]` in that turn, counted from 0."""

    rows: tuple[str, ...]
    mean: Array
    covariance: Array
    zero: Array
    entries: tuple[Entry, ...]
    entry_chance: Array

    @property
    def variance(self) -> Array:
        """The variance of each row."""
        return self.covariance.diagonal()

    @property
    def correlation(self) -> Array:
        """The correlation matrix of the rows; NaN for a constant row."""
        return compute_correlation(self.covariance)


@cache_on_disk
def _get_moments(rules: Rules, ties: str, position: Position) -> Array:
    return compute_moments(rules, ties, position)


def outcomes(rules: Rules, ties: str, position: Position | None = None) -> Outcomes:
    """Return the moments of the rows under the optimal policy with the tie rule `ties`. Given a
    `position`, count only the points still to come."""
    position = start(rules) if position is None else position
    check(rules, position)
    moments, entries = _get_moments(rules, ties, position), list_all_entries(rules)
    noise_bound = _COVARIANCE_TOLERANCE * np.outer(moments["mean"], moments["mean"])
    return Outcomes(
        rows=tuple(compute_row_points(rules, entries[0], 0)),
        mean=moments["mean"],
        covariance=np.where(abs(moments["covariance"]) > noise_bound, moments["covariance"], 0.0),
        zero=moments["zero"],
        entries=tuple(entries),
        entry_chance=moments["entry_chance"],
    )


@cache_on_disk
def _get_distribution(rules: Rules, ties: str, zero_in: str | None, position: Position) -> Array:
    if zero_in is None:
        return compute_optimal_distribution(rules, ties, position)
    return compute_distribution_with_zero(rules, ties, position, zero_in)


def distribution(
    rules: Rules, ties: str, zero_in: str | None = None, position: Position | None = None
) -> Array:
    """Return [n]: the probability of a final score of n, up to the optimal policy's maximum.

    Given a row `zero_in`, return the joint probability of that score and a zero in that row. Given
    a `position`, count only the points still to come.

    >>> from hotdice.yahtzee.rules import Rules
    >>> rules = Rules(boxes=("yahtzee", "chance"))
    >>> round(float(distribution(rules, "larger-earlier", zero_in="yahtzee").sum()), 2)
    0.94
    """
    position = start(rules) if position is None else position
    check(rules, position)
    is_last_tie_selected(ties)  # validates `ties` before it is hashed
    return _get_distribution(rules, ties, zero_in, position)


@cache_on_disk
def yahtzees(rules: Rules, ties: str) -> Array:
    """Return [n]: the probability that n turns of a game end with five alike, in any box."""
    return compute_five_alike_distribution(rules, ties)
