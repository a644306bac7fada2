"""Brute-force reference solvers of Yahtzee, for small scorecards.

They share only the scoring rules with the library. Every keep is evaluated against every outcome of
the other dice, and there is no state aggregation.
"""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import numpy as np

from hotdice.yahtzee.moves import entries, play

DENOMINATOR = 6 ** (15 * 4)  # of every exact value in a game of up to four turns


@cache
def count_next_rolls(keep):
    """Map each roll that `keep` can lead to, to its number of ordered outcomes."""
    outcomes = product(range(1, 7), repeat=5 - len(keep))
    return Counter(tuple(sorted(keep + dice)) for dice in outcomes)


@cache
def list_keeps(roll):
    return {keep for size in range(6) for keep in combinations(roll, size)}


ROLLS = sorted(count_next_rolls(()))
KEEPS = sorted(set().union(*map(list_keeps, ROLLS)), key=lambda keep: (-len(keep), keep))
# [keep, roll]
ROLL_PROBABILITIES = np.array(
    [[count_next_rolls(keep)[roll] / 6 ** (5 - len(keep)) for roll in ROLLS] for keep in KEEPS]
)
# [roll, keep]
IS_LEGAL_KEEP = np.array([[keep in list_keeps(roll) for keep in KEEPS] for roll in ROLLS])


@cache
def list_actions(rules, position):
    """Return each action as (entry, reward, next position), and the mask [roll, action] of the
    legal ones."""
    entries_by_roll = [entries(rules, position, roll) for roll in ROLLS]
    all_entries = sorted(set().union(*entries_by_roll))
    is_legal = np.array([[entry in legal for entry in all_entries] for legal in entries_by_roll])
    return [(entry, *play(rules, position, entry)) for entry in all_entries], is_legal


# Floating point


def solve_turn(rules, position, compute_q_value):
    """Return the value of the optimal turn, given `compute_q_value(reward, next_position)`."""
    actions, is_legal = list_actions(rules, position)
    q_values = [compute_q_value(reward, next_position) for _, reward, next_position in actions]
    roll_values = np.where(is_legal, q_values, -np.inf).max(axis=1)
    for _ in range(2):
        roll_values = np.where(IS_LEGAL_KEEP, ROLL_PROBABILITIES @ roll_values, -np.inf).max(axis=1)
    return float(ROLL_PROBABILITIES[KEEPS.index(())] @ roll_values)


@cache
def compute_value(rules, position):
    """Return the maximum expected sum of the remaining rewards."""
    if not position.open:
        return 0.0

    def compute_q_value(reward, next_position):
        return reward + compute_value(rules, next_position)

    return solve_turn(rules, position, compute_q_value)


@cache
def compute_target_probability(rules, position, need):
    """Return the maximum probability of at least `need` more points."""
    if need <= 0 or not position.open:
        return float(need <= 0)

    def compute_q_value(reward, next_position):
        return compute_target_probability(rules, next_position, need - reward)

    return solve_turn(rules, position, compute_q_value)


@cache
def compute_win_probability(rules, position, opponent_position, lead):
    """Return the minimax win probability of the player to move, with a tie counting half."""
    if not position.open and not opponent_position.open:
        return (1 + np.sign(lead)) / 2
    if not position.open:
        return 1 - compute_win_probability(rules, opponent_position, position, -lead)

    def compute_q_value(reward, next_position):
        return 1 - compute_win_probability(rules, opponent_position, next_position, -lead - reward)

    return solve_turn(rules, position, compute_q_value)


# Exact arithmetic. A value is a tuple of numerators over DENOMINATOR, compared lexicographically.


def compute_mean(roll_values, keep):
    total = sum(count * roll_values[roll] for roll, count in count_next_rolls(keep).items())
    quotient, remainder = divmod(total, 6 ** (5 - len(keep)))
    assert remainder == 0
    return quotient


def compute_minimum(roll_values, keep):
    return min(roll_values[roll] for roll in count_next_rolls(keep))


def solve_exact_turn(rules, position, compute_q_value, reducers):
    """Return the value of the optimal turn, given `compute_q_value(entry, reward, next_position)`.

    `reducers` has `compute_mean` or `compute_minimum` for each component of a value.
    """

    def evaluate_keeps(roll_values, keeps):
        components = [dict(zip(ROLLS, component)) for component in zip(*roll_values)]
        return {
            keep: tuple(reduce(values, keep) for reduce, values in zip(reducers, components))
            for keep in keeps
        }

    actions, is_legal = list_actions(rules, position)
    q_values = [compute_q_value(*action) for action in actions]
    roll_values = [max(q_values[action] for action in np.flatnonzero(row)) for row in is_legal]
    for _ in range(2):
        keep_values = evaluate_keeps(roll_values, KEEPS)
        roll_values = [max(keep_values[keep] for keep in list_keeps(roll)) for roll in ROLLS]
    return evaluate_keeps(roll_values, [()])[()]


@cache
def compute_numerators(rules, position, reducers):
    """Return the remaining points of the lexicographically optimal policy, under each reducer."""
    if not position.open:
        return (0,) * len(reducers)

    def compute_q_value(entry, reward, next_position):
        next_values = compute_numerators(rules, next_position, reducers)
        return tuple(reward * DENOMINATOR + value for value in next_values)

    return solve_exact_turn(rules, position, compute_q_value, reducers)


def compute_exact_value(rules, position):
    return Fraction(*compute_numerators(rules, position, (compute_mean,)), DENOMINATOR)


def evaluate_cautious_policy(rules, position):
    """Return the lexicographic maximum of (worst-case score, mean score)."""
    numerators = compute_numerators(rules, position, (compute_minimum, compute_mean))
    return tuple(Fraction(numerator, DENOMINATOR) for numerator in numerators)


def compute_extreme_variance(rules, position, sign):
    """Return the variance of the optimal policy that maximizes `sign * variance`."""

    @cache
    def compute_moments(position):
        """Return the numerators of the mean and of `sign` times the second moment."""
        if not position.open:
            return 0, 0

        def compute_q_value(entry, reward, next_position):
            next_mean, next_square = compute_moments(next_position)
            square_increment = reward * reward * DENOMINATOR + 2 * reward * next_mean
            return reward * DENOMINATOR + next_mean, next_square + sign * square_increment

        return solve_exact_turn(rules, position, compute_q_value, (compute_mean, compute_mean))

    mean, signed_square = (Fraction(moment, DENOMINATOR) for moment in compute_moments(position))
    return sign * signed_square - mean**2
