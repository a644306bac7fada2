"""`advise`, `review` and `evaluate` give one position the same valuation."""

import json
import random
from pathlib import Path

import pytest
from support.reviews import roll_dice

from hotdice import Farkle, InputError, Yahtzee
from hotdice._cache.memoization import bypass_cache
from hotdice._common import progress

TARGET = 1000
PRESETS = ["minimal", "classic", "facebook", "zilch"]
SAMPLE_COUNT = 8


def sample_player(rng, rules):
    """Return the `score`, `farkles` and `on_board` of a player who is below the target."""
    score = rng.choice([0, rng.randrange(500, TARGET, rules.step)])
    farkles = rng.randrange(3) if rules.penalty else 0
    return {"score": score, "farkles": farkles, "on_board": score > 0}


def sample_position(rng, rules, goal):
    position = sample_player(rng, rules)
    if goal in ("total", "target"):
        position["turns"] = rng.randint(1, 3)
    if goal == "target":
        position["target"] = TARGET
    if goal == "win":
        opponent = sample_player(rng, rules)
        if rules.last_turn and rng.random() < 0.4:
            opponent |= {"score": rng.choice([TARGET, TARGET + 300]), "on_board": True}
        position["opponent"] = opponent.pop("score")
        position |= {f"opponent_{key}": value for key, value in opponent.items()}
    return position


def sample_move(rng, game, **keywords):
    """Return the advice for a random first throw that scores, a random move, and its log line."""
    while not (advice := game.advise(roll_dice(rng, game.rules.dice), **keywords)).moves:
        pass
    move = rng.choice(advice.moves)
    return advice, move, f"{advice.dice} keep {move.keep} {move.then}"


def assert_review_matches_advice(review, advice, move):
    assert review.kind == advice.kind
    assert review.decisions[0].loss == pytest.approx(move.loss, abs=1e-9)
    assert review.decisions[0].best in [best_move.words for best_move in advice.best]


@pytest.mark.slow
@pytest.mark.parametrize("goal", ["turn", "average", "total", "target", "race", "win"])
@pytest.mark.parametrize("preset", PRESETS)
def test_farkle_methods_agree(preset, goal):
    game, rng = Farkle(preset, target=TARGET), random.Random(f"{preset} {goal}")
    for _ in range(SAMPLE_COUNT):
        position = sample_position(rng, game.rules, goal)
        advice, move, line = sample_move(rng, game, goal=goal, **position)
        review = game.review(text=line, goal=goal, **position)
        assert_review_matches_advice(review, advice, move)
        value = game.solve(goal, **position).value
        assert game.evaluate("best", goal, **position).best == pytest.approx(value)
        if goal != "average":  # whose value is a rate, unlike that of its turn
            assert review.opening == pytest.approx(value)


@pytest.mark.slow
@pytest.mark.parametrize("approximate", [False, True])
@pytest.mark.parametrize("player_count", [2, 3, 4])
@pytest.mark.parametrize("preset", PRESETS)
def test_multiplayer_review_matches_advice(preset, player_count, approximate):
    game, rng = Farkle(preset, target=TARGET), random.Random(f"{preset} {player_count}")
    for _ in range(SAMPLE_COUNT):
        mover = sample_player(rng, game.rules)
        scores = [sample_player(rng, game.rules)["score"] for _ in range(player_count - 1)]
        if game.rules.last_turn and rng.random() < 0.4:
            scores[rng.randrange(len(scores))] = TARGET + 100
        keywords = {**mover, "opponents": scores, "approximate": approximate}
        advice, move, line = sample_move(rng, game, **keywords)
        players = [mover, *({"score": score} for score in scores)]
        header = [f"@player {name} {json.dumps(player)}" for name, player in zip("ABCD", players)]
        log = "\n".join([*header, f"A: {line}"])
        review = game.review(text=log, goal="win", approximate=approximate)
        assert_review_matches_advice(review, advice, move)
        openings = [player.opening for player in review.players]
        assert openings == pytest.approx(game.solve(**keywords).chances)


def test_yahtzee_methods_agree():
    game, rng = (
        Yahtzee(boxes=["fives", "sixes", "yahtzee", "chance"], upper_threshold=30),
        random.Random(0),
    )
    for _ in range(SAMPLE_COUNT):
        position = {
            "filled": ["fives", "yahtzee"],
            "upper": rng.randrange(0, 30, 5),
            "yahtzee": rng.choice([0, 50]),
        }
        advice = game.advise(roll_dice(rng, 5), **position)
        move = rng.choice([move for move in advice.moves if move.keep])
        player = json.dumps(position | {"score": 100})
        review = game.review(
            text=f"@goal average\n@player A {player}\nA: {advice.dice} keep {move.keep}"
        )
        assert_review_matches_advice(review, advice, move)
        value = game.solve(**position).value
        assert review.opening - 100 == pytest.approx(value)
        assert game.evaluate("best", **position).value == pytest.approx(value)


@pytest.mark.slow
def test_three_player_review_accepts_advised_move():
    game = Farkle("classic", target=3000)
    log = (
        '@player A {"score": 2650}\n@player B {"score": 2200}\n@player C {"score": 2050}\n'
        "A: 112346 keep 11, 1234 keep 1, farkle"
    )
    losses = []
    for approximate in (False, True):
        keywords = {"score": 2650, "opponents": [2200, 2050], "approximate": approximate}
        decisions = game.review(text=log, approximate=approximate).decisions
        for decision, held in zip(decisions, (0, 200), strict=True):
            moves = game.advise(decision.dice, held, **keywords).moves
            expected_loss = next(move.loss for move in moves if move.words == decision.played)
            assert decision.loss == pytest.approx(expected_loss)
        losses.append([decision.loss for decision in decisions])
    assert any(solved == 0 < estimated for solved, estimated in zip(*losses))


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "review log.txt --goal win",
        "farkle review log.txt --goal win",
        *(
            f"farkle {name} --opponent 0 --opponent 0"
            for name in ("advise 123456", "solve", "chart")
        ),
    ],
)
def test_three_player_solve_is_announced_unless_approximate(hotdice, monkeypatch, command):
    Path("log.txt").write_text("@player A\n@player B\n@player C\nA: 123456 keep 1")
    monkeypatch.setattr(progress, "is_enabled", True)
    command += " --rules minimal --target 500 --json"
    with bypass_cache():
        _, stdout, stderr = hotdice.run(command)
        assert json.loads(stdout)["kind"] == "floating-point"
        assert "three players" in stderr and "--approximate" in stderr.splitlines()[0]
    _, stdout, stderr = hotdice.run(f"{command} --approximate")
    assert json.loads(stdout)["kind"] == "approximate" and "three players" not in stderr


def test_unused_approximate_is_noted():
    game = Farkle("classic", target=TARGET)
    results = [
        game.solve(approximate=True),
        game.solve(score=500, opponents=[TARGET, 0], approximate=True),
        game.review(text="bank 500", approximate=True),
    ]
    for result in results:
        assert result.kind == "floating-point"
        assert any("approximation changes nothing" in note for note in result.notes)


def test_review_keywords_override_player_directives():
    game = Farkle("minimal", target=TARGET)
    log = '@player A {"score": 100}\n@player B {"score": 200}\n'
    review = game.review(text=log, score=500, opponent=700)
    assert review.opening == pytest.approx(game.solve(score=500, opponent=700).value)
    with pytest.raises(InputError, match="three or more players"):
        game.review(text=f"{log}@player C", opponent_on_board=True)
