"""The number of ties and their effect, against recursion in exact arithmetic."""

from fractions import Fraction
from functools import cache

import pytest
from support import naive_yahtzee as naive

from compendium import claims
from hotdice import InputError
from hotdice.dice import throws
from hotdice.yahtzee import exact, outcomes, solve, strategies, ties
from hotdice.yahtzee.moves import compute_row_points, start
from hotdice.yahtzee.rules import Rules

# Both rule sets have tied moves.
TWO_BOX_RULES = Rules(boxes=("full-house", "yahtzee"))
THREE_BOX_RULES = Rules(boxes=("sixes", "three-of-a-kind", "yahtzee"), upper_threshold=18)


def get_row_increment(rules, row, entry, reward):
    upper_bonus = reward - entry.points - entry.extra_bonus
    return compute_row_points(rules, entry, upper_bonus)[row]


def compute_extreme_zero_probability(rules, row, sign):
    """Maximize (mean, sign * P(row = 0)) lexicographically, and return that probability."""

    @cache
    def compute_values(position):
        if not position.open:
            return 0, sign * naive.DENOMINATOR

        def compute_q_value(entry, reward, next_position):
            next_mean, next_probability = compute_values(next_position)
            increment = get_row_increment(rules, row, entry, reward)
            return reward * naive.DENOMINATOR + next_mean, 0 if increment else next_probability

        return naive.solve_exact_turn(rules, position, compute_q_value, (naive.compute_mean,) * 2)

    return sign * compute_values(start(rules))[1] / naive.DENOMINATOR


def compute_extreme_covariance(rules, row, sign):
    """Maximize (mean, sign * E[row * total]) lexicographically, and return that covariance."""

    @cache
    def compute_moments(position):
        """Return the numerators of E[total], sign * E[row * total] and E[row]."""
        if not position.open:
            return 0, 0, 0

        def compute_q_value(entry, reward, next_position):
            total_mean, product_mean, row_mean = compute_moments(next_position)
            increment = get_row_increment(rules, row, entry, reward)
            product_increment = (
                increment * reward * naive.DENOMINATOR + increment * total_mean + reward * row_mean
            )
            return (
                reward * naive.DENOMINATOR + total_mean,
                product_mean + sign * product_increment,
                increment * naive.DENOMINATOR + row_mean,
            )

        return naive.solve_exact_turn(rules, position, compute_q_value, (naive.compute_mean,) * 3)

    total_mean, product_mean, row_mean = (
        Fraction(numerator, naive.DENOMINATOR) for numerator in compute_moments(start(rules))
    )
    return sign * product_mean - total_mean * row_mean


@pytest.mark.slow
def test_variance_range_matches_brute_force():
    rules = Rules(boxes=("three-of-a-kind", "four-of-a-kind", "yahtzee"))
    minimum, maximum = (
        float(naive.compute_extreme_variance(rules, start(rules), sign)) for sign in (-1, 1)
    )
    assert maximum - minimum > 1e-3
    assert ties.variance_range(rules) == pytest.approx([minimum, maximum], 1e-12)
    for tie_rule in strategies.TIE_RULES:
        result = outcomes.outcomes(rules, tie_rule)
        assert minimum - 1e-9 < result.variance[result.rows.index("total")] < maximum + 1e-9


@pytest.mark.slow
@pytest.mark.parametrize("row", ["three-of-a-kind", "upper-bonus", "extra-bonus"])
def test_zero_range_matches_brute_force(row):
    rules = THREE_BOX_RULES
    minimum, maximum = (compute_extreme_zero_probability(rules, row, sign) for sign in (-1, 1))
    assert ties.zero_range(rules, row) == pytest.approx([minimum, maximum], rel=1e-13)
    assert maximum - minimum > 1e-5 or row != "three-of-a-kind"


@pytest.mark.slow
def test_covariance_range_matches_brute_force():
    rules, row = THREE_BOX_RULES, "three-of-a-kind"
    minimum, maximum = (compute_extreme_covariance(rules, row, sign) for sign in (-1, 1))
    assert ties.covariance_range(rules, (row,)) == pytest.approx([minimum, maximum], rel=1e-12)
    assert maximum - minimum > 1e-3

    # Here ties also change the row's mean, so the bounds need not be attained.
    rules, row = Rules(boxes=("three-of-a-kind",)), "yahtzees-rolled"
    lower_bound, upper_bound = ties.covariance_range(rules, (row,))
    minimum, maximum = (compute_extreme_covariance(rules, row, sign) for sign in (-1, 1))
    assert lower_bound - 1e-12 <= minimum <= maximum <= upper_bound + 1e-12


@pytest.mark.slow
def test_zero_range_excludes_verhoeff_extra_bonus_rate():
    table_claims = claims.entry("verhoeff.table").claims
    (claim,) = (claim for claim in table_claims if claim.cell == "Extra Yahtzee Bonus, % zero")
    minimum, maximum = ties.zero_range(Rules(), "extra-bonus")
    for tie_rule in strategies.TIE_RULES:
        result = outcomes.outcomes(Rules(), tie_rule)
        assert minimum - 1e-12 < result.zero[result.rows.index("extra-bonus")] < maximum + 1e-12
    assert 100 * maximum < float(claim.printed) and not claim.matches(100 * maximum)


def test_count_tied_rolls_matches_exact_ties():
    turn = exact.turn(TWO_BOX_RULES)
    expected = [
        sum(
            [*turn.moves(roll, rerolls).values()].count(turn.roll(roll, rerolls)) > 1
            for roll in throws(5)
        )
        for rerolls in range(3)
    ]
    assert sum(expected) > 0
    assert ties.count_tied_rolls(TWO_BOX_RULES)[-1].tolist() == expected


def test_by_turn_partitions_states_by_turn():
    rules = TWO_BOX_RULES
    table, turn = ties.by_turn(rules), exact.turn(rules)
    for rerolls, column in enumerate(["box", "second_keep", "first_keep"]):
        values_by_roll = [[*turn.moves(roll, rerolls).values()] for roll in throws(5)]
        assert table[column][0] == sum(values.count(max(values)) > 1 for values in values_by_roll)
    # After one turn, Full House is filled, or Yahtzee with 0 or 50. There are two terminal states.
    assert table.states.tolist() == exact.errors_by_turn(rules).states.tolist() == [1, 3]
    assert solve.state_count(rules) == 6
    error = abs(Fraction(solve.value(rules)) - exact.value(rules))
    assert exact.errors_by_turn(rules).largest[0] == float(error)


def test_tie_rules_select_first_and_last_tied_pair():
    turn, roll = solve.turn(Rules(boxes=("yahtzee",))), (1, 1, 2, 2, 3)
    keep_values = turn.keeps(roll, 2)
    max_value = max(keep_values.values())
    tied_keeps = [keep for keep, value in keep_values.items() if max_value - value < 1e-10]
    assert tied_keeps == [(1, 1), (2, 2)]
    assert [strategies.move(turn, roll, 2, rule) for rule in strategies.TIE_RULES] == tied_keeps


@pytest.mark.parametrize(
    "query",
    [ties.zero_range, lambda rules, row: outcomes.distribution(rules, "smaller-later", row)],
)
def test_row_queries_reject_unknown_row(query):
    with pytest.raises(InputError, match="there is no row .*aces.*the rows are sixes"):
        query(THREE_BOX_RULES, "aces")
