"""`advise` for fully specified positions: legal moves, values, ties and truncation."""

from pathlib import Path

import pytest
from pytest import approx

from hotdice import Farkle, Yahtzee, rulebook
from hotdice._cache import memoization
from hotdice.dice import throws
from hotdice.farkle import goals

OPTIONS_BY_GOAL = {
    "turn": "",
    "average": "--farkles 2",
    "total": "--turns 3 --farkles 1",
    "target": "--turns 2 --target 1,500 --score 500",
    "race": "--target 1000 --score 500",
    "win": "--target 1000 --score 500 --opponent 600",
}


def list_moves(advice):
    """Return (keep or box, then) for each move of the JSON `advice`."""
    return [(move.get("keep", move.get("box")), move.get("then")) for move in advice["moves"]]


def test_farkle_advice_lists_exactly_the_legal_moves(hotdice):
    advice = hotdice.run_json("farkle advise 114 --held 150 --rules facebook")
    assert list_moves(advice) == [("11", "bank"), ("11", "roll"), ("1", "roll")]
    assert (advice["rules"], advice["goal"], advice["value"]) == ("facebook", "turn", 350)
    expected_losses = [350 - move["value"] for move in advice["moves"]]
    assert [move["loss"] for move in advice["moves"]] == expected_losses


def test_farkle_advice_matches_known_values():
    values = {move.keep: round(move.value, 3) for move in Farkle("facebook").advise("152344").moves}
    assert (values["1"], values["15"]) == (399.831, 307.289)
    bank, roll = Farkle("facebook").advise("52", held=400).moves
    assert (bank.then, bank.value, round(roll.value, 3)) == ("bank", 450, 333.461)


def test_farkle_advice_for_farkle_has_no_moves(hotdice):
    assert hotdice.run_json("farkle advise 2346 --held 300")["moves"] == []
    assert "Farkle: nothing scores" in hotdice.run_text("farkle advise 2346")


def test_farkle_advice_enforces_opening_minimum(hotdice):
    command = "farkle advise 114 --held 150 --rules classic"
    assert "on board: no" in hotdice.run_text(f"{command} --off-board")
    assert ("11", "bank") not in list_moves(hotdice.run_json(f"{command} --off-board"))
    assert ("11", "bank") in list_moves(hotdice.run_json(f"{command} --on-board"))
    assert ("11", "bank") in list_moves(hotdice.run_json(f"{command} --score 500 --target 1000"))


@pytest.mark.slow
@pytest.mark.parametrize("goal", goals.GOALS)
@pytest.mark.parametrize("preset", rulebook.PRESETS["farkle"])
def test_farkle_advice_matches_chart_for_all_goals_and_presets(hotdice, preset, goal):
    Path("short.toml").write_text(f'base = "{preset}"\nfloor = -500')
    rules = "short.toml" if goal == "win" else preset
    options = f"--rules {rules} --goal {goal} {OPTIONS_BY_GOAL[goal]} --on-board"
    advice = hotdice.run_json(f"farkle advise 11156 --held 100 {options}")
    values = [move["value"] for move in advice["moves"]]
    assert values == sorted(values, reverse=goal != "race")
    assert hotdice.run_json(f"farkle solve {options}")["value"] > 0
    chart = hotdice.run_json(f"farkle chart {options}")
    assert preset in chart["rules"] and chart["goal"] == goal

    intervals_by_dice = {row["dice"]: row["bank"] for row in chart["rows"]}
    for keep in {move["keep"] for move in advice["moves"]}:
        best_move = next(move for move in advice["moves"] if move["keep"] == keep)
        held, intervals = best_move["points"], intervals_by_dice[5 - len(keep)]
        is_bank_in_chart = any(first <= held <= (last or held) for first, last in intervals)
        assert is_bank_in_chart == (best_move["then"] == "bank")
    for command in ("solve", "chart", "advise 11156 --held 100"):
        assert max(map(len, hotdice.run_text(f"farkle {command} {options}").splitlines())) <= 80


def test_farkle_advice_averages_to_roll_value():
    game = Farkle("minimal")
    turn = goals.solve(rulebook.load("minimal").rules)
    mean = sum(weight * game.advise(dice, 200).value for dice, weight in throws(2).items()) / 36
    assert mean == approx(turn.roll(2, 200))


def test_farkle_advice_banks_winning_score(hotdice):
    command = "farkle advise 123456 --score 9000 --rules facebook"
    assert hotdice.run_json(command)["words"] == "Keep 123456, bank 1,500."
    assert hotdice.run_json(f"{command} --goal turn")["words"] == "Keep 123456, roll 6 dice."


@pytest.mark.slow
def test_farkle_advice_under_zilch_allows_opponent_last_turn():
    position = {"score": 700, "opponent": 900, "target": 1000}
    advice = Farkle("zilch").advise("123346", 200, "win", **position)
    actual = [(move.then, round(move.value, 4)) for move in advice.moves]
    assert actual == [("roll", 0.4705), ("bank", 0.127)]


def test_yahtzee_advice_matches_known_moves(hotdice):
    advice = hotdice.run_json("yahtzee advise 55666 --rerolls 2")
    assert (advice["rules"], advice["moves"][0]["keep"]) == ("forced-joker", "666")
    entries = hotdice.run_json("yahtzee advise 55666 --rerolls 0")["moves"]
    assert entries[0]["box"] == "three-of-a-kind" and len(entries) == 13
    assert len(hotdice.run_json("yahtzee advise 12346 --rerolls 1")["moves"]) == 13 + 31


def test_yahtzee_advice_for_goal_turn_maximizes_turn_points(hotdice):
    moves = hotdice.run_json("yahtzee advise 44455 --rerolls 1 --goal turn")["moves"]
    assert (moves[0]["box"], moves[0]["value"]) == ("full-house", 25)
    assert [move["value"] for move in moves if move.get("keep") == "444"] == approx([745 / 36])


def test_yahtzee_advice_under_forced_joker_lists_only_legal_boxes(hotdice):
    command = "yahtzee advise 44444 --rerolls 0 --yahtzee 50 --open"
    assert list_moves(hotdice.run_json(f"{command} fours,chance,aces")) == [("fours", None)]
    assert list_moves(hotdice.run_json(f"{command} chance,aces")) == [("chance", None)]
    (joker,) = hotdice.run_json("yahtzee advise 44444 --rerolls 0 --open LS --yahtzee 0")["moves"]
    assert joker["value"] == 40


@pytest.mark.slow
@pytest.mark.parametrize("preset", rulebook.PRESETS["yahtzee"])
def test_yahtzee_advice_for_average_and_target_matches_closed_forms(hotdice, preset):
    Path("short.toml").write_text(f'base = "{preset}"\nboxes = ["sixes", "yahtzee", "chance"]')
    options = "--rules short.toml --open chance --yahtzee 0"
    assert hotdice.run_json(f"yahtzee solve {options}")["value"] == approx(70 / 3)
    assert hotdice.run_json(f"yahtzee advise 12356 --rerolls 1 {options}")["value"] == approx(21.5)
    options += " --score 200 --target 230"
    best_move = hotdice.run_json(f"yahtzee advise 16666 --rerolls 1 {options}")["moves"][0]
    assert (best_move["keep"], best_move["value"]) == ("6666", approx(1 / 6))
    assert hotdice.run_json(f"yahtzee solve {options}")["value"] == approx((91 / 216) ** 5)


def test_advice_reports_ties(hotdice):
    command = "yahtzee advise 11223 --rerolls 2 --open yahtzee"
    *tied_moves, third_move = hotdice.run_json(command)["moves"][:3]
    actual = [(move["keep"], move["rank"], move["loss"]) for move in tied_moves]
    assert actual == [("11", 1, 0), ("22", 1, 0)]
    assert third_move["rank"] == 3
    assert "A tie: keep 11; or keep 22." in hotdice.run_text(command)
    assert len(Yahtzee().advise("12345", 1).best) == 1


@pytest.mark.slow
def test_unreachable_target_has_value_zero_without_solving(hotdice, monkeypatch):
    monkeypatch.setattr(memoization, "get_entry_path", lambda *_: pytest.fail("cache accessed"))
    assert hotdice.run_json("yahtzee solve --target 1,576")["value"] == 0
    solution = hotdice.run_json("farkle solve --goal target --turns 2 --target 900,000,000")
    assert solution["value"] == 0
    assert "the target is out of reach" in hotdice.run_text("yahtzee advise 11346 --target 5000")


def test_advice_small_probability_is_not_zero_or_tied():
    advice = Farkle("facebook").advise("111115", goal="target", turns=1, target=30_000)
    assert 0 < advice.value < 1e-6 and len(advice.best) == 1
    assert "0.00%" not in repr(advice).split("keep")[1]


def test_advice_truncates_moves_only_in_text(hotdice):
    command = "yahtzee advise 12346"
    moves = [move["words"] for move in hotdice.run_json(command)["moves"]]
    truncated_text, full_text = hotdice.run_text(command), hotdice.run_text(f"{command} --all")
    assert len(moves) == 44 and "6 of 44" in truncated_text
    assert moves[5] in truncated_text and moves[-1] not in truncated_text
    assert all(move in full_text for move in moves) and "of 44" not in full_text
