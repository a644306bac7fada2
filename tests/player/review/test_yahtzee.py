"""Reviews of Yahtzee logs."""

import random
from pathlib import Path

import pytest
from support.reviews import assert_decomposition_holds, roll_dice

from hotdice import InputError, Yahtzee, rulebook


def test_review_accepts_keeping_all_five_dice():
    for log in ("12345 keep 12345, 12345 keep all, 12345 LS", "12345 keep all, LS"):
        review = Yahtzee().review(text=log)
        assert (review.score, review.loss) == (40, 0)


def test_score_includes_bonuses():
    review = Yahtzee().review(text="66666 yahtzee\n66666 sixes\n55555 fives\n44412 fours")
    assert review.score == 50 + 130 + 125 + 12 + 35
    assert_decomposition_holds(review)


@pytest.mark.slow
@pytest.mark.parametrize("candidate_count", [1, 4])
@pytest.mark.parametrize("preset", ["forced-joker", "kniffel", "yatzy"])
def test_review_loss_matches_advice(preset, candidate_count):
    rng, game = random.Random(2), Yahtzee(preset)
    lines, expected_loss = ["@goal average"], 0
    boxes = rulebook.load(preset).rules.boxes
    scorecard = {"open": {*boxes}, "upper": 0, "yahtzee": 0}
    while scorecard["open"]:
        kept_dice, throws = "", []
        for rerolls in (2, 1, 0):
            dice = kept_dice + roll_dice(rng, 5 - len(kept_dice))
            move = rng.choice(game.advise(dice, rerolls, **scorecard).moves[:candidate_count])
            throws.append(f"{dice} {move.box or 'keep ' + (move.keep or 'none')}")
            kept_dice = move.keep
            expected_loss += move.loss
            if move.box:
                break
        scorecard["open"].remove(move.box)
        scorecard["upper"] += move.points * (move.box in boxes[:6])
        scorecard["yahtzee"] += move.points * (move.box == "yahtzee")
        lines.append(", ".join(throws))
    review = game.review(text="\n".join(lines))
    assert review.loss == pytest.approx(expected_loss)
    assert (expected_loss == 0) == (candidate_count == 1)
    assert review.remainder == pytest.approx(0, abs=1e-9)
    assert_decomposition_holds(review)


def test_log_without_keeps_evaluates_only_boxes(hotdice):
    Path("card.txt").write_text(log := "22246 twos 6\n12356 chance")
    moves = Yahtzee().advise("12356", 0, filled="twos", upper=6).moves
    expected_loss = next(move.loss for move in moves if move.box == "chance")
    for option in ("", "--boxes-only"):
        actual_loss = hotdice.run_json(f"yahtzee review card.txt {option}")["loss"]
        assert actual_loss == pytest.approx(expected_loss)
    assert Yahtzee().review(text=f"@goal average\n{log}").decisions[0].loss > 5
    ann, bob = Yahtzee().review(text="Ann: 22246 twos\nBob: 22246 keep 2, 22246 twos").players
    assert (len(ann.mistakes), len(bob.mistakes)) == (0, 2)
    review = Yahtzee().review("yahtzee.txt", boxes_only=True)
    assert (len(review.decisions), review.score) == (13, 300)
    assert Yahtzee().review("yahtzee.txt").notes == ()
    assert_decomposition_holds(review)


@pytest.mark.parametrize(
    ("preset", "line", "expected_score"),
    [
        ("yatzy", "12345 liten stege", 15),
        ("yatzy", "2 2 3 3 2 två par", 10),
        ("yatzy", "33366 3:or", 9),
        ("forced-joker", "23345 petite suite", 30),
        ("forced-joker", "44446 carré", 22),
        ("forced-joker", "11346 as", 2),
    ],
)
def test_review_accepts_swedish_and_french_box_names(preset, line, expected_score):
    boxes = ["aces", "threes", "two-pairs", "four-of-a-kind", "small-straight"]
    assert Yahtzee(preset, boxes=boxes).review(text=line).score == expected_score


@pytest.mark.parametrize("preset", ["yatzy", "yacht", "forced-joker"])
def test_unknown_move_error_offers_exactly_the_boxes_of_the_rules(preset):
    game = Yahtzee(preset)
    with pytest.raises(InputError, match="choose from keep, ") as error:
        game.review(text="12345 qqq")
    offered_boxes = str(error.value).partition("choose from keep, ")[2].split(", ")
    assert offered_boxes == list(game.rules.boxes)
    for box in offered_boxes:
        assert Yahtzee(preset, boxes=[box]).review(text=f"12345 {box}").turns == 1


def test_final_dice_are_not_charged_for_reroll():
    first_turn, final_turns = "11346 keep 4, 34445 keep 444, 44412 fours", "26666 sixes\n22256 twos"
    review = Yahtzee().review(text=f"{first_turn}\n{final_turns}")
    boxes_only = Yahtzee().review(text=f"{first_turn}\n{final_turns}", boxes_only=True)
    assert [decision.loss for decision in review.decisions[3:]] == pytest.approx(
        [decision.loss for decision in boxes_only.decisions[1:]]
    )
    assert "lines 2, 3" in " ".join(review.notes)
    assert_decomposition_holds(review)


@pytest.mark.parametrize(
    ("log", "is_charged"),
    [
        ("@goal average\n26666 sixes 24", True),
        ("@goal average\nfinal 26666 sixes 24", False),
        ('@goal average\n@player "A"\n"A": final 26666 score 24 in Sixes', False),
        ("@goal average\n12366 keep 66, final 26666 sixes", False),
        ("11346 keep 4, 44412 fours\nRoll 1: 26666 sixes", True),
        ("roll1,keep1,roll2,box\n11346,4,44412,fours\n26666,,,sixes", True),
    ],
)
def test_reroll_is_charged_only_if_log_shows_one(log, is_charged):
    assert (Yahtzee().review(text=log).decisions[-1].loss > 0) == is_charged


def test_roll_without_keep_is_not_judged():
    review = Yahtzee().review(text="24524; 12444; 24444 fours")
    assert [(decision.dice, decision.loss) for decision in review.decisions] == [("24444", 0)]
    assert_decomposition_holds(review)


@pytest.mark.parametrize(
    ("log", "expected_error"),
    [
        ("final 26666 keep 6666", "marked final"),
        ("Yahtzee 50\nFours 20", "line 2: .*write fours 20 plus 100"),
    ],
)
def test_review_rejects_inconsistent_entry(log, expected_error):
    with pytest.raises(InputError, match=expected_error):
        Yahtzee().review(text=log)
