"""The maximum expected score, against the brute-force solver."""

import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from support import naive_yahtzee as naive
from support.yahtzee_cases import (
    BONUS_RULES,
    EIGHT_BOX_RULES,
    FORCED_RULES,
    JOKER_RULES,
    YATZY_RULES,
    generate_positions,
    make_position,
)

from hotdice import InputError
from hotdice._cache.memoization import bypass_cache
from hotdice._numerics import parallel
from hotdice.yahtzee import exact, extremes, odds, outcomes, solve, strategies, target
from hotdice.yahtzee.moves import FINISHED, check, legal_moves, start
from hotdice.yahtzee.rules import JOKERS, PRESETS

OTHER_JOKER_RULES = [
    replace(JOKER_RULES, joker=joker) for joker in JOKERS if joker != JOKER_RULES.joker
]
SLOW_CASES = [
    pytest.param(rules, marks=pytest.mark.slow)
    for rules in (FORCED_RULES, BONUS_RULES, YATZY_RULES, *OTHER_JOKER_RULES)
]


@pytest.mark.parametrize("rules", [JOKER_RULES, *SLOW_CASES])
def test_value_matches_brute_force(rules):
    for position in generate_positions(rules):
        expected = naive.compute_value(rules, position)
        assert solve.value(rules, position) == pytest.approx(expected, 1e-13)


@pytest.mark.slow
def test_value_matches_brute_force_in_last_kniffel_turn():
    rules, position = PRESETS["kniffel"], make_position("sixes", upper=10, yahtzee=50)
    expected = Fraction(2510639615, 181398528)
    assert naive.compute_exact_value(rules, position) == expected
    assert solve.value(rules, position) == pytest.approx(expected, 1e-14)


@pytest.mark.slow
@pytest.mark.parametrize("rules", [JOKER_RULES, FORCED_RULES, YATZY_RULES])
def test_turn_satisfies_bellman_equation(rules):
    positions = [position for position in generate_positions(rules) if position.open]
    for position in positions[::7]:
        expected = solve.value(rules, position)
        assert solve.turn(rules, position).value == pytest.approx(expected, 1e-13)


@pytest.mark.slow
@pytest.mark.parametrize("rules", [PRESETS["free-joker"], PRESETS["forced-joker"]])
def test_turn_plays_55666_for_three_of_a_kind(rules):
    turn = solve.turn(rules)
    assert strategies.move(turn, (5, 5, 6, 6, 6), 2, "larger-earlier") == (6, 6, 6)
    assert strategies.move(turn, (5, 5, 6, 6, 6), 0, "larger-earlier").box == "three-of-a-kind"


def test_values_by_upper_matches_value():
    values = solve.values_by_upper(FORCED_RULES, frozenset(["fours"]), 50)
    for upper_total in (0, 2, 10):
        position = make_position("fours", upper=upper_total, yahtzee=50)
        assert values[upper_total] == solve.value(FORCED_RULES, position)


def test_solvers_are_bit_identical_across_thread_counts(monkeypatch):
    results = []
    for thread_count in (1, 3):
        monkeypatch.setattr(parallel, "thread_count", thread_count)
        with bypass_cache():
            table = solve.get_value_table(EIGHT_BOX_RULES)
            results.append((table, outcomes.distribution(EIGHT_BOX_RULES, "smaller-later")))
    for serial_result, parallel_result in zip(*results):
        np.testing.assert_array_equal(serial_result, parallel_result)


def test_cached_table_loads_without_numba():
    solve.get_value_table(JOKER_RULES)
    program = f"""
import sys
from hotdice.yahtzee import extremes, goals, opponents, outcomes, perfect, solve, target, ties
from hotdice.yahtzee.rules import Rules
print(solve.turn({JOKER_RULES!r}).value, "numba" in sys.modules)
"""
    process = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert process.stdout.split() == [str(solve.turn(JOKER_RULES).value), "False"]


@pytest.mark.parametrize("rerolls", [-1, 3, 1.0, True, None])
def test_turn_rejects_invalid_rerolls(rerolls):
    turn, roll = solve.turn(JOKER_RULES), (1, 2, 3, 4, 4)
    calls = [(method, roll) for method in (turn.roll, turn.moves, turn.keeps, turn.keep)]
    calls += [(turn.worth, move) for move in legal_moves(JOKER_RULES, turn.position, roll, 1)]
    for method, argument in calls:
        with pytest.raises(InputError, match="rerolls must be a whole number from 0 to 2"):
            method(argument, rerolls)


def test_turn_validates_and_sorts_dice():
    turn = solve.turn(JOKER_RULES)
    assert turn.keeps([4, 1, 4, 3, 2], 1) == turn.keeps((1, 2, 3, 4, 4), 1)
    for method in (turn.roll, turn.moves, turn.keeps, turn.keep):
        for dice in ((1, 2, 3, 4, 7), (1, 2, 3, 4, 5, 6), 3):
            with pytest.raises(InputError):
                method(dice, 1)


def test_solvers_reject_invalid_arguments():
    with pytest.raises(InputError, match="game is over"):
        solve.turn(JOKER_RULES, FINISHED)
    with pytest.raises(InputError, match="tie rule"):
        outcomes.outcomes(JOKER_RULES, "random")
    with pytest.raises(InputError, match="need must be an integer, not '300'"):
        target.chance(JOKER_RULES, start(JOKER_RULES), "300")
    with pytest.raises(InputError, match="needs a reroll"):
        solve.turn(JOKER_RULES).keep((4, 4), rerolls=0)
    with pytest.raises(InputError, match="no box 'sevens'"):
        odds.one_roll(JOKER_RULES, "sevens")
    unreachable_position = replace(start(JOKER_RULES), upper=4)
    for function in [
        *(check, solve.value, solve.turn, exact.value, target.maximum),
        lambda rules, position: target.chance(rules, position, 5),
        lambda rules, position: outcomes.outcomes(rules, "larger-earlier", position),
        lambda rules, position: extremes.lowest(rules, "larger-earlier", position),
    ]:
        with pytest.raises(InputError, match="cannot make"):
            function(JOKER_RULES, unreachable_position)
