"""The decomposition score + remainder = opening + luck - loss, in both games."""

import re
from pathlib import Path

import pytest
from support.reviews import assert_decomposition_holds

from hotdice import Farkle, Yahtzee, rulebook


@pytest.mark.parametrize(("make_game", "expected_score"), [(Farkle, 7150), (Yahtzee, 300)])
def test_decomposition_holds_for_prefixes_of_example_logs(hotdice, make_game, expected_score):
    text = Path(f"{make_game.__name__.lower()}.txt").read_text()
    full_review = make_game().review(text=text)
    assert full_review.score == expected_score
    assert full_review.remainder == pytest.approx(0, abs=1e-9)
    assert_decomposition_holds(full_review)
    start = re.search(r"\n\d", text).end()
    prefix_lengths = [
        index
        for index in range(start, 130)
        if text[index] in ",\n" or text[index : index + 5] == " keep"
    ]
    for length in prefix_lengths:
        assert_decomposition_holds(make_game().review(text=text[:length]))


def test_remainder_of_unfinished_log_matches_advice():
    assert Farkle("facebook").review(text="152344").remainder == pytest.approx(399.831, abs=1e-3)
    assert Farkle("facebook").review(text="152344 keep 15").remainder == pytest.approx(
        307.289, abs=1e-3
    )
    assert Farkle("facebook").review(text="444423 keep 4444").loss == 0
    assert Farkle("facebook").review(text="444423 keep 4444 roll").loss > 0
    review = Yahtzee().review(text="66666 yahtzee\n11346 keep 34, 33446")
    boxes = [box for box in rulebook.load("plain").rules.boxes if box != "yahtzee"]
    advice = Yahtzee().advise("33446", 1, open=boxes, yahtzee=50)
    assert (review.score, review.remainder) == (50, pytest.approx(advice.value))


def test_tied_move_has_zero_loss():
    game = Yahtzee("plain", boxes=["yahtzee"])
    for keep in ("11", "22"):
        review = game.review(text=f"11223 keep {keep}")
        assert (review.loss, review.mistakes, review.decisions[0].best) == (0, (), f"keep {keep}")
    assert game.review(text="11223 keep 3").mistakes


def test_solitaire_goal_reviews_players_independently(hotdice):
    Path("two.txt").write_text("A: 426166 bank\nB: 111236 bank\nC: 111236 bank\na: 223446")
    actual = hotdice.run_json("farkle review two.txt --rules facebook")
    assert [(player["name"], player["place"], player["score"]) for player in actual["players"]] == [
        ("A", 3, 700),
        ("B", 1, 1000),
        ("C", 1, 1000),
    ]
    single_player = Farkle("facebook").review(text="426166 bank\n223446").as_dict()
    for key in ("turns", "score", "opening", "luck", "loss", "remainder"):
        assert actual[key] == actual["players"][0][key] == single_player[key]
    assert re.search(
        r"=1  B .*\n +=1  C .*\n +3  A ", hotdice.run_text("farkle review two.txt --rules facebook")
    )
    block_review = Yahtzee().review(text="Ann:\n11346 aces\n11346 twos\nBob:\n11346 aces")
    assert [(player.name, player.turns) for player in block_review.players] == [
        ("Ann", 2),
        ("Bob", 1),
    ]
