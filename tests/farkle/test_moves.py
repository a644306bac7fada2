"""`legal_moves` and `play` accept every legal input, and reject everything else."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from support.farkle_cases import CLASSIC, FACEBOOK, MINIMAL, ZILCH

from hotdice import InputError
from hotdice.dice import spell, throws
from hotdice.farkle.moves import FARKLE, MOVE_KINDS, Move, Position, legal_moves, play
from hotdice.farkle.opponents import Outlook
from hotdice.farkle.rules import Rules
from hotdice.farkle.turn import Turn

EXACT, FORCED = Rules(exact_finish=True), Rules(must_roll_hot_dice=True, dice=5)
START, NEAR_TARGET = Position(), Position(score=9800, target=10_000)


def is_accepted(rules, position, move):
    try:
        play(rules, position, move)
    except InputError:
        return False
    return True


@pytest.mark.parametrize(
    ("rules", "position"), [(ZILCH, START), (CLASSIC, START), (FORCED, START), (EXACT, NEAR_TARGET)]
)
def test_play_accepts_exactly_the_legal_moves(rules, position):
    legal = {
        move
        for dice_count, held in product(range(1, rules.dice + 1), range(0, 501, 50))
        if held <= 200 or not rules.exact_finish
        for throw in throws(dice_count)
        for move in legal_moves(rules, position, throw, held)
    }
    assert all(is_accepted(rules, position, move) for move in legal)
    keeps = [spell(keep) for count in (1, 2, 3) for keep in throws(count) if 4 not in keep]
    for fields in product(keeps, MOVE_KINDS, (0, 50, 200, 250, 300, 500), (0, 1, 4, 5, 6)):
        assert is_accepted(rules, position, Move(*fields)) == (Move(*fields) in legal), fields


@pytest.mark.parametrize(
    ("rules", "position", "move", "message"),
    [
        (FACEBOOK, START, Move("1", "bank", 100, 5), "the minimum is 300"),
        (CLASSIC, START, Move("", "bank", 450, 0), "the minimum is 500"),
        (MINIMAL, START, Move("", "bank", 0, 0), "the minimum is 50"),
        (FORCED, START, Move("1", "bank", 500, 5), "hot dice must be rolled"),
        (FACEBOOK, START, Move("1", "stop", 300, 2), "unknown ending"),
        (FACEBOOK, START, Move("1", None, 300, 2), "unknown ending"),
        (FACEBOOK, START, Move("1", "bank", 325, 2), "multiple of 50"),
        (FACEBOOK, START, Move("1", "bank", -300, 2), "points"),
        (FACEBOOK, START, Move("1", "bank", 300.0, 2), "whole number"),
        (FACEBOOK, START, Move("111", "bank", 300, 3), "makes 1,000 points or more"),
        (FACEBOOK, START, Move("12", "roll", 100, 4), "must score"),
        (FACEBOOK, START, Move("101", "roll", 200, 3), "a keep is"),
        (FACEBOOK, START, Move((1,), "roll", 100, 5), "a keep is"),
        (FACEBOOK, START, Move("", "roll", 0, 6), "a keep is"),
        (FACEBOOK, START, Move("11", "roll", 200, 5), "cannot leave 5"),
        (FACEBOOK, START, Move("1", "roll", 100, 7), "dice left"),
        (FACEBOOK, START, Move("1", "farkle", 100, 5), "play FARKLE"),
        (FACEBOOK, NEAR_TARGET, Move("111", "bust", 1000, 3), "only if it passes"),
        (EXACT, NEAR_TARGET, Move("111", "bank", 1000, 3), "pass the 200 needed"),
        (FACEBOOK, START, "bank", "must be a Move"),
    ],
)
def test_play_rejects_illegal_move(rules, position, move, message):
    with pytest.raises(InputError, match=message):
        play(rules, position, move)


@pytest.mark.parametrize(
    ("dice", "held", "message"),
    [
        ((0, 1, 5), 0, "a die"),
        ((1, 7), 0, "a die"),
        ((1.0, 5), 0, "a die"),
        ((True, 5), 0, "a die"),
        ((1,) * 7, 0, "1 to 6 dice, not 7"),
        ((), 0, "1 to 6 dice, not 0"),
        ("115", 0, "tuple of faces"),
        (115, 0, "tuple of faces"),
        ((1, 5), -50, "points held"),
        ((1, 5), 125, "multiple of 50"),
        ((1, 5), "100", "points held"),
        ((1, 5), 250, "the turn is over"),
    ],
)
def test_legal_moves_rejects_invalid_throw(dice, held, message):
    with pytest.raises(InputError, match=message):
        legal_moves(EXACT, NEAR_TARGET, dice, held)


@pytest.mark.parametrize(
    ("rules", "position", "message"),
    [
        (FACEBOOK, Position(turns=0), "no turns are left"),
        (FACEBOOK, replace(NEAR_TARGET, score=10_000), "game is over"),
        (FACEBOOK, replace(NEAR_TARGET, opponent=10_000), "game is over"),
        (CLASSIC, replace(NEAR_TARGET, score=10_000, opponent=10_500), "game is over"),
        (CLASSIC, replace(NEAR_TARGET, last_turn=True), "game is over"),
        (FACEBOOK, Position(last_turn=True), "no last turn"),
        (FACEBOOK, replace(NEAR_TARGET, score=-3000), "below the floor"),
        (FACEBOOK, Position(score=75), "multiple of 50"),
        (FACEBOOK, Position(farkles=3), "farkles in a row"),
        (CLASSIC, Position(score=500, on_board=False), "on the board"),
        (FACEBOOK, {"score": 0}, "must be a Position"),
    ],
)
def test_legal_moves_and_play_reject_invalid_or_terminal_position(rules, position, message):
    with pytest.raises(InputError, match=message):
        legal_moves(rules, position, (1, 5))
    with pytest.raises(InputError, match=message):
        play(rules, position, FARKLE)


def test_play_revalidates_position_under_different_rules():
    trailing = replace(NEAR_TARGET, opponent=10_000)
    assert play(CLASSIC, trailing, Move("", "bank", 250, 0))[1].score == 10_050
    assert not is_accepted(FACEBOOK, trailing, FARKLE)


def test_play_continues_past_target_with_turn_limit():
    assert is_accepted(FACEBOOK, Position(score=2000, target=1000, turns=1), FARKLE)


def test_legal_moves_accepts_unsorted_and_numpy_dice():
    expected = legal_moves(FACEBOOK, START, (1, 2, 5), 200)
    assert legal_moves(FACEBOOK, START, [5, 2, 1], 200) == expected
    assert legal_moves(FACEBOOK, START, np.array([2, 5, 1]), np.int64(200)) == expected


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Turn(FACEBOOK).worth(Move("1", "stop", 100, 5)), "unknown ending"),
        (lambda: Turn(FACEBOOK).roll(2.5, 100), "1 to 6 dice"),
        (lambda: Turn(FACEBOOK).bank("300"), "whole number"),
        (lambda: Turn(FACEBOOK).chart(7, 200), "number of dice"),
        (lambda: Turn(FACEBOOK, lambda points: np.nan).value, "not a number"),
        (lambda: Outlook(MINIMAL, "500"), "list of numbers"),
        (lambda: Outlook(CLASSIC, [0, 10_000]).chances(Move("1", "bank", 100, 5)), "minimum"),
    ],
)
def test_turn_and_outlook_reject_invalid_input(call, message):
    with pytest.raises(InputError, match=message):
        call()
