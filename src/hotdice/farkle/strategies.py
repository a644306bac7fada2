"""Fixed policies for Farkle, and policy evaluation under any goal.

The value of a policy depends only on how its turns end. So a `Strategy` maps the position at the
start of a turn to the distribution of the points banked. Create one with `best`, `quota`, `Plan` or
your own function. `value` evaluates it by the Bellman equation of `goals`, with an expectation in
place of the maximum. Nothing is sampled: the only error is floating-point rounding and truncation.

The expected loss, over three turns, of the policy for the best long-run average:

>>> from hotdice.farkle import goals
>>> from hotdice.farkle.moves import Position
>>> from hotdice.farkle.rules import PRESETS
>>> facebook, start = PRESETS["facebook"], Position(turns=3)
>>> strategy = best(facebook, "average")
>>> round(goals.value(facebook, "total", start) - value(strategy, "total", start), 2)
0.06
"""

from collections.abc import Callable, Collection, Sequence
from copy import copy
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from hotdice._cache.memoization import cache_on_disk
from hotdice._common import progress
from hotdice._common.errors import InputError, make_unknown_name_error
from hotdice._common.tables import Distribution, Table
from hotdice._common.validation import validate_boolean, validate_integer
from hotdice.farkle import goals, grid, moves
from hotdice.farkle._evaluation import batch_policies, head_to_head
from hotdice.farkle._evaluation.batch_policies import BatchPolicy, require_target, require_turns
from hotdice.farkle._solvers import backward_induction, policy_iteration, two_players
from hotdice.farkle._solvers.batch import build_turn_batch, validate_table_size
from hotdice.farkle.grid import Floats, Ints
from hotdice.farkle.moves import Position
from hotdice.farkle.rules import MAX_POINTS, Rules

__all__ = [
    "Plan",
    "Strategy",
    "against_perfect_play",
    "best",
    "final_scores",
    "quota",
    "race",
    "value",
]

_READABLE_FIELDS = ("score", "farkles", "turns", "target")
_SUM_TOLERANCE = 1e-9  # absolute, on the total probability of a user's distribution


class Strategy:
    """A policy under `rules`.

    `turn` maps the `Position` at the start of a turn to the `Distribution` of the points banked, in
    which a farkle counts as 0. `reads` names the fields that the policy depends on, and `turn` is
    called once for each combination of their values. It always receives `on_board`, and never the
    opponent's fields.

    >>> from hotdice.farkle.rules import PRESETS
    >>> from hotdice.farkle.turn import Turn
    >>> rules = PRESETS["facebook"]
    >>> points = Turn(rules, payoff=lambda points: 1).distribution()  # bank as soon as it is legal
    >>> round(value(Strategy(rules, lambda position: points, reads=()), "average"))
    488
    """

    def __init__(
        self,
        rules: Rules,
        turn: Callable[[Position], Distribution],
        reads: Collection[str] = _READABLE_FIELDS,
    ) -> None:
        for field in reads:
            if field not in (*_READABLE_FIELDS, "on_board"):
                raise make_unknown_name_error(
                    "field for a strategy to read", field, _READABLE_FIELDS
                )
        self.rules = rules
        self.reads = tuple(field for field in _READABLE_FIELDS if field in reads)
        self._policy = _make_batch_policy(rules, turn, self.reads)

    def turn(self, position: Position | None = None) -> Distribution:
        """Return the distribution of the points banked in the turn from `position`."""
        position = Position() if position is None else position
        moves.validate_position(self.rules, position)
        outcomes = _compute_outcomes(self, position, np.array([position.score]))
        probabilities = outcomes[grid.get_mode(self.rules, position), 0].copy()
        points = self.rules.step * np.arange(len(probabilities))
        return Distribution(points, probabilities, "The points of one turn of Farkle")


class BatchStrategy(Strategy):
    """A `Strategy` that is defined by a batch policy, instead of one call for each position."""

    def __init__(self, rules: Rules, policy: BatchPolicy, reads: Collection[str]) -> None:
        self.rules, self.reads, self._policy = rules, tuple(reads), policy


class Plan(BatchStrategy):
    """The `Strategy` that maximizes the expected `payoff` of the final score after `turns` turns.

    `payoff` maps an array of final scores to their terminal values, and need not be monotonic. A
    score above `highest` has the value of `highest`. A game may start from any score from `lowest`
    up.

    The maximum probability of exactly 1,000 points after two turns:

    >>> from hotdice.farkle.rules import PRESETS
    >>> plan = Plan(PRESETS["facebook"], lambda score: score == 1000, turns=2, highest=1050)
    >>> plan.worth([0, 500]).round(3)
    array([0.419, 0.541])
    """

    def __init__(
        self,
        rules: Rules,
        payoff: Callable[[Ints], ArrayLike],
        turns: int,
        highest: int,
        lowest: int = 0,
    ) -> None:
        self._horizon = validate_integer("the number of turns", turns, 1, moves.MAX_TURNS)
        self._min_start = validate_integer("the lowest score", lowest, -MAX_POINTS, MAX_POINTS)
        highest = validate_integer("the highest score", highest, self._min_start, MAX_POINTS)
        padding = backward_induction.compute_max_penalty(rules, turns)  # at both ends of the scores
        self._origin = lowest // rules.step - padding  # the score of column 0, in steps
        score_count = grid.count_steps(rules, highest) + padding + 1 - self._origin
        state_count = turns * grid.build_modes(rules).size * score_count
        validate_table_size(rules, "this plan", state_count, score_count)
        scores = np.minimum(rules.step * (self._origin + np.arange(score_count)), highest)
        terminal_values = np.broadcast_to(np.asarray(payoff(scores), float), scores.shape)
        is_finite = np.isfinite(terminal_values)
        if not is_finite.all():
            raise InputError(f"the payoff of {scores[~is_finite][0]:,} is not a number")
        values = backward_induction.solve_finite_horizon(rules, turns, terminal_values)
        self._set_values(rules, values)

    def _set_values(self, rules: Rules, values: Floats) -> None:
        """Make this plan the greedy policy for `values[turns left, mode, score]`."""

        @lru_cache(1)
        def compute_greedy_outcomes(later_turn_count: int) -> Floats:
            return build_turn_batch(rules, values[later_turn_count]).compute_outcomes()

        self._values, self._compute_greedy_outcomes = values, compute_greedy_outcomes
        super().__init__(rules, self._get_outcomes, ("score", "farkles", "turns"))

    def worth(self, scores: ArrayLike = 0) -> Floats:
        """Return the state value, the expected payoff, of a game that starts at each of `scores`.

        The player starts with no farkles in a row.
        """
        start_scores = np.asarray(scores)
        if start_scores.dtype.kind not in "iu" or (start_scores % self.rules.step).any():
            raise InputError(f"every score is a whole multiple of {self.rules.step:,}")
        modes = np.where(start_scores > 0, 0, grid.get_mode(self.rules, Position()))
        return self._values[self._horizon, modes, self._get_columns(start_scores, self._horizon)]

    def with_record(self, record: int) -> Plan:
        """Return the plan in which a final score below `record` has the payoff of `record`.

        It reuses this plan's values for the scores that can no longer end below `record`.
        """
        if validate_integer("the record", record, -MAX_POINTS, MAX_POINTS) % self.rules.step:
            raise InputError(f"every score is a whole multiple of {self.rules.step:,}")
        column = min(max(record // self.rules.step - self._origin, 0), self._values.shape[2] - 1)
        values = backward_induction.apply_record(self.rules, self._values, column)
        plan = copy(self)
        plan._set_values(self.rules, values)
        return plan

    def _get_outcomes(self, position: Position, scores: Ints) -> Floats:
        turns_left = require_turns(position)
        if turns_left > self._horizon:
            raise InputError(f"this plan is for up to {self._horizon:,} turns, not {turns_left:,}")
        outcomes = self._compute_greedy_outcomes(turns_left - 1)
        return outcomes[:, self._get_columns(scores, turns_left)]

    def _get_columns(self, scores: Ints, turns_left: int) -> Ints:
        """Return the table columns of `scores`, or raise `InputError` for an unreachable score."""
        max_penalty = backward_induction.compute_max_penalty(self.rules, self._horizon - turns_left)
        if (scores < self._min_start - max_penalty * self.rules.step).any():
            raise InputError(f"this plan is for games that start from {self._min_start:,} or more")
        return np.minimum(scores // self.rules.step - self._origin, self._values.shape[2] - 1)


def best(rules: Rules, goal: str = "turn", finishing: bool = False) -> Strategy:
    """Return the optimal policy for any of `goals.GOALS` but "win", which depends on the opponent.

    The policies for "turn" and "average" ignore the score, so they may roll on when a bank would
    end a race. With `finishing`, they bank the target as soon as some keep allows it.

    >>> from hotdice.farkle.moves import Position
    >>> from hotdice.farkle.rules import PRESETS
    >>> round(best(PRESETS["facebook"], "average").turn(Position(farkles=2)).at_least(300), 3)
    0.843
    """
    objective = goals.find(goal)
    name = objective.name
    if objective.best_policy is None:
        raise InputError(f"a strategy cannot see the opponent, as the goal {name!r} does")
    if not validate_boolean("finishing", finishing):
        return BatchStrategy(rules, objective.best_policy(rules), objective.reads)
    if not (objective.is_one_turn or objective.is_long_run):
        raise InputError(f"only the goals turn and average can be finishing, not {name!r}")
    policy = batch_policies.make_race_policy(
        rules, lambda race_rules: _compute_finishing_outcomes(race_rules, name)
    )
    return BatchStrategy(rules, policy, ("score", "farkles", "target"))


@cache_on_disk
def _compute_finishing_outcomes(rules: Rules, goal: str) -> Floats:
    """Return the outcomes of the finishing policy for `goal`, at [mode, score, t]."""
    turns = [goals.solve(rules, goal, position) for position in grid.list_mode_positions(rules)]
    return np.array([batch_policies.compute_finishing_outcomes(turn) for turn in turns])


def quota(rules: Rules, stop: bool = True) -> Strategy:
    """Return the policy that never banks less than the quota: the points needed per turn left.

    With `stop`, it maximizes the probability of reaching the quota, and then banks. Otherwise it
    maximizes the expected points, with the quota as the minimum bank.

    >>> from hotdice.farkle.moves import Position
    >>> from hotdice.farkle.rules import PRESETS
    >>> turn = quota(PRESETS["facebook"]).turn(Position(turns=10, target=10_000))
    >>> round(turn.at_least(1000), 4), round(turn.at_least(50), 4)
    (0.3232, 0.3232)
    """
    stop = validate_boolean("stop", stop)

    def compute_outcomes(position: Position, scores: Ints) -> Floats:
        needs = require_target(position) - scores
        quotas = -(-needs // require_turns(position))  # ceiling division
        rule_minimums = grid.build_modes(rules).minimum[:, None]
        minimums = np.maximum(grid.count_steps(rules, quotas), rule_minimums)
        return batch_policies.solve_with_minimums(rules, minimums, stop)

    return BatchStrategy(rules, compute_outcomes, ("score", "turns", "target"))


def value(strategy: Strategy, goal: str = "turn", position: Position | None = None) -> float:
    """Return the state value of `position` under `strategy`, in the same unit as `goals.value`.

    >>> from hotdice.farkle.moves import Position
    >>> from hotdice.farkle.rules import PRESETS
    >>> round(value(best(PRESETS["facebook"], "turn"), "total", Position(turns=10)))
    5458
    """
    objective, position = goals.find(goal), Position() if position is None else position
    goals.setting(strategy.rules, objective, position)  # validates the position for this goal
    if objective.is_one_turn:
        return float(strategy.turn(position).mean)
    if objective.is_long_run:
        return _compute_average_reward(strategy, position)
    if objective.has_opponent:
        return float(against_perfect_play([strategy], position).first[0])
    if objective.is_race:
        return _compute_expected_turns(strategy, position)
    (distribution,) = final_scores(strategy, [position])
    if objective.has_target:
        return float(distribution.at_least(require_target(position)))
    return float(distribution.mean - position.score)


def final_scores(strategy: Strategy, starts: Sequence[Position]) -> list[Distribution]:
    """Return the distribution of the final score from each of `starts`.

    The starts must have equal `turns` and `target`. After each turn, a tail with a total
    probability below 1e-15 is dropped from each end.

    >>> from hotdice.farkle.moves import Position
    >>> from hotdice.farkle.rules import PRESETS
    >>> (game,) = final_scores(best(PRESETS["facebook"], "average"), [Position(turns=10)])
    >>> round(game.mean), round(game.at_least(10_500), 4)
    (5464, 0.0045)
    """
    rules = strategy.rules
    for start in starts:
        moves.validate_position(rules, start)
    if len({(start.turns, start.target) for start in starts}) != 1:
        raise InputError("give one or more starts, all with the same turns and target")
    horizon = require_turns(starts[0])
    start_modes = [grid.get_mode(rules, start) for start in starts]
    start_steps = np.array([start.score for start in starts]) // rules.step
    origin = int(start_steps.min())  # the score of column 0, in steps
    score_count = int(np.ptp(start_steps)) + 1
    validate_table_size(rules, "these starts", len(starts) * score_count, score_count)

    # probabilities[start, mode, score]
    probabilities = np.zeros((len(starts), grid.build_modes(rules).size, score_count))
    probabilities[range(len(starts)), start_modes, start_steps - origin] = 1
    with progress.report_progress("Evaluating the strategy") as set_progress:
        for turns_left in range(horizon, 0, -1):
            scores = rules.step * (origin + np.arange(probabilities.shape[-1]))
            outcomes = _compute_outcomes(strategy, replace(starts[0], turns=turns_left), scores)
            probabilities = batch_policies.propagate_scores(rules, outcomes, probabilities)
            probabilities, dropped_count = batch_policies.trim_tails(probabilities)
            origin += dropped_count - grid.count_steps(rules, rules.penalty)
            set_progress(1 - turns_left / horizon)
    scores = rules.step * (origin + np.arange(probabilities.shape[-1]))
    title = "The final score of a game of Farkle"
    return [Distribution(scores, row, title) for row in probabilities.sum(axis=1)]


def race(strategy: Strategy, target: int | None = None) -> Table:
    """Return the expected turns to the target under `strategy`, from every position.

    The table has the layout of `goals.table` for "race", and one more column: `loss` is the excess
    over the optimal policy's expected turns.

    >>> from hotdice.farkle.rules import PRESETS
    >>> table = race(best(PRESETS["minimal"], "turn"), target=1000)
    >>> round(float(table.value[0]), 2), round(float(table.loss[0]), 2)
    (2.93, 0.12)
    """
    optimal = goals.table(strategy.rules, "race", Position(target=target))
    rules = replace(strategy.rules, target=int(optimal.target[0]))
    try:
        outcomes = compute_race_outcomes(strategy, rules)
        expected_turns = policy_iteration.evaluate_race_policy(rules, outcomes)
    except np.linalg.LinAlgError:
        expected_turns = np.array([np.inf])
    if not 0 <= expected_turns.min() <= expected_turns.max() <= policy_iteration.MAX_EXPECTED_TURNS:
        raise InputError(f"from some scores this strategy hardly ever reaches {rules.target:,}")
    base_modes = np.where(optimal.get("on_board", True), 0, grid.build_modes(rules).streak_count)
    score_indices = (optimal.score - grid.get_min_score(rules)) // rules.step
    values = expected_turns[base_modes + optimal.farkles, score_indices]
    return Table(optimal | {"value": values, "loss": values - optimal.value}, optimal.title)


def against_perfect_play(strategies: Sequence[Strategy], position: Position | None = None) -> Table:
    """Return each strategy's win probability against the optimal policy for "win".

    The table has a row for each strategy, and columns for moving `first` and `second` from
    `position`. The opponent plays the equilibrium policy, not a best response to the strategy. If
    the rules have a last turn, both players play that turn optimally.

    Sweeps stop when no probability changes by 1e-6. A full-size game takes several seconds, much of
    which the strategies of one call share, and the result is cached on disk.

    >>> from hotdice.farkle.moves import Position
    >>> from hotdice.farkle.rules import PRESETS
    >>> table = against_perfect_play([best(PRESETS["minimal"], "race")], Position(target=500))
    >>> table.first.round(3), table.second.round(3)
    (array([0.646]), array([0.31]))
    """
    if len({strategy.rules for strategy in strategies}) != 1:
        raise InputError("give one or more strategies, all for the same rules")
    rules, start = goals.setting(
        strategies[0].rules, goals.GOALS["win"], Position() if position is None else position
    )
    if max(start.score, start.opponent) >= rules.target or start.last_turn:
        raise InputError("a match must start before anybody has the target, and before a last turn")
    two_players.solve_win_probabilities(rules)  # raises for too large a game, before other work
    challengers = [compute_race_outcomes(strategy, rules) for strategy in strategies]
    first, second = head_to_head.evaluate_challengers(rules, challengers, start).T
    return Table({"first": first, "second": second}, "Farkle: chance of beating a perfect opponent")


def compute_race_outcomes(strategy: Strategy, rules: Rules) -> Floats:
    """Return the outcomes at [mode, score, t] of the race to `rules.target`.

    The last score is the target. No turn starts there, so its outcomes are padding.
    """
    scores = np.arange(grid.get_min_score(rules), rules.target, rules.step)
    padded_scores = np.append(scores, scores[-1])
    outcomes = _compute_outcomes(strategy, Position(target=rules.target), padded_scores)
    return np.broadcast_to(outcomes, (len(outcomes), len(padded_scores), outcomes.shape[-1]))


def _compute_outcomes(strategy: Strategy, position: Position, scores: Ints) -> Floats:
    """Return the outcomes at [mode, score, t], with a bank past an exact finish as a farkle."""
    outcomes = strategy._policy(position, scores)
    exact_target = moves.exact_need(strategy.rules, replace(position, score=0))
    if exact_target is None:
        return outcomes
    needs = (exact_target - scores) // strategy.rules.step
    return batch_policies.apply_exact_finish(outcomes, needs)


def _compute_average_reward(strategy: Strategy, position: Position) -> float:
    for field in ("score", "turns"):
        if field in strategy.reads:
            raise InputError(f"a strategy that reads the {field} has no long-run average")
    outcomes = strategy._policy(Position(target=position.target), np.zeros(1, int))[:, 0]
    try:
        return float(policy_iteration.evaluate_average_policy(strategy.rules, outcomes)[0])
    except np.linalg.LinAlgError:
        raise InputError("this strategy never gets on the board") from None


def _compute_expected_turns(strategy: Strategy, position: Position) -> float:
    mode, _ = grid.get_state_index(strategy.rules, position)
    mode_position = grid.list_mode_positions(strategy.rules)[mode]
    table = race(strategy, position.target)
    row_mask = (table.score == position.score) & (table.farkles == mode_position.farkles)
    row_mask &= table.get("on_board", True) == mode_position.on_board
    # A score at or above the target has no row, so the sum is 0 turns.
    return float(table.value[row_mask].sum())


def _make_batch_policy(
    rules: Rules, get_distribution: Callable[[Position], Distribution], reads: tuple[str, ...]
) -> BatchPolicy:
    """Return a batch policy that calls `get_distribution` with only the fields in `reads` set."""

    @lru_cache(10_000)
    def query_position(position: Position) -> Floats:
        return _convert_to_outcomes(rules, position, get_distribution(position))

    def compute_outcomes(position: Position, scores: Ints) -> Floats:
        mode_positions = grid.list_mode_positions(rules)
        rows = [
            query_position(
                Position(
                    score=score,
                    farkles=mode_position.farkles if "farkles" in reads else 0,
                    on_board=mode_position.on_board or score > 0,
                    turns=position.turns if "turns" in reads else None,
                    target=position.target if "target" in reads else None,
                )
            )
            for mode_position in mode_positions
            for score in (scores.tolist() if "score" in reads else [0])
        ]
        outcomes = batch_policies.stack_outcomes(rows)
        return outcomes.reshape(len(mode_positions), -1, outcomes.shape[1])

    return compute_outcomes


def _convert_to_outcomes(rules: Rules, position: Position, distribution: Distribution) -> Floats:
    """Return `distribution` as outcomes at [t], or raise `InputError` if the rules exclude it."""
    if not isinstance(distribution, Distribution):
        raise InputError(
            f"a strategy must give a Distribution, not {distribution!r}, at {position}"
        )
    probabilities = distribution.chances
    if not (abs(probabilities.sum() - 1) < _SUM_TOLERANCE and probabilities.min() >= 0):
        raise InputError(f"the chances of a turn must be 0 or more and add up to 1, at {position}")
    is_possible = probabilities > 0
    points, probabilities = distribution.scores[is_possible], probabilities[is_possible]
    meets_minimum = points >= rules.minimum(moves.is_on_board(position))
    is_exact_finish = points == moves.exact_need(rules, position)
    is_legal = (points % rules.step == 0) & (meets_minimum | is_exact_finish | (points == 0))
    if not is_legal.all():
        illegal_bank = points[~is_legal][0]
        raise InputError(f"these rules do not allow a bank of {illegal_bank:,}, at {position}")
    steps = (points // rules.step).astype(int)
    return np.bincount(steps, probabilities, minlength=2).astype(float)
