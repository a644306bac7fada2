"""The legal actions, their rewards and next states, and the validation of each."""

from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from hotdice import InputError
from hotdice._common.goal import TIE_TOLERANCE
from hotdice.dice import throws
from hotdice.yahtzee.moves import (
    FINISHED,
    TOLERANCE,
    Entry,
    Keep,
    Position,
    check,
    entries,
    legal_moves,
    most_points,
    play,
    start,
)
from hotdice.yahtzee.rules import JOKERS, LOWER, PRESETS, UPPER, Rules

FREE, FORCED, PLAIN, YATZY, YACHT, KNIFFEL = PRESETS.values()


def parse_dice(text):
    return tuple(sorted(map(int, text)))


def get_legal_points(rules, boxes, roll, yahtzee=0):
    """Return {box: (points, extra bonus)} for the legal entries of the digits `roll`."""
    legal_entries = entries(rules, Position(frozenset(boxes), 0, yahtzee), parse_dice(roll))
    return {entry.box: (entry.points, entry.extra_bonus) for entry in legal_entries}


@pytest.mark.parametrize("rules", [FREE, FORCED, PLAIN])
def test_entries_allow_first_yahtzee_in_any_box_without_joker(rules):
    actual = get_legal_points(rules, rules.boxes, "33333")
    assert tuple(actual) == rules.boxes
    assert actual["four-of-a-kind"] == actual["threes"] == (15, 0)
    assert actual["full-house"] == actual["large-straight"] == (0, 0)


@pytest.mark.parametrize(
    ("joker", "yahtzee", "expected"),
    [
        ("free", 0, (40, 0)),
        ("forced", 0, (40, 0)),
        ("free", 50, (40, 100)),
        ("none", 50, (0, 100)),
        ("only-after-50", 0, (0, 0)),
        ("only-after-50", 50, (40, 100)),
        ("upper-first-after-50", 0, (40, 0)),
    ],
)
def test_entries_apply_joker_rule_in_large_straight(joker, yahtzee, expected):
    actual = get_legal_points(Rules(joker=joker), ["large-straight"], "44444", yahtzee)
    assert actual == {"large-straight": expected}


def test_entries_restrict_boxes_for_further_yahtzee():
    boxes = ["aces", "fours", "full-house"]
    unrestricted = {"aces": (0, 0), "fours": (20, 0), "full-house": (0, 0)}
    assert get_legal_points(FREE, boxes, "44444") == unrestricted
    assert get_legal_points(FORCED, boxes, "44444") == {"fours": (20, 0)}
    assert get_legal_points(FORCED, boxes, "55555", 50) == {"full-house": (25, 100)}
    assert get_legal_points(FORCED, boxes[:2], "55555", 50) == {"aces": (0, 100), "fours": (0, 100)}
    after_50_rules = Rules(joker="upper-first-after-50")
    assert get_legal_points(after_50_rules, boxes, "44444") == unrestricted
    assert get_legal_points(after_50_rules, boxes, "44444", 50) == {"fours": (20, 100)}
    assert list(get_legal_points(after_50_rules, boxes, "55555", 50)) == boxes


def test_entries_give_further_kniffel_maximum_points():
    boxes = ["aces", "twos", "sixes", "three-of-a-kind", "full-house", "large-straight", "chance"]
    max_points = [(points, 50) for points in (5, 10, 30, 30, 25, 40, 30)]
    assert get_legal_points(KNIFFEL, boxes, "22222", 50) == dict(zip(boxes, max_points))
    points_after_zero = [(points, 0) for points in (0, 10, 0, 10, 0, 0, 10)]
    assert get_legal_points(KNIFFEL, boxes, "22222") == dict(zip(boxes, points_after_zero))
    state = Position(frozenset(["twos", "sixes"]), 40, 50)
    in_twos, in_sixes = entries(KNIFFEL, state, parse_dice("22222"))
    assert (in_twos.joker, in_sixes.joker) == (False, True)
    assert play(KNIFFEL, state, in_sixes) == (115, Position(frozenset(["twos"]), 70, 50))


@pytest.mark.parametrize(("upper", "reward"), [(44, 18), (45, 53), (62, 53), (63, 18)])
def test_play_pays_upper_bonus_once_at_threshold(upper, reward):
    next_state = Position(frozenset(), upper + 18)
    assert play(FREE, Position(frozenset(["sixes"]), upper), Entry("sixes", 18)) == (
        reward,
        next_state,
    )


def is_accepted(rules, state, entry):
    try:
        play(rules, state, entry)
    except InputError:
        return False
    return True


@pytest.mark.parametrize("joker", JOKERS)
def test_play_accepts_exactly_the_legal_entries(joker):
    rules = Rules(joker=joker, full_house_adds_dice=True)
    boxes = ("fours", "full-house", "large-straight", "chance")
    max_points = Counter()
    for state in [
        Position(frozenset([*boxes, "yahtzee"])),
        Position(frozenset(boxes)),
        Position(frozenset(boxes), 0, 50),
        Position(frozenset(["aces"]), 0, 50),
    ]:
        legal_entries = {entry[:3] for roll in throws(5) for entry in entries(rules, state, roll)}
        candidates = product(("aces", *boxes, "yahtzee"), range(-1, 57), (0, 100))
        assert {
            candidate for candidate in candidates if is_accepted(rules, state, Entry(*candidate))
        } == legal_entries
        for box, entry_points, _ in legal_entries:
            max_points[box] = max(max_points[box], entry_points)
    assert max_points == {box: most_points(rules, box) for box in max_points}


LATE_STATE = Position(frozenset(["fours", "large-straight"]), 20, 50)


@pytest.mark.parametrize(
    ("state", "action", "message"),
    [
        (start(FORCED), Entry("yahtzee", 500), "no roll can score 500 in Yahtzee"),
        (start(FORCED), Entry("sevens", 7), "no box 'sevens'"),
        (start(FORCED), Entry("fours", 20, 100), "with an extra bonus of 100"),
        (LATE_STATE, Entry("fours", 20), "with an extra bonus of 0"),
        (LATE_STATE, Entry("fours", 8, 100), "with an extra bonus of 100"),
        (LATE_STATE, Entry("chance", 20), "Chance is already filled"),
        (LATE_STATE, Entry("fours", 8.0), "must be integers"),
        (LATE_STATE, Entry("fours", "8"), "must be integers"),
        (LATE_STATE, Keep("07"), "a keep is up to five dice"),
        (LATE_STATE, Keep("1 1"), "a keep is up to five dice"),
        (LATE_STATE, Keep("111111"), "a keep is up to five dice"),
        (LATE_STATE, Keep((4, 4)), "a keep is up to five dice"),
        (LATE_STATE, "fours", "a move is an Entry or a Keep"),
        (FINISHED, Keep(""), "the game is over"),
        (FINISHED, Entry("fours", 8), "the game is over"),
        (replace(start(FORCED), upper=3), Entry("fours", 8), "cannot make"),
    ],
)
def test_play_rejects_illegal_action(state, action, message):
    with pytest.raises(InputError, match=message):
        play(FORCED, state, action)


@pytest.mark.parametrize(
    "roll",
    [(0, 1, 2, 3, 4), (1, 2, 3, 4, 7), (1, 2, 3, 4), (1,) * 6, (1, 2, 3, 4, 4.5), "12345", 5],
)
def test_entries_and_legal_moves_reject_invalid_dice(roll):
    with pytest.raises(InputError, match="a roll is five numbers from 1 to 6"):
        entries(FORCED, LATE_STATE, roll)
    with pytest.raises(InputError, match="a roll is five numbers from 1 to 6"):
        legal_moves(FORCED, LATE_STATE, roll, 1)


@pytest.mark.parametrize("rerolls", [-1, 3, 1.5, "2", None, True])
def test_legal_moves_rejects_invalid_rerolls(rerolls):
    with pytest.raises(InputError, match="rerolls must be a whole number from 0 to 2"):
        legal_moves(FORCED, LATE_STATE, parse_dice("12345"), rerolls)


def test_legal_moves_rejects_terminal_state():
    with pytest.raises(InputError, match="the game is over"):
        legal_moves(FORCED, FINISHED, parse_dice("12345"), 2)


def test_legal_moves_accepts_unsorted_numpy_dice():
    expected = legal_moves(FORCED, LATE_STATE, parse_dice("12446"), 2)
    assert legal_moves(FORCED, LATE_STATE, np.array([4, 6, 1, 4, 2]), np.int64(2)) == expected
    assert len(expected) == 2 + 23


@pytest.mark.parametrize(
    ("state", "message"),
    [
        (Position(frozenset(FREE.boxes), 1), "cannot make an upper total of 1"),
        (Position(frozenset(FREE.boxes) - {"sixes"}, 20), "cannot make"),
        (Position(frozenset(LOWER), 106), "cannot make"),
        (Position(frozenset(LOWER), -1), "cannot make"),
        (Position(frozenset(["two-pairs"])), "no box two-pairs"),
        (Position(frozenset(UPPER), 0, 25), "holds 0 or 50"),
        (Position(frozenset(LOWER), 0, 50), "not filled"),
        (Position(frozenset(LOWER), "45"), "an upper total of '45'"),
        (Position(["sixes"]), "a set of open boxes"),
    ],
)
def test_check_rejects_impossible_state(state, message):
    with pytest.raises(InputError, match=message):
        check(FREE, state)


def test_tolerance_equals_that_of_goals():
    """Otherwise advice could rank two actions that the policy takes as tied."""
    assert TOLERANCE == TIE_TOLERANCE
