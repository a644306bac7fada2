"""Title detection: a title is displayed, and a first turn is never mistaken for one."""

import re

import pytest
from support.reviews import make_farkle

from hotdice import InputError, Yahtzee

VALID_TURNS = {make_farkle: "444423 bank", Yahtzee: "11346 aces"}


@pytest.mark.parametrize("make_game", VALID_TURNS, ids=["farkle", "yahtzee"])
@pytest.mark.parametrize(
    "title",
    [
        "Friday",
        "Family Farkle",
        "Ten turns of Facebook Farkle",
        "Yahtzee",
        "Yahtzee 3",
        "Farkle night, 25/12/2026 19:30",
        "Game: Farkle",
        "Seed: 123456",
        "Target: 10000",
        "Date: 25-12-26",
        "Bank holiday, part 1",
        "Ann v Bob @ the cabin",
        "My game:",
        "--- Friday ---",
        "Game night at Grandma's house",
        "Tom vs Priya 3/14/2025",
        "Sunday 9 March, 7pm",
        "Partie du 14 juillet",
        "Full moon party, 3 players",
        "First to 10,000",
        "Game six",
        "Sunday game with Grandma, 3 Jan",
        "Thanksgiving '26",
        "Farkle\nPlayed at home",
    ],
)
def test_title_is_detected_and_displayed(make_game, title):
    review = make_game().review(text=f"{title}\n{VALID_TURNS[make_game]}")
    assert (review.title, review.turns, review.players) == (title.replace("\n", " "), 1, ())
    assert f"Title: {review.title}" in repr(review)


@pytest.mark.parametrize("title_line", ["", "Friday\n"])
@pytest.mark.parametrize(
    ("make_game", "first_line", "expected_points", "expected_dice"),
    [
        (Yahtzee, "[6, 2, 6, 4, 1] keep [6, 6], [6, 6, 6, 3, 1] sixes", 18, ["12466", "13666"]),
        (Yahtzee, "full house 25", 25, []),
        (Yahtzee, "Full House: 25", 25, []),
        (Yahtzee, "Yahtzee 50", 50, []),
        (Yahtzee, "score 50 in Yahtzee", 50, []),
        (Yahtzee, "scratch Yahtzee", 0, []),
        (make_farkle, "Farkle 0", 0, []),
        (Yahtzee, "25 in full house", 25, []),
        (Yahtzee, "Full 25", 25, []),
        (Yahtzee, "Twos x", 0, []),
        (make_farkle, "1. farkle", 0, []),
        (make_farkle, "500 points", 500, []),
        (make_farkle, "-", 0, []),
        (make_farkle, "bust", 0, []),
        (make_farkle, "bank 350", 350, []),
        (make_farkle, "2-2-3-4-4-6", 0, []),
        (make_farkle, "[2, 2, 3, 4, 4, 6]", 0, []),
    ],
)
def test_review_parses_valid_first_turn(
    make_game, first_line, expected_points, expected_dice, title_line
):
    second_turn = make_game().review(text=VALID_TURNS[make_game])
    review = make_game().review(text=f"{title_line}{first_line}\n{VALID_TURNS[make_game]}")
    assert (review.title, review.turns, review.players) == (title_line.strip(), 2, ())
    assert review.score == expected_points + second_turn.score
    assert [decision.dice for decision in review.decisions if decision.turn == 1] == expected_dice


@pytest.mark.parametrize("title_line", ["", "Friday\n"])
@pytest.mark.parametrize(
    ("make_game", "first_line", "line_number", "expected_error"),
    [
        (Yahtzee, "1. Yahtzee!", 1, "a box with its points"),
        (Yahtzee, "500 points", 1, "not 0"),
        (Yahtzee, "full house on first roll", 1, "'on' follows full-house"),
        (make_farkle, "straight 1500", 1, "expected dice and a move, not 'straight'"),
        (make_farkle, "five hundred", 1, "expected dice and a move, not 'five'"),
        (make_farkle, "frakle", 1, "expected dice and a move, not 'frakle'"),
        (make_farkle, "Ann: 500", 2, "whose turn this is"),
        (Yahtzee, "large straight", 1, "a box with its points"),
        (Yahtzee, "yahtzee", 1, "a box with its points"),
        (Yahtzee, "chanse 22", 1, "expected dice and a move, not 'chanse'"),
        (Yahtzee, "⚅⚁⚅⚃⚀", 1, "which dice of 12466 were kept"),
        (Yahtzee, "We rolled 62641 and took sixes", 1, "expected dice and a move, not 'we'"),
        (Yahtzee, "rolled 62641 sixs", 1, "unknown move 'sixs'"),
        (Yahtzee, "[6, 2, 6, 4, 7] sixs", 1, "1 to 6, not 7"),
        (Yahtzee, "Ann chance 22", 1, "expected dice and a move, not 'ann'"),
        (Yahtzee, "Aunt Ann large straight", 1, "expected dice and a move, not 'aunt'"),
        (Yahtzee, "Ann: 62641 sixs", 1, "unknown move 'sixs'"),
        (Yahtzee, "Ann 62641", 1, "expected dice and a move, not 'ann'"),
        (Yahtzee, "Team #1: 62641 sixes", 1, "a player's turn, or a comment"),
        (Yahtzee, '"Ann": 6264', 1, "too few dice: '2466'"),
        (Yahtzee, "[6, 2,, 6, 4, 1] take 66", 2, "11346 lacks the kept dice 66"),
        (Yahtzee, "Sixes: 62641", 1, "no dice score 62,641 in Sixes"),
        (Yahtzee, "1,62641,66,66631,666,66625,sixs,18", 1, "unknown move 'sixs'"),
        (Yahtzee, "roll,62641,keep,66", 1, "too few dice: '66'"),
        (Yahtzee, "keep 66", 1, "expected dice before 'keep'"),
        (make_farkle, "farkle", 1, "a turn, or the title"),
        (make_farkle, "Farkle", 1, "a turn, or the title"),
        (make_farkle, "zonk!", 1, "a turn, or the title"),
        (make_farkle, "Ann farkle", 1, "expected dice and a move, not 'ann'"),
        (make_farkle, "Ann: Farkle", 1, "a turn, or the title"),
        (make_farkle, "Ann: 223446", 2, "whose turn this is"),
        (make_farkle, "bnak 350", 1, "expected dice and a move, not 'bnak'"),
        (make_farkle, "score 600", 1, "a turn, or the title"),
        (make_farkle, "1 223446", 1, "too many dice: '1223446'"),
        (make_farkle, "(426136) take 1", 2, "too many dice: 234444"),
    ],
)
def test_review_rejects_invalid_first_turn(
    make_game, first_line, line_number, expected_error, title_line
):
    line_number += title_line.count("\n")
    with pytest.raises(
        InputError, match=f"^log, line {line_number}: .*{re.escape(expected_error)}"
    ):
        make_game().review(text=f"{title_line}{first_line}\n{VALID_TURNS[make_game]}")


def test_title_excludes_line_of_known_player():
    review = make_farkle().review(text="Ann: Farkle\nBob: 444423 bank\nAnn: 444423 bank")
    assert [player.turns for player in review.players] == [2, 1]
    assert make_farkle().review(text="Ann: 4200\nAnn: 444423 bank").score == 5000
    assert make_farkle().review(text="@player Ann\nAnn: Farkle").turns == 1
    with pytest.raises(InputError, match=r"line 1: .*a turn, or the title"):
        make_farkle().review(text="Bob: Farkle\nAnn: Farkle\nAnn: 444423 bank")
    with pytest.raises(InputError, match="line 1: "):
        make_farkle().review(text="Ann Farkle\nAnn: 444423 bank")


@pytest.mark.parametrize("turn", ["1. bank 500", "Ann: bank 500", "turn,points\n1,500"])
def test_game_name_is_title_above_other_notation(turn):
    review = make_farkle().review(text=f"Farkle\n{turn}")
    assert (review.title, review.turns) == ("Farkle", 1)
