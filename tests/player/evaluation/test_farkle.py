"""`Farkle.evaluate` and `simulate`: each kind of strategy, by independent methods."""

import pickle
import random
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pytest

from hotdice import Farkle, InputError
from hotdice.dice import throws
from hotdice.farkle import goals, moves
from hotdice.farkle._evaluation import policy_evaluation, simulation
from hotdice.farkle.moves import Position
from hotdice.farkle.rules import PRESETS
from hotdice.player.cards import farkle as farkle_cards
from hotdice.player.evaluation import evaluators, farkle_mistakes

FACEBOOK = Farkle("facebook")
SHORT_RACE = {"target": 1000, "floor": -100}
QUERIES = [
    ("facebook", {}, "turn", {}),
    ("classic", {}, "turn", {}),
    ("facebook", {}, "average", {}),
    ("classic", {}, "average", {}),
    ("classic", {}, "total", {"turns": 3}),
    ("facebook", {}, "target", {"turns": 3, "target": 1500, "farkles": 2}),
    ("facebook", SHORT_RACE, "race", {}),
    ("classic", SHORT_RACE, "race", {}),
    ("minimal", {"target": 600, "exact_finish": True, "dice": 5}, "race", {}),
    ("facebook", SHORT_RACE, "win", {"score": 0, "opponent": 300}),
    ("classic", SHORT_RACE, "win", {}),
    ("classic", SHORT_RACE, "win", {"score": 600, "opponent": 1100}),
    ("minimal", {"target": 500, "exact_finish": True}, "win", {}),
    ("minimal", {"target": 300, "must_roll_hot_dice": True, "dice": 5}, "race", {}),
]
CARD = """
bank = 400
bonus = [0, 0, 0, 125, 300, 0]
finish = true
[[rule]]
farkles = 1
bank = 300
[[rule]]
behind = 300
opponent_need = 500
bank = 900
[[rule]]
need = 500
bank = 600
"""


def build_threshold_strategy(points):
    def choose_move(now):
        if now.moves[0].then == "bank" and now.moves[0].points < points:
            return now.moves[1]
        return now.moves[0]

    return choose_move


def get_card_text(game):
    return CARD if game.rules.dice == 6 else CARD.replace("300, 0]", "300]")


def choose_first_move(now):
    """Keep the most points, and bank as soon as that is legal."""
    return now.moves[0]


def test_threshold_card_and_function_match_naive_recursion():
    rules = PRESETS["facebook"]

    @cache
    def compute_roll_value(dice_count, held):
        total = 0
        for throw, weight in throws(dice_count).items():
            if legal_moves := moves.legal_moves(rules, Position(), throw, held):
                move = legal_moves[0]
                is_bank = move.then == "bank"
                value = move.points if is_bank else compute_roll_value(move.left, move.points)
                total += weight * value
        return total / 6**dice_count

    assert compute_roll_value(6, 0) == pytest.approx(447.511409, abs=5e-7)
    for strategy in ("bank = 300", choose_first_move):
        evaluation = FACEBOOK.evaluate(strategy)
        assert evaluation.value == pytest.approx(compute_roll_value(6, 0), abs=1e-9)
        assert (evaluation.kind, evaluation.error) == ("floating-point", 0)
        assert evaluation.value + evaluation.loss == pytest.approx(FACEBOOK.solve().value)
        assert evaluation.distribution.mean == pytest.approx(evaluation.value)


@pytest.mark.parametrize("changes", [{}, {"must_roll_hot_dice": True}, {"exact_finish": True}])
def test_throw_table_matches_legal_moves(changes):
    rules = replace(PRESETS["classic"], **changes)
    table = simulation.get_throw_table(rules)
    for position in (Position(target=600), Position(score=500, target=600)):
        bank_conditions = moves.is_on_board(position), moves.exact_need(rules, position)
        for dice, held in [(6, 0), (3, 100), (1, 50)]:
            for index, throw in enumerate(throws(dice)):
                actual = table.get_legal_moves(dice, index, held, *bank_conditions)
                assert list(actual) == moves.legal_moves(rules, position, throw, held)


@pytest.mark.slow
@pytest.mark.parametrize(("preset", "changes", "goal", "position"), QUERIES)
def test_simulation_matches_exact_evaluation(preset, changes, goal, position):
    game = Farkle(preset, **changes)
    exact = game.evaluate(get_card_text(game), goal, **position)
    assert exact.kind == "floating-point" and exact.loss > 0
    assert exact.distribution.chances.sum() == pytest.approx(1)
    if goal != "target":
        assert exact.distribution.mean == pytest.approx(exact.value)
    for strategy, value in [(get_card_text(game), exact.value), (None, exact.best)]:
        games = game.simulate(strategy, goal, games=1000, seed=3, **position)
        assert abs(games.value - value) < 4 * games.error


@pytest.mark.slow
@pytest.mark.parametrize(("preset", "changes", "goal", "position"), QUERIES)
def test_card_matches_equivalent_function(preset, changes, goal, position):
    game = Farkle(preset, **changes)
    card = get_card_text(game) if goal != "target" else "bank = 350"
    _, strategy = farkle_cards.load_card_and_strategy(card, game.rules, game.name)
    policy = cache(policy_evaluation.build_card_policy(strategy, goals.GOALS[goal]))
    ignores_score = goal in ("total", "target")  # the card does not read it under these goals

    def choose_move(now):
        state = now.position
        if ignores_score:
            state = Position(farkles=state.farkles, on_board=True)
        return policy(state)(now.dice, now.held, now.moves)

    expected = game.evaluate(card, goal, games=500, **position)
    actual = game.evaluate(choose_move, goal, games=500, **position)
    assert actual.kind == ("simulated" if goal == "win" else "floating-point")
    assert abs(actual.value - expected.value) < 4 * actual.error + 1e-9
    assert actual.error < 0.01


@pytest.mark.parametrize("goal", ["turn", "average"])
def test_decision_costs_sum_to_loss(goal, monkeypatch):
    monkeypatch.setattr(evaluators, "COSTLIEST_COUNT", None)
    evaluation = FACEBOOK.evaluate(choose_first_move, goal)
    total_cost = sum(decision.cost for decision in evaluation.costliest)
    assert total_cost == pytest.approx(evaluation.loss, rel=1e-3)
    for decision in evaluation.costliest[:5]:
        advice = FACEBOOK.advise(decision.dice, goal=goal, **decision.position)
        assert advice.moves[0].words == decision.best
        losses = {move.words: move.loss for move in advice.moves}
        assert goal != "turn" or losses[decision.played] == pytest.approx(decision.loss)


@pytest.mark.slow
def test_optimal_function_has_zero_loss():
    game = Farkle("facebook", target=400, floor=0)
    get_q_function = cache(lambda state: cache(goals.solve(game.rules, "race", state).worth))
    evaluation = game.evaluate(lambda now: min(now.moves, key=get_q_function(now.position)), "race")
    assert evaluation.loss == pytest.approx(0, abs=1e-9) and not evaluation.costliest


@pytest.mark.slow
def test_function_is_sampled_if_over_call_limit_or_stochastic(monkeypatch):
    def choose_by_score(now):
        return now.moves[0 if now.position.score >= 0 else -1 if now.held < 200 else 0]

    game = Farkle("facebook", target=400, floor=-100)
    exact = game.evaluate(choose_by_score, "race")
    monkeypatch.setattr(policy_evaluation, "MAX_CALLS", 10_000)
    sampled = game.evaluate(choose_by_score, "race")
    assert (exact.kind, sampled.kind) == ("floating-point", "simulated")
    assert abs(sampled.value - exact.value) < 4 * sampled.error
    assert "2,000 games" in sampled.notes[-1]
    choose_randomly = random.Random(0).choice
    assert game.evaluate(lambda now: choose_randomly(now.moves), games=50).kind == "simulated"


def test_function_receives_plain_position():
    def choose_move(now):
        assert now.position == Position(farkles=1, on_board=True) and now.rerolls is None
        assert type(moves.play(PRESETS["facebook"], now.position, moves.FARKLE)[1]) is Position
        assert now.dice == "".join(sorted(now.dice)) and now.moves[0].box is None
        return now.moves[0]

    assert FACEBOOK.evaluate(choose_move, "turn", farkles=1).value == pytest.approx(447.511409)


@pytest.mark.slow
@pytest.mark.parametrize("call", [FACEBOOK.evaluate, FACEBOOK.simulate])
@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        (lambda now: "bank", r"illegal move at dice=\d+, held=0.*'bank' is not one of now.moves"),
        (lambda now: None, "illegal move at dice="),
        (lambda now: now.moves[0]._replace(points=9999), "illegal move.*points=9999"),
        (lambda now: now.moves[0] if not now.held else 1 / 0, r"ZeroDivisionError.* held=[1-9]"),
        (lambda now: now.moves[-1], r"never banks.* dice=\d+, held=\d+"),
        ('bank = "never"', "never banks"),
        (300, "a strategy is a function or a card, not 300"),
    ],
)
def test_invalid_strategy_error_names_state(call, strategy, message):
    with pytest.raises(InputError, match=message):
        call(strategy, games=20)


@pytest.mark.slow
@pytest.mark.parametrize("method", ["evaluate", "simulate"])
def test_nonterminating_race_raises_input_error(method):
    def choose_roll_after_first_bank(now):
        return now.moves[-1 if now.position.score else 0]

    with pytest.raises(InputError, match=r"never banks.*score=-?\d+"):
        getattr(Farkle("minimal", target=150, dice=5), method)(choose_roll_after_first_bank, "race")


def test_function_stochastic_only_late_in_turn_is_sampled():
    choose_randomly = random.Random(0).choice

    def choose_move(now):
        return choose_randomly(now.moves) if now.held >= 200 else now.moves[0]

    assert FACEBOOK.evaluate(choose_move, games=50).kind == "simulated"


@pytest.mark.parametrize("seed", [0, 2])
def test_small_win_probability_estimate_has_nonzero_error(seed):
    game = Farkle("minimal", target=1000)
    expected = game.evaluate("bank = 5000", "win").value
    sampled = game.evaluate(build_threshold_strategy(5000), "win", games=400, seed=seed)
    games = game.simulate(build_threshold_strategy(5000), "win", games=400, seed=seed)
    assert expected == pytest.approx(0.00023, abs=5e-6)
    for result in (sampled, games):
        assert 0 <= result.value <= 1 and 0 < result.error < 0.004
        assert abs(result.value - expected) < 3 * result.error


def test_function_may_return_advice_move():
    def choose_advised_move(now):
        return FACEBOOK.advise(now.dice, now.held).moves[0]

    actual = FACEBOOK.simulate(choose_advised_move, games=30, seed=1)
    expected = FACEBOOK.simulate("best", games=30, seed=1)
    assert actual.values.tolist() == expected.values.tolist()
    illegal_move = FACEBOOK.advise("123456").moves[0]
    with pytest.raises(InputError, match="illegal move.*keep 123456"):
        FACEBOOK.evaluate(lambda now: illegal_move)


@pytest.mark.parametrize(("preset", "changes", "goal", "position"), QUERIES)
def test_optimal_play_evaluation_matches_solve(preset, changes, goal, position):
    game = Farkle(preset, **changes)
    evaluation = game.evaluate("best", goal, **position)
    assert evaluation.value == pytest.approx(game.solve(goal, **position).value)
    assert (evaluation.loss, evaluation.costliest) == (0, ())
    distribution = evaluation.distribution
    value = distribution.at_least(position["target"]) if goal == "target" else distribution.mean
    assert value == pytest.approx(evaluation.value)


@pytest.mark.parametrize(
    ("preset", "changes", "goal", "position"),
    [
        *QUERIES,
        ("classic", {}, "average", {"on_board": False}),
        ("classic", {}, "turn", {"score": 9950}),
        ("classic", {}, "total", {"turns": 4, "score": 9900}),
        ("classic", {}, "race", {"target": 1500, "score": 500}),
        ("zilch", SHORT_RACE, "win", {"score": 300, "opponent": 900, "opponent_farkles": 2}),
    ],
)
def test_simulation_log_round_trips_through_review(preset, changes, goal, position):
    game = Farkle(preset, **changes)
    games = game.simulate("best", goal, games=4, seed=1, **position)
    for index, result in enumerate(games.values):
        review = game.review(text=games.log(index))
        assert review.goal == goal and not review.mistakes
        assert not any("other rules" in note for note in review.notes)
        assert Farkle().review(text=games.log(index)).result == review.result
        if goal in ("turn", "total"):
            assert review.score - review.penalties == result
        elif goal == "average":
            assert review.score - review.penalties == pytest.approx(
                simulation.AVERAGE_GAME_TURNS * result
            )
        else:
            assert review.result == pytest.approx(result)


def test_average_simulation_respects_on_board():
    game = Farkle("classic")
    simulate = partial(game.simulate, "bank = 300", "average", games=1)
    assert simulate().position["on_board"] is True
    assert simulate(on_board=False).position["on_board"] is False
    logs = [simulate(seed=seed, on_board=False).log(0) for seed in range(20)]
    first_banks = [int(log.split(" bank ")[1].split()[0]) for log in logs]
    assert min(first_banks) >= 500
    evaluate = partial(game.evaluate, "bank = 300", "average")
    assert evaluate().value == evaluate(on_board=False).value


def test_simulation_is_reproducible_from_seed():
    first, repeated, other = (
        FACEBOOK.simulate(None, "total", turns=10, games=12, seed=seed) for seed in (1, 1, 2)
    )
    assert np.array_equal(first.values, repeated.values) and first.log(11) == repeated.log(11)
    assert not np.array_equal(first.values, other.values)


@pytest.mark.slow
def test_long_horizon_is_exact_and_limits_sample_size():
    game = Farkle("minimal")
    evaluation = game.evaluate("bank = 300", "total", turns=1000)
    assert evaluation.value == pytest.approx(1000 * game.evaluate("bank = 300").value)
    assert "from 20 seeded games" in evaluation.notes[-1]


def test_card_costliest_decisions_are_computed_lazily(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(farkle_mistakes.MistakeAccumulator, "record_turn", None)
        evaluation = FACEBOOK.evaluate("bank = 300")
    copy = pickle.loads(pickle.dumps(evaluation))
    assert len(evaluation.costliest) == 10 and copy.costliest == evaluation.costliest
