"""The points of five dice in each box, and the validation of a rule set."""

from dataclasses import fields, replace

import pytest

from hotdice import InputError
from hotdice.dice import throws
from hotdice.yahtzee.moves import (
    start,
)
from hotdice.yahtzee.rules import PRESETS, Rules, points

FREE, FORCED, PLAIN, YATZY, YACHT, KNIFFEL = PRESETS.values()
FOUR_ALIKE_YATZY = replace(YATZY, four_alike_two_pairs=True)


def parse_dice(text):
    return tuple(sorted(map(int, text)))


@pytest.mark.parametrize(
    ("rules", "box", "roll", "expected"),
    [
        (FREE, "small-straight", "12334", 30),
        (FREE, "small-straight", "12346", 30),
        (FREE, "small-straight", "23456", 30),
        (FREE, "small-straight", "12356", 0),
        (FREE, "large-straight", "12345", 40),
        (FREE, "three-of-a-kind", "33345", 18),
        (FREE, "four-of-a-kind", "33345", 0),
        (FREE, "full-house", "22333", 25),
        (FREE, "full-house", "23333", 0),
        (FREE, "fives", "15556", 15),
        (FREE, "chance", "15556", 22),
        (YATZY, "three-of-a-kind", "33345", 9),
        (YATZY, "four-of-a-kind", "33333", 12),
        (YATZY, "one-pair", "22555", 10),
        (YATZY, "two-pairs", "22555", 14),
        (YATZY, "two-pairs", "12245", 0),
        (YATZY, "two-pairs", "66666", 0),
        (YATZY, "full-house", "22555", 19),
        (YATZY, "full-house", "55555", 0),
        (YATZY, "small-straight", "12345", 15),
        (YATZY, "small-straight", "23456", 0),
        (YATZY, "large-straight", "23456", 20),
        (YATZY, "yahtzee", "11111", 50),
        (replace(YATZY, lone_pair_in_two_pairs=True), "two-pairs", "12245", 4),
        (replace(YATZY, lone_pair_in_two_pairs=True), "two-pairs", "44445", 8),
        (FOUR_ALIKE_YATZY, "two-pairs", "44445", 16),
        (FOUR_ALIKE_YATZY, "two-pairs", "66666", 24),
        (FOUR_ALIKE_YATZY, "two-pairs", "22555", 14),
        (FOUR_ALIKE_YATZY, "two-pairs", "12555", 0),
        (replace(FOUR_ALIKE_YATZY, lone_pair_in_two_pairs=True), "two-pairs", "44445", 16),
        (replace(FOUR_ALIKE_YATZY, lone_pair_in_two_pairs=True), "two-pairs", "12555", 10),
        (YACHT, "full-house", "55555", 25),
        (YACHT, "four-of-a-kind", "25555", 22),
        (YACHT, "small-straight", "23456", 15),
        (replace(PLAIN, five_alike_full_house=True), "full-house", "11111", 25),
        (replace(FREE, full_house=30), "full-house", "22333", 30),
    ],
)
def test_points_match_examples(rules, box, roll, expected):
    assert points(rules, box, parse_dice(roll)) == expected


@pytest.mark.parametrize(
    ("rules", "box", "count"),
    [
        (FREE, "three-of-a-kind", 6 * (10 * 25 + 5 * 5 + 1)),
        (FREE, "four-of-a-kind", 6 * (5 * 5 + 1)),
        (FREE, "full-house", 6 * 5 * 10),
        (FREE, "small-straight", 1200),
        (FREE, "large-straight", 2 * 120),
        (FREE, "yahtzee", 6),
        (YATZY, "one-pair", 6**5 - 720),
        (YATZY, "two-pairs", 15 * 4 * 30 + 6 * 5 * 10),
        (FOUR_ALIKE_YATZY, "two-pairs", 15 * 4 * 30 + 6 * 5 * 10 + 6 * (5 * 5 + 1)),
        (YATZY, "small-straight", 120),
    ],
)
def test_points_are_positive_for_known_number_of_throws(rules, box, count):
    assert sum(weight for roll, weight in throws(5).items() if points(rules, box, roll)) == count


@pytest.mark.parametrize(
    "changes",
    [
        {"upper_bonus": -1},
        {"upper_bonus": "35"},
        {"upper_bonus": True},
        {"extra_bonus": 1001},
        {"full_house": 2.5},
        {"upper_threshold": 0},
        {"upper_threshold": 106},
        {"joker": "wild"},
        {"fixed_straights": 1},
        {"boxes": ()},
        {"boxes": "aces"},
        {"boxes": ("aces", "sevens")},
        {"boxes": ("aces", "aces")},
    ],
)
def test_rules_error_names_invalid_field(changes):
    with pytest.raises(InputError, match=next(iter(changes))):
        Rules(**changes)


def test_rules_and_position_put_boxes_in_scorecard_order():
    assert Rules(boxes=["chance", "aces"]) == Rules(boxes=("aces", "chance"))
    assert repr(start(FREE)).startswith(f"Position(open={list(FREE.boxes)}")


def test_rules_fields_have_help_text():
    assert all(0 < len(rule.metadata["help"]) < 99 for rule in fields(Rules))
