"""The value of the optimal policy, a strategy card or a user's function, without sampling.

Each is converted to a `strategies.Strategy`. A function is called for every throw of a turn, so the
cost grows with the number of distinct turns. Its reads of the position's fields are traced, and
turns that agree on those fields are evaluated once.
"""

from dataclasses import fields, replace
from math import prod
from typing import Any, NamedTuple

import numpy as np

from hotdice._common.errors import InputError
from hotdice._common.noise import compute_complement
from hotdice._common.tables import Distribution
from hotdice.farkle import goals, grid, moves, strategies
from hotdice.farkle._cards import card as cards
from hotdice.farkle._cards.card import CardStrategy
from hotdice.farkle._evaluation import simulation
from hotdice.farkle._evaluation.simulation import Policy, TurnPolicy
from hotdice.farkle.goals import Goal
from hotdice.farkle.grid import Floats
from hotdice.farkle.moves import Position
from hotdice.farkle.rules import Rules
from hotdice.farkle.turn import reach

# Of a user's function: about a minute. It limits the estimated count; the actual count may reach
# twice as many.
MAX_CALLS = 20_000_000
_POSITION_FIELDS = frozenset(field.name for field in fields(Position))


class PolicyValue(NamedTuple):
    """A policy's `value`, and the `distribution` of a game's result.

    If turns start from only a few positions, `start_weights` pairs each with its fraction of turns.
    """

    value: float
    distribution: Distribution
    start_weights: tuple[tuple[Position, float], ...] = ()


class CallLimitError(Exception):
    """Evaluating a function without sampling would take more than `MAX_CALLS` calls.

    A goal with an opponent is always assumed to exceed the limit.
    """


def evaluate_optimal_policy(rules: Rules, goal: Goal, start: Position) -> PolicyValue:
    """Return the value of the optimal policy for `goal` from `start`."""
    if goal.has_opponent:
        return _make_win_value(goals.value(rules, goal.name, start))
    return _evaluate_single_player(strategies.best(rules, goal.name), goal, start)


def evaluate_card(rules: Rules, goal: Goal, start: Position, card: CardStrategy) -> PolicyValue:
    """Return the value of `card` under `goal` from `start`. An opponent plays optimally."""
    if not goal.has_opponent:
        strategy = cards.build_strategy(rules, card, reads_score=goal.has_target)
        return _evaluate_single_player(strategy, goal, start)
    if simulation.is_last_turn(start):
        turn_policy = build_card_policy(card, goal)(start)
        outcomes, _ = simulation.evaluate_turn_policy(rules, start, turn_policy)
        need = start.opponent - start.score + 1  # in points, to pass the opponent
        return _make_win_value(_make_turn_distribution(rules, outcomes).at_least(need))
    state = *grid.get_state_index(rules, start), *grid.get_state_index(rules, start.swapped())
    card_to_move = cards.evaluate_against_optimal(rules, card)[0]
    return _make_win_value(float(card_to_move[state]))


def evaluate_function(rules: Rules, goal: Goal, start: Position, policy: Policy) -> PolicyValue:
    """Return the value of `policy` under `goal` from `start`, or raise `CallLimitError`."""
    if goal.has_opponent:
        raise CallLimitError
    tracer = _PolicyTracer(rules, goal, start, policy)
    while True:
        reads = [*tracer.read_fields, "target"]
        strategy = strategies.Strategy(rules, tracer.get_distribution, reads)
        try:
            return _evaluate_single_player(strategy, goal, start)
        except _NewDependencyError:
            continue  # `tracer.read_fields` has grown


def build_card_policy(card: CardStrategy, goal: Goal) -> Policy:
    """Return `card` as a policy that chooses a move for each throw."""

    def build_turn_policy(position: Position) -> TurnPolicy:
        observation = cards.observe_position(position, goal.has_opponent)
        row, need = map(int, card.select_thresholds(observation))
        thresholds = card.threshold_rows[row]
        return lambda dice, held, legal_moves: card.choose_move(thresholds, need, legal_moves)

    return build_turn_policy


class _NewDependencyError(Exception):
    """The policy read a field that it was assumed to ignore, so its evaluation must restart."""


class _PolicyTracer:
    """Evaluates and caches a policy's turns, assuming that it depends only on `read_fields`."""

    def __init__(self, rules: Rules, goal: Goal, start: Position, policy: Policy) -> None:
        self.rules, self.start, self.policy = rules, start, policy
        self.call_count = 0
        self.distributions: dict[Position, Distribution] = {}
        self.read_fields: set[str] = set()
        if moves.exact_need(rules, start) is not None:
            self.read_fields.add("score")  # the legal moves depend on it
        self.varying_fields: set[str] = set()  # those that can differ between the goal's turns
        if goal.is_long_run:
            self.varying_fields = {"farkles"}
        elif not goal.is_one_turn:
            self.varying_fields = {"score", "farkles", "turns"}

    def get_distribution(self, position: Position) -> Distribution:
        """Return the distribution of the points banked in the turn from `position`."""
        field_values = {field: getattr(position, field) for field in self.read_fields}
        if not position.on_board:  # a positive score is invalid off the board
            field_values["score"] = min(field_values.get("score", self.start.score), 0)
        canonical_position = replace(self.start, on_board=position.on_board, **field_values)
        if canonical_position not in self.distributions:
            self._evaluate_turn(canonical_position)
        return self.distributions[canonical_position]

    def _evaluate_turn(self, position: Position) -> None:
        """Cache the turn from `position`. Raise `_NewDependencyError` if it reads a new field."""
        accessed_fields: set[str] = set()
        turn_policy = self.policy(_trace_field_reads(position, accessed_fields))
        outcomes, call_count = simulation.evaluate_turn_policy(self.rules, position, turn_policy)
        self.distributions[position] = _make_turn_distribution(self.rules, outcomes)
        self.call_count += call_count
        if self.call_count > 2 * MAX_CALLS:
            raise CallLimitError
        new_fields = (accessed_fields & self.varying_fields) - self.read_fields
        if new_fields:
            self.read_fields |= new_fields
            if call_count * self._estimate_turn_count() > MAX_CALLS:
                raise CallLimitError
            raise _NewDependencyError

    def _estimate_turn_count(self) -> int:
        """Return roughly the number of combinations of values of `read_fields`."""
        rules, turns = self.rules, self.start.turns
        if turns:
            # The earlier turns are assumed to add at most two truncation depths in total.
            score_count = reach(rules) * min(turns - 1, 2) + 1
        else:
            score_count = grid.count_race_scores(rules)
        value_counts = {
            "score": score_count,
            "farkles": grid.build_modes(rules).streak_count,
            "turns": turns or 1,
        }
        return prod(value_counts[field] for field in self.read_fields)


def _trace_field_reads(position: Position, accessed_fields: set[str]) -> Position:
    """Return a proxy that equals `position`, and adds each field read to `accessed_fields`."""

    class TracedPosition(Position):
        def __getattribute__(self, name: str) -> Any:
            if name == "__class__":
                return Position  # so that ==, repr and `replace` behave as for a `Position`
            if name in _POSITION_FIELDS:
                accessed_fields.add(name)
            elif name in ("__dict__", "__reduce_ex__"):  # `vars`, `copy` and `pickle`
                accessed_fields.update(_POSITION_FIELDS)
            return object.__getattribute__(self, name)

    return TracedPosition(**vars(position))


def _make_turn_distribution(rules: Rules, outcomes: Floats) -> Distribution:
    return Distribution(rules.step * np.arange(len(outcomes)), outcomes, "The points of a turn")


def _make_win_value(win_probability: float) -> PolicyValue:
    """Return the `PolicyValue` of a game whose result is 1 for a win and 0 for a loss."""
    probabilities = [compute_complement(win_probability), win_probability]
    return PolicyValue(win_probability, Distribution([0, 1], probabilities, "Games won"))


def _evaluate_single_player(
    strategy: strategies.Strategy, goal: Goal, start: Position
) -> PolicyValue:
    """Return the value of `strategy` under a goal that has no opponent."""
    if goal.is_race:
        return _evaluate_race(strategy, goal, start)
    if goal.is_long_run:
        return _evaluate_long_run(strategy, start)
    if goal.is_one_turn:
        points = strategy.turn(start)
        points.title = "The points of a turn"
        return PolicyValue(points.mean, points, ((start, 1.0),))
    (final_scores,) = strategies.final_scores(strategy, [start])
    if start.target is not None:
        final_scores.title = "The final score"
        return PolicyValue(final_scores.at_least(start.target), final_scores)
    totals = final_scores.scores - start.score
    points = Distribution(totals, final_scores.chances, "The points gained")
    return PolicyValue(points.mean, points)


def _evaluate_long_run(strategy: strategies.Strategy, start: Position) -> PolicyValue:
    """Return the reward of one turn under the stationary distribution of the farkle streak.

    In the long run the player is on the board. The stationary probability of a streak of n is
    proportional to the probability of n farkles in a row.
    """
    rules = strategy.rules
    streaks = range(grid.build_modes(rules).streak_count)
    positions = [replace(start, farkles=streak, on_board=True) for streak in streaks]
    turn_distributions = [strategy.turn(position) for position in positions]
    farkle_probabilities = [turn.chances[0] for turn in turn_distributions]
    weights = np.cumprod([1, *farkle_probabilities[:-1]])
    weights = weights / weights.sum()

    rewards = np.concatenate([turn.scores for turn in turn_distributions])
    # The first outcome of the last distribution is the farkle that ends the longest streak.
    penalty_index = len(rewards) - len(turn_distributions[-1].scores)
    rewards[penalty_index] = -rules.penalty
    probabilities = np.concatenate(
        [weight * turn.chances for weight, turn in zip(weights, turn_distributions)]
    )
    unique_rewards, inverse = np.unique(rewards, return_inverse=True)
    title = "The points of a turn, less penalties"
    distribution = Distribution(unique_rewards, np.bincount(inverse, probabilities), title)
    return PolicyValue(distribution.mean, distribution, tuple(zip(positions, weights.tolist())))


def _evaluate_race(strategy: strategies.Strategy, goal: Goal, start: Position) -> PolicyValue:
    """Return the expected number of turns to reach the target, and their distribution."""
    rules = strategy.rules
    # [mode, score, t], without the padding at the target score.
    outcomes = strategies.compute_race_outcomes(strategy, rules)[:, :-1]
    try:
        expected_turns = strategies.value(strategy, goal.name, start)
    except InputError:
        states_without_bank = np.argwhere(~outcomes[..., 1:].any(axis=-1))
        if not len(states_without_bank):
            raise
        mode, score_index = states_without_bank[0]
        raise InputError(
            "the strategy never banks, and so cannot finish the race, at "
            f"score={grid.get_min_score(rules) + score_index * rules.step}, "
            f"farkles={mode % grid.build_modes(rules).streak_count}"
        ) from None
    return PolicyValue(expected_turns, _compute_hitting_times(rules, outcomes, start))


def _compute_hitting_times(rules: Rules, outcomes: Floats, start: Position) -> Distribution:
    """Return the distribution of the number of turns from `start` to the target.

    The state distribution is propagated until the probability of an unfinished race is negligible.

    outcomes   [mode, score, t]: the probability of banking t steps; t = 0 is a farkle
    """
    mode_count, score_count, outcome_count = outcomes.shape
    scores = np.arange(score_count)
    # Index `score_count` is the absorbing state: the target.
    banked_scores = np.minimum(scores[:, None] + np.arange(1, outcome_count), score_count).ravel()
    farkle_states = grid.build_modes(rules).apply_farkle(np.arange(mode_count)[:, None], scores)

    probabilities = np.zeros((mode_count, score_count))
    probabilities[grid.get_state_index(rules, start)] = 1
    absorbed: list[float] = []  # [turns - 1]: the probability of finishing in that turn
    while probabilities.sum() > grid.NEGLIGIBLE and len(absorbed) < simulation.MAX_RACE_TURNS:
        bank_terms = np.einsum("ms,mst->st", probabilities, outcomes)[:, 1:].ravel()
        after_bank = np.bincount(banked_scores, bank_terms, score_count + 1)
        farkle_terms = probabilities * outcomes[..., 0]
        probabilities = np.zeros_like(probabilities)
        probabilities[0] = after_bank[:-1]  # a bank leads to mode 0
        np.add.at(probabilities, farkle_states, farkle_terms)
        absorbed.append(after_bank[-1])
    absorbed[-1] += probabilities.sum()  # the last entry includes all longer races
    return Distribution(1 + np.arange(len(absorbed)), absorbed, "The turns taken")
