"""Stated totals, and their validation against the replayed turns."""

import pytest
from support.reviews import make_farkle

from hotdice import InputError, Yahtzee

SOLITAIRE_LOG = "444423 bank\n111236 bank\n"
TWO_PLAYER_LOG = "Ann: 444423 bank\nBob: 111236 bank\n"
UPPER_SECTION_LOG = "66666 sixes\n55552 fives\n44442 fours\n"
CSV_LOG = "turn,roll,result,points,total\n1,444423,bank,800,800\n2,111236,bank,1000,"


@pytest.mark.parametrize(
    ("make_game", "template", "expected_total"),
    [
        (make_farkle, SOLITAIRE_LOG + "Total {}", 1800),
        (make_farkle, SOLITAIRE_LOG + "TOTAL: {:,} points", 1800),
        (make_farkle, SOLITAIRE_LOG + "Final score = {}", 1800),
        (make_farkle, SOLITAIRE_LOG + "Score: {}", 1800),
        (make_farkle, SOLITAIRE_LOG + "Sum - {}\n223446", 1800),
        (make_farkle, "223446\n" * 3 + "Total {}", -500),
        (make_farkle, TWO_PLAYER_LOG + "Ann: total {}", 800),
        (make_farkle, TWO_PLAYER_LOG + "Total: Ann {}, Bob 1,000", 800),
        (make_farkle, TWO_PLAYER_LOG + "Total Ann: {}", 800),
        (make_farkle, CSV_LOG + "{}", 1800),
        (make_farkle, CSV_LOG + "\nTotal,,,{}", 1800),
        (make_farkle, "turn,roll,result,points\n2,111236,bank\n1,444423,bank\n,,Total,{}", 1800),
        (make_farkle, "name,roll,move,pts\nA,444423,bank\nB,223446\nA,,Total,{}", 800),
        (Yahtzee, UPPER_SECTION_LOG + "Subtotal {}", 66),
        (Yahtzee, UPPER_SECTION_LOG + "Bonus {}", 35),
        (Yahtzee, UPPER_SECTION_LOG + "11346 chance\nUpper total {}", 66),
        (Yahtzee, UPPER_SECTION_LOG + "11346 chance\nLower total {}", 15),
        (Yahtzee, UPPER_SECTION_LOG + "11346 chance\nGrand total {}", 116),
        (Yahtzee, '@player Ann {{"score": 20, "filled": ["chance"]}}\n11346 1s\nTotal {}', 22),
    ],
)
def test_stated_total_is_validated(make_game, template, expected_total):
    assert not any(
        "sum" in note for note in make_game().review(text=template.format(expected_total)).notes
    )
    with pytest.raises(InputError, match=rf"line \d: .* as 1,300, .* make it {expected_total:,}$"):
        make_game().review(text=template.format(1300))


def test_total_row_may_sum_every_column():
    rows = "Ann,444423,bank,800\nBob,111236,bank,1000\nTotal,555659,,1800"
    review = make_farkle().review(text=f"player,roll,result,points\n{rows}")
    assert [player.total for player in review.players] == [800, 1000]


def test_total_label_is_valid_player_name():
    review = make_farkle().review(text="Total: bank 600\nSum: farkle\nTotal: 223446")
    assert [(player.name, player.turns) for player in review.players] == [("Total", 2), ("Sum", 1)]
