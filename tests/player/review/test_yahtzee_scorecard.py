"""Reviews of Yahtzee scorecards, whose order of play is unknown."""

import pytest
from support.reviews import assert_decomposition_holds

from hotdice import InputError, Yahtzee

SCORECARD = (
    "Ones 3\nTwos 6\nThrees 9\nFours 20\nFives 15\nSixes 18\nBonus 35\nThree of a Kind 22\n"
    "Four of a Kind 0\nFull House 25\nSmall Straight 30\nLarge Straight 40\nYahtzee 50\nChance 21\n"
)


@pytest.mark.parametrize("separator", [" ", ": ", "\t", ",", " - "])
@pytest.mark.parametrize(("extra_bonus", "total"), [(100, 394), (0, 294)])
def test_scorecard_reports_total_and_luck(separator, extra_bonus, total):
    rows = f"{SCORECARD}Yahtzee Bonus {extra_bonus}\nTotal {total}".splitlines()
    review = Yahtzee().review(text="\n".join(separator.join(row.rsplit(" ", 1)) for row in rows))
    assert (review.score, review.turns, review.decisions) == (total, 13, ())
    assert review.luck == pytest.approx(total - 254.59, abs=0.005)
    assert "order of play" in " ".join(review.notes)
    assert_decomposition_holds(review)


def test_unfinished_scorecard_has_luck_of_any_order():
    scorecard = Yahtzee().review(text="Ones 3\nTwos 6\nChance 21")
    sheet = Yahtzee().review(text="Box,Points\nOnes,3\nTwos,6\nThrees,\nChance,21")
    assert (sheet.score, sheet.luck) == (scorecard.score, scorecard.luck)
    turns = Yahtzee().review(text="1. Chance 21\n2. Ones 3\n3. Twos 6")
    assert (scorecard.luck, scorecard.remainder) == pytest.approx((turns.luck, turns.remainder))


def test_scorecard_with_dice_judges_no_move():
    log = "11123 ones\n22234 twos\n33345 threes\n44456 fours\n55561 fives\n66612 sixes"
    review = Yahtzee().review(text=log)
    assert (review.score, review.decisions) == (98, ())
    assert len(Yahtzee().review(text=f"@goal average\n{log}").decisions) == 6


@pytest.mark.parametrize(
    ("log", "expected_error"),
    [
        (f"{SCORECARD}Yahtzee Bonus 100\nTotal 294", "line 16: .*make it 394"),
        (f"{SCORECARD}Yahtzee Bonus 50", "line 15: the extra bonus cannot be 50"),
        (SCORECARD.replace("Yahtzee 50", "Yahtzee 0") + "Yahtzee Bonus 100", "line 15: .*allow 0$"),
        (SCORECARD.replace("Bonus 35", "Bonus 0"), "line 7: .*make it 35"),
        (SCORECARD.replace("Twos 6", "Twos 7"), "line 2: no dice score 7 in Twos"),
    ],
)
def test_scorecard_rejects_inconsistent_row(log, expected_error):
    with pytest.raises(InputError, match=expected_error):
        Yahtzee().review(text=log)
