"""House rules, fixed and randomly generated, against the naive solver."""

from dataclasses import replace
from itertools import combinations, product
from random import Random

import pytest
from pytest import approx
from support import naive_farkle as naive
from support.farkle_cases import FACEBOOK, MINIMAL, make_position

from hotdice import InputError
from hotdice.dice import throws
from hotdice.farkle import grid
from hotdice.farkle._solvers import two_players
from hotdice.farkle.goals import solve, value
from hotdice.farkle.moves import FARKLE, Position, legal_moves, play
from hotdice.farkle.rules import FOUR_OR_MORE, Rules, legal_keeps, score


def generate_rules(seed):
    choose = Random(seed).choice
    return Rules(
        dice=(5, 6)[seed % 2],
        exact_finish=seed % 4 > 1,
        triples=(choose([300, 1000]), 200, 300, 400, 500, 600),
        four_or_more=choose(FOUR_OR_MORE),
        four_alike=choose([(), 1000, (2000, 400, 600, 0, 1000, 1200)]),
        five_alike=choose([(), 0, 1500]),
        six_alike=choose([(), 3000]),
        low_straight=choose([0, 500]),
        high_straight=choose([0, 750]),
        full_house=choose([0, 250, 1500]),
        three_pairs=choose([0, 750]),
        four_and_pair=choose([0, 750]),
        two_triples=choose([0, 2500]),
        scoreless_six=choose([0, 500]),
        bank_minimum=choose([0, 150]),
        opening_minimum=choose([0, 0, 200]),
        penalty=choose([0, 100]),
        must_roll_hot_dice=choose([False, False, True]),
        last_turn=choose([False, True]),
        target=250,
        floor=-50,
    )


parametrize_seeds = pytest.mark.parametrize("seed", range(8))


def test_value_matches_reference_with_five_dice():
    assert round(value(replace(MINIMAL, dice=5)), 6) == 293.600946
    assert round(value(replace(FACEBOOK, dice=5, full_house=1500)), 6) == 343.057152


def test_race_matches_reference_with_exact_finish():
    rules = replace(MINIMAL, exact_finish=True)
    turns = [value(rules, "race", Position(score=10_000 - need)) for need in (100, 500)]
    assert [round(mean, 6) for mean in turns] == [1.163756, 2.293551]


def test_exact_finish_waives_minimum_and_treats_bust_as_farkle():
    rules = replace(FACEBOOK, exact_finish=True)
    position = Position(score=9900, farkles=2, target=10_000)
    moves = legal_moves(rules, position, (1, 2, 3, 3, 4, 5))
    assert [(move.keep, move.then) for move in moves] == [
        ("15", "bust"),
        ("1", "bank"),
        ("1", "roll"),
        ("5", "roll"),
    ]
    assert play(rules, position, moves[0]) == play(rules, position, FARKLE)
    assert play(rules, position, FARKLE)[0] == -500


@pytest.mark.parametrize(
    "overrides", [{"target": 1025}, {"singles": (100, 0, 0, 0, 0, 0), "straight": 50}]
)
def test_rules_reject_unreachable_exact_finish(overrides):
    with pytest.raises(InputError, match="exact_finish could leave a player stuck"):
        Rules(exact_finish=True, **overrides)


def test_six_alike_overrides_multiples():
    rules = Rules(six_alike=10_000)
    assert [score(rules, (4,) * count) for count in (3, 4, 5, 6)] == [400, 800, 1200, 10_000]


def test_floor_applies_only_in_race():
    position = Position(score=-2400, farkles=2)
    assert play(FACEBOOK, position, FARKLE)[0] == -500
    assert play(FACEBOOK, replace(position, target=10_000), FARKLE)[0] == -100


@pytest.mark.slow
@parametrize_seeds
def test_legal_keeps_match_naive_scoring_under_random_rules(seed):
    rules = generate_rules(seed)
    for throw in throws(rules.dice):
        subsets = {keep for size in range(rules.dice) for keep in combinations(throw, size + 1)}
        expected = {
            keep: points for keep in subsets if (points := naive.score_keep(rules, keep)) > 0
        }
        if not expected and len(throw) == 6 and rules.scoreless_six:
            expected = {throw: rules.scoreless_six}
        assert legal_keeps(rules, throw) == expected


@pytest.mark.slow
@parametrize_seeds
def test_single_player_values_match_naive_solver_under_random_rules(seed):
    rules = generate_rules(seed)
    compute_roll_value = naive.solve_turn(rules, float, 0.0, False, 40_000)
    assert value(rules) == approx(compute_roll_value(rules.dice, 0), abs=1e-7)
    assert value(rules, "total", Position(turns=1)) == approx(value(rules), abs=1e-9)
    totals = [value(rules, "total", Position(turns=turns)) for turns in (39, 40)]
    assert totals[1] - totals[0] == approx(value(rules, "average"), abs=1e-6)
    for state, expected_turns in naive.solve_race(rules).items():
        assert value(rules, "race", make_position(state)) == approx(expected_turns, abs=1e-9)
    rules, start = replace(rules, exact_finish=False), (0, 1, False)
    actual = value(rules, "target", make_position(start, turns=2, target=420))
    assert actual == approx(naive.solve_target(rules, 2, 420, start), abs=1e-11)


@pytest.mark.slow
@parametrize_seeds
def test_win_probabilities_are_fixed_point_under_random_rules(seed):
    """The Bellman equation has a unique fixed point, so the naive backup verifies the solution."""
    rules = generate_rules(seed)
    table, player_states = (
        two_players.solve_win_probabilities(rules),
        naive.list_player_states(rules),
    )
    indices = {state: grid.get_state_index(rules, make_position(state)) for state in player_states}
    values = {
        (mover, opponent): table[*indices[mover], *indices[opponent]]
        for mover, opponent in product(player_states, repeat=2)
    }
    compute_backup = naive.make_two_player_backup(rules)
    for state in list(values)[:: len(values) // 5 | 1]:
        actual = values[state], solve(rules, "win", make_position(*state)).value
        assert actual == approx([compute_backup(values, state)] * 2, abs=2e-9)
