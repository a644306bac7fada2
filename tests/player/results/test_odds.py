"""`odds` in both games."""

from fractions import Fraction
from pathlib import Path

from pytest import approx

from hotdice import Yahtzee


def test_farkle_odds_are_fractions(hotdice):
    rows = hotdice.run_json("farkle odds --rules facebook")["rows"]
    assert (rows[0]["dice"], rows[0]["farkle"]) == (6, "5/216")
    assert Fraction(rows[1]["farkle"]) == Fraction(600, 7776)


def test_yahtzee_odds_match_closed_forms_and_moments(hotdice):
    Path("small.toml").write_text(
        'boxes = ["sixes", "large-straight", "yahtzee"]\nupper_threshold = 18'
    )
    odds = hotdice.run_json("yahtzee odds --rules small.toml")
    sixes, straight, yahtzee = odds["rows"]
    assert Fraction(sixes["one_turn"]) == 1 - Fraction(5, 6) ** 15
    assert Fraction(straight["one_roll"]) == Fraction(240, 6**5)
    assert (straight["one_turn"], yahtzee["one_turn"]) == ("319695199/1224440064", "347897/7558272")
    moments, probabilities = Yahtzee("small.toml").expectations(), odds["yahtzees"]
    assert (odds["upper_bonus"], yahtzee["zero"]) == approx(
        (1 - moments.zero["upper-bonus"], 1 - moments.mean["yahtzee"] / 50)
    )
    mean = sum(n * probability for n, probability in enumerate(probabilities))
    variance = sum((n - mean) ** 2 * probability for n, probability in enumerate(probabilities))
    assert (sum(probabilities), probabilities[0], mean, variance) == approx(
        (1, *(moments[column]["yahtzees-rolled"] for column in ("zero", "mean", "variance")))
    )
    assert "Large Straight" in hotdice.run_text("yahtzee odds --rules small.toml")
