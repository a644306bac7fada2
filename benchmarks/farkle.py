"""Farkle's solvers, and one turn beside the naive solver of the tests."""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from timing import Job, print_comparison, print_row, run_jobs, time_interleaved

from hotdice import Farkle
from hotdice.farkle import goals, opponents
from hotdice.farkle.moves import Position
from hotdice.farkle.rules import PRESETS
from hotdice.farkle.turn import cut_off

sys.path.append(str(Path(__file__).parents[1] / "tests"))
lazy from support import naive_farkle

FACEBOOK = PRESETS["facebook"]


def solve_ten_turns(is_warm_up: bool) -> object:
    position = Position(turns=2, target=500) if is_warm_up else Position(turns=10, target=15_000)
    return goals.value(FACEBOOK, "target", position)


def solve_two_players(preset: str, is_warm_up: bool) -> object:
    return goals.value(PRESETS[preset], "win", Position(target=500 if is_warm_up else 10_000))


def solve_three_players(is_warm_up: bool) -> object:
    return opponents.table(replace(PRESETS["minimal"], target=200 if is_warm_up else 3000))


def create_game(is_warm_up: bool) -> Farkle:
    return Farkle("minimal" if is_warm_up else "facebook")


def simulate_games(goal: str, game_count: int, is_warm_up: bool) -> object:
    return create_game(is_warm_up).simulate(None, goal, games=10 if is_warm_up else game_count)


JOBS: dict[str, Job] = {
    "Ten turns, every target to 15,000": solve_ten_turns,
    "Two players to 10,000": partial(solve_two_players, "facebook"),
    "Two players to 10,000, classic": partial(solve_two_players, "classic"),
    "Three players to 3,000, minimal": solve_three_players,
    "Evaluate a card": lambda is_warm_up: create_game(is_warm_up).evaluate("bank=350"),
    "Fit a card": lambda is_warm_up: create_game(is_warm_up).card(),
    "Simulate 100,000 turns": partial(simulate_games, "turn", 100_000),
    "Simulate 10,000 races": partial(simulate_games, "race", 10_000),
}


def solve_turn_naively() -> float:
    return naive_farkle.solve_turn(FACEBOOK, float, 0.0, True, cut_off(FACEBOOK))(6, 0)


def compare_with_naive_solver() -> None:
    solve_turn = partial(goals.value, FACEBOOK)
    solve_turn()  # groups the throws into classes, once for each rule set
    print_row("", "hotdice", "Plain Python", "Speedup")
    print_comparison("One turn", *time_interleaved(solve_turn, solve_turn_naively, run_count=9))


if __name__ == "__main__":
    run_jobs(JOBS)
    compare_with_naive_solver()
