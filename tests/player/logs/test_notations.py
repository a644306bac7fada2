"""Informal notations, each of which must give the same review as the canonical form."""

import pytest
from support.reviews import make_farkle, summarize_review

from hotdice import InputError, Yahtzee


@pytest.mark.parametrize(
    ("make_game", "log", "canonical_log"),
    [
        (
            Yahtzee,
            "Rolled 21633, held two 3s. Rolled 13366. Took Threes.",
            "21633 keep 33, 13366 3s",
        ),
        (Yahtzee, "I got three 5’s and a 1 and a 6 — put it in “fives” for 15", "55516 fives"),
        (Yahtzee, "• Fours: 12 (1 4 4 4 5)", "14445 fours"),
        (Yahtzee, "slog 52455 sparade 555, slog 15551, ettor 2 p", "52455 keep 555, 15551 aces"),
        (Yahtzee, "twos 6, total 6\nfives 15, total 21", "twos 6\nfives 15"),
        (Yahtzee, "Turn,Die 1,Die 2,Die 3,Die 4,Die 5,Category\n1,1,1,1,6,6,FH", "11166 fh"),
        (Yahtzee, "1st roll,kept,2nd roll,box\n11346,34,33446,chance", "11346 keep 34, 33446 ch"),
        (Yahtzee, "| # | Dice | Box |\n|--:|---|---|\n| 1 | 2 2 3 3 3 | FH |", "22333 fh"),
        (
            make_farkle,
            "Got 144335 and kept a 1 and a 5, then got 6626. Stopped at 750",
            "144335 keep 15, 6626 bank",
        ),
        (make_farkle, "1. 600 (total 600)\n2. Farkle (total 600)", "bank 600\nfarkle"),
        (make_farkle, "- 500\n- farkle, lost 250", "bank 500\nfarkle"),
        (make_farkle, "T1: 500\nT2: 0\nT3: 300", "bank 500\nfarkle\nbank 300"),
        (make_farkle, "Roll,Dice,Kept,Action\n1,444423,4444,bank", "444423 bank"),
    ],
)
def test_notation_matches_canonical_form(make_game, log, canonical_log):
    review = make_game().review
    assert summarize_review(review(text=log)) == summarize_review(review(text=canonical_log))


@pytest.mark.parametrize(
    "log",
    [
        "Ann 500\nBob farkled\nAnn 300\nBob 400",
        "Ann - 555234 stayed +500\nBob - x\nAnn - 300\nBob - 400\nfinal: Ann 800, Bob 400",
        "Friday\n\nAnn\n500\n300\n\nBob\n0\n400",
    ],
)
def test_layout_identifies_names_without_colons(log):
    players = make_farkle().review(text=log).players
    assert [(player.name, player.total) for player in players] == [("Ann", 800), ("Bob", 400)]


@pytest.mark.parametrize("log", ["straight 1500\ntriple 300", "Ann 500\nAnn 300\nBob 400\nBob 300"])
def test_word_out_of_rotation_is_not_name(log):
    with pytest.raises(InputError, match="line 1: expected dice"):
        make_farkle().review(text=log)
