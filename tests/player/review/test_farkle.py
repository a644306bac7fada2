"""Reviews of Farkle logs, for each goal."""

import random

import pytest
from support.reviews import assert_decomposition_holds, roll_dice

from hotdice import Farkle, InputError, rulebook
from hotdice.farkle.rules import dice_left

TWO_PLAYER_LOG = """
Ann: 444623 bank
Bob: 152344 keep 15, 2346 farkle
Ann: 223446
Bob: 555234 bank
Ann: 333246 bank
"""


def test_review_loss_and_luck_match_known_values():
    review = Farkle("facebook").review(text="152344 keep 15, 2346 farkle")
    assert review.loss == pytest.approx(399.831 - 307.289, abs=1e-3)
    assert review.luck == pytest.approx(399.831 - review.opening - 307.289, abs=1e-3)
    for equivalent_log in (
        "152344 keep 15, 2346",
        "152344 keep 15, farkle",
        "152344 keep 15 roll, 2346",
    ):
        assert Farkle("facebook").review(text=equivalent_log).as_dict() == review.as_dict()


def test_penalties_are_reported_separately():
    review = Farkle("facebook").review(text="223446\n" * 2 + "444423 bank\n" + "223446\n" * 7)
    assert (review.score, review.penalties) == (800, 1000)
    assert "That leaves -200" in repr(review)


def test_opening_minimum_applies_until_first_bank():
    small_bank, game = "333246 keep 333 bank", Farkle("classic")
    with pytest.raises(InputError, match="minimum is 500"):
        game.review(text=small_bank)
    assert game.review(text=small_bank, on_board=True).score == 300
    assert game.review(text=f"555234 bank\n{small_bank}").score == 800
    with pytest.raises(InputError, match="hot dice must be rolled"):
        Farkle("facebook", must_roll_hot_dice=True).review(text="123456 bank")


@pytest.mark.slow
@pytest.mark.parametrize("preset", rulebook.PRESETS["farkle"])
def test_review_loss_matches_advice(preset):
    rng, game = random.Random(1), Farkle(preset)
    lines, score, expected_loss = [], 0, 0
    for _ in range(8):
        dice_count, held_points, throws = 6, 0, []
        while moves := game.advise(
            dice := roll_dice(rng, dice_count), held_points, "turn", score=score
        ).moves:
            move = rng.choice(moves[:2])
            throws.append(f"{dice} keep {move.keep} {move.then}")
            dice_count, held_points = dice_left(dice_count, len(move.keep)), move.points
            expected_loss += move.loss
            if move.then == "bank":
                score += held_points
                break
        else:
            throws.append(f"{dice} farkle")
        lines.append(", ".join(throws))
    review = game.review(text="\n".join(lines))
    assert (review.score, review.loss) == (score, pytest.approx(expected_loss))
    assert_decomposition_holds(review)


@pytest.mark.parametrize(
    ("goal", "options"),
    [
        ("average", {}),
        ("total", {"turns": 6}),
        ("target", {"turns": 6, "target": 1500, "score": 0}),
        ("race", {"target": 2000, "score": 0}),
    ],
)
def test_review_loss_matches_advice_for_each_goal(goal, options):
    game = Farkle("facebook")
    review = game.review(text="223446\n" * 3 + "444423 bank\n152344 keep 15", goal=goal, **options)
    updates = {"turns": 2, "score": 300}  # after four turns
    current_options = {key: updates.get(key, value) for key, value in options.items()}
    (played,) = (
        move
        for move in game.advise("152344", 0, goal, **current_options).moves
        if move.keep == "15"
    )
    assert review.decisions[-1].loss == pytest.approx(played.loss) and played.loss > 0
    assert (review.score, review.penalties) == (800, 500)
    turns = 5 if goal == "average" else 1
    assert review.opening == pytest.approx(turns * game.solve(goal, **options).value)
    reward, sign = {"target": (0, 1), "race": (4, -1)}.get(goal, (300, 1))
    assert review.result == pytest.approx(reward + played.value)
    assert review.result == pytest.approx(review.opening + sign * (review.luck - review.loss))


def test_turn_limit_defaults_to_log_length():
    review = Farkle("facebook").review(text="444423 bank\n152344 keep 15\n2346", goal="total")
    assert review.position == {"turns": 2}
    with pytest.raises(InputError, match="line 2: the game is over"):
        Farkle("facebook").review(text="223446\n223446", goal="total", turns=1)


def test_win_goal_uses_other_player_as_opponent():
    game = Farkle("minimal", target=1000)
    ann, bob = game.review(text=TWO_PLAYER_LOG, goal="win").players
    (played,) = (
        move
        for move in game.advise("152344", 0, "win", score=0, opponent=400).moves
        if move.words == "keep 15, roll 4 dice"
    )
    assert bob.decisions[0].loss == pytest.approx(played.loss) != 0
    assert ann.opening == pytest.approx(game.solve("win").value) == 1 - bob.opening
    assert bob.result == pytest.approx(game.solve("win", score=500, opponent=700).value)
    for player in (ann, bob):
        expected_result = player.opening + player.luck - player.loss + player.opponent_effect
        assert player.result == pytest.approx(expected_result)
    assert ann.opponent_effect == pytest.approx(bob.loss - bob.luck)
    single_player = game.review(text="152344 keep 15, 2346", goal="win", opponent=400)
    assert single_player.loss == pytest.approx(played.loss)
    assert "stays at 400" in " ".join(single_player.notes)
    with pytest.raises(InputError, match="--opponent"):
        game.review(text="152344 keep 15, 2346", goal="win")


def test_last_turn_ends_two_player_game():
    game, log = Farkle("minimal", target=500, last_turn=True), "A: 555234 bank\nB: 666234 bank\n"
    players = game.review(text=log, goal="win").players
    assert [player.result for player in players] == pytest.approx([0, 1])
    for extra_turn in ("A: 223446", "B: 223446"):
        with pytest.raises(InputError, match="over"):
            game.review(text=log + extra_turn, goal="win")


def test_win_goal_requires_playing_order():
    with pytest.raises(InputError, match=r"line 3: .*playing order"):
        Farkle("minimal", target=500).review(
            text="A: 223446\nB: 223446\nB: 223446\nA: 223446", goal="win"
        )


def test_review_supports_five_dice_and_exact_finish():
    assert Farkle("facebook", dice=5).review(text="11155 keep all, 44423 bank").score == 1500
    game = Farkle("minimal", exact_finish=True, target=500)
    review = game.review(text="666234 keep 666, bust\n666234 bust\n555234 bank")
    assert (review.goal, review.score, review.result) == ("race", 500, 3)
    assert review.decisions[0].played == "keep 666, bust"
    with pytest.raises(InputError, match="600 passes the target"):
        game.review(text="666234 keep 666 bank")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("approximate", "expected_kind"), [(False, "floating-point"), (True, "approximate")]
)
def test_three_player_review_decomposes_result(approximate, expected_kind):
    game = Farkle("minimal", target=1000)
    log = "A: 444623 bank\nB: 152344 keep 15, 2346 farkle\nC: 555234 bank\nA: 666234 keep 666"
    for suffix, expected_results in (("", None), (" bank", [1, 0, 0])):
        review = game.review(text=log + suffix, goal="win", approximate=approximate)
        assert review.kind == expected_kind and "The opponents' turns" in repr(review)
        for player in review.players:
            expected_result = player.opening + player.luck - player.loss + player.opponent_effect
            assert player.result == pytest.approx(expected_result)
        if expected_results:
            assert [player.result for player in review.players] == expected_results
    with pytest.raises(InputError, match="over"):
        game.review(text=log + " bank\nB: farkle", goal="win")
