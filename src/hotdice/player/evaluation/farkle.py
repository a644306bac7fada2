"""Evaluation and simulation of a Farkle strategy: optimal play, a card or a function."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from hotdice._common.errors import InputError
from hotdice.farkle._evaluation import policy_evaluation, simulation
from hotdice.farkle._evaluation.policy_evaluation import PolicyValue
from hotdice.farkle._evaluation.simulation import Policy, SimulatedGames, ThrowRecord, TurnPolicy
from hotdice.farkle.moves import Move, Position
from hotdice.player.advice.farkle import FarkleQuery
from hotdice.player.cards.card import CardSource
from hotdice.player.cards.farkle import load_card_and_strategy
from hotdice.player.evaluation import evaluators
from hotdice.player.evaluation.evaluation import Decision, Evaluation, Simulation
from hotdice.player.evaluation.evaluators import GameSample, StrategyValue, build_evaluation
from hotdice.player.evaluation.farkle_log import format_log
from hotdice.player.evaluation.farkle_mistakes import PRUNING_PROBABILITY, MistakeAccumulator
from hotdice.player.evaluation.function_strategy import (
    CALL_LIMIT_REASON,
    FunctionCaller,
    Observation,
    SamplingRequiredError,
    StrategyFunction,
    describe_function,
)

type Strategy = StrategyFunction[Position, Move] | CardSource
type _MoveChooser = Callable[[Observation[Position, Move]], Move]

# If turns start from many positions, the costliest decisions are estimated from simulated games.
_MAX_SAMPLE_GAMES = 500
_MAX_SAMPLE_TURNS = 20_000  # expected, in all games together
_MAX_TURNS_PER_SAMPLE_GAME = 1_000  # expected

_MIN_ATTAINABLE_PROBABILITY = 1e-12  # below this optimal value, never banking is not an error
_OPTIMAL_PLAY_NAME = "best play"


def evaluate_strategy(
    query: FarkleQuery, strategy: Strategy, game_count: int, seed: int
) -> Evaluation:
    query.solve_turn()  # raises if the game is over
    game_count, seed = evaluators.validate_sampling_parameters(game_count, seed)
    if callable(strategy):
        return _evaluate_function(query, strategy, game_count, seed)
    if _is_optimal_play(strategy):
        return _evaluate_optimal_play(query)
    return _evaluate_card(query, strategy, seed)


def simulate_strategy(
    query: FarkleQuery, strategy: Strategy | None, game_count: int, seed: int
) -> Simulation:
    query.solve_turn()  # raises if the game is over
    game_count, seed = evaluators.validate_sampling_parameters(game_count, seed)
    name, policy = _load_policy(query, "best" if strategy is None else strategy)
    games = _simulate_games(query, policy, game_count, seed)
    own_turns = (turn for game in games for turn in game if turn.is_own)
    if not any(turn.throws[-1].move.then == "bank" for turn in own_turns):
        _validate_policy_banks(query, policy)
    return Simulation(
        **query.metadata,
        strategy=name,
        seed=seed,
        _values=games.values,
        _format_log=partial(format_log, query.original_rules, games),
    )


def _is_optimal_play(strategy: object) -> bool:
    return isinstance(strategy, str) and strategy == "best"


def _load_policy(query: FarkleQuery, strategy: Strategy) -> tuple[str, Policy]:
    """Return the name of `strategy`, and the policy that plays it."""
    if callable(strategy):
        policy = _build_function_policy(FunctionCaller(strategy).choose_move)
        return describe_function(strategy), policy
    if _is_optimal_play(strategy):
        get_q_function = simulation.build_optimal_q_functions(query.rules, query.goal)
        return _OPTIMAL_PLAY_NAME, simulation.build_greedy_policy(get_q_function)
    card, card_strategy = load_card_and_strategy(strategy, query.rules, query.metadata["rules"])
    query.add_notes(*card.notes)
    return card.title, policy_evaluation.build_card_policy(card_strategy, query.goal)


def _evaluate_optimal_play(query: FarkleQuery) -> Evaluation:
    optimal_value = query.compute_state_value()
    start = _compute_start_state(query)
    distribution = policy_evaluation.evaluate_optimal_policy(
        query.rules, query.goal, start
    ).distribution
    strategy_value = StrategyValue(optimal_value, distribution, find_costliest=lambda: ())
    return build_evaluation(query, _OPTIMAL_PLAY_NAME, strategy_value, optimal_value)


def _evaluate_card(query: FarkleQuery, source: CardSource, seed: int) -> Evaluation:
    card, card_strategy = load_card_and_strategy(source, query.rules, query.metadata["rules"])
    query.add_notes(*card.notes)
    policy = policy_evaluation.build_card_policy(card_strategy, query.goal)
    optimal_value = query.compute_state_value()
    _validate_policy_banks(query, policy)
    start = _compute_start_state(query)
    policy_value = policy_evaluation.evaluate_card(query.rules, query.goal, start, card_strategy)
    strategy_value = _attach_costliest_finder(query, policy, policy_value, seed)
    return build_evaluation(query, card.title, strategy_value, optimal_value, card)


def _evaluate_function(
    query: FarkleQuery, function: StrategyFunction[Position, Move], game_count: int, seed: int
) -> Evaluation:
    caller = FunctionCaller(function)
    policy = _build_function_policy(caller.choose_move)

    def evaluate_exactly() -> StrategyValue:
        _validate_policy_banks(query, policy)
        deterministic_policy = _build_function_policy(caller.choose_deterministic_move)
        try:
            policy_value = policy_evaluation.evaluate_function(
                query.rules, query.goal, _compute_start_state(query), deterministic_policy
            )
        except policy_evaluation.CallLimitError:
            raise SamplingRequiredError(CALL_LIMIT_REASON) from None
        strategy_value = _attach_costliest_finder(query, policy, policy_value, seed)
        costliest = strategy_value.find_costliest()  # eagerly: `function` may change or fail later
        return strategy_value._replace(find_costliest=lambda: costliest)

    sample_games = partial(_sample_games, query, policy)
    return evaluators.evaluate_function(
        query, function, evaluate_exactly, sample_games, game_count, seed
    )


def _build_function_policy(choose_move: _MoveChooser) -> Policy:
    def build_turn_policy(position: Position) -> TurnPolicy:
        return lambda dice, held, moves: choose_move(Observation(dice, moves, position, held))

    return build_turn_policy


def _simulate_games(
    query: FarkleQuery, policy: Policy, game_count: int, seed: int
) -> SimulatedGames:
    start = _compute_start_state(query)
    return SimulatedGames(query.rules, query.goal, start, policy, game_count, seed)


def _sample_games(query: FarkleQuery, policy: Policy, game_count: int, seed: int) -> GameSample:
    games, mistakes = _simulate_games(query, policy, game_count, seed), MistakeAccumulator(query)
    losses = np.array(mistakes.record_games(games))
    if query.goal.is_long_run:
        losses /= simulation.AVERAGE_GAME_TURNS  # the results are per turn
    find_costliest = partial(mistakes.find_costliest, evaluators.COSTLIEST_COUNT)
    return GameSample(games.values, losses, find_costliest)


def _attach_costliest_finder(
    query: FarkleQuery, policy: Policy, policy_value: PolicyValue, seed: int
) -> StrategyValue:
    """Return `policy_value` with a function that finds the costliest decisions of `policy`. It
    enumerates each turn if there are `start_weights`, and otherwise simulates games from `seed`."""
    game_count = 0 if policy_value.start_weights else _choose_sample_size(query, policy_value)

    def find_costliest() -> tuple[Decision, ...]:
        mistakes = MistakeAccumulator(query)
        for position, weight in policy_value.start_weights:
            mistakes.record_turn(position, policy, weight)
        if game_count:
            mistakes.record_games(_simulate_games(query, policy, game_count, seed))
        return mistakes.find_costliest(evaluators.COSTLIEST_COUNT)

    return StrategyValue(policy_value.value, policy_value.distribution, find_costliest)


def _choose_sample_size(query: FarkleQuery, policy_value: PolicyValue) -> int:
    """Return the number of games from which to estimate the costliest decisions, and note it."""
    turn_count = policy_value.value if query.goal.unit == "turns" else query.position.turns or 1
    if turn_count > _MAX_TURNS_PER_SAMPLE_GAME:
        query.add_notes("The race is too long for its costliest decisions to be estimated.")
        return 0
    game_count = min(_MAX_SAMPLE_GAMES, int(_MAX_SAMPLE_TURNS / turn_count))
    query.add_notes(f"The costliest decisions alone are estimated, from {game_count} seeded games.")
    return game_count


class _BankObserved(Exception):
    """Ends the enumeration of a turn at the policy's first bank."""


def _validate_policy_banks(query: FarkleQuery, policy: Policy) -> None:
    """Raise `InputError` if `policy` can bank in its first turn but never does, which is almost
    certainly a bug in the strategy."""
    start = _compute_start_state(query)
    last_declined: ThrowRecord | None = None

    def inspect_throw(throw: ThrowRecord, probability: float) -> None:
        nonlocal last_declined
        if throw.move.then == "bank":
            raise _BankObserved
        if any(move.then == "bank" for move in throw.legal_moves):
            last_declined = throw

    try:
        simulation.evaluate_turn_policy(
            query.rules, start, policy(start), inspect_throw, PRUNING_PROBABILITY / 100
        )
    except _BankObserved:
        return
    is_unattainable = (
        query.goal.unit == "chance" and query.solve_turn().value < _MIN_ATTAINABLE_PROBABILITY
    )
    if last_declined and not is_unattainable:
        example = Observation(
            last_declined.dice, last_declined.legal_moves, start, last_declined.held
        )
        raise InputError(
            "the strategy never banks, so every turn ends in a farkle: it still rolled at "
            f"{example}"
        )


def _compute_start_state(query: FarkleQuery) -> Position:
    """Return the canonical state of `query.position`: each field that the rules ignore has a fixed
    value, and no field is a NumPy scalar."""
    state = query.position
    if not query.rules.penalty:
        state = replace(state, farkles=0, opponent_farkles=0)
    if not query.has_opening_minimum:
        state = replace(state, on_board=True)
    if query.goal.has_opponent:
        is_on_board = state.opponent_on_board or state.opponent > 0 or not query.has_opening_minimum
        state = replace(state, opponent_on_board=bool(is_on_board))
    python_scalars = {
        field: value.item() for field, value in vars(state).items() if isinstance(value, np.generic)
    }
    return replace(state, **python_scalars)
