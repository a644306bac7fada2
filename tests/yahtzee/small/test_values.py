"""Backward induction, against a naive solver and the compiled solvers."""

from functools import cache

import pytest
from support.small_games import solve_game

from hotdice.dice import keeps
from hotdice.yahtzee import extremes, moves, solve
from hotdice.yahtzee.moves import Position
from hotdice.yahtzee.rules import JOKERS, PRESETS, Rules
from hotdice.yahtzee.small import values
from hotdice.yahtzee.small.positions import Game


def test_solve_matches_compiled_solver_in_later_state():
    game, state_values = solve_game("free")
    state = Position(frozenset(["threes", "large-straight"]), 18, 50)
    expected = solve.value(game.rules, state)
    assert state_values[game.number(state)] == pytest.approx(expected, abs=1e-12)


@cache
def solve_maximin_naively(rules, state):
    """Search the game tree of `state`, with both rerolls and no canonical states."""

    @cache
    def compute_keep_value(keep, rerolls):
        return min(compute_roll_value(roll, rerolls - 1) for roll in moves.rolls_after(keep))

    @cache
    def compute_roll_value(roll, rerolls):
        if rerolls:
            return max(compute_keep_value(keep, rerolls) for keep in keeps(roll))
        transitions = [moves.play(rules, state, e) for e in moves.entries(rules, state, roll)]
        return max(reward + solve_maximin_naively(rules, t) for reward, t in transitions)

    return compute_keep_value((), 3) if state.open else 0


@pytest.mark.parametrize(
    ("rules", "state"),
    [
        (Rules(boxes=("aces", "yahtzee", "chance"), upper_threshold=2), None),
        (Rules(boxes=("aces", "twos", "chance"), upper_threshold=3), None),
        (PRESETS["forced-joker"], Position(frozenset(["aces", "twos", "chance"]), 61, 50)),
        (PRESETS["yatzy"], Position(frozenset(["aces", "one-pair", "chance"]), 62)),
    ],
)
def test_solve_maximin_matches_naive_solver(rules, state):
    game = Game(rules, state)
    expected = solve_maximin_naively(rules, game.position)
    assert values.solve_maximin(game)[game.start] == expected
    assert expected > 5  # more than Chance alone guarantees


@pytest.mark.parametrize("joker", JOKERS)
def test_solve_maximin_matches_compiled_solver(joker):
    boxes = ("aces", "twos", "small-straight", "yahtzee", "chance")
    game = Game(Rules(boxes=boxes, upper_threshold=4, joker=joker))
    assert values.solve_maximin(game)[game.start] == extremes.guaranteed(game.rules)
