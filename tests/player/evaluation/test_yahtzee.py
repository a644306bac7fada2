"""`Yahtzee.evaluate`, `simulate` and `price`: each kind of strategy, by independent methods."""

import random
from functools import cache

import numpy as np
import pytest

from hotdice import InputError, Yahtzee
from hotdice.player.cards.yahtzee import load_strategy
from hotdice.yahtzee import solve
from hotdice.yahtzee._cards.card import choose_move
from hotdice.yahtzee._evaluation import simulation
from hotdice.yahtzee.moves import Entry, Position, play
from hotdice.yahtzee.turn import Turn

SMALL_RULES = {"boxes": ["fives", "sixes", "yahtzee"], "upper_threshold": 30}
ENDGAME = {"open": "twos,sixes,full-house", "upper": 40, "yahtzee": 50}
# A card with every kind of rule, and most kinds of condition.
MIXED_CARD = """
upper_weight = 1.5
keep = [
    { if = ["face >= 5", "own box open", "lead < 0"], dice = "one face" },
    { if = ["extra bonus", "alike = 3"], dice = "top open face" },
    { if = ["rerolls = 2", "run >= 4", "boxes = 2 to 3"], dice = "all five" },
]
box = [
    { if = ["points = 0", "bonus to win"], avoid = "sixes" },
    { if = ["count >= 3", "lead after >= 0"], score = "upper" },
]
par = { upper = 7, lower = 9, sixes = 8 }
[[keep_table]]
columns = ["always", "full-house open", "upper boxes <= 1", "bonus won"]
"two pairs" = [-1, 6, 0, 0]
pair = [2, 0, 1, -3]
"66 2" = [1, 0, 2, 0]
[[box_table]]
columns = ["lead >= -2", "no extra bonus"]
lower = [3, -4]
"""


def build_card_function(game, source):
    card = load_strategy(source)
    return lambda now: choose_move(
        card, game.rules, now.position, tuple(map(int, now.dice)), now.rerolls
    )


def build_lookahead_function(game, get_next_value):
    """Return the strategy that solves each turn with `Turn`, for the given next-state values."""
    turns = {}

    def choose_best_move(now):
        if now.position not in turns:
            turns[now.position] = Turn.for_points(game.rules, now.position, get_next_value)
        turn = turns[now.position]
        return max(now.moves, key=lambda move: round(turn.worth(move, now.rerolls), 9))

    return choose_best_move


def choose_first_move(now):
    return now.moves[0]


def test_function_that_never_rerolls_has_known_value():
    evaluation = Yahtzee(boxes=["chance"]).evaluate(choose_first_move)
    assert (evaluation.kind, evaluation.error) == ("floating-point", 0)
    assert (evaluation.value, evaluation.loss) == pytest.approx((17.5, 70 / 3 - 17.5))
    assert evaluation.distribution.at_least(30) == pytest.approx(6**-5)
    decision = evaluation.costliest[0]
    assert decision.cost == pytest.approx(decision.loss * decision.times)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "position"),
    [
        (Yahtzee("free-joker", **SMALL_RULES), {}),
        (Yahtzee("forced-joker"), ENDGAME),
        (Yahtzee("kniffel"), ENDGAME),
        (Yahtzee("yatzy", boxes=["fives", "two-pairs", "yahtzee"], upper_threshold=15), {}),
        (Yahtzee("yatzy", boxes=["fives", "two-pairs", "yahtzee"], four_alike_two_pairs=True), {}),
        (Yahtzee("yacht", boxes=["aces", "sixes", "full-house"], upper_threshold=20), {}),
    ],
)
def test_card_matches_equivalent_function(game, position):
    strategies = MIXED_CARD, build_card_function(game, MIXED_CARD)
    card, function = (game.evaluate(strategy, **position) for strategy in strategies)
    assert function.kind == card.kind == "floating-point"
    assert card.distribution.chances == pytest.approx(function.distribution.chances, abs=1e-12)
    costs = [
        [decision.cost for decision in evaluation.costliest] for evaluation in (card, function)
    ]
    assert costs[0] == pytest.approx(costs[1]) and len(costs[0]) == 10
    for decision in card.costliest:
        advice = game.advise(decision.dice, **decision.position)
        played = next(move for move in advice.moves if move.words == decision.played)
        assert advice.value - played.value == pytest.approx(decision.loss)
    games = [game.simulate(strategy, games=40, seed=3, **position) for strategy in strategies]
    assert [*map(games[0].log, range(40))] == [*map(games[1].log, range(40))]
    assert games[0].values.tolist() == games[1].values.tolist()
    for index in range(5):
        review = game.review(text=games[0].log(index))
        assert review.turns == 3
        assert review.loss == pytest.approx(sum(mistake.loss for mistake in review.mistakes))


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["forced-joker", "kniffel"])
def test_estimate_policy_distinguishes_upper_totals_after_bonus_is_decided(preset):
    game = Yahtzee(preset, **SMALL_RULES)

    def estimate_value(upper, yahtzee):
        return np.sqrt(upper + 2) * 7.13 + yahtzee / 7

    def get_next_value(_, next_state):
        return estimate_value(next_state.upper, next_state.yahtzee) if next_state.open else 0

    evaluation = game.evaluate(estimate=estimate_value)
    assert evaluation.value == pytest.approx(
        game.evaluate(build_lookahead_function(game, get_next_value)).value, abs=1e-9
    )
    assert evaluation.loss > 0.1


@pytest.mark.slow
def test_optimal_play_and_exact_estimate_have_zero_loss():
    game = Yahtzee(**SMALL_RULES)
    for evaluation in (game.evaluate("best"), game.evaluate(estimate=lambda _: game.table().value)):
        assert evaluation.loss == 0 and not evaluation.costliest
        assert evaluation.distribution.chances == pytest.approx(
            game.distribution().chances, abs=1e-12
        )


@pytest.mark.slow
def test_estimate_accepts_table_or_columns():
    game = Yahtzee("plain", **SMALL_RULES)
    estimators = [
        lambda table: table["upper"] / 2,
        lambda open, upper, yahtzee: upper / 2,
        lambda **columns: list(columns["upper"] / 2),
    ]
    assert len({game.evaluate(estimate=estimator).value for estimator in estimators}) == 1
    assert not game.evaluate(estimate=estimators[0]).notes
    assert "yahtzee = 0" in game.evaluate(estimate=lambda yahtzee: yahtzee).notes[0]


@pytest.mark.slow
def test_function_on_full_scorecard_is_sampled_with_note():
    game = Yahtzee("free-joker")
    evaluation = game.evaluate(build_card_function(game, "published"), games=150, seed=1)
    assert (
        evaluation.kind == evaluation.distribution.kind == "simulated"
        and "150 games" in evaluation.notes[0]
    )
    assert 0 < evaluation.error < 1.5
    assert abs(evaluation.value - 243.177734) < 3.5 * evaluation.error  # the exact value


def test_stochastic_function_is_sampled():
    rng = random.Random(1)
    evaluation = Yahtzee(boxes=["chance"]).evaluate(lambda now: rng.choice(now.moves), games=500)
    assert evaluation.kind == "simulated" and "same way" in evaluation.notes[0]
    assert (
        abs(evaluation.value - 17.5) < 4 * evaluation.error
    )  # random keeps leave the dice uniform


def test_function_may_return_advice_move():
    game = Yahtzee(boxes=["chance"])
    games = game.simulate(lambda now: game.advise(now.dice, now.rerolls).moves[0], games=10)
    assert games.values.tolist() == game.simulate("best", games=10).values.tolist()


@pytest.mark.parametrize("seed", range(5))
def test_sampled_value_is_nonnegative(seed):
    rng = random.Random(seed)
    game = Yahtzee(boxes=["yahtzee"])
    sampled = game.evaluate(lambda now: rng.choice(now.moves), games=200, seed=seed)
    assert sampled.value >= 0 and abs(sampled.value - 50 / 6**4) < 4 * sampled.error


@pytest.mark.slow
@pytest.mark.parametrize(
    "game",
    [
        Yahtzee(),
        Yahtzee("yatzy", boxes=["sixes", "one-pair", "two-pairs", "full-house", "yahtzee"]),
        Yahtzee("kniffel", boxes=["aces", "sixes", "full-house", "yahtzee", "chance"]),
    ],
)
def test_optimal_simulation_matches_value_and_has_no_mistakes(game):
    games = game.simulate("best", games=2000, seed=2)
    assert abs(games.value - game.solve().value) < 3.5 * games.error
    for index in (0, games.values.argmax(), games.values.argmin()):
        review = game.review(text=games.log(index))
        assert not review.mistakes and review.score == games.values[index]


@pytest.mark.slow
def test_simulated_game_depends_only_on_seed_and_index(monkeypatch):
    game = Yahtzee(**SMALL_RULES)
    scores = game.simulate(games=50, seed=7).values.tolist()
    assert game.simulate(games=9, seed=7).values.tolist() == scores[:9]
    assert game.simulate(games=50, seed=8).values.tolist() != scores
    monkeypatch.setattr(simulation, "BLOCK_SIZE", 20)
    games = game.simulate(games=50, seed=7)
    assert games.values[:20].tolist() == scores[:20] != games.values[20:40].tolist()
    reviewed_scores = [game.review(text=games.log(index)).score for index in (49, 21)]
    assert reviewed_scores == games.values[[49, 21]].tolist()


@pytest.mark.slow
def test_price_matches_naive_constrained_solver():
    game = Yahtzee(**SMALL_RULES)
    advice = 'box = { if = ["count <= 3", "lead <= 0"], avoid = "sixes" }'

    @cache
    def compute_constrained_value(position):
        def compute_q_value(entry):
            reward, next_state = play(game.rules, position, entry)
            boxes = {5: "fives", 6: "sixes"}
            par = sum(3 * face for face, box in boxes.items() if box not in position.open)
            has_no_lead = position.upper <= min(par, 29) and len(position.open) > 1
            is_forbidden = has_no_lead and entry.box == "sixes" and entry.points <= 18
            return reward + compute_constrained_value(next_state) - 1000 * is_forbidden

        return Turn(game.rules, position, compute_q_value).value if position.open else 0

    start = Position(frozenset(game.rules.boxes))
    expected = solve.value(game.rules) - compute_constrained_value(start)
    assert game.price(advice) == pytest.approx(expected) and expected > 0.01


@pytest.mark.slow
def test_price_of_complete_advice_equals_card_loss():
    game = Yahtzee(**SMALL_RULES)
    card = """
    keep = [{ if = "run >= 4", dice = "all five" }, { dice = "top open face" }]
    box = [{ if = "count >= 3", score = "fives" }, { score = "sixes" }, { score = "yahtzee" }]
    """
    assert game.price(card) == pytest.approx(game.evaluate(card).loss)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda game: game.evaluate(lambda now: "chance"),
            r"illegal move at dice=11111, rerolls=2, op",
        ),
        (
            lambda game: game.simulate(lambda now: 1 / 0),
            r"raised ZeroDivisionError.* at dice=\d{5}",
        ),
        (lambda game: game.evaluate(lambda now: Entry("chance", 99)), "illegal move"),
        (lambda game: game.evaluate(), "give a strategy"),
        (lambda game: game.evaluate(choose_first_move, estimate=choose_first_move), "not both"),
        (lambda game: game.evaluate(7), "a function or a card"),
        (lambda game: game.evaluate(choose_first_move, target=20), "by its average"),
        (lambda game: game.evaluate("best", goal="turn"), "goal"),
        (lambda game: game.simulate(open=""), "the game is over"),
        (lambda game: game.simulate(games=0), "games must be"),
        (lambda game: game.evaluate(estimate=0), "must be a function"),
        (lambda game: game.evaluate(estimate=lambda table: table.score), "raised AttributeError"),
        (
            lambda game: game.evaluate(estimate=lambda table: [1, 2]),
            r"1 positions, not shape \(2,\)",
        ),
        (lambda game: game.evaluate(estimate=lambda table: None), "not None"),
        (lambda game: game.evaluate(estimate=lambda table: np.nan), "nan at open=chance, upper=0"),
        (lambda game: game.price("published"), "only keep and box rules"),
    ],
)
def test_invalid_strategy_raises_input_error(call, message):
    with pytest.raises(InputError, match=message):
        call(Yahtzee(boxes=["chance"]))


@pytest.mark.slow
def test_greedy_play_ignores_bonus_in_last_turn():
    game, game_without_bonus = Yahtzee(**SMALL_RULES), Yahtzee(**SMALL_RULES, upper_bonus=0)
    function = build_lookahead_function(game_without_bonus, lambda rules, next_state: 0)
    assert game.evaluate("greedy").value == pytest.approx(game.evaluate(function).value)
