"""Extrapolation of the two-player value iteration, which halves its number of sweeps.

Under a fixed policy the outcomes of each turn are known, so a sweep is linear and cheap. With x for
the waiting player's win probability minus 1/2, policy evaluation solves

    x[state] = -(expectation over the turn's outcomes of x[next state])

That gives the initial values. It also estimates the error that a Bellman sweep leaves. Such a sweep
reads updated values everywhere except after a penalty, where it reads those of the previous sweep.
So the error satisfies the same equation, with a source term after each penalty: the change since
the previous sweep. Adding the estimated error to the values is a defect correction.

Approximate outcomes suffice, because the result is only the starting point of the next Bellman
sweep. The opponent's scores are aggregated into groups that share outcomes. The groups are smaller
near the target, where the policy changes fastest.
"""

from collections.abc import Callable

import numpy as np

from hotdice._numerics import parallel
from hotdice.farkle._solvers.batch import TurnBatch
from hotdice.farkle.grid import Floats, Ints, Modes
lazy from hotdice.farkle._kernels.extrapolation import OUTCOME_COUNT, run_linear_sweep

_GROUP_RATIO = 1.2  # within a group, distances to the target differ by less than this factor
_LINEAR_SWEEP_COUNT = 3  # for the initial values, and for each error estimate


class Extrapolator:
    """Moves the values of a `two_players.PayoffTable` toward their limit, in place.

    table         the payoff table's array
    build_batch   maps state indices to the turns that start from them
    sweep_order   every state index, in the order of a sweep
    """

    def __init__(
        self,
        table: Floats,
        build_batch: Callable[[Ints], TurnBatch],
        sweep_order: Ints,
        modes: Modes,
    ) -> None:
        self._table, self._build_batch, self._modes = table, build_batch, modes
        self._score_count = table.shape[1]
        self._values = table[..., : self._score_count]  # a view without the terminal columns
        coordinates = np.unravel_index(sweep_order, self._values.shape)
        self._states = np.stack(coordinates, axis=1, dtype=np.int32)

        distances = np.arange(self._score_count, 0, -1)
        group_keys = (np.log(distances) / np.log(_GROUP_RATIO)).round(6).astype(int)
        _, group_starts, self._score_groups, group_sizes = np.unique(
            group_keys, return_index=True, return_inverse=True, return_counts=True
        )
        self._representative_scores = group_starts + group_sizes // 2
        self._previous_residual, self._has_diverged = np.inf, False

    def initialize_values(self) -> None:
        """Replace the initial estimate by the approximate values of its greedy policy."""
        self._update_policy()
        columns = np.arange(self._score_count + OUTCOME_COUNT)
        x = self._table.take(columns, axis=3, mode="clip") - 0.5
        self._set_values(0.5 + self._run_sweeps(x, np.zeros(self._values.shape)))

    def correct_values(self, residual: float) -> None:
        """Add the estimated error of the last Bellman sweep, which had this `residual`."""
        if residual >= self._previous_residual:
            self._has_diverged = True
        if self._has_diverged:  # fall back to plain value iteration, which always converges
            return
        if self._previous_residual == np.inf:  # the policy changes little after the first sweep
            self._update_policy()
        self._previous_residual = residual
        error = np.zeros((*self._values.shape[:3], self._score_count + OUTCOME_COUNT))
        source_term = self._values - self._previous_values
        self._set_values(self._values + self._run_sweeps(error, source_term))

    def _set_values(self, values: Floats) -> None:
        self._previous_values = values.clip(0, 1)
        self._values[...] = self._previous_values

    def _update_policy(self) -> None:
        """Compute the greedy policy's outcomes against each group's representative score."""
        player_state_count = self._modes.size * self._score_count

        def compute_outcomes(opponent_score: int) -> Floats:
            states = np.arange(player_state_count) * player_state_count + opponent_score
            outcomes = self._build_batch(states).compute_outcomes()
            outcomes = np.pad(outcomes, [(0, 0), (0, OUTCOME_COUNT)])
            last = OUTCOME_COUNT - 1
            return np.column_stack([outcomes[:, :last], outcomes[:, last:].sum(axis=1)])

        outcomes_by_group = parallel.map_parallel(compute_outcomes, self._representative_scores)
        self._bank_probabilities = np.stack(outcomes_by_group, axis=1)  # [mover, group, t]
        self._farkle_probabilities = self._bank_probabilities[..., 0].copy()
        self._bank_probabilities[..., 0] = 0

    def _run_sweeps(self, x: Floats, source_term: Floats) -> Floats:
        """Run the linear sweeps on `x` in place, and return its columns below the target."""
        for _ in range(_LINEAR_SWEEP_COUNT):
            run_linear_sweep(
                self._states,
                self._modes,
                self._score_groups,
                self._bank_probabilities,
                self._farkle_probabilities,
                source_term,
                x,
            )
        return x[..., : self._score_count]
