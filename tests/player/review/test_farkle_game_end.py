"""The end of a Farkle game: goal inference, the last turn, and the ranking."""

import pytest

from hotdice import Farkle, InputError

NO_LAST_TURN_GAME = Farkle("minimal", target=1000)
LAST_TURN_GAME = Farkle("minimal", target=1000, last_turn=True)
SHORT_GAME = Farkle("facebook", target=2000)


@pytest.mark.parametrize(
    ("log", "position", "expected_goal"),
    [
        ("123456 bank", {"score": 500}, "race"),
        ('@player Ann {"score": 500}\n123456 bank', {}, "race"),
        ("555234 bank\n123456 bank", {}, "race"),
        ("123456 bank", {"score": 500, "opponent": 1500}, "win"),
        ("Bob: 223446\nAnn: bank 500\nBob: 223446\nAnn: 123456 bank", {}, "win"),
        ("A: 223446\nB: bank 500\nB: 223446\nA: 223446\nB: 123456 bank", {}, "race"),
    ],
)
def test_winning_bank_has_zero_loss(log, position, expected_goal):
    review = SHORT_GAME.review(text=log, **position)
    winner = max(review.players or [review], key=lambda player: player.total)
    assert (review.goal, winner.total, winner.decisions[-1].loss) == (expected_goal, 2000, 0)


def test_explicit_goal_overrides_inferred_goal():
    for log, goal in (("123456 bank", "turn"), ("@goal turn\n123456 bank", None)):
        review = SHORT_GAME.review(text=log, goal=goal, score=500)
        assert review.loss == pytest.approx(402.96, abs=0.005)


def test_single_player_may_continue_past_target_except_in_race():
    log = "111236 bank\n223446"
    assert (NO_LAST_TURN_GAME.review(text=log).goal, NO_LAST_TURN_GAME.review(text=log).turns) == (
        "turn",
        2,
    )
    with pytest.raises(InputError, match="line 2: the game is over: 1,000 has reached"):
        NO_LAST_TURN_GAME.review(text=log, goal="race")


@pytest.mark.parametrize("goal", [None, "turn", "average", "race", "win"])
@pytest.mark.parametrize(
    ("game", "log", "line_number"),
    [
        (NO_LAST_TURN_GAME, "A: bank 1000\nB: bank 2000\nA: 111 bank", 2),
        (LAST_TURN_GAME, "A: bank 500\nB: bank 1000\nA: bank 400\nB: 223446\nA: bank 2000", 4),
        (LAST_TURN_GAME, "A: bank 1000\nB: 223446\nC: bank 1100\nA: bank 2000", 4),
        (LAST_TURN_GAME, "A:\nbank 500\nbank 500\nB:\nfarkle\nfarkle\nbank 2000", 7),
        (
            LAST_TURN_GAME,
            '@player A\n@player B {"score": 1000}\n@player C\nA: farkle\nC: farkle',
            5,
        ),
    ],
)
def test_review_rejects_first_turn_after_game_end(game, log, line_number, goal):
    with pytest.raises(InputError, match=f"line {line_number}: the game is over"):
        game.review(text=log, goal=goal)


def test_player_blocks_are_interleaved_round_robin():
    grouped = NO_LAST_TURN_GAME.review(text="A:\n555234 bank\n555234 bank\nB:\n444236 bank")
    interleaved = NO_LAST_TURN_GAME.review(text="A: 555234 bank\nB: 444236 bank\nA: 555234 bank")
    assert grouped.goal == "win"
    assert [player.luck for player in grouped.players] == [
        player.luck for player in interleaved.players
    ]


@pytest.mark.parametrize("goal", [None, "turn", "race"])
def test_ranking_tie_goes_to_first_player_at_score(goal):
    log = "A: bank 500\nB: bank 1000\nC: bank 1000\nA: bank 500"
    assert [player.place for player in LAST_TURN_GAME.review(text=log, goal=goal).players] == [
        2,
        1,
        2,
    ]


def test_empty_log_has_initial_values():
    first_player_value = NO_LAST_TURN_GAME.solve("win").value
    players = NO_LAST_TURN_GAME.review(text="@goal win\n@player A\n@player B").players
    assert [player.result for player in players] == pytest.approx(
        [first_player_value, 1 - first_player_value]
    )
    assert [player.opening for player in players] == pytest.approx(
        [first_player_value, 1 - first_player_value]
    )
    three_players = NO_LAST_TURN_GAME.review(
        text="@goal win\n@player A\n@player B\n@player C"
    ).players
    assert sum(player.opening for player in three_players) == pytest.approx(1)
    assert (
        NO_LAST_TURN_GAME.review(text="@goal race\n@player A").remainder
        == NO_LAST_TURN_GAME.solve("race").value
    )


def test_review_requires_on_board_if_score_is_ambiguous():
    game = Farkle("facebook", opening_minimum=500)
    with pytest.raises(InputError, match="--on-board or --off-board"):
        game.review(text="333246 bank", goal="turn", score=-200)
    assert game.review(text="333246 bank", goal="turn", score=-200, on_board=True).total == 100
