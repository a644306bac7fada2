"""Yahtzee's solvers for one player. `peer.py` compares the main one with another program."""

from dataclasses import replace

from timing import Job, run_jobs

from hotdice import Yahtzee
from hotdice.yahtzee import exact, outcomes, solve, target
from hotdice.yahtzee.rules import PRESETS, Rules


def select_rules(is_warm_up: bool, preset: str = "free-joker") -> Rules:
    return replace(PRESETS[preset], boxes=("sixes", "chance")) if is_warm_up else PRESETS[preset]


def evaluate_card(is_warm_up: bool) -> object:
    """A card needs every box, so the warm-up uses other rules, whose tables are not reused."""
    return Yahtzee("plain" if is_warm_up else "free-joker").evaluate("page")


def evaluate_estimate(is_warm_up: bool) -> object:
    return Yahtzee(select_rules(is_warm_up)).evaluate(estimate=lambda upper: 0)


def simulate_games(is_warm_up: bool) -> object:
    return Yahtzee(select_rules(is_warm_up)).simulate(games=100_000)


JOBS: dict[str, Job] = {
    "Optimal expected score": lambda is_warm_up: solve.value(select_rules(is_warm_up)),
    "The same, yatzy": lambda is_warm_up: solve.value(select_rules(is_warm_up, "yatzy")),
    "Means and covariances": lambda is_warm_up: outcomes.outcomes(
        select_rules(is_warm_up), "larger-earlier"
    ),
    "The exact fraction": lambda is_warm_up: exact.value(select_rules(is_warm_up)),
    "Every target to 400": lambda is_warm_up: target.chances(select_rules(is_warm_up), 400),
    "Evaluate the one-page card": evaluate_card,
    "Evaluate an estimate": evaluate_estimate,
    "Simulate 100,000 games": simulate_games,
}

if __name__ == "__main__":
    run_jobs(JOBS)
