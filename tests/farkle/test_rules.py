"""The points of each keep, and the validation of a rule set."""

from dataclasses import fields, replace

import pytest

from hotdice import InputError
from hotdice.farkle.rules import PRESETS, Rules, legal_keeps, score

FACEBOOK, ZILCH, MINIMAL, CLASSIC = map(PRESETS.get, ("facebook", "zilch", "minimal", "classic"))


def parse_dice(text):
    return tuple(map(int, text))


@pytest.mark.parametrize(
    ("rules", "throw", "keep", "points"),
    [
        (FACEBOOK, "444423", "4444", 800),
        (FACEBOOK, "433343", "3333", 600),
        (Rules(four_and_pair=750), "433343", "333344", 750),
        (Rules(three_pairs=0, scoreless_six=500), "223366", "223366", 500),
        (FACEBOOK, "11111", "11111", 3000),
        (MINIMAL, "11111", "11111", 1200),
        (MINIMAL, "222222", "222222", 400),
        (FACEBOOK, "222333", "222333", 500),
        (FACEBOOK, "654321", "123456", 1500),
        (FACEBOOK, "115522", "112255", 750),
        (ZILCH, "111111", "111111", 8000),
        (ZILCH, "111155", "111155", 2100),
        (ZILCH, "222233", "222233", 1500),
        (CLASSIC, "111", "111", 300),
        (CLASSIC, "222225", "222225", 2050),
        (CLASSIC, "222333", "222333", 2500),
        (Rules(low_straight=500), "123451", "112345", 600),
        (Rules(high_straight=750), "23456", "23456", 750),
    ],
)
def test_legal_keeps_include_highest_scoring_keep(rules, throw, keep, points):
    keeps = legal_keeps(rules, parse_dice(throw))
    assert max(keeps.items(), key=lambda item: item[1]) == (parse_dice(keep), points)


def test_legal_keeps_exclude_dice_that_do_not_score():
    assert legal_keeps(FACEBOOK, parse_dice("152344")) == {(1,): 100, (5,): 50, (1, 5): 150}
    assert score(FACEBOOK, parse_dice("433343")) == score(FACEBOOK, parse_dice("12")) == 0


def test_scoreless_six_requires_six_dice_and_no_other_score():
    assert score(ZILCH, parse_dice("223346")) == 500
    assert score(ZILCH, parse_dice("123346")) == score(ZILCH, parse_dice("22346")) == 0


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"straight": -1}, "straight"),
        ({"straight": "lots"}, "straight"),
        ({"penalty": 1.5}, "penalty"),
        ({"penalty": True}, "penalty"),
        ({"last_turn": 1}, "last_turn"),
        ({"triples": (1, 2)}, "triples"),
        ({"singles": (100, 0, 0, 0, -50, 0)}, "singles"),
        ({"four_or_more": "double"}, "doubling"),
        ({"flat_values": (1, 2, 3)}, "flat_values"),
        ({"floor": 100}, "floor"),
        ({"target": 0}, "target"),
        ({"singles": [0] * 6, "triples": [0] * 6, "straight": 0, "three_pairs": 0}, "nothing"),
    ],
)
def test_rules_error_names_cause(changes, message):
    with pytest.raises(InputError, match=message):
        replace(FACEBOOK, **changes)


def test_rules_are_hashable_and_have_help_text_and_step():
    assert {Rules(singles=[100, 0, 0, 0, 50, 0])} == {FACEBOOK}
    assert all(rule.metadata["help"] for rule in fields(Rules))
    assert (Rules(straight=1025).step, Rules(penalty=120).step) == (25, 10)
