"""Policy evaluation under each goal, against the optimum, the naive solver and simulation."""

from dataclasses import replace
from functools import cache
from random import Random

import numpy as np
import pytest
from pytest import approx
from support import naive_farkle as naive
from support.farkle_cases import CLASSIC, FACEBOOK, MINIMAL, make_position

from hotdice import Distribution, InputError
from hotdice.farkle import goals, strategies
from hotdice.farkle.moves import FARKLE, Position, legal_moves, play
from hotdice.farkle.rules import PRESETS, Rules
from hotdice.farkle.strategies import Plan, Strategy, best, final_scores, quota, value
from hotdice.farkle.turn import Turn

SHORT_RACE = Rules(target=2000, floor=-500)
EXACT_RACE = Rules(target=1000, floor=-500, exact_finish=True)
VARIANTS = PRESETS | {"must-roll": Rules(must_roll_hot_dice=True), "five": Rules(dice=5)}
START = 0, 0, False  # a player state: the score, the farkles in a row, and on the board


@cache
def solve_state(rules, goal, mover, opponent=START, **fields):
    return goals.solve(rules, goal, make_position(mover, opponent, **fields))


def reset_score(state):
    return 0, *state[1:]


def solve_average_turn(rules, state):
    return solve_state(rules, "average", reset_score(state))


def apply_turn(rules, state, banked_points, floor=naive.MINUS_INFINITY):
    """Return the next player state. `banked_points` is 0 for a farkle."""
    if banked_points:
        return state[0] + banked_points, 0, True
    return naive.apply_farkle(rules, state, floor)


def make_constant_strategy(rules, points, probabilities):
    return Strategy(rules, lambda _: Distribution(points, probabilities), reads=())


@pytest.mark.slow
@pytest.mark.parametrize("name", VARIANTS)
@pytest.mark.parametrize("goal", ["turn", "average", "total", "target", "race"])
def test_best_attains_optimal_value_and_other_policy_does_not_exceed_it(name, goal):
    rules = replace(VARIANTS[name], floor=-500)
    position = Position(farkles=1, target=1500, turns=3 if goal in ("total", "target") else None)
    optimum = goals.value(rules, goal, position)
    assert value(best(rules, goal), goal, position) == approx(optimum, rel=1e-10)
    other_value = value(best(rules, "average" if goal == "turn" else "turn"), goal, position)
    assert (optimum - other_value if goal == "race" else other_value - optimum) < 1e-9


@pytest.mark.slow
@pytest.mark.parametrize("name", ["facebook", "classic"])
def test_function_strategy_matches_equivalent_batch_strategy(name):
    rules, queries = replace(PRESETS[name], target=1000, floor=-500), []

    def get_distribution(position):
        queries.append(position)
        return goals.solve(rules, "average", position).distribution()

    function_strategy = Strategy(rules, get_distribution, reads=["farkles"])
    batch_strategy = best(rules, "average")
    for goal, position in {"average": None, "total": Position(turns=4), "race": None}.items():
        expected = value(batch_strategy, goal, position)
        assert value(function_strategy, goal, position) == approx(expected, rel=1e-10)
    assert len(queries) == len({*queries}) == (3 if rules.penalty else 2)


def test_final_scores_match_enumeration_of_coin_tosses():
    strategy = make_constant_strategy(FACEBOOK, [0, 300], [0.5, 0.5])
    starts = [Position(turns=3), Position(turns=3, score=50, farkles=2)]
    eighths = [
        {
            score: 8 * probability
            for score, probability in zip(game.scores, game.chances)
            if probability
        }
        for game in final_scores(strategy, starts)
    ]
    assert eighths == [
        {-500: 1, 300: 3, 600: 3, 900: 1},
        {-450: 1, -150: 2, 150: 1, 350: 1, 650: 2, 950: 1},
    ]
    # A seventh of all turns follow two farkles, and half of those pay the penalty.
    assert value(strategy, "average") == approx(150 - 500 / 14)


def test_function_strategy_receives_score_and_turns_left():
    def get_distribution(position):
        return Distribution([position.score + 100 * position.turns], [1.0])

    (game,) = final_scores(Strategy(MINIMAL, get_distribution), [Position(turns=3)])
    assert (game.mean, game.std) == (1700, 0)  # 300, then 500, then 900


@pytest.mark.slow
@pytest.mark.parametrize("rules", [FACEBOOK, CLASSIC])
def test_plan_with_nonmonotonic_payoff_matches_naive_solver(rules):
    @cache
    def compute_value(turns_left, state):
        score, _, on_board = state
        if turns_left == 0:
            return float(score == 1000)
        farkle_value = compute_value(turns_left - 1, naive.apply_farkle(rules, state))

        def get_payoff(held):
            if score + held > 1500:  # out of range of a penalty, so the player rolls until a farkle
                return farkle_value
            return compute_value(turns_left - 1, (score + held, 0, True))

        return naive.solve_turn(rules, get_payoff, farkle_value, on_board, 1550 - score)(6, 0)

    plan = Plan(rules, lambda score: score == 1000, turns=3, highest=1050)
    (game,) = final_scores(plan, [Position(turns=3)])
    assert plan.worth() == approx(compute_value(3, START), abs=1e-12)
    assert game.chances[game.scores == 1000] == approx(plan.worth(), abs=1e-12)


@pytest.mark.parametrize("stop", [True, False])
def test_quota_equals_raised_bank_minimum(stop):
    payoff = (lambda _: 1) if stop else (lambda points: points)
    expected = Turn(replace(FACEBOOK, bank_minimum=850), payoff).distribution()
    actual = quota(FACEBOOK, stop).turn(Position(score=500, turns=3, target=3000))
    assert actual.mean == approx(expected.mean)
    assert actual.at_least(50) == approx(actual.at_least(850))
    assert quota(FACEBOOK, stop).turn(Position(turns=1, target=10**6)).mean == 0


@pytest.mark.slow
@pytest.mark.parametrize("preset", PRESETS)
def test_turn_distribution_matches_simulation(preset):
    rules, random = PRESETS[preset], Random(1)
    turn, distribution = goals.solve(rules), best(rules).turn()
    samples = [naive.sample_turn(turn, random) for _ in range(20_000)]
    assert naive.is_within_sampling_error(samples, distribution.mean)
    is_farkle = [not points for points in samples]
    assert naive.is_within_sampling_error(is_farkle, distribution.chances[0])


@pytest.mark.slow
def test_average_value_matches_simulation():
    random, state, batch_means = Random(2), START, []
    for _ in range(600):
        state = reset_score(state)
        for _ in range(100):
            banked_points = naive.sample_turn(solve_average_turn(FACEBOOK, state), random)
            state = apply_turn(FACEBOOK, state, banked_points)
        batch_means.append(state[0] / 100)
    assert naive.is_within_sampling_error(batch_means, value(best(FACEBOOK, "average"), "average"))


@pytest.mark.slow
@pytest.mark.parametrize("goal", ["total", "target"])
def test_final_scores_match_simulation(goal):
    random, samples = Random(3), []
    for _ in range(4000):
        state = START
        for turns_left in range(4, 0, -1):
            observed_state = state if goal == "target" else reset_score(state)
            turn = solve_state(FACEBOOK, goal, observed_state, turns=turns_left, target=3000)
            state = apply_turn(FACEBOOK, state, naive.sample_turn(turn, random))
        samples.append(state[0])
    (game,) = final_scores(best(FACEBOOK, goal), [Position(turns=4, target=3000)])
    assert naive.is_within_sampling_error(samples, game.mean)
    assert naive.is_within_sampling_error([score >= 3000 for score in samples], game.at_least(3000))


@pytest.mark.slow
@pytest.mark.parametrize("goal", ["race", "average"])
def test_race_value_matches_simulation(goal):
    rules, random, turn_counts = SHORT_RACE, Random(4), []
    for _ in range(10_000):
        state, turn_count = START, 0
        while state[0] < rules.target:
            turn = solve_state(rules, goal, state if goal == "race" else reset_score(state))
            banked_points = naive.sample_turn(turn, random, need=rules.target - state[0])
            state, turn_count = apply_turn(rules, state, banked_points, rules.floor), turn_count + 1
        turn_counts.append(turn_count)
    expected = value(best(rules, goal, finishing=goal != "race"), "race")
    assert naive.is_within_sampling_error(turn_counts, expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules", [replace(EXACT_RACE, penalty=0), replace(EXACT_RACE, dice=5, penalty=50)]
)
def test_race_value_with_exact_finish_matches_simulation(rules):
    random, turn_counts = Random(6), []
    get_q_value, get_legal_moves = cache(Turn(rules).worth), cache(legal_moves)
    for _ in range(500):
        position, turn_count = Position(target=rules.target), 0
        while position.score < rules.target:
            need, move = (
                rules.target - position.score,
                FARKLE._replace(then="roll", left=rules.dice),
            )
            while move.then == "roll":
                throw = tuple(sorted(random.choices(range(1, 7), k=move.left)))
                candidates = get_legal_moves(rules, Position(), throw, move.points)
                finishing_moves = [
                    candidate for candidate in candidates if candidate.points == need
                ]
                move = max(candidates, key=get_q_value, default=FARKLE)
                if finishing_moves:
                    move = finishing_moves[0]._replace(then="bank")
                elif move.points > need:
                    move = FARKLE
            position, turn_count = play(rules, position, move)[1], turn_count + 1
        turn_counts.append(turn_count)
    expected = value(best(rules, "turn", finishing=True), "race")
    assert naive.is_within_sampling_error(turn_counts, expected)
    assert abs(strategies.race(best(rules, "race")).loss).max() < 1e-9


@pytest.mark.slow
@pytest.mark.parametrize("first_goal", ["win", "average"])
def test_win_value_matches_simulation(first_goal):
    rules, random, first_player_wins = Rules(target=600, floor=0), Random(5), []
    for _ in range(20_000):
        mover, opponent, is_first_player = START, START, True
        while opponent[0] < rules.target:
            if first_goal == "win" or not is_first_player:
                turn = solve_state(rules, "win", mover, opponent)
            else:
                turn = solve_average_turn(rules, mover)
            banked_points = naive.sample_turn(turn, random, need=rules.target - mover[0])
            mover, opponent = opponent, apply_turn(rules, mover, banked_points, rules.floor)
            is_first_player = not is_first_player
        first_player_wins.append(not is_first_player)
    challenger_value = value(best(rules, "average", finishing=True), "win")
    expected = goals.value(rules, "win") if first_goal == "win" else challenger_value
    assert naive.is_within_sampling_error(first_player_wins, expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules", [*PRESETS.values(), Rules(dice=5), replace(EXACT_RACE, penalty=0)]
)
def test_against_perfect_play_is_bounded_by_game_value(rules):
    rules, position = replace(rules, floor=-100), Position(opponent=100, target=1000)
    challengers = [best(rules, "average", finishing=True), best(rules, "race")]
    table = strategies.against_perfect_play(challengers, position)
    optima = goals.value(rules, "win", position), 1 - goals.value(rules, "win", position.swapped())
    for probabilities, optimum in zip((table.first, table.second), optima):
        assert (probabilities < optimum).all() and optimum - 0.1 < probabilities[1]


@pytest.mark.slow
def test_against_perfect_play_gives_game_value_to_optimal_challenger():
    # Any bank wins, so the opponent's score is irrelevant and the race policy is optimal.
    rules = Rules(target=300, penalty=0)
    table = strategies.against_perfect_play([best(rules, "race")])
    game_value = goals.value(rules, "win")
    assert [*table.first, *table.second] == approx([game_value, 1 - game_value], abs=1e-6)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: best(MINIMAL, "win"), "cannot see the opponent"),
        (lambda: best(MINIMAL, "race", finishing=True), "only the goals turn and average"),
        (lambda: Strategy(MINIMAL, print, reads=["opponent"]), "opponent"),
        (lambda: Strategy(MINIMAL, lambda _: 300).turn(), "must give a Distribution"),
        (lambda: make_constant_strategy(FACEBOOK, [0, 300], [0.5, 0.4]).turn(), "add up to 1"),
        (lambda: make_constant_strategy(FACEBOOK, [250], [1.0]).turn(), "a bank of 250"),
        (
            lambda: value(
                make_constant_strategy(MINIMAL, [0], [1.0]), "race", Position(target=500)
            ),
            "hardly ever",
        ),
        (lambda: value(make_constant_strategy(CLASSIC, [0], [1.0]), "average"), "on the board"),
        (lambda: value(quota(MINIMAL), "average"), "reads the score"),
        (lambda: value(quota(MINIMAL), "total", Position(turns=2)), "needs a target"),
        (lambda: value(best(MINIMAL, "race"), "total", Position(turns=2)), "is for a race"),
        (lambda: value(best(EXACT_RACE), "target", Position(turns=2, target=500)), "exact_finish"),
        (lambda: final_scores(best(MINIMAL), [Position()]), "number of turns"),
        (lambda: final_scores(best(MINIMAL), [Position(turns=n) for n in (1, 2)]), "same turns"),
        (lambda: Plan(MINIMAL, np.sign, 1, 500).turn(Position(turns=2)), "up to 1"),
        (lambda: Plan(FACEBOOK, np.sign, 1, 500).worth(-50), "from 0 or more"),
        (lambda: Plan(MINIMAL, lambda _: np.nan, 1, 500), "not a number"),
    ],
)
def test_strategies_reject_invalid_input(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_final_scores_of_long_game_have_summed_moments():
    """The scores span several blocks of the transition matrix, and both tails are trimmed."""
    constant = make_constant_strategy(MINIMAL, [0, 300, 1000], [0.5, 0.25, 0.25])
    score_dependent = Strategy(MINIMAL, lambda _: constant.turn(), reads=["score"])
    for strategy, turns in ((constant, 1000), (score_dependent, 30)):
        (game,) = final_scores(strategy, [Position(turns=turns)])
        assert game.mean == approx(turns * constant.turn().mean, rel=1e-11)
        assert game.std**2 == approx(turns * constant.turn().std ** 2, rel=1e-9)
