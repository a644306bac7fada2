"""The steps of `evaluate` and `simulate` that both games share."""

from collections.abc import Callable
from typing import Any, NamedTuple

from hotdice._common.errors import InputError
from hotdice._common.tables import Distribution
from hotdice._common.validation import validate_integer
from hotdice.player.advice.query import Query
from hotdice.player.cards.card import Card
from hotdice.player.evaluation import sampling
from hotdice.player.evaluation.evaluation import CostliestFinder, Evaluation
from hotdice.player.evaluation.function_strategy import SamplingRequiredError, describe_function
from hotdice.player.evaluation.sampling import Sample

MAX_GAME_COUNT = 10_000_000
COSTLIEST_COUNT = 10  # the number of decisions that an evaluation lists


class StrategyValue(NamedTuple):
    """What a policy evaluator returns. `standard_error` is 0 if nothing was sampled."""

    value: float
    distribution: Distribution
    find_costliest: CostliestFinder
    standard_error: float = 0.0


class GameSample(NamedTuple):
    """Simulated games, in which every move was compared with optimal play."""

    results: Sample
    losses: Sample  # [game]: the sum of the losses of its moves
    find_costliest: CostliestFinder


def validate_sampling_parameters(game_count: object, seed: object) -> tuple[int, int]:
    return (
        validate_integer("games", game_count, 1, MAX_GAME_COUNT),
        validate_integer("seed", seed, 0, 2**64 - 1),
    )


def evaluate_function(
    query: Query[Any],
    function: object,
    evaluate_exactly: Callable[[], StrategyValue],
    sample_games: Callable[[int, int], GameSample],
    game_count: int,
    seed: int,
) -> Evaluation:
    """Evaluate the strategy `function` with `evaluate_exactly`. If that raises
    `SamplingRequiredError`, return a Monte Carlo estimate from `sample_games(game_count, seed)`."""
    optimal_value = query.compute_state_value()
    try:
        strategy_value = evaluate_exactly()
    except SamplingRequiredError as reason:
        if game_count < 2:
            raise InputError(f"{reason}, and a simulated value needs 2 games or more") from None
        query.add_notes(f"{reason}, so {game_count:,} games were played from seed {seed}.")
        results, losses, find_costliest = sample_games(game_count, seed)
        value, standard_error = sampling.estimate_value(results, losses, optimal_value, query.goal)
        distribution = sampling.build_empirical_distribution(results, "The simulated results")
        strategy_value = StrategyValue(value, distribution, find_costliest, standard_error)
    return build_evaluation(query, describe_function(function), strategy_value, optimal_value)


def build_evaluation(
    query: Query[Any],
    strategy_name: str,
    strategy_value: StrategyValue,
    optimal_value: float,
    card: Card | None = None,
) -> Evaluation:
    """Return the result of `evaluate`. Its loss is exactly 0 if the two values are tied."""
    value = strategy_value.value
    loss = value - optimal_value if query.goal.lower_is_better else optimal_value - value
    return Evaluation(
        **query.metadata,
        kind=strategy_value.distribution.kind,
        strategy=strategy_name,
        value=value,
        best=optimal_value,
        loss=0.0 if query.goal.tied(optimal_value, value) else max(loss, 0.0),
        error=strategy_value.standard_error,
        distribution=strategy_value.distribution,
        card=card,
        _find_costliest=strategy_value.find_costliest,
    )
