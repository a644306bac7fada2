"""Fitting a card to a rule set, by coordinate descent from the optimal policy's thresholds.

The objective is the expected points of one turn, for a player who is on the board. The result is a
local optimum, with its numbers rounded where that costs little.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from hotdice._common import goal
from hotdice._common.noise import find_first_maximum, remove_noise
from hotdice.farkle import grid
from hotdice.farkle._cards.card import NEVER, CardStrategy, ThresholdRule, compute_outcomes
from hotdice.farkle.rules import FARKLES, Rules
from hotdice.farkle.turn import Turn, reach
lazy from hotdice.farkle._kernels import card_turn

type Parameters = tuple[int, ...]  # thresholds or bonuses in points, at [dice left - 1]
type Objective = Callable[[Parameters], float]  # to be maximized

_MIN_REACH_PROBABILITY = 1e-10  # coarse pruning, which is accurate enough to compare cards
_COARSE_DEPTH = 1_000  # the steps in a turn after a fine grid is coarsened
_STEP_SIZES = (1, -1, 2, -2, 4, -4, 16, -16)  # the changes tried for each coordinate, in units
_INITIAL_HELD_FRACTIONS = (0.3, 0.6, 1.0)  # one start of the search for each
_MAX_ROUNDING_LOSS = 4e-5  # for each rounded number, relative to the turn's value
_MIN_RULE_GAIN = 1e-3  # for an added rule, relative to the turn's value


def fit_card(rules: Rules) -> CardStrategy:
    """Return the best card that a multi-start search finds.

    If the penalty is large enough, the card has a rule for the turn after two farkles.
    """
    fitter = _CardFitter(rules)
    initial_bonuses = [fitter.estimate_bonuses(fraction) for fraction in _INITIAL_HELD_FRACTIONS]
    best_card = find_first_maximum(
        list(map(fitter.optimize_card, initial_bonuses)),
        lambda card: fitter.evaluate_card(card.bonus, card.bank),
        grid.TIE_TOLERANCE,
        goal.TIE_TOLERANCE,
    )
    if rules.penalty and fitter.optimal_turn.value:
        return fitter.add_penalty_rule(best_card)
    return best_card


def estimate_bank_thresholds(turn: Turn, unit: int) -> Parameters:
    """Return the points at which `turn` starts to bank, rounded down to multiples of `unit`."""
    step = turn.rules.step

    def find_threshold(dice: int) -> int:
        lower, upper = 0, reach(turn.rules)  # binary search; the turn banks at `upper` steps
        if not turn.banks(dice, upper * step):
            return NEVER
        while upper - lower > 1:
            middle = (lower + upper) // 2
            if turn.banks(dice, middle * step):
                upper = middle
            else:
                lower = middle
        return max(upper * step // unit * unit, turn.minimum)

    return tuple(find_threshold(dice) for dice in range(1, turn.rules.dice + 1))


def run_coordinate_descent(
    parameters: Parameters, objective: Objective, unit: int, minimum: int, tolerance: float
) -> Parameters:
    """Return a local maximum of `objective` near `parameters`, with round values.

    Each coordinate moves by multiples of `unit`, and not below `minimum`. It is then replaced by
    the roundest value that loses at most `tolerance`. Thresholds, which have a nonzero `minimum`,
    may be rounded to `NEVER`.
    """
    free_indices = [index for index, value in enumerate(parameters) if value != NEVER]

    def replace_coordinate(original: Parameters, index: int, value: int) -> Parameters:
        return (*original[:index], max(value, minimum), *original[index + 1 :])

    previous_parameters = None
    while parameters != previous_parameters:
        previous_parameters = parameters
        for index in free_indices:
            center = parameters[index] // unit * unit
            for step_size in _STEP_SIZES:
                candidate = replace_coordinate(parameters, index, center + step_size * unit)
                if objective(candidate) > objective(parameters) + tolerance / 100:
                    parameters = candidate

    for index in free_indices:
        for rounded_value in _list_roundings(parameters[index], unit, minimum):
            candidate = replace_coordinate(parameters, index, rounded_value)
            if objective(candidate) >= objective(parameters) - tolerance:
                parameters = candidate
                break
    return parameters


def _list_roundings(value: int, unit: int, minimum: int) -> list[int]:
    """Return simpler replacements for `value`, starting with the simplest."""
    extremes = [minimum, NEVER] if minimum else [minimum]
    sizes = [size for size in _list_round_numbers(value) if size % unit == 0]
    return extremes + [round(value / size) * size for size in sizes]


def _list_round_numbers(maximum: float) -> list[int]:
    """Return the numbers ..., 1000, 500, 100, 50, 10, 5, 1 that are at most `max(maximum, 1)`."""
    numbers = [digit * 10**power for power in range(9, -1, -1) for digit in (5, 1)]
    return [number for number in numbers if number <= max(maximum, 1)]


class _CardFitter:
    """The objective and the search steps for one rule set."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.optimal_turn = Turn(rules)
        self.tolerance = _MAX_ROUNDING_LOSS * self.optimal_turn.value
        # On a fine grid, multiples of `rules.step` would be too hard to memorize.
        round_unit = _list_round_numbers(remove_noise(self.optimal_turn.value / 20))[0]
        self.unit = max(rules.step, round_unit)
        self.evaluate_card = cache(self._evaluate_card)

    def _evaluate_card(
        self, bonus: Parameters, thresholds: Parameters, farkle_value: float = 0
    ) -> float:
        """Return the expected points of a turn. For speed, a fine grid is coarsened."""
        rules = self.rules
        classes, depth = grid.classes(rules, "best"), reach(rules)
        scale = 1 if depth <= 2 * _COARSE_DEPTH else depth // _COARSE_DEPTH
        coarse_step = scale * rules.step
        coarse_rewards = np.maximum((classes.gain + scale // 2) // scale, 1)
        # Ceiling division converts the thresholds and the minimum from points to coarse steps.
        coarse_thresholds = -(-np.array(thresholds) // coarse_step)
        coarse_minimum = -(-rules.minimum() // coarse_step)
        outcomes = card_turn.compute_outcomes(
            classes._replace(gain=coarse_rewards),
            classes.gain * rules.step + np.array(bonus)[classes.left],
            coarse_thresholds,
            NEVER,
            coarse_minimum,
            NEVER,
            rules.must_roll_hot_dice,
            depth // scale,
            _MIN_REACH_PROBABILITY,
        )
        expected_steps = (outcomes * np.arange(len(outcomes))).sum()
        return float(coarse_step * expected_steps + farkle_value * outcomes[0])

    def estimate_bonuses(self, held_fraction: float) -> Parameters:
        """Return the state values by dice left, minus their minimum, in multiples of `unit`.

        The points held are `held_fraction` of the turn's expected points.
        """
        step = self.rules.step
        held = int(remove_noise(held_fraction * self.optimal_turn.value)) // step * step
        values = [self.optimal_turn.best(dice, held) for dice in range(1, self.rules.dice + 1)]
        in_units = [remove_noise((value - min(values)) / self.unit) for value in values]
        return tuple(self.unit * round(bonus) for bonus in in_units)

    def optimize_card(self, bonus: Parameters) -> CardStrategy:
        """Optimize bonuses and thresholds alternately, from `bonus`, until a card recurs."""
        # Bonuses move in half units, so that they can break a tie between two keeps either way.
        bonus_unit = self.unit // 2 if self.unit % 2 == 0 else self.unit
        thresholds = estimate_bank_thresholds(self.optimal_turn, self.unit)
        card, visited = CardStrategy(thresholds, bonus, finish=True), set()
        while card not in visited:
            visited.add(card)
            objective = partial(self.evaluate_card, thresholds=card.bank)
            bonus = run_coordinate_descent(card.bonus, objective, bonus_unit, 0, self.tolerance)
            objective = partial(self.evaluate_card, bonus)
            thresholds = run_coordinate_descent(
                card.bank, objective, self.unit, self.rules.minimum(), self.tolerance
            )
            normalized_bonus = tuple(points - min(bonus) for points in bonus)
            card = replace(card, bonus=normalized_bonus, bank=thresholds)
        return card

    def add_penalty_rule(self, card: CardStrategy) -> CardStrategy:
        """Return `card` with thresholds for a turn that risks the penalty, if they gain enough."""
        rules = self.rules
        objective = partial(self.evaluate_card, card.bonus, farkle_value=-rules.penalty)
        thresholds = estimate_bank_thresholds(Turn(rules, farkle=-rules.penalty), self.unit)
        # Such turns are rare, so their thresholds get a larger rounding tolerance.
        thresholds = run_coordinate_descent(
            thresholds, objective, self.unit, rules.minimum(), 25 * self.tolerance
        )
        farkle_probability = compute_outcomes(rules, card.bonus, card.bank, rules.minimum())[0]
        streak_probability = farkle_probability ** (FARKLES - 1)
        expected_gain = (objective(thresholds) - objective(card.bank)) * streak_probability
        if expected_gain < _MIN_RULE_GAIN * self.optimal_turn.value:
            return card
        return replace(card, rules=(ThresholdRule(thresholds, farkles=FARKLES - 1),))
