"""Three or more players, against naive recursion on tiny games and against simulation."""

from dataclasses import replace
from functools import cache
from itertools import product
from random import Random

import numpy as np
import pytest
from support import naive_farkle as naive

from hotdice import Farkle, InputError
from hotdice._cache import memoization
from hotdice.farkle import goals, opponents
from hotdice.farkle._solvers import three_players
from hotdice.farkle.moves import FARKLE, Position, legal_moves
from hotdice.farkle.opponents import Outlook
from hotdice.farkle.rules import PRESETS

pytestmark = pytest.mark.slow

MINIMAL, CLASSIC = (replace(PRESETS[name], target=1000) for name in ("minimal", "classic"))
FACEBOOK = replace(PRESETS["facebook"], target=600, floor=-500)
# Low scores keep a last round short enough for naive recursion.
LOW_SCORING = replace(MINIMAL, dice=5, singles=(50, 0, 0, 0, 0, 0), triples=(100,) * 6, target=150)
TINY_RULES = {
    "plain": replace(LOW_SCORING, target=250),
    "exact finish": replace(LOW_SCORING, exact_finish=True, bank_minimum=100),
    "must roll": replace(LOW_SCORING, must_roll_hot_dice=True),
    "last round": replace(LOW_SCORING, last_turn=True, opening_minimum=100),
}
TRUNCATION_POINTS = 3000  # under LOW_SCORING, a turn adds this much with negligible probability


def solve_naive_turn(rules, score, get_payoffs, farkle_values, max_held):
    """Return the win probabilities by seat. The mover's is first, so `max` maximizes it."""

    @cache
    def compute_state_values(dice, held):
        need = rules.target - score
        if rules.exact_finish and held > need:
            return farkle_values
        is_exact_finish = rules.exact_finish and held == need
        meets_minimum = held >= naive.get_minimum_bank(rules, score > 0) or is_exact_finish
        must_roll = not meets_minimum or (dice == rules.dice and rules.must_roll_hot_dice)
        if must_roll and held < TRUNCATION_POINTS:
            return compute_roll_values(dice, held)
        if held >= max_held:
            return get_payoffs(held)
        return max(get_payoffs(held), compute_roll_values(dice, held))

    def compute_roll_values(dice, held):
        totals = [0.0] * len(farkle_values)
        for actions, probability in naive.group_throws(rules, dice).items():
            q_values = [compute_state_values(left, held + points) for left, points in actions]
            values = max(q_values, default=farkle_values)
            totals = [total + probability * value for total, value in zip(totals, values)]
        return tuple(totals)

    return compute_roll_values(rules.dice, 0)


@cache
def solve_naive_last_round(rules, leading_score, scores):
    """Return the win probabilities of the players with `scores`, and then of the leader."""
    if not scores or leading_score > TRUNCATION_POINTS:
        return (0.0,) * len(scores) + (1.0,)
    score, later_scores = scores[0], scores[1:]
    farkle_values = (0.0, *solve_naive_last_round(rules, leading_score, later_scores))

    def get_payoffs(held):
        if score + held <= leading_score:
            return farkle_values
        *later_values, mover_value = solve_naive_last_round(rules, score + held, later_scores)
        return (mover_value, *later_values, 0.0)

    max_held = TRUNCATION_POINTS if later_scores else leading_score - score + 1
    return solve_naive_turn(rules, score, get_payoffs, farkle_values, max_held)


def solve_naive_finish(rules, score, opponent_scores):
    """Return the win probabilities by seat after the mover has banked the target."""
    if not rules.last_turn:
        return (1.0,) + (0.0,) * len(opponent_scores)
    *opponent_values, mover_value = solve_naive_last_round(rules, score, tuple(opponent_scores))
    return mover_value, *opponent_values


def solve_naive_game(rules, player_count=3):
    """Return the win probabilities by seat, keyed by the scores, from plain value iteration."""
    values, initial_values = {}, (1 / player_count,) * player_count

    def get_next_values(next_score, opponent_scores):
        if next_score >= rules.target:
            return solve_naive_finish(rules, next_score, opponent_scores)
        *opponent_values, mover_value = values.get((*opponent_scores, next_score), initial_values)
        return mover_value, *opponent_values

    def compute_backup(score, *opponent_scores):
        return solve_naive_turn(
            rules,
            score,
            lambda held: get_next_values(score + held, opponent_scores),
            get_next_values(score, opponent_scores),
            TRUNCATION_POINTS if rules.last_turn else rules.target - score,
        )

    states = product(range(0, rules.target, 50), repeat=player_count)
    for scores in sorted(states, key=sum, reverse=True):
        rotations = [scores[n:] + scores[:n] for n in reversed(range(player_count))]
        if scores != min(rotations):
            continue
        previous_value, value = -1, 0
        while abs(value - previous_value) > 1e-11:
            for rotation in rotations:
                values[rotation] = compute_backup(*rotation)
            previous_value, value = value, values[scores][0]
    return values


@pytest.mark.parametrize("rules", TINY_RULES.values(), ids=TINY_RULES)
def test_table_matches_naive_value_iteration(rules):
    expected, actual = solve_naive_game(rules), opponents.table(rules)
    for *scores, first, second, third in zip(*actual.values()):
        assert (first, second, third) == pytest.approx(expected[*scores], abs=1e-8)
    assert Outlook(rules, [0, 100, 0]).chances() == pytest.approx(expected[0, 100, 0], abs=1e-8)


@pytest.mark.parametrize(
    ("rules", "scores", "farkles"),
    [
        (replace(LOW_SCORING, penalty=100, floor=-50), [50, -50, 100], 2),
        (replace(LOW_SCORING, penalty=50, floor=0, opening_minimum=100), [0, 100, 0], 1),
        (TINY_RULES["plain"], [50, 200, 200, 0, 100, 150, 0, 50], 0),
        (TINY_RULES["exact finish"], [100, 0, 100, 50, 50], 0),
        (TINY_RULES["last round"], [0, 100, 0, 100], 0),
    ],
    ids=["penalty", "penalty and opening", "eight", "exact finish", "last round"],
)
def test_approximate_outlook_implements_documented_estimate(rules, scores, farkles):
    pairwise = naive.solve_two_players(rules, safe_lead=TRUNCATION_POINTS)
    states = [(score, 0, score > 0 or not rules.opening_minimum) for score in scores]
    (score, _, on_board), *opponent_states = states

    def estimate_values(mover_state):
        next_states, weights = [*opponent_states, mover_state], []
        for seat, state in enumerate(next_states):
            probabilities = [1 - pairwise[earlier, state] for earlier in next_states[:seat]]
            probabilities += [pairwise[state, later] for later in next_states[seat + 1 :]]
            weights.append(1 / (1 + sum((1 - p) / p for p in probabilities)))
        return tuple(weight / sum(weights) for weight in (weights[-1], *weights[:-1]))

    def get_payoffs(held):
        if score + held < rules.target:
            return estimate_values((score + held, 0, True))
        return solve_naive_finish(rules, score + held, scores[1:])

    farkle_state = naive.apply_farkle(rules, (score, farkles, on_board), rules.floor)
    max_held = TRUNCATION_POINTS if rules.last_turn else rules.target - score
    expected = solve_naive_turn(rules, score, get_payoffs, estimate_values(farkle_state), max_held)
    outlook = Outlook(rules, scores, farkles)
    assert outlook.kind == "approximate"
    assert outlook.chances() == pytest.approx(expected, abs=1e-7)


def test_approximate_outlook_has_small_regret_with_four_players():
    rules = replace(LOW_SCORING, target=200)
    values, points_turn, regrets = solve_naive_game(rules, player_count=4), goals.solve(rules), []
    for (score, *opponent_scores), state_values in [*values.items()][::5]:
        for turn in (Outlook(rules, [score, *opponent_scores]).turn, points_turn):
            outcomes = turn.distribution()
            next_states = [(*opponent_scores, score + points) for points in outcomes.scores]
            next_values = [values.get(state, (1.0,))[-1] for state in next_states]
            regrets.append(state_values[0] - outcomes.chances @ next_values)
    outlook_regrets, points_regrets = np.reshape(regrets, (-1, 2)).T
    assert outlook_regrets.min() > -1e-9 and outlook_regrets.max() < 0.01
    assert outlook_regrets.mean() < points_regrets.mean() / 10


def test_last_round_of_five_players_matches_naive_recursion():
    rules = TINY_RULES["last round"]
    *active_values, leader_value = solve_naive_last_round(rules, 250, (100, 0))
    # The third seat reached the target, the fourth passed it, and the fifth only tied.
    outlook = Outlook(rules, [100, 0, 150, 250, 250])
    assert outlook.kind == "floating-point"
    assert outlook.chances() == pytest.approx([*active_values, 0, leader_value, 0], abs=1e-9)


@pytest.mark.parametrize(
    ("target", "expected", "tolerance"),
    [(1000, [0.442323, 0.321535, 0.236142], 5e-7), (2000, [0.41740, 0.32378, 0.25882], 5e-6)],
)
def test_three_player_values_match_independent_program(target, expected, tolerance):
    result = Farkle("minimal").solve("win", opponents=[0, 0], target=target)
    assert result.chances == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize("rules", [MINIMAL, CLASSIC], ids=["minimal", "classic"])
def test_solution_is_near_equilibrium_and_approximation_has_small_loss(rules):
    table = opponents.table(rules)
    assert abs(table.first + table.second + table.third - 1).max() < 1e-12
    assert all(-1e-12 < gain < 1e-6 for gain in opponents.best_replies(rules).gain.values())
    assert all(1e-6 < loss < 2e-3 for loss in opponents.approximation(rules).loss.values())


def test_best_replies_detect_incorrect_solution(monkeypatch):
    # Every player assumes that a farkle loses the game, and no best response follows.
    monkeypatch.setattr(
        three_players, "_estimate_farkle_values", lambda values, scores: np.zeros(scores.shape[1:])
    )
    monkeypatch.setattr(three_players, "_MAX_ITERATIONS", 1)
    with memoization.bypass_cache():
        assert min(opponents.best_replies(MINIMAL).gain.values()) > 1e-3
        assert len(opponents.unsettled(MINIMAL).gain) > 1000


def test_pure_candidates_find_no_equilibrium_at_unconverged_position():
    rules = replace(MINIMAL, target=2000)

    def compute_minimax_regret(scores):
        table = opponents.pure_candidates(rules, scores)
        return np.max([table.first_gain, table.second_gain, table.third_gain], axis=0).min()

    ((*scores, regret),) = zip(*opponents.unsettled(rules).values())
    assert compute_minimax_regret(scores) == pytest.approx(regret, rel=1e-3) and regret > 1e-7
    assert compute_minimax_regret([0, 0, 0]) < 1e-11
    assert compute_minimax_regret([700, 1350, 900]) < 1e-11


def sample_winner(rules, scores, solve_turn, random):
    """Play one game with sampled dice, and return the winning seat.

    Only `solve_turn`, which maps the scores in playing order to a `Turn`, comes from the library.
    """
    scores, seat, leader, first_finisher = list(scores), 0, None, None
    while seat != first_finisher:
        scores[seat] += naive.sample_turn(solve_turn(*scores[seat:], *scores[:seat]), random)
        if scores[seat] >= rules.target and (leader is None or scores[seat] > scores[leader]):
            leader = seat
            if first_finisher is None:
                first_finisher = seat
            if not rules.last_turn:
                break
        seat = (seat + 1) % len(scores)
    return leader


@pytest.mark.parametrize(
    "rules", [replace(MINIMAL, target=400), TINY_RULES["last round"]], ids=["minimal", "last round"]
)
def test_outlook_matches_simulation(rules):
    random, solve_turn = Random(1), cache(lambda *scores: Outlook(rules, scores).turn)
    winners = [sample_winner(rules, [0, 0, 0], solve_turn, random) for _ in range(4000)]
    for seat, probability in enumerate(Outlook(rules, [0, 0, 0]).chances()):
        assert naive.is_within_sampling_error([winner == seat for winner in winners], probability)


@pytest.mark.parametrize(
    ("rules", "scores", "kind"),
    [
        (CLASSIC, [500, 0, 950], "floating-point"),
        (CLASSIC, [0, 500, 0, 950, 700, 0, 600, 850], "approximate"),
        (CLASSIC, [0, 500, 0, 950, 700, 1400, 600, 1850], "floating-point"),
        (FACEBOOK, [300, -500, 550], "approximate"),
        (replace(MINIMAL, target=400, exact_finish=True, dice=5), [100, 0, 350, 50], "approximate"),
    ],
)
def test_outlook_probabilities_sum_to_one_and_match_action_values(rules, scores, kind):
    outlook, position = Outlook(rules, scores), Position(score=scores[0], target=rules.target)
    assert outlook.kind == kind and outlook.chances()[0] == pytest.approx(outlook.turn.value)
    for move in [FARKLE, *legal_moves(rules, position, (1, 1, 5), held=100)]:
        probabilities = outlook.chances(move)
        assert sum(probabilities) == pytest.approx(1, abs=1e-12)
        assert probabilities[0] == pytest.approx(outlook.turn.worth(move), abs=1e-12)


@pytest.mark.parametrize("rules", [CLASSIC, FACEBOOK], ids=["classic", "facebook"])
@pytest.mark.parametrize("opponent", [0, 550, 1200])
def test_outlook_with_one_opponent_matches_two_player_game(rules, opponent):
    value = goals.value(rules, "win", Position(score=500, farkles=2, opponent=opponent))
    assert Outlook(rules, [500, opponent], 2).chances() == pytest.approx([value, 1 - value])


def test_approximate_outlook_accounts_for_penalty():
    assert Outlook(FACEBOOK, [0, 0, 0], 2).turn.farkle < Outlook(FACEBOOK, [0, 0, 0]).turn.farkle


def test_unsolvable_game_is_estimated_or_rejected(monkeypatch):
    monkeypatch.setattr(three_players, "MAX_SCORES", 10)
    assert Outlook(MINIMAL, [0, 0, 0]).kind == "approximate"
    with pytest.raises(InputError, match="too large for three players"):
        opponents.table(MINIMAL)
    with pytest.raises(InputError, match="no penalty"):
        opponents.best_replies(FACEBOOK)


WIN_OPTIONS = "--rules minimal --goal win --target 1000"


def test_commands_accept_several_opponents(hotdice):
    for raw_text in ("700,850", "'700, 850'", "'700 850'"):
        result = hotdice.run_json(f"farkle solve {WIN_OPTIONS} --score 300 --opponents {raw_text}")
        assert result["chances"] == pytest.approx(Outlook(MINIMAL, [300, 700, 850]).chances())
        assert (result["kind"], result["position"]["opponents"]) == ("floating-point", [700, 850])
    for dice in ("115", "234"):
        advice = hotdice.run_json(
            f"farkle advise {dice} --held 200 {WIN_OPTIONS} --score 0 --opponents 0,0,900"
        )
        assert advice["kind"] == "approximate" and len(advice["chances"]) == 4
        assert advice["chances"][0] == pytest.approx(advice["value"])
    assert "approximate" in hotdice.run_text(
        f"farkle chart {WIN_OPTIONS} --score 0 --opponents 0,0,900"
    )
    game_over = hotdice.run_json(f"farkle solve {WIN_OPTIONS} --score 0 --opponents 0,1000")
    assert game_over["chances"] == [0, 0, 1]
    assert "chances" not in hotdice.run_json(f"farkle solve {WIN_OPTIONS} --score 0 --opponent 0")


@pytest.mark.parametrize(
    ("position", "kind", "eliminated_seats"),
    [
        ("--score 0 --off-board --opponents 0,950,950,950,0,0,600", "approximate", []),
        ("--rules classic --score 600 --opponents 900,1000,1000", "floating-point", [3]),
        (
            "--rules classic --score 500 --opponents 1000,0,0,700,950",
            "floating-point",
            [2, 3, 4, 5],
        ),
        ("--rules facebook --score -500 --farkles 2 --opponents -2500,950", "approximate", []),
        ("--rules zilch --score 600 --farkles 2 --opponents 950,950", "approximate", []),
        ("--rules zilch --score 600 --opponents -500,1200,900", "floating-point", [3]),
    ],
)
def test_advise_command_reports_kind_and_all_seats(hotdice, position, kind, eliminated_seats):
    command = f"farkle advise 1145 --held 200 --goal win --target 1000 {position}"
    advice = hotdice.run_json(command)
    assert advice["kind"] == kind
    assert ("approximate" in hotdice.run_text(command)) == (not eliminated_seats)
    assert (sum(advice["chances"]), advice["chances"][0]) == pytest.approx((1, advice["value"]))
    assert [seat for seat, value in enumerate(advice["chances"]) if not value] == eliminated_seats


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"solve {WIN_OPTIONS} --opponents 7,000,8,500", "thousands separator"),
        (f"solve {WIN_OPTIONS} --opponents 8,500", "thousands separator"),
        (f"solve {WIN_OPTIONS} --opponents 700,,850", "not the opponents' scores"),
        (f"solve {WIN_OPTIONS} --opponents ''", "not the opponents' scores"),
        (f"solve {WIN_OPTIONS} --score 0 --opponents 0,725", "multiple of 50"),
        (f"solve {WIN_OPTIONS} --score 0 --opponents 0,-50", "from 0"),
        (f"solve {WIN_OPTIONS} --score 0 --opponents 0,0,0,0,0,0,0,0", "1 to 7 opponents"),
        (f"solve {WIN_OPTIONS} --score 0 --opponents 1000,1000", "cannot have the target"),
        (f"solve {WIN_OPTIONS} --opponents 0,0 --opponent 0", "cannot go with opponents"),
        (f"advise 115 --held 100 {WIN_OPTIONS} --score 0 --opponents 0,1000", "the game is over"),
        ("solve --goal race --opponents 0,0", "belongs to the goal win"),
        (f"solve {WIN_OPTIONS} --opponents 0,700", "add --score"),
        ("solve --goal win --rules classic --score 0 --on-board --opponents 0,0", "score above 0"),
        (f"evaluate 'bank = 300' {WIN_OPTIONS} --opponents 0,0", "here give one"),
    ],
)
def test_commands_reject_invalid_opponents(hotdice, command, message):
    assert message in hotdice.run_failing(f"farkle {command}")


def test_distribution_accepts_opponents_and_other_methods_reject_them():
    game, query = Farkle(MINIMAL), {"goal": "win", "score": 0, "opponents": [0, 0, 900]}
    assert game.distribution(**query).kind == "approximate"
    for method in (
        game.table,
        game.simulate,
        lambda **fields: game.review(text="1 bank", **fields),
    ):
        with pytest.raises(InputError, match="opponent"):
            method(**query)
