"""`Evaluation` and `Simulation` in both games: estimates, serialization and saved logs."""

import json
import pickle

import numpy as np
import pytest

from hotdice import Farkle, InputError, Yahtzee
from hotdice._common import files
from hotdice._common.errors import WriteError
from hotdice.farkle.goals import GOALS
from hotdice.player.evaluation.sampling import estimate_value

FARKLE = Farkle("minimal", target=500)
YAHTZEE = Yahtzee(boxes=["sixes", "chance"], upper_threshold=18)
RESULT_BUILDERS = {
    "a Farkle card": lambda: FARKLE.evaluate("bank = 300"),
    "a Farkle function": lambda: FARKLE.evaluate(lambda now: now.moves[0], "win", games=20),
    "Farkle's best play": lambda: FARKLE.evaluate("best"),
    "Farkle turns": lambda: FARKLE.simulate(lambda now: now.moves[0], games=20),
    "two-player Farkle games": lambda: FARKLE.simulate("best", "win", games=20),
    "a Yahtzee card": lambda: YAHTZEE.evaluate("eight-rules"),
    "games of a Yahtzee card": lambda: YAHTZEE.simulate("eight-rules", games=20),
    "games of greedy play": lambda: YAHTZEE.simulate("greedy", games=20),
    "games of an estimate": lambda: YAHTZEE.simulate(estimate=lambda upper: upper, games=20),
    "games of a function": lambda: YAHTZEE.simulate(lambda now: now.moves[-1], games=20),
}


@pytest.mark.parametrize("name", RESULT_BUILDERS)
def test_result_renders_serializes_and_pickles(name):
    result = RESULT_BUILDERS[name]()
    data = json.loads(json.dumps(result.as_dict()))
    assert (data["value"], data["error"], data["kind"]) == (result.value, result.error, result.kind)
    assert result.strategy in repr(result) and "<table>" in result._repr_html_()
    copy = pickle.loads(pickle.dumps(result))
    assert copy.as_dict() == result.as_dict()
    if "games" in data:
        assert [*map(copy.log, range(20))] == [*map(result.log, range(20))]


def test_game_count_below_two_gives_no_standard_error():
    assert FARKLE.simulate(games=1).error is None
    with pytest.raises(InputError, match="games must be"):
        FARKLE.simulate(games=0)
    with pytest.raises(InputError, match="needs 2 games or more"):
        FARKLE.evaluate(lambda now: now.moves[0], "win", games=1)


@pytest.mark.parametrize(
    ("goal", "results", "losses", "best", "value", "error"),
    [
        ("win", [1, 0, 1, 0], [0.1, 0.1, 0.1, 0.3], 0.6, 0.45, 0.05),  # the losses vary less
        ("win", [0, 0, 0, 0], [0.0, 0.0, 0.0, 3.0], 0.6, 0.0, 0.25),  # no wins, but a nonzero error
        ("win", [0, 0, 0, 0], [0.6, 0.6, 0.6, 0.8], 0.6, 0.0, 0.05),  # clipped to 0
        ("win", [1, 1, 1, 1], [0.0, 0.0, 0.0, 3.0], 0.6, 0.6, 0.25),  # clipped to the optimal value
        ("turn", [0, 0, 0, 800], [0, 0, 0, 0], 500, 500, 100),  # no losses, but a nonzero error
        ("race", [3, 3, 3, 7], [1, 1, 1, 2], 3, 4.25, 0.25),  # lower is better
    ],
)
def test_estimate_value_uses_smaller_standard_error(goal, results, losses, best, value, error):
    estimate = estimate_value(np.array(results), np.array(losses), best, GOALS[goal])
    assert estimate == pytest.approx((value, error))


def read_files(directory):
    return {file.name: file.read_text() for file in directory.iterdir()}


def test_save_overwrites_only_with_replace(tmp_path):
    games = FARKLE.simulate(games=3)
    (tmp_path / "game-2.txt").write_text("existing")
    with pytest.raises(InputError, match="game-2.txt exists"):
        games.save(tmp_path)
    assert read_files(tmp_path) == {"game-2.txt": "existing"}
    games.save(tmp_path, replace=True)
    games.save(tmp_path)  # identical content is not a conflict
    assert read_files(tmp_path) == {f"game-{game}.txt": games.log(game) for game in range(3)}


def test_save_rolls_back_on_write_error(tmp_path, monkeypatch):
    write_atomically = files.write_atomically

    def write_until_disk_full(path, data):
        if path.name == "game-2.txt":
            raise OSError(28, "No space left on device")
        write_atomically(path, data)

    games = FARKLE.simulate(games=3)
    monkeypatch.setattr(files, "write_atomically", write_until_disk_full)
    with pytest.raises(WriteError, match="No space"):
        games.save(tmp_path)
    assert not read_files(tmp_path)


def test_evaluation_omits_quantiles_of_indicator(hotdice):
    command = "farkle evaluate 'bank = 300' --rules minimal --target 1000"
    assert "median" not in hotdice.run_text(f"{command} --goal win")
    assert "median" in hotdice.run_text(f"{command} --goal race")
