"""Each goal, against published values, the naive solver and its invariants."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest
from pytest import approx
from support import naive_farkle as naive
from support.farkle_cases import (
    CLASSIC,
    FACEBOOK,
    MINIMAL,
    ZILCH,
    make_position,
    parametrize_small_rules,
)

from compendium.claims import printed
from hotdice import InputError
from hotdice._cache import memoization
from hotdice.farkle._solvers.batch import TurnBatch
from hotdice.farkle.goals import GOALS, solve, value
from hotdice.farkle.moves import Position
from hotdice.farkle.rules import PRESETS, Rules


@pytest.mark.parametrize(
    ("goal", "position", "expected", "digits"),
    [
        ("turn", Position(), 548.736282, 6),
        ("average", Position(), 545.902143, 6),
        ("total", Position(turns=10), 5464.045639, 6),
        ("target", Position(turns=10, target=10_500), 0.01446193, 8),
        ("race", Position(), 19.091403, 6),
    ],
)
def test_value_matches_reference_under_facebook_rules(goal, position, expected, digits):
    assert round(value(FACEBOOK, goal, position), digits) == expected


def test_zilch_average_matches_busche():
    assert f"{value(ZILCH, 'average'):.3f}" == printed("busche.zilch")


@pytest.mark.slow
def test_first_player_win_probability_matches_busche():
    assert f"{value(FACEBOOK, 'win'):.3%}" == printed("busche.first-player")


@pytest.mark.parametrize("goal", GOALS.values(), ids=GOALS)
def test_goal_has_one_horizon_and_reads_matching_fields(goal):
    assert goal.is_one_turn + goal.is_long_run + goal.has_turn_limit + goal.is_race == 1
    flags = goal.has_turn_limit, goal.has_target, goal.has_opponent
    assert flags == tuple(field in goal.reads for field in ("turns", "target", "opponent"))
    assert (goal.best_policy is None) == goal.has_opponent


@pytest.mark.slow
@parametrize_small_rules
def test_target_matches_naive_solver(rules):
    for state in naive.list_player_states(rules)[::13]:
        actual = value(rules, "target", make_position(state, turns=3, target=620))
        assert actual == approx(naive.solve_target(rules, 3, 620, state), abs=1e-11)


@pytest.mark.slow
def test_total_matches_naive_solver():
    rules = Rules(opening_minimum=500)
    states = [(0, farkles, on_board) for farkles in range(3) for on_board in (True, False)]

    def compute_backup(next_values, state):
        farkle_reward, farkles, on_board = naive.apply_farkle(rules, state)
        farkle_value = farkle_reward + next_values[0, farkles, on_board]
        turn = naive.solve_turn(
            rules, lambda held: held + next_values[0, 0, True], farkle_value, on_board, 20_000
        )
        return turn(6, 0)

    values = dict.fromkeys(states, 0.0)
    for _ in range(2):
        values = {state: compute_backup(values, state) for state in states}
    for state, expected in values.items():
        assert value(rules, "total", make_position(state, turns=2)) == approx(expected, abs=1e-9)


@pytest.mark.slow
@parametrize_small_rules
def test_race_matches_naive_solver(rules):
    for state, expected in list(naive.solve_race(rules).items())[::3]:
        assert value(rules, "race", make_position(state)) == approx(expected, abs=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize("preset", PRESETS)
def test_solve_supports_all_presets_and_goals(preset, goal):
    rules = replace(PRESETS[preset], floor=-100)
    turn = solve(rules, goal, Position(turns=2, target=800))
    select_best = min if turn.lower_is_better else max
    assert select_best(turn.farkle, turn.value) == turn.value != turn.farkle
    assert turn.best(1, 100_000) == turn.bank(100_000)


def test_win_with_last_turn_can_prefer_banking_below_target():
    turn = solve(CLASSIC, "win", Position(score=500, opponent=950, target=1000))
    assert turn.bank(450) > turn.bank(500)


def test_last_turn_must_pass_leader():
    turn = solve(CLASSIC, "win", Position(score=9000, opponent=10_200))
    assert (turn.bank(1200), turn.bank(1250), turn.farkle) == (0, 1, 0)
    assert turn.value == approx(value(CLASSIC, "target", Position(turns=1, target=1250)))


@pytest.mark.parametrize(
    ("goal", "position", "expected"),
    [
        ("target", Position(turns=10, target=900_000_000), 0),
        ("target", Position(turns=900, target=100, score=800_000), 1),
        ("race", Position(score=2_000_000, target=1_000_000), 0),
        ("win", Position(score=10_000), 1),
        ("win", Position(opponent=10_000), 0),
    ],
)
def test_value_of_decided_game_solves_no_table(monkeypatch, goal, position, expected):
    monkeypatch.setattr(TurnBatch, "__init__", None)
    with memoization.bypass_cache():
        assert value(FACEBOOK, goal, position) == approx(expected, abs=1e-14)


@pytest.mark.parametrize(
    ("rules", "goal", "position", "message"),
    [
        (FACEBOOK, "fun", Position(), "unknown goal"),
        (Rules(singles=(50,) * 6), "turn", Position(), "never ends"),
        (Rules(singles=(0,) * 6, triples=(0,) * 6, scoreless_six=50), "race", None, "never ends"),
        (Rules(straight=900_000_000), "turn", Position(), "grid is too large"),
        (Rules(penalty=501), "win", Position(), "steps of 1 "),
        (Rules(bank_minimum=9000), "race", Position(), "hardly ever end"),
        (Rules(opening_minimum=90_000), "average", Position(), "hardly ever end"),
        (Rules(bank_minimum=3000), "win", Position(), "turns to reach the target"),
        (Rules(bank_minimum=3000, penalty=5000), "race", Position(target=20_000), "lasts over"),
        (FACEBOOK, "win", Position(target=1_000_000), "two players"),
        (FACEBOOK, "race", Position(target=1_000_000), "the race"),
        (FACEBOOK, "target", Position(turns=1000, target=900_000), "too large"),
        (FACEBOOK, "total", Position(turns=1001), "turns"),
        (FACEBOOK, "total", Position(), "turns"),
        (FACEBOOK, "target", Position(turns=3), "needs a target"),
        (FACEBOOK, "race", Position(score=125), "multiple of 50"),
        (FACEBOOK, "race", Position(score=-3000), "floor"),
        (MINIMAL, "race", Position(score=-50), "score"),
        (FACEBOOK, "average", Position(farkles=3), "farkles"),
        (CLASSIC, "turn", Position(score=500, on_board=False), "on the board"),
        (FACEBOOK, "win", Position(last_turn=True), "no last turn"),
        (FACEBOOK, "win", Position(score=10_000, opponent=10_000), "both"),
    ],
)
def test_solve_rejects_invalid_problem(rules, goal, position, message):
    with pytest.raises(InputError, match=message):
        solve(rules, goal, position)


@pytest.mark.slow
def test_cached_tables_load_without_numba(tmp_path):
    program = """
import sys
from hotdice.farkle import goals
from hotdice.farkle import rules
goals.value(rules.Rules())
assert "numba" not in sys.modules
for goal in goals.GOALS:
    goals.value(rules.PRESETS["classic"], goal, goals.Position(turns=3, target=600))
print("numba" in sys.modules)
"""
    environment = os.environ | {"HOTDICE_CACHE": str(tmp_path)}
    command = [sys.executable, "-c", program]
    outputs = [subprocess.check_output(command, env=environment).strip() for _ in range(2)]
    assert outputs == [b"True", b"False"]
