"""Policy evaluation: the means, covariances, extremes and distribution of a chain's score.

A *transition* of the chain is one turn. It leads from the state s to t with probability p, and has
the reward r. Its reward vector x says what it adds to each *row*: a box, a bonus, the total or a
count. Each result is one pass over the transitions, and counts only the points still to come.

>>> from hotdice.yahtzee.rules import Rules
>>> from hotdice.yahtzee.small.chain import best_play
>>> from hotdice.yahtzee.small.positions import Game
>>> from hotdice.yahtzee.small.values import solve
>>> game = Game(Rules(boxes=("aces", "chance")))
>>> chain = best_play(game, solve(game))
>>> mean, aces = means(chain), rows(game).index("aces")
>>> print(mean[game.start, aces].round(2), covariance(chain, mean)[aces, aces].round(2))
2.11 1.31
>>> lowest(chain)[0], find_median(compute_distribution(chain, 35)), highest(chain)[0]
(5, 27, 35)
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hotdice._common.errors import InputError
from hotdice._common.validation import validate_integer
from hotdice.yahtzee.moves import Entry, compute_row_points
from hotdice.yahtzee.rules import Rules
from hotdice.yahtzee.small.chain import Chain
from hotdice.yahtzee.small.hands import Array
from hotdice.yahtzee.small.positions import Game, Group

__all__ = [
    "compute_distribution",
    "covariance",
    "find_median",
    "highest",
    "lowest",
    "means",
    "reach",
    "rows",
    "transitions",
    "zeros",
]

_MAX_SCORE = 100_000  # above the highest score of any rule set
_PROBABILITY_TOLERANCE = 1e-12  # a probability this close to 1/2 is taken as 1/2


def rows(game: Game) -> list[str]:
    """Return the names of the components of a reward vector, in the order of the `row` axis."""
    return list(compute_row_points(game.rules, game.entries[0], bonus=0))


def _list_reward_vectors(rules: Rules, entry: Entry) -> list[list[int]]:
    """Return the reward vector of `entry` without the upper bonus, and then with it."""
    return [
        list(compute_row_points(rules, entry, bonus).values()) for bonus in (0, rules.upper_bonus)
    ]


def transitions(chain: Chain) -> Iterator[tuple[Group, Array, Array]]:
    """Yield each group, last turn first, with its transition probabilities p[entry, state] and its
    reward vectors x[entry, state, row]."""
    game = chain.game
    reward_vectors = np.array(  # [entry, wins_bonus, row]
        [_list_reward_vectors(game.rules, entry) for entry in game.entries], dtype=float
    )
    for group, p in zip(game.groups, chain.chances):
        yield group, p, reward_vectors[group.entries[:, None], group.wins_bonus]


def means(chain: Chain) -> Array:
    """Return m[state, row], the expected return of each row: m(s) = sum of p (x + m(t))."""
    m = np.zeros((chain.game.size, len(rows(chain.game))))
    for group, p, x in transitions(chain):
        m[group.positions] = (p[..., None] * (x + m[group.after])).sum(axis=0)
    return m


def zeros(chain: Chain) -> Array:
    """Return z[state, row], the probability that nothing more is added to each row: z(s) is the
    sum of p z(t) over the transitions with x = 0."""
    z = np.ones((chain.game.size, len(rows(chain.game))))
    for group, p, x in transitions(chain):
        z[group.positions] = (p[..., None] * (x == 0) * z[group.after]).sum(axis=0)
    return z


def reach(chain: Chain) -> Array:
    """Return P[state], the probability that a game visits each state: P(t) = sum of P(s) p."""
    reach_probabilities = np.zeros(chain.game.size)
    reach_probabilities[chain.game.start] = 1
    for group, p in zip(reversed(chain.game.groups), reversed(chain.chances)):
        flows = reach_probabilities[group.positions] * p  # [entry, state]
        np.add.at(reach_probabilities, group.after.ravel(), flows.ravel())
    return reach_probabilities


def covariance(chain: Chain, mean: Array) -> Array:
    """Return the covariance matrix [row, row] of the final rows. `mean` is `means(chain)`.

    The expected final rows, given the game so far, are a martingale. A transition changes them by
    the *martingale difference* d = x + m(t) - m(s), and a game's differences sum to its rows minus
    their means. Each has mean 0 whatever precedes it, so those of different turns are uncorrelated,
    and the matrix is the sum of P(s) p d d' over the transitions.
    """
    reach_probabilities, row_count = reach(chain), mean.shape[1]
    matrix = np.zeros((row_count, row_count))
    for group, p, x in transitions(chain):
        d = x + mean[group.after] - mean[group.positions]  # [entry, state, row]
        weighted_d = (reach_probabilities[group.positions] * p)[..., None] * d
        matrix += (weighted_d.swapaxes(1, 2) @ d).sum(axis=0)  # the product sums over the states
    return matrix


def lowest(chain: Chain, sign: int = 1) -> tuple[int, float]:
    """Return the minimum score and its probability. With `sign` = -1, return the maximum.

    L(s) is the minimum of r + L(t) over the transitions with p > 0.
    """
    min_returns, probabilities = np.zeros(chain.game.size), np.ones(chain.game.size)
    for group, p in zip(chain.game.groups, chain.chances):
        returns = np.where(p > 0, sign * group.gain + min_returns[group.after], np.inf)
        min_returns[group.positions] = returns.min(axis=0)
        is_minimal = returns == min_returns[group.positions]  # [entry, state]
        probabilities[group.positions] = (is_minimal * p * probabilities[group.after]).sum(axis=0)
    return sign * int(min_returns[chain.game.start]), float(probabilities[chain.game.start])


def highest(chain: Chain) -> tuple[int, float]:
    """Return the maximum score and its probability."""
    return lowest(chain, sign=-1)


def _shift_distributions(distributions: Array, max_reward: int) -> Array:
    """Return [i, r, n] = `distributions`[i, n - r], or 0 if n < r, for each r up to `max_reward`.

    The shifts are overlapping windows on one zero-padded copy, so they take no memory of their own.

    >>> _shift_distributions(np.array([[0.5, 0.3, 0.2]]), max_reward=2)[0].tolist()
    [[0.5, 0.3, 0.2], [0.0, 0.5, 0.3], [0.0, 0.0, 0.5]]
    """
    padded = np.pad(distributions, [(0, 0), (max_reward, 0)])
    return sliding_window_view(padded, distributions.shape[1], axis=1)[:, ::-1]


def compute_distribution(chain: Chain, max_score: int) -> Array:
    """Return [n]: the probability of a score of exactly n, for each n up to `max_score`.

    D(s, n), the probability of exactly n more points from s, is the sum of p D(t, n - r). Rewards
    are nonnegative, so the truncation at `max_score` causes no error. To save memory, D is held
    only for the states that the chain can reach, and only for two consecutive turns.
    """
    score_count = validate_integer("max_score", max_score, 0, _MAX_SCORE) + 1
    is_reachable = reach(chain) > 0
    terminal_distribution = np.eye(1, score_count)[0]  # 0 more points, with probability 1
    distributions: dict[int, Array] = defaultdict(lambda: terminal_distribution)  # by state

    # The groups of one turn are consecutive, and have one slot for each open box.
    for _, turn in groupby(zip(chain.game.groups, chain.chances), lambda pair: len(pair[0].menu)):
        next_distributions, distributions = distributions, {}
        for group, p in turn:
            is_possible = (p > 0) & is_reachable[group.positions]  # [entry, state]
            if not is_possible.any():
                continue
            # Every D(t, n - r) that the group can need.
            next_states = np.unique(group.after[is_possible])
            stacked = np.array([next_distributions[t] for t in next_states.tolist()])
            shifted = _shift_distributions(stacked, int(group.gain.max()))  # [t, r, n]
            # The sum over the transitions from one state is a vector-matrix product.
            for i in np.flatnonzero(is_reachable[group.positions]):
                entries = np.flatnonzero(is_possible[:, i])
                t = next_states.searchsorted(group.after[entries, i])  # indices of `next_states`
                r = group.gain[entries, i]
                distributions[int(group.positions[i])] = p[entries, i] @ shifted[t, r]
    return distributions[chain.game.start]


def find_median(distribution: Array) -> int:
    """Return the highest score that is reached with probability at least 1/2.

    `distribution` [n] may be truncated above the median. By Cantelli's inequality, it is enough
    that it extends to the mean plus one standard deviation.
    """
    is_past_half = distribution.cumsum() > 0.5 + _PROBABILITY_TOLERANCE
    if not is_past_half.any():
        raise InputError(
            f"the distribution ends at {len(distribution) - 1}, below its median; raise max_score"
        )
    return int(is_past_half.argmax())
