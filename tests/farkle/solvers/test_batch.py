"""The compiled turn, against the NumPy implementation and the naive solver."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from support import naive_farkle as naive
from support.farkle_cases import FACEBOOK, MINIMAL, SMALL_RULES, parametrize_small_rules

from hotdice._cache import memoization
from hotdice._numerics import parallel
from hotdice.farkle import goals, grid
from hotdice.farkle._kernels.turn import solve_roll_values
from hotdice.farkle._solvers import backward_induction
from hotdice.farkle._solvers.action_table import build_action_table
from hotdice.farkle._solvers.batch import TurnBatch
from hotdice.farkle.moves import Position
from hotdice.farkle.rules import PRESETS, Rules
from hotdice.farkle.turn import Turn, reach


@pytest.mark.slow
@settings(derandomize=True, deadline=None, max_examples=10)
@given(
    st.sampled_from(list(SMALL_RULES.values())),
    st.lists(st.floats(0, 1), min_size=2, max_size=14),
    st.booleans(),
)
def test_turn_solvers_agree_on_arbitrary_payoffs(rules, payoffs, is_monotonic):
    payoffs = np.array([*(sorted(payoffs) if is_monotonic else payoffs), 1.0])
    farkle_value, minimum = payoffs[0] / 2, grid.build_modes(rules).minimum[0]

    def get_payoffs(points):
        return payoffs.take(points // rules.step, mode="clip")

    max_held = len(payoffs) * rules.step
    expected = naive.solve_turn(rules, get_payoffs, farkle_value, True, max_held)(6, 0)
    batch = TurnBatch(rules, payoffs, 0, 0, minimum, farkle_value)
    outcomes = batch.compute_outcomes()
    bank_values = get_payoffs(np.arange(1, len(outcomes)) * rules.step)
    policy_value = outcomes[0] * farkle_value + outcomes[1:] @ bank_values
    assert Turn(rules, get_payoffs, farkle_value).value == approx(expected, abs=1e-11)
    actual = batch.compute_values(), policy_value, outcomes.sum()
    assert actual == approx((expected, expected, 1), abs=1e-11)


@parametrize_small_rules
def test_solve_roll_values_matches_turn_in_all_states(rules):
    depth, turn = reach(rules) + 20, Turn(rules, farkle=-100)
    payoffs, minimum = np.arange(2.0 * depth) * rules.step, grid.build_modes(rules).minimum[0]
    actual = solve_roll_values(build_action_table(rules), payoffs, minimum, -100.0, depth)
    expected = [[turn.roll(dice, t * rules.step) for dice in range(1, 7)] for t in range(20)]
    assert actual[:20] == approx(np.array(expected), abs=1e-9)


def test_pruning_checks_that_hot_dice_dominate(monkeypatch):
    # Convert 90% of six-dice throws to farkles, so that fewer dice have a higher value.
    original = build_action_table(MINIMAL)
    modified = original._replace(
        farkle_probability=original.farkle_probability + np.eye(6)[5] * 0.9,
        weight=original.weight.copy(),
    )
    for start, _, end in original.spans[:, 5]:
        modified.weight[start:end] /= 10

    def solve_with_levels(levels):
        table = modified._replace(spans=modified.spans[levels])
        monkeypatch.setattr("hotdice.farkle._solvers.batch.build_action_table", lambda _: table)
        return TurnBatch(MINIMAL, np.arange(13) // 12, 0, 0, 1, 0.0).compute_values()

    unpruned_value = solve_with_levels([0] * 7)
    assert solve_with_levels([*range(7)]) == approx(unpruned_value, abs=1e-15)
    assert solve_with_levels([1] * 7) < unpruned_value - 1e-7


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [*PRESETS.values(), Rules(must_roll_hot_dice=True), Rules(dice=5, full_house=1250)],
    ids=[*PRESETS, "must roll", "five dice"],
)
@pytest.mark.parametrize("shape", ["increasing", "stepwise", "one decrease", "exact"])
def test_pruning_removes_only_dominated_actions(rules, shape):
    random, steps = np.random.default_rng(7), np.arange(200)
    payoffs = 0.2 + np.cumsum(random.random(200) ** (40 if shape == "stepwise" else 1)) / 150
    payoffs -= 0.05 * (steps > 120) * (shape == "one decrease")
    starts, minimum = np.array([0, 3, 60, 110, 185]), grid.build_modes(rules).minimum[0]
    is_exact_finish = shape == "exact"

    def build_batch(start):
        return TurnBatch(rules, payoffs, 0, start, minimum, payoffs[start] - 0.02, is_exact_finish)

    # The turns of a block share a pruning level, so each is also solved in its own batch.
    for start, shared_block_value in zip(starts, build_batch(starts).compute_values()):
        batch = build_batch(start)
        turn = Turn(
            rules,
            lambda points, start=start: payoffs.take(start + points // rules.step, mode="clip"),
            batch.turns.farkle_value[0],
            need=int(199 - start) * rules.step if is_exact_finish else None,
        )
        farkle_probability, (bank_term,) = batch.compute_expectations(payoffs)
        policy_value = bank_term + farkle_probability * turn.farkle
        actual = shared_block_value, batch.compute_values(), policy_value
        assert actual == approx([turn.value] * 3, abs=1e-13)
    expected_outcomes = turn.distribution().chances[:14]
    actual_outcomes = batch.compute_outcomes()[: len(expected_outcomes)]
    assert actual_outcomes == approx(expected_outcomes, abs=1e-13)


def test_compute_depths_ignores_unreachable_payoffs():
    """Otherwise the cost of a wide table, as with a huge penalty, is quadratic in its width."""
    depth = reach(FACEBOOK)
    payoffs = (np.arange(10 * depth) >= 5 * depth).astype(float)
    batch = TurnBatch(FACEBOOK, payoffs, 0, np.array([0, 5 * depth - 10]), 6, 0.0)
    assert batch.compute_depths().tolist() == [6, 10]
    target_probability = goals.value(FACEBOOK, "target", Position(turns=1, target=500))
    assert batch.compute_values() == approx([0, target_probability])


def test_batch_results_are_independent_of_thread_count(monkeypatch):
    tables = []
    for thread_count in (1, 3):
        monkeypatch.setattr(parallel, "thread_count", thread_count)
        with memoization.bypass_cache():
            tables.append(backward_induction.solve_target_probabilities(FACEBOOK, 3, 200))
    assert (tables[0] == tables[1]).all()
