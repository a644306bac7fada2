"""Yahtzee's solvers for two players."""

from dataclasses import replace

from timing import Job, run_jobs

from hotdice.yahtzee import opponents, perfect
from hotdice.yahtzee.moves import Position, start
from hotdice.yahtzee.rules import PRESETS

RULES = PRESETS["forced-joker"]
ENDGAME_BOXES = frozenset(["aces", "fours", "three-of-a-kind", "four-of-a-kind", "large-straight"])


def estimate_opening(is_warm_up: bool) -> float:
    """Estimate the first player's win probability, which solves every state's target curve."""
    rules = replace(RULES, boxes=RULES.boxes[6:]) if is_warm_up else RULES
    return opponents.estimate(rules, opponents.Match(start(rules), start(rules)))


def solve_endgame(is_warm_up: bool) -> float:
    open_boxes = frozenset(["chance"]) if is_warm_up else ENDGAME_BOXES
    position = Position(open_boxes, upper=48, yahtzee=50)
    return opponents.chance(RULES, opponents.Match(position, position))


def solve_whole_game(is_warm_up: bool) -> float:
    """Solve a game of nine boxes without bonuses, which has 21 million values."""
    boxes = RULES.boxes[3 : 5 if is_warm_up else 12]
    rules = replace(RULES, boxes=boxes, upper_bonus=0, extra_bonus=0, joker="none")
    return perfect.solve(rules).chance


JOBS: dict[str, Job] = {
    "The first approximate answer": estimate_opening,
    "An endgame of five boxes each": solve_endgame,
    "A whole game of nine boxes": solve_whole_game,
}

if __name__ == "__main__":
    run_jobs(JOBS)
