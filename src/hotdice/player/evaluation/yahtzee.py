"""Evaluation and simulation of a Yahtzee strategy.

Optimal play, greedy play, a card and a value estimator each become a tabular `Policy`, which the
kernels evaluate. A function is called at each decision instead.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from hotdice._common.errors import InputError
from hotdice._common.noise import find_first_maximum, select_largest
from hotdice._common.tables import Distribution
from hotdice.dice import Dice, spell
from hotdice.player.advice.yahtzee import YahtzeeQuery, format_move
from hotdice.player.cards.card import Card, CardSource
from hotdice.player.cards.yahtzee import load_card_and_strategy
from hotdice.player.evaluation import evaluators
from hotdice.player.evaluation.evaluation import Decision, Evaluation, LogFormatter, Simulation
from hotdice.player.evaluation.evaluators import COSTLIEST_COUNT, GameSample, StrategyValue
from hotdice.player.evaluation.function_strategy import (
    CALL_LIMIT_REASON,
    FunctionCaller,
    Observation,
    SamplingRequiredError,
    StrategyFunction,
    describe_function,
)
from hotdice.player.evaluation.sampling import Sample
from hotdice.player.evaluation.yahtzee_estimate import ValueEstimator, compute_estimates
from hotdice.player.evaluation.yahtzee_function import FunctionPolicy, Move, MoveRecord
from hotdice.player.evaluation.yahtzee_games import SimulatedGames, format_log, format_moves
from hotdice.yahtzee import goals, solve
from hotdice.yahtzee._evaluation import policies, policy_evaluation
from hotdice.yahtzee._evaluation.policies import Array, Policy
from hotdice.yahtzee._evaluation.policy_evaluation import Choice
from hotdice.yahtzee.moves import Position, legal_moves
from hotdice.yahtzee.rules import UPPER, Rules, box_name
from hotdice.yahtzee.turn import TOLERANCE

type Strategy = StrategyFunction[Position, Move] | CardSource
type _MoveChooser = Callable[[Observation[Position, Move]], Move]

_MAX_EXACT_POSITIONS = 6_000  # exact evaluation calls a function up to 756 times in each position
_MAX_BUFFERED_MISTAKES = 1_000  # in exact evaluation
# When sampling has met more than the first number of distinct mistakes, it keeps only the second
# number of the most frequent. A mistake that is rare in so large a sample is not the costliest.
_MAX_COUNTED_MISTAKES, _RETAINED_MISTAKES = 1_000_000, 100_000
_POLICY_BUILDERS = {"best": policies.build_optimal_policy, "greedy": policies.build_greedy_policy}


class _TabularStrategy(NamedTuple):
    name: str
    policy: Policy
    rebuild_policy: Callable[[], Policy]  # picklable, unlike `policy`
    card: Card | None = None


def evaluate_strategy(
    query: YahtzeeQuery,
    strategy: Strategy | None,
    estimator: ValueEstimator | None,
    game_count: int,
    seed: int,
) -> Evaluation:
    if strategy is None and estimator is None:
        raise InputError('give a strategy to evaluate: a function, a card, "best" or estimate=')
    _validate_arguments(query, strategy, estimator)
    game_count, seed = evaluators.validate_sampling_parameters(game_count, seed)
    if callable(strategy):
        evaluate_exactly = partial(_evaluate_function_exactly, query, strategy)
        sample_games = partial(_sample_function_games, query, strategy)
        return evaluators.evaluate_function(
            query, strategy, evaluate_exactly, sample_games, game_count, seed
        )
    return _evaluate_tabular_strategy(query, _load_tabular_strategy(query, strategy, estimator))


def simulate_strategy(
    query: YahtzeeQuery,
    strategy: Strategy | None,
    estimator: ValueEstimator | None,
    game_count: int,
    seed: int,
) -> Simulation:
    _validate_arguments(query, strategy, estimator)
    game_count, seed = evaluators.validate_sampling_parameters(game_count, seed)
    if callable(strategy):
        name = describe_function(strategy)
        scores, format_turns = _simulate_function(query, strategy, game_count, seed)
    else:
        name, policy, rebuild_policy, _ = _load_tabular_strategy(query, strategy, estimator)
        games = SimulatedGames(rebuild_policy, game_count, seed, policy)
        scores, format_turns = games.compute_scores(), games.format_turns
    return Simulation(
        **query.metadata,
        strategy=name,
        seed=seed,
        _values=scores,
        _format_log=partial(format_log, query.rules, query.position, format_turns),
    )


def _validate_arguments(query: YahtzeeQuery, strategy: object, estimator: object) -> None:
    if query.goal.name != "average":
        raise InputError(
            f"a Yahtzee strategy is scored by its average, not for the goal {query.goal.name}; "
            "for the chance of a score, see .distribution.at_least"
        )
    if not query.position.open:
        raise InputError("the game is over: no box is open")
    if strategy is not None and estimator is not None:
        raise InputError("give a strategy or an estimate, not both")


def _load_tabular_strategy(
    query: YahtzeeQuery, source: CardSource | None, estimator: ValueEstimator | None
) -> _TabularStrategy:
    """Build the policy of `estimator`, or else of `source`: a card or a built-in policy's name."""
    if estimator is not None:
        return _load_estimator(query, estimator)
    if source is None:
        source = "best"
    if isinstance(source, str) and source in _POLICY_BUILDERS:
        build_policy = partial(_POLICY_BUILDERS[source], query.rules, query.position)
        return _TabularStrategy(f"{source} play", build_policy(), build_policy)
    card, card_strategy = load_card_and_strategy(source, query.rules, query.metadata["rules"])
    query.add_notes(*card.notes)
    build_policy = partial(policies.build_card_policy, card_strategy, query.rules, query.position)
    return _TabularStrategy(card.title, build_policy(), build_policy, card)


def _load_estimator(query: YahtzeeQuery, estimator: ValueEstimator) -> _TabularStrategy:
    positions = goals.table(query.rules)
    estimates = compute_estimates(estimator, positions)
    policy, has_ignored_estimates = policies.build_estimate_policy(
        query.rules, query.position, positions, estimates
    )
    if has_ignored_estimates:
        query.add_notes(
            "Under these rules the points in the Yahtzee box change nothing to come, so only the "
            "estimates with yahtzee = 0 were used."
        )
    name = f"the estimate of {describe_function(estimator)}"
    rebuild_policy = partial(_rebuild_estimate_policy, query.rules, query.position, estimates)
    return _TabularStrategy(name, policy, rebuild_policy)


def _rebuild_estimate_policy(rules: Rules, start: Position, estimates: Array) -> Policy:
    policy, _ = policies.build_estimate_policy(rules, start, goals.table(rules), estimates)
    return policy


def _evaluate_tabular_strategy(query: YahtzeeQuery, strategy: _TabularStrategy) -> Evaluation:
    optimal_value = query.compute_state_value()
    probabilities, costliest = policy_evaluation.evaluate_policy(strategy.policy, COSTLIEST_COUNT)
    strategy_value = _build_strategy_value(query.rules, probabilities, costliest)
    return evaluators.build_evaluation(
        query, strategy.name, strategy_value, optimal_value, strategy.card
    )


def _evaluate_function_exactly(
    query: YahtzeeQuery, function: StrategyFunction[Position, Move]
) -> StrategyValue:
    rules, start = query.rules, query.position
    if policies.count_positions(rules, start) > _MAX_EXACT_POSITIONS:
        raise SamplingRequiredError(CALL_LIMIT_REASON)
    compute_loss = policy_evaluation.build_loss_function(rules, start)
    mistakes: list[Choice] = []

    def record_move(record: MoveRecord, reach_probability: float) -> None:
        if loss := compute_loss(*record):
            mistakes.append(Choice(*record, loss, reach_probability))
        if len(mistakes) > _MAX_BUFFERED_MISTAKES:
            mistakes[:] = _select_costliest(mistakes)

    policy = _build_function_policy(rules, FunctionCaller(function).choose_deterministic_move)
    probabilities = policy.compute_score_distribution(start, record_move)
    return _build_strategy_value(rules, probabilities, _select_costliest(mistakes))


def _sample_function_games(
    query: YahtzeeQuery, function: StrategyFunction[Position, Move], game_count: int, seed: int
) -> GameSample:
    rules, start = query.rules, query.position
    compute_loss = policy_evaluation.build_loss_function(rules, start)
    policy = _build_function_policy(rules, FunctionCaller(function).choose_move)
    scores, losses = np.zeros(game_count, np.int64), np.zeros(game_count)
    mistake_counts = Counter[tuple[MoveRecord, float]]()
    for index, (score, records) in enumerate(policy.simulate_games(start, game_count, seed)):
        scores[index] = score
        for record in records:
            if loss := compute_loss(*record):
                losses[index] += loss
                mistake_counts[record, loss] += 1
        if len(mistake_counts) > _MAX_COUNTED_MISTAKES:
            mistake_counts = Counter(dict(mistake_counts.most_common(_RETAINED_MISTAKES)))
    costliest = _select_costliest(
        Choice(*record, loss, count / game_count)
        for (record, loss), count in mistake_counts.items()
    )
    return GameSample(scores, losses, partial(_build_decisions, rules, costliest))


def _simulate_function(
    query: YahtzeeQuery, function: StrategyFunction[Position, Move], game_count: int, seed: int
) -> tuple[Sample, LogFormatter]:
    """Return each game's score, and a lookup of its turns as text. The text is stored, because
    `function` may be stochastic, so a game cannot be replayed."""
    policy = _build_function_policy(query.rules, FunctionCaller(function).choose_move)
    scores, logs = [], []
    for score, records in policy.simulate_games(query.position, game_count, seed):
        scores.append(score)
        logs.append(format_moves((record.dice, record.move) for record in records))
    return np.array(scores), logs.__getitem__


def _build_function_policy(rules: Rules, choose_move: _MoveChooser) -> FunctionPolicy:
    def call_function(state: Position, dice: Dice, rerolls: int, moves: tuple[Move, ...]) -> Move:
        return choose_move(Observation(spell(dice), moves, state, None, rerolls))

    return FunctionPolicy(rules, call_function)


def _build_strategy_value(
    rules: Rules, probabilities: Array, costliest: list[Choice]
) -> StrategyValue:
    """Return the value of a strategy whose score distribution is `probabilities[score]`."""
    distribution = Distribution(np.arange(len(probabilities)), probabilities, "Final scores")
    find_costliest = partial(_build_decisions, rules, costliest)
    return StrategyValue(distribution.mean, distribution, find_costliest)


def _select_costliest(choices: Iterable[Choice]) -> list[Choice]:
    return select_largest(choices, lambda choice: choice.cost, count=COSTLIEST_COUNT)


def _build_decisions(rules: Rules, choices: list[Choice]) -> tuple[Decision, ...]:
    return tuple(_build_decision(rules, choice) for choice in choices)


def _build_decision(rules: Rules, choice: Choice) -> Decision:
    position, rerolls = choice.position, choice.rerolls
    turn, moves = solve.turn(rules, position), legal_moves(rules, position, choice.dice, rerolls)
    best_move = find_first_maximum(moves, lambda move: turn.worth(move, rerolls), abs_tol=TOLERANCE)
    return Decision(
        dice=spell(choice.dice),
        position={
            "rerolls": rerolls,
            "open": [box for box in rules.boxes if box in position.open],
            "upper": position.upper,
            "yahtzee": position.yahtzee,
        },
        where=_format_position(rules, position, rerolls),
        played=format_move(choice.move),
        best=format_move(best_move),
        loss=float(choice.loss),
        times=float(choice.reach_probability),
        cost=float(choice.cost),
    )


def _format_position(rules: Rules, position: Position, rerolls: int) -> str:
    """Describe `position` by its open boxes or its filled ones, whichever are fewer."""
    open_boxes = [box for box in rules.boxes if box in position.open]
    filled_boxes = [box for box in rules.boxes if box not in position.open]
    parts = ["1 reroll" if rerolls == 1 else f"{rerolls} rerolls"]
    if not filled_boxes:
        parts.append("first turn")
    elif len(open_boxes) <= len(filled_boxes):
        parts.append(f"open: {', '.join(map(box_name, open_boxes))}")
    else:
        parts.append(f"filled: {', '.join(map(box_name, filled_boxes))}")
    if any(box in UPPER for box in filled_boxes):
        parts.append(f"upper {position.upper}")
    if position.yahtzee:
        parts.append(f"Yahtzee {position.yahtzee}")
    return "; ".join(parts)
