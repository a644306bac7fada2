"""A strategy card as a threshold policy: its data, its moves and its evaluation.

For each throw, the card selects the keep with the largest sum of points and a bonus for the dice
left. It banks the largest legal amount if that reaches its threshold for those dice. Otherwise it
rolls on with the selected keep.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from hotdice._cache.memoization import cache_on_disk
from hotdice.farkle import grid, moves, strategies
from hotdice.farkle._evaluation import batch_policies, head_to_head
from hotdice.farkle.grid import Floats, Ints
from hotdice.farkle.moves import Move, Position, has_last_turn
from hotdice.farkle.rules import MAX_POINTS, Rules
from hotdice.farkle.turn import reach
lazy from hotdice.farkle._kernels import card_turn

NEVER = 100 * MAX_POINTS  # a threshold that no turn reaches
MIN_REACH_PROBABILITY = 1e-20  # the forward pass prunes turn states at or below this


class Observation(NamedTuple):
    """The inputs of a card at the start of a turn. Fields from `score` on may be arrays."""

    target: int | None = None
    has_opponent: bool = False
    score: Any = 0
    farkles: Any = 0
    opponent: Any = 0
    is_last_turn: Any = False


def observe_position(position: Position, has_opponent: bool) -> Observation:
    """Return the observation of `position`."""
    is_opponent_finished = has_opponent and position.opponent >= (position.target or 0)
    return Observation(
        target=position.target,
        has_opponent=has_opponent,
        score=position.score,
        farkles=position.farkles,
        opponent=position.opponent,
        is_last_turn=position.turns == 1 or position.last_turn or is_opponent_finished,
    )


class ThresholdRule(NamedTuple):
    """Alternative `bank` thresholds, for a turn that meets every condition that is not None.

    `farkles`, `behind` and `ahead` are lower bounds. `need` and `opponent_need` are upper bounds on
    the points to the target. The field names are the keys of a card file.
    """

    bank: tuple[int, ...]
    farkles: int | None = None
    need: int | None = None
    opponent_need: int | None = None
    behind: int | None = None
    ahead: int | None = None

    def is_applicable(self, observation: Observation) -> Any:
        """Return whether `observation` meets the conditions, as a bool or an array."""
        target, score, opponent = observation.target, observation.score, observation.opponent
        result: Any = True
        if self.farkles is not None:
            result = result & (observation.farkles >= self.farkles)
        if self.need is not None:
            if target is None:
                return False
            result = result & (target - score <= self.need)
        if (self.opponent_need, self.behind, self.ahead) == (None, None, None):
            return result
        if target is None or not observation.has_opponent:
            return False
        if self.opponent_need is not None:
            result = result & (target - opponent <= self.opponent_need)
        if self.behind is not None:
            result = result & (opponent - score >= self.behind)
        if self.ahead is not None:
            result = result & (score - opponent >= self.ahead)
        return result


@dataclass(frozen=True)
class CardStrategy:
    """A card's policy. The thresholds `bank`, and `bonus`, are in points at [dice left - 1].

    The first applicable entry of `rules` replaces `bank`. With `finish`, the card banks as soon as
    it reaches the target, and in a last turn it banks nothing less.
    """

    bank: tuple[int, ...]
    bonus: tuple[int, ...]
    finish: bool = False
    rules: tuple[ThresholdRule, ...] = ()

    @property
    def threshold_rows(self) -> list[tuple[int, ...]]:
        """The thresholds of each rule, then the default ones, and then those of a last turn."""
        return [*(rule.bank for rule in self.rules), self.bank, (NEVER,) * len(self.bank)]

    def select_thresholds(self, observation: Observation) -> tuple[Any, Any]:
        """Return an index into `threshold_rows`, and the points that it banks in any case."""
        row: Any = len(self.rules)
        for rule_index, rule in reversed(list(enumerate(self.rules))):
            row = np.where(rule.is_applicable(observation), rule_index, row)
        if not self.finish or observation.target is None:
            return row, NEVER
        must_pass_opponent = observation.is_last_turn & observation.has_opponent
        winning_score = np.where(must_pass_opponent, observation.opponent + 1, observation.target)
        row = np.where(observation.is_last_turn, len(self.rules) + 1, row)
        return row, winning_score - observation.score

    def choose_move(
        self, thresholds: Sequence[int], need: int, legal_moves: Sequence[Move]
    ) -> Move:
        """Return one of `legal_moves`. `thresholds` and `need` come from `select_thresholds`."""
        roll = max(
            (move for move in legal_moves if move.then == "roll"),
            key=lambda move: (move.points + self.bonus[move.left - 1], move.points, move.left),
            default=legal_moves[0],  # every keep busts
        )
        largest_bank = next((move for move in legal_moves if move.then == "bank"), None)
        if largest_bank and largest_bank.points >= min(need, thresholds[roll.left - 1]):
            return largest_bank
        return roll


@lru_cache(4096)
def compute_outcomes(
    rules: Rules,
    bonus: tuple[int, ...],
    thresholds: tuple[int, ...],
    minimum: int,
    need: int = NEVER,
    exact_need: int = NEVER,
    min_probability: float = MIN_REACH_PROBABILITY,
) -> Floats:
    """Return the probability of banking t steps at [t]. Entry 0 is the probability of a farkle.

    The parameters are those of `card_turn.compute_outcomes`, in points instead of steps.
    """
    classes = grid.classes(rules, "best" if exact_need == NEVER else "every")
    return card_turn.compute_outcomes(
        classes,
        classes.gain * rules.step + np.array(bonus)[classes.left],
        grid.count_steps(rules, np.array(thresholds)),
        grid.count_steps(rules, need),
        grid.count_steps(rules, minimum),
        grid.count_steps(rules, exact_need),
        rules.must_roll_hot_dice,
        reach(rules),
        min_probability,
    )


def compute_distinct_outcomes(
    rules: Rules, card: CardStrategy, observation: Observation, mode: Ints, exact: bool
) -> tuple[Floats, Ints]:
    """Return the distinct outcomes of many turns at [row, t], and the row of each turn.

    `observation` and `mode` broadcast. With `exact`, the target must be hit exactly.
    """
    modes = grid.build_modes(rules)
    observation = observation._replace(farkles=mode % modes.streak_count)
    threshold_row, need = card.select_thresholds(observation)
    is_out_of_range = need > 2 * reach(rules) * rules.step
    need = np.where(is_out_of_range, NEVER, np.maximum(need, 0))
    exact_need = (observation.target or 0) - observation.score if exact else NEVER
    minimum = modes.minimum[mode] * rules.step
    *parameters, _ = np.broadcast_arrays(
        threshold_row, minimum, need, exact_need, observation.score
    )

    # Deduplicate by one mixed-radix key, which sorts faster than rows of four parameters.
    keys = np.zeros(parameters[0].size, int)
    for parameter in parameters:
        unique_values, digits = np.unique(parameter.ravel(), return_inverse=True)
        keys = keys * len(unique_values) + digits
    _, unique_indices, rows = np.unique(keys, return_index=True, return_inverse=True)
    unique_parameters = [parameter.ravel()[unique_indices].tolist() for parameter in parameters]
    outcomes = [
        compute_outcomes(rules, card.bonus, card.threshold_rows[index], *limits)
        for index, *limits in zip(*unique_parameters)
    ]
    return batch_policies.stack_outcomes(outcomes), rows.reshape(parameters[0].shape)


def build_strategy(rules: Rules, card: CardStrategy, reads_score: bool) -> strategies.Strategy:
    """Return `card` as a one-player strategy. Set `reads_score` for a game with a target."""

    def get_outcomes(position: Position, scores: Ints) -> Floats:
        modes = np.arange(grid.build_modes(rules).size)[:, None]
        observation = observe_position(position, has_opponent=False)
        observation = observation._replace(score=scores if reads_score else 0)
        is_exact_finish = moves.exact_need(rules, position) is not None
        outcomes, rows = compute_distinct_outcomes(rules, card, observation, modes, is_exact_finish)
        return outcomes[rows]

    reads = ("score", "farkles", "turns", "target") if reads_score else ("farkles",)
    return strategies.BatchStrategy(rules, get_outcomes, reads)


@cache_on_disk
def evaluate_against_optimal(rules: Rules, card: CardStrategy) -> Floats:
    """Return the card's win probability against the optimal player.

    The result is at [0 if the card is to move or else 1, its mode, its score, the opponent's mode,
    the opponent's score].
    """
    opponent = head_to_head.OptimalOpponent(rules)
    mode_count, score_count, _, column_count = opponent.payoffs.table.shape
    points = grid.get_min_score(rules) + rules.step * np.arange(column_count)
    own_scores, opponent_scores = points[:score_count, None], points[None, :]
    observation = Observation(
        target=rules.target,
        has_opponent=True,
        score=own_scores,
        opponent=opponent_scores,
        is_last_turn=opponent_scores >= rules.target,
    )
    modes = np.arange(mode_count)[:, None, None]
    outcomes, rows = compute_distinct_outcomes(rules, card, observation, modes, rules.exact_finish)
    rows = np.broadcast_to(rows, (mode_count, score_count, column_count))
    rows = rows[:, :, None].repeat(mode_count, axis=2)  # the card ignores the opponent's mode

    terminal_values = None
    if has_last_turn(rules):  # the card's last turn fails if it banks at most its deficit
        deficits = (opponent_scores - own_scores)[:, None, score_count:] // rules.step
        deficits = np.minimum(deficits, outcomes.shape[1] - 1)
        terminal_values = outcomes.cumsum(axis=1)[rows[..., score_count:], deficits]
    challenger = head_to_head.pack_outcomes(outcomes).select_rows(rows[..., :score_count].ravel())
    card_values, optimal_values = opponent.evaluate_challenger(challenger, terminal_values)
    return np.array([card_values, 1 - optimal_values.transpose(2, 3, 0, 1)])
