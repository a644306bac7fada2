"""One player and a fixed number of turns: finite-horizon backward induction.

The values with k + 1 turns left are one Bellman backup (see `batch`) of those with k turns left.
The *horizon* is the largest number of turns left in a table. The *need* is the amount that the
player must add to the score. Scores and needs are in steps.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from hotdice._cache.memoization import cache_on_disk
from hotdice._common import progress
from hotdice.farkle import grid
from hotdice.farkle._solvers.batch import build_points_batch, build_turn_batch, validate_table_size
from hotdice.farkle.grid import Floats, Ints
from hotdice.farkle.rules import FARKLES, Rules
from hotdice.farkle.turn import reach

# Table sizes are rounded up to multiples of these, so that the turns of a game share a cache entry.
_HORIZON_MULTIPLE = 10  # turns
_NEED_MULTIPLE = 300  # steps


def _round_up(value: int, multiple: int) -> int:
    """Return the smallest positive multiple of `multiple` that is at least `value`."""
    return max(1, (value + multiple - 1) // multiple) * multiple


def round_up_horizon(turn_count: int) -> int:
    """Return the horizon of the cached table that covers `turn_count` turns."""
    return _round_up(turn_count, _HORIZON_MULTIPLE)


def round_up_need(steps: int) -> int:
    """Return the `max_need` of the cached table that covers a need of `steps`."""
    return _round_up(steps, _NEED_MULTIPLE)


def compute_max_penalty(rules: Rules, turn_count: int) -> int:
    """Return the maximum steps that penalties can subtract in `turn_count` turns."""
    # Rounded up, because the first turn can complete an existing streak.
    max_penalty_count = (turn_count + FARKLES - 1) // FARKLES
    return max_penalty_count * grid.count_steps(rules, rules.penalty)


@cache_on_disk
def solve_expected_totals(rules: Rules, horizon: int) -> Floats:
    """Return the maximum expected total of points, at [turns left, mode]."""
    values = np.zeros((horizon + 1, grid.build_modes(rules).size))
    with progress.report_progress("Solving the expected total") as set_progress:
        for turns_left in range(horizon):
            values[turns_left + 1] = build_points_batch(rules, values[turns_left]).compute_values()
            set_progress(turns_left / horizon)
    return values


def get_expected_totals(rules: Rules, min_horizon: int) -> Floats:
    """Return the cached `solve_expected_totals` for a horizon of at least `min_horizon`."""
    return solve_expected_totals(rules, round_up_horizon(min_horizon))


def solve_finite_horizon(rules: Rules, horizon: int, terminal_values: Floats) -> Floats:
    """Return the maximum expectation of `terminal_values[final score]`.

    The result has shape [turns left, mode, score].
    """
    values = np.empty((horizon + 1, grid.build_modes(rules).size, len(terminal_values)))
    values[0] = terminal_values
    min_value, max_value = terminal_values.min(), terminal_values.max()
    with progress.report_progress("Solving the remaining turns") as set_progress:
        for turns_left in range(horizon):
            backup = build_turn_batch(rules, values[turns_left]).compute_values()
            values[turns_left + 1] = backup.clip(min_value, max_value)  # against rounding error
            set_progress(turns_left / horizon)
    return values


def apply_record(rules: Rules, original_values: Floats, record_index: int) -> Floats:
    """Update a result of `solve_finite_horizon` for a player who has a record score to beat.

    `record_index` is that score's column. Every lower final score gets its terminal value. Only the
    scores from which penalties can end the game below it are solved again. The result is a copy.
    """
    values = original_values.copy()
    values[0, :, :record_index] = values[0, 0, record_index]
    min_value, max_value = values[0].min(), values[0].max()
    for turns_left in range(1, len(values)):
        score_count = max(record_index + compute_max_penalty(rules, turns_left), 1)
        batch = build_turn_batch(rules, values[turns_left - 1], score_count=score_count)
        values[turns_left, :, :score_count] = batch.compute_values().clip(min_value, max_value)
    return values


@cache_on_disk
def solve_target_probabilities(rules: Rules, horizon: int, max_need: int) -> Floats:
    """Return the maximum probability of adding at least `need` steps to the score.

    The result is at [turns left, mode, need + max_penalty], where `max_penalty` is
    `compute_max_penalty(rules, horizon)`. `need` runs from `-max_penalty` to `max_need`.
    """
    max_penalty = compute_max_penalty(rules, horizon)
    # The target is the column `max_need + max_penalty`. The `max_penalty` columns above it are the
    # negative needs. The first `max_penalty` columns are padding, so that no penalty is clipped.
    score_count = max_need + 2 * max_penalty + 1
    state_count = horizon * grid.build_modes(rules).size * score_count
    validate_table_size(rules, "a target over several turns", state_count, score_count)
    is_success = np.arange(score_count) >= max_need + max_penalty
    by_score = solve_finite_horizon(rules, horizon, is_success.astype(float))[..., max_penalty:]
    return by_score[..., ::-1].copy()  # the need decreases as the score increases


def make_target_lookup(
    rules: Rules, turn_count: int, max_points: int
) -> Callable[[int, Ints], Floats]:
    """Return a function of (mode, points): the maximum probability of adding at least `points`.

    The player has `turn_count` turns, and `points` is an array of at most `max_points`. The table
    is solved lazily, at the first query whose result is not trivially 0 or 1.
    """
    max_reachable = turn_count * reach(rules)  # in steps: one truncation depth for each turn
    horizon = round_up_horizon(turn_count)

    @cache
    def get_table() -> Floats:
        max_need = round_up_need(min(grid.count_steps(rules, max_points), max_reachable))
        return solve_target_probabilities(rules, horizon, max_need)

    def get_probabilities(mode: int, points: Ints) -> Floats:
        needs = grid.count_steps(rules, points)
        is_certain = needs <= -compute_max_penalty(rules, turn_count)
        is_undecided = ~is_certain & (needs <= max_reachable)
        probabilities = is_certain.astype(float)
        if is_undecided.any():
            columns = needs[is_undecided] + compute_max_penalty(rules, horizon)
            probabilities[is_undecided] = get_table()[turn_count, mode, columns]
        return probabilities

    return get_probabilities
