"""A few ulps of noise on tied values change no order, rank, move or text."""

from dataclasses import replace
from math import ulp
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from hotdice import Farkle, Yahtzee
from hotdice._common.tables import Distribution, Table
from hotdice.farkle import grid, moves
from hotdice.farkle._cards import card
from hotdice.farkle._evaluation import simulation
from hotdice.farkle.goals import GOALS
from hotdice.player.advice.cases import Valuation, group_into_cases
from hotdice.player.advice.ranking import Move
from hotdice.player.evaluation import evaluation, sampling
from hotdice.player.evaluation import yahtzee as yahtzee_strategies
from hotdice.player.results.result import Solution
from hotdice.player.review.accumulator import ReviewAccumulator
from hotdice.player.review.replay import ReplayStep
from hotdice.player.review.result import Decision
from hotdice.player.web.packing import pack_table
from hotdice.yahtzee import opponents, outcomes
from hotdice.yahtzee._evaluation import policies, policy_evaluation
from hotdice.yahtzee.moves import FINISHED, start


@pytest.fixture
def perturb():
    random = Random(0)
    return lambda value: value + random.randint(-4, 4) * ulp(value)


def assert_invariant(compute, expected):
    """Call `compute` repeatedly, so that each call draws different noise."""
    assert [compute() for _ in range(20)] == [expected] * 20


@pytest.mark.parametrize(
    ("goal", "value", "expected"),
    [("turn", 0.125, "0.12"), ("turn", 0.005, "0.01"), ("win", 0.03125, "3.12%")],
)
def test_result_number_on_rounding_boundary_is_stable(perturb, goal, value, expected):
    result = Solution("farkle", "facebook", goal, "", {}, value)
    assert_invariant(lambda: result._format_value(perturb(value)), expected)


def test_table_text_on_rounding_boundary_is_stable(perturb):
    def format_distribution(probability):
        return repr(Distribution([0, 1, 2], [0.875, probability, 0.0]))

    assert_invariant(lambda: format_distribution(perturb(0.125)), format_distribution(0.125))
    assert_invariant(lambda: repr(Table({"x": [perturb(2**-10)]})).split()[-1], "0.000976562")


def test_table_text_has_no_negative_zero():
    assert repr(Table({"x": [-0.0]})).split()[-1] == "0"


def test_quantile_at_exact_level_is_lower_score(perturb):
    def format_quantiles():
        distribution = Distribution([1, 2, 3, 4], [*map(perturb, (0.05, 0.45, 0.45, 0.05))])
        return evaluation._format_distribution_summary(distribution).partition("median ")[2]

    assert_invariant(format_quantiles, "2; at least nine in ten are from 1 to 3.")


def test_standard_error_of_tied_losses_is_zero(perturb):
    assert sampling._compute_standard_error(np.array([perturb(0.1) for _ in range(20)])) == 0


def test_pack_table_on_rounding_boundary_is_stable(perturb):
    values = [0.25, 100.75, 254.25]
    assert_invariant(lambda: pack_table([*map(perturb, values)], 0.5), pack_table(values, 0.5))


def test_cases_tied_small_losses_share_rank(perturb):
    def rank_moves():
        valuations = [
            Valuation(
                {"score": score},
                {"a": best, "b": perturb(best - 1e-6), "c": perturb(best - 1e-6)},
                best,
            )
            for score, best in [(0, 0.4), (50, 0.6)]
        ]
        (case,) = group_into_cases(valuations, {"score": (0, 50)}, GOALS["win"], Move)
        return [(move.words, move.rank) for move in case.moves]

    assert_invariant(rank_moves, [("a", 1), ("b", 2), ("c", 2)])


def test_review_tied_mistakes_are_in_game_order(perturb):
    review = Farkle("facebook").review(text="444423 bank")

    def list_turns():
        decisions = [Decision(turn, turn, "1", "", "", 550 - perturb(540.0), 0) for turn in (1, 2)]
        return [mistake.turn for mistake in replace(review, decisions=tuple(decisions)).mistakes]

    assert_invariant(list_turns, [1, 2])


def test_account_tied_played_moves_resolve_to_first(perturb):
    def find_played_move():
        account, legal = ReviewAccumulator(GOALS["turn"]), ["bank", "roll"]
        account.evaluate_step(ReplayStep(1, (1,), legal, legal), lambda move: perturb(300.0), str)
        return account.decisions[0].played

    assert_invariant(find_played_move, "bank")


def test_farkle_best_player_tie_banks_most_points(perturb):
    position = moves.Position(on_board=True)
    legal = tuple(moves.legal_moves(Farkle("facebook").rules, position, (1, 1, 1, 2, 3, 5)))
    choose = simulation.build_greedy_policy(lambda position: lambda move: perturb(0.7))(position)
    assert_invariant(lambda: choose("111235", 0, legal), moves.Move("1115", "bank", 1050, 2))


def test_yahtzee_function_tied_costs_keep_input_order(perturb):
    def list_costliest():
        choices = [
            policy_evaluation.Choice(FINISHED, (n,), 0, None, perturb(2.3), 0.1) for n in range(15)
        ]
        return [choice.dice[0] for choice in yahtzee_strategies._select_costliest(choices)]

    assert_invariant(list_costliest, [*range(10)])


def test_yahtzee_policy_costliest_order_is_stable(monkeypatch):
    rules = Yahtzee("plain", boxes=["full-house", "large-straight", "yahtzee"]).rules
    forward_pass = policy_evaluation.ForwardPass(policies.build_greedy_policy(rules, start(rules)))
    list(forward_pass.iterate_transitions())
    solve_turn, random = policy_evaluation.solve_state_turn, np.random.default_rng(0)

    def solve_turn_with_noise(*arguments):
        values, *others = solve_turn(*arguments)
        return values + random.integers(-4, 5, values.shape) * np.spacing(values), *others

    def list_costliest(count):
        return [choice[:4] for choice in forward_pass.find_costliest_choices(count)]

    expected = list_costliest(10_000)[:10]
    assert len(expected) == 10
    monkeypatch.setattr(policy_evaluation, "solve_state_turn", solve_turn_with_noise)
    assert_invariant(lambda: list_costliest(10), expected)


def test_covariance_of_constant_row_is_zero(monkeypatch, perturb):
    rules = Yahtzee("plain", boxes=["chance"]).rules
    moments = outcomes._get_moments(rules, "larger-earlier", start(rules)).copy()
    monkeypatch.setattr(outcomes, "_get_moments", lambda *arguments: moments)

    def compute_variance():
        moments["mean"][0], moments["covariance"][0, 0] = 35, perturb(35.0**2) - 35**2
        return outcomes.outcomes(rules, "larger-earlier").variance[0]

    assert_invariant(compute_variance, 0)


def test_yahtzee_win_probability_of_certain_loser_is_zero(monkeypatch, perturb):
    rules = Yahtzee("plain", boxes=["chance"]).rules
    match = opponents.Match(FINISHED, start(rules), -1)
    monkeypatch.setattr(opponents, "turn", lambda *arguments: SimpleNamespace(value=perturb(1.0)))
    assert_invariant(lambda: opponents.chance(rules, match), 0)


def test_card_outcomes_of_riskless_turn_have_no_farkle(monkeypatch, perturb):
    rules = Farkle("minimal", scoreless_six=500).rules
    classes = grid.classes(rules, "best")
    monkeypatch.setattr(
        grid, "classes", lambda *arguments: classes._replace(chance=classes.chance * perturb(1.0))
    )
    bonus, bank = (0,) * 6, (50,) * 6
    assert_invariant(lambda: card.compute_outcomes.__wrapped__(rules, bonus, bank, 50)[0], 0)
