"""The two-player solvers against brute force, and the simulation against both."""

from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from support import naive_yahtzee as naive
from support.yahtzee_cases import (
    FOUR_BOX_RULES,
    TWO_BOX_RULES,
    compute_entry_probabilities,
    make_position,
)

from hotdice import InputError, Yahtzee
from hotdice._cache.memoization import bypass_cache
from hotdice._common import progress
from hotdice.yahtzee import opponents, solve, target
from hotdice.yahtzee.moves import FINISHED, Entry, Keep, start
from hotdice.yahtzee.opponents import Match
from hotdice.yahtzee.rules import PRESETS, Rules

pytestmark = pytest.mark.slow

FULL_RULES = PRESETS["forced-joker"]
TWO_BOX_START = start(TWO_BOX_RULES)


@pytest.mark.parametrize(
    "match, expected",
    [
        (Match(make_position("chance"), make_position("chance"), 0), 0.4819636586),
        (
            Match(
                make_position("large-straight", "chance"),
                make_position("full-house", "four-of-a-kind"),
                -20,
            ),
            0.5014985679,
        ),
    ],
)
def test_chance_matches_independent_program(match, expected):
    assert opponents.chance(FULL_RULES, match) == pytest.approx(expected, abs=5e-11)


@pytest.mark.parametrize(
    "rules, match",
    [
        (TWO_BOX_RULES, Match(TWO_BOX_START, TWO_BOX_START, 0)),
        (TWO_BOX_RULES, Match(TWO_BOX_START, make_position("twos", yahtzee=5), -3)),
        (TWO_BOX_RULES, Match(make_position("yahtzee", upper=4), TWO_BOX_START, 7)),
        (TWO_BOX_RULES, Match(TWO_BOX_START, FINISHED, -9)),
        (TWO_BOX_RULES, Match(FINISHED, TWO_BOX_START, 4)),
        (
            FULL_RULES,
            Match(
                make_position("sixes", upper=45, yahtzee=50),
                make_position("full-house", yahtzee=50),
                -30,
            ),
        ),
        (PRESETS["yatzy"], Match(make_position("two-pairs"), make_position("fours", upper=55), 45)),
        (PRESETS["yacht"], Match(make_position("full-house"), make_position("aces"), -12)),
    ],
)
def test_chance_matches_brute_force(rules, match):
    assert opponents.is_solved(rules, match)
    expected = naive.compute_win_probability(rules, *match)
    assert opponents.chance(rules, match) == pytest.approx(expected, abs=1e-13)


def test_turn_q_values_complement_opponent_values():
    position = make_position("sixes", "yahtzee", upper=45)
    match = Match(position, make_position("fours", "chance", upper=55), -8)
    for dice in [(6, 6, 6, 6, 6), (1, 2, 6, 6, 6), (1, 2, 3, 4, 5)]:
        for entry, q_value in opponents.turn(FULL_RULES, match).boxes(dice).items():
            opponent_value = opponents.chance(FULL_RULES, match.after(FULL_RULES, entry))
            assert q_value + opponent_value == pytest.approx(1, abs=1e-13)


def test_chance_and_estimate_are_monotonic_in_lead():
    rules = FOUR_BOX_RULES
    positions = (
        make_position("fives", "yahtzee"),
        make_position("sixes", "large-straight", yahtzee=50),
    )
    leads = sorted([-(10**9), *range(-260, 300, 20), -1, 1, 10**9])
    minimax_values = [opponents.chance(rules, Match(*positions, lead)) for lead in leads]
    estimates = [opponents.estimate(rules, Match(*positions, lead)) for lead in range(-400, 400)]
    for probabilities in (minimax_values, estimates):
        assert np.diff(probabilities).min() > -1e-14
        assert (probabilities[0], probabilities[-1]) == pytest.approx((0, 1), abs=1e-14)


def test_estimate_is_zero_sum_and_matches_chance_against_finished_player():
    rules = FOUR_BOX_RULES
    position = make_position("sixes", "yahtzee", upper=15)
    opponent_position = make_position("fives", upper=18, yahtzee=50)
    for lead in (-70, -1, 0, 33):
        match = Match(position, opponent_position, lead)
        total = opponents.estimate(rules, match) + opponents.estimate(rules, match.passed())
        assert total == pytest.approx(1, abs=1e-12)
        for endgame in (Match(position, FINISHED, lead), Match(FINISHED, opponent_position, lead)):
            expected = opponents.chance(rules, endgame)
            assert opponents.estimate(rules, endgame) == pytest.approx(expected, abs=2e-5)


def test_replies_and_best_payoff_match_brute_force():
    rules = TWO_BOX_RULES
    replies = opponents.replies(rules)
    expected_replies = [
        naive.compute_win_probability(rules, start(rules), FINISHED, -score)
        for score in range(len(replies))
    ]
    assert replies == pytest.approx(expected_replies, abs=1e-7)

    @cache
    def compute_payoff(position, score):
        if not position.open:
            return 1 - replies[score]

        def compute_q_value(reward, next_position):
            return compute_payoff(next_position, score + reward)

        return naive.solve_turn(rules, position, compute_q_value)

    expected = compute_payoff(start(rules), 0)
    assert opponents.best_payoff(rules, 1 - replies) == pytest.approx(expected, abs=1e-6)


def test_best_payoff_is_accurate_to_six_decimals_in_fixed_point():
    probabilities = target.chances(FOUR_BOX_RULES, 200)
    for need in (20, 60, 110, 200):
        for single, tolerance in [(True, 5e-7), (False, 1e-14)]:
            actual = opponents.best_payoff(FOUR_BOX_RULES, [0] * need, single)
            assert actual == pytest.approx(probabilities[need], abs=tolerance)


def test_best_payoff_truncation_error_is_bounded():
    replies = opponents.replies(FOUR_BOX_RULES)
    untruncated_value = opponents.best_payoff(FOUR_BOX_RULES, 1 - replies)
    for max_score in (60, 90, 120):
        truncated_value = opponents.best_payoff(FOUR_BOX_RULES, 1 - replies[: max_score + 1])
        assert 0 < truncated_value - untruncated_value <= replies[max_score] ** 2


@pytest.mark.parametrize("rules", [TWO_BOX_RULES, FOUR_BOX_RULES])
def test_chance_lies_between_sequential_game_and_half(rules):
    sequential_value = opponents.best_payoff(rules, 1 - opponents.replies(rules))
    assert sequential_value < opponents.chance(rules, Match(start(rules), start(rules))) < 0.5


def test_chance_against_finished_opponent_counts_tie_as_half():
    position = make_position("chance")
    tie_or_win, win = (target.chance(FULL_RULES, position, need) for need in (29, 30))
    actual = opponents.chance(FULL_RULES, Match(position, FINISHED, -29))
    assert win < actual <= (tie_or_win + win) / 2 + 1e-15
    payoffs = [opponents.chance(FULL_RULES, Match(FINISHED, FINISHED, lead)) for lead in (-1, 0, 1)]
    assert payoffs == [0, 0.5, 1]


# Simulation


@cache
def evaluate_policies(rules, match, policies):
    """Return the mover's win probability when the players follow `policies`, by plain recursion."""
    if not match.mine.open:
        return (1 + np.sign(match.lead)) / 2
    if policies[0] == "win":
        turn = opponents.estimated_turn(rules, match)
    else:
        turn = solve.turn(rules, match.mine)
    return sum(
        probability * (1 - evaluate_policies(rules, match.after(rules, entry), policies[::-1]))
        for entry, probability in compute_entry_probabilities(turn).items()
    )


def compute_expected_q_value(policy_turn, value_turn):
    """Return the mean Q-value in `value_turn` of the entry that `policy_turn` ends with."""
    return sum(
        probability * value_turn.worth(entry, 0)
        for entry, probability in compute_entry_probabilities(policy_turn).items()
    )


@pytest.mark.parametrize("policies", [("win", "win"), ("average", "win")])
def test_simulate_matches_policy_evaluation(policies):
    rules = Rules(boxes=("aces", "full-house"), full_house=2, upper_threshold=3, upper_bonus=1)
    games = opponents.simulate(rules, *policies, games=4000, seed=1)
    expected = evaluate_policies(rules, Match(start(rules), start(rules)), policies)
    assert abs(games.value - expected) < 4 * games.error < games.results.std() / 4000**0.5


def test_luck_is_unbiased():
    games = opponents.simulate(FOUR_BOX_RULES, "average", "average", games=4000, seed=2)
    assert abs(games.value - 0.5) < 4 * games.error < 0.01
    assert abs(games.luck.mean()) < 4 * games.luck.std() / 4000**0.5


def test_simulate_is_seeded_and_replayable():
    rules = FOUR_BOX_RULES
    games, repeat = (opponents.simulate(rules, "win", "average", 300, seed=5) for _ in range(2))
    assert games.value == repeat.value != opponents.simulate(rules, "win", "average", 300).value
    for game in range(300):
        assert games.results[game] == (1 + np.sign(games.matches(game)[-1].lead)) / 2
    # The compiled estimate equals `opponents.estimate`, so both give the same luck.
    for game in range(3):
        luck = 0
        for turn, (match, next_match) in enumerate(pairwise(games.matches(game))):
            estimated_turn = opponents.estimated_turn(rules, match)
            policy_turn = solve.turn(rules, match.mine) if turn % 2 else estimated_turn
            mean_estimate = compute_expected_q_value(policy_turn, estimated_turn)
            luck += (-1) ** turn * (opponents.estimate(rules, next_match.passed()) - mean_estimate)
        assert games.luck[game] == pytest.approx(luck, abs=1e-6)


def test_losses_match_regret_of_python_turns():
    rules = FOUR_BOX_RULES
    games, max_loss = opponents.simulate(rules, "win", "win", 3), 0
    for game, round_count in enumerate((4, 4, 3)):
        losses = games.losses(game, round_count).ravel()
        for match, loss in zip(games.matches(game)[8 - 2 * round_count : 8], losses, strict=True):
            minimax_turn = opponents.turn(rules, match)
            value = compute_expected_q_value(opponents.estimated_turn(rules, match), minimax_turn)
            assert loss == pytest.approx(minimax_turn.value - value, abs=5e-7)
        max_loss = max(max_loss, *losses)
    assert max_loss > 1e-5


def test_opponents_reject_invalid_arguments():
    rules, position = TWO_BOX_RULES, TWO_BOX_START
    for call, message in [
        (lambda: opponents.best_payoff(rules, [0.5, 0.2]), "non-decreasing"),
        (lambda: opponents.best_payoff(rules, [0.5, 2]), "probabilities"),
        (lambda: opponents.best_payoff(rules, ["half"]), "probabilities"),
        (lambda: opponents.simulate(rules, "win", "greedy", 10), "win or average"),
        (lambda: opponents.simulate(rules, "win", "win", 1), "games"),
        (lambda: opponents.simulate(rules, "win", "win", 2).losses(0, 3), "rounds"),
        (lambda: opponents.simulate(rules, "win", "win", 2).matches(2), "game must be"),
        (lambda: opponents.turn(rules, Match(FINISHED, position)), "over"),
        (
            lambda: opponents.chance(rules, Match(position, make_position("chance"))),
            "no box chance",
        ),
        (lambda: opponents.chance(rules, Match(position, position, 0.5)), "a lead must be"),
        (lambda: Match(position, position).after(rules, Entry("twos", 3)), "no roll can"),
        (lambda: Match(position, position).after(rules, Keep("22")), "only an Entry"),
    ]:
        with pytest.raises(InputError, match=message):
            call()


# Queries through `Yahtzee`


def test_advise_reads_full_opponent_position():
    fields = {"open": "chance", "upper": 0, "yahtzee": 0, "score": 210}
    opponent_fields = {"opponent_open": "sixes", "opponent_upper": 45, "opponent_yahtzee": 50}
    advice = Yahtzee().advise("34456", 0, "win", opponent=200, **fields, **opponent_fields)
    opponent_position = make_position("sixes", upper=45, yahtzee=50)
    expected = 1 - naive.compute_win_probability(FULL_RULES, opponent_position, FINISHED, -32)
    assert advice.value == pytest.approx(expected, abs=1e-13)


def test_advise_approximates_before_endgame(monkeypatch):
    game = Yahtzee(FOUR_BOX_RULES)
    solved = game.advise("25566", goal="win")
    monkeypatch.setattr(opponents, "_MAX_ENDGAME_BOXES", 3)
    estimated = game.advise("25566", goal="win")
    assert (solved.kind, estimated.kind) == ("floating-point", "approximate")
    assert 0 < abs(estimated.value - solved.value) < 0.02
    assert estimated.words == solved.words


def test_oversized_endgame_falls_back_to_estimate(monkeypatch):
    monkeypatch.setattr(opponents, "_MAX_ENDGAME_SIZE", 100)
    with bypass_cache():
        assert Yahtzee(TWO_BOX_RULES).solve("win", score=0, opponent=0).kind == "approximate"
        with pytest.raises(InputError, match="too large"):
            opponents.simulate(TWO_BOX_RULES, "win", "win", 2).losses(0, 2)


def test_large_endgame_is_reported_before_solving(monkeypatch, capsys):
    monkeypatch.setattr(opponents, "_LARGE_ENDGAME_SIZE", 100)
    monkeypatch.setattr(progress, "is_enabled", True)
    with bypass_cache():
        opponents.chance(TWO_BOX_RULES, Match(TWO_BOX_START, TWO_BOX_START))
    assert capsys.readouterr().err.startswith("Solving a large endgame")
