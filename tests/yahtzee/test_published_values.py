"""The full game, against published values."""

from dataclasses import replace
from fractions import Fraction

import pytest

from compendium.claims import printed
from hotdice.yahtzee import exact, odds, solve
from hotdice.yahtzee.rules import PRESETS, Rules

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("rules", "claim"),
    [
        (PRESETS["free-joker"], "verhoeff.mean"),
        (PRESETS["forced-joker"], "literature.forced-joker"),
        (PRESETS["plain"], "literature.plain"),
        (PRESETS["yatzy"], "literature.yatzy"),
        (Rules(joker="only-after-50"), "literature.palpant"),
        (replace(PRESETS["yatzy"], lone_pair_in_two_pairs=True), "literature.larsson-sjoberg"),
        (replace(PRESETS["plain"], five_alike_full_house=True), "literature.kniffel"),
    ],
)
def test_value_matches_published_digits(rules, claim):
    expected = printed(claim).rstrip(".")
    decimal_count = len(expected.partition(".")[2])
    assert f"{solve.value(rules):.{decimal_count}f}" == expected


def test_value_approximates_kelly_liese_fraction():
    """Notebook 15 checks every digit of their fraction."""
    rules = Rules(joker="upper-first-after-50")
    numerator = int(printed("literature.kelly-liese-numerator"))
    exponents = [int(printed("literature.kelly-liese-denominator", prime)) for prime in "23"]
    expected = Fraction(numerator, 2 ** exponents[0] * 3 ** exponents[1])
    assert solve.value(rules) == pytest.approx(expected, abs=1e-12)


def test_exact_value_matches_published_yacht_fraction():
    assert str(exact.value(PRESETS["yacht"])) == printed("literature.yacht-fraction")
    expected = float(printed("literature.yacht"))
    assert solve.value(PRESETS["yacht"]) == pytest.approx(expected, abs=1e-12)


def test_one_turn_matches_published_large_straight_probability():
    expected = Fraction(printed("literature.large-straight-in-one-turn"))
    assert odds.one_turn(PRESETS["yacht"], "large-straight") == expected
    one_box_rules = replace(PRESETS["yacht"], boxes=("large-straight",))
    assert exact.value(one_box_rules) == one_box_rules.large_straight * expected
