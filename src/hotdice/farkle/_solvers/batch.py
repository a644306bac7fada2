"""Batches of turns. Solving one turn is one Bellman backup of the game between turns.

A player's state between turns is (mode, score); see `grid.Modes`. Let T(bank, farkle) be the
optimal value of a turn with those terminal values. For one player, the backup is

    values[mode, score] = T(t -> next_values[0, score + t], next_values[next mode, score - penalty])

Scores are in steps. The *outcomes* of a turn are a distribution over t: entry t is the probability
of banking t steps, and entry 0 is the probability of a farkle.
"""

from typing import NamedTuple

import numpy as np

from hotdice._numerics import parallel
from hotdice.farkle import grid
from hotdice.farkle._solvers.action_table import build_action_table
from hotdice.farkle.grid import Floats, Ints
from hotdice.farkle.rules import Rules
from hotdice.farkle.turn import reach
lazy from hotdice.farkle._kernels import turn as kernels

MAX_COST = 4_000_000_000  # of one table: the number of states times the steps in a turn
_MIN_TURN_COST = 400  # in steps: the fixed overhead of a turn, however short
_MIN_STEPS_PER_THREAD = 500  # in each lane; less work does not repay a thread's wake-up time
_EMPTY_2D, _EMPTY_3D = np.empty((0, 0)), np.empty((0, 0, 0))


def validate_table_size(
    rules: Rules, problem_name: str, state_count: int, score_count: int
) -> None:
    """Raise `InputError` if a table of `state_count` states needs too much time or memory."""
    turn_cost = max(min(score_count, reach(rules)), _MIN_TURN_COST)
    if state_count * turn_cost > MAX_COST:
        raise grid.make_size_error(rules, problem_name)


class Boundary(NamedTuple):
    """An early truncation, for rules under which hot dice never farkle and so are never banked.

    From its depth on, a turn banks in every state but hot dice, whose values are given. The
    outcomes after hot dice are unknown, so only `TurnBatch.compute_values` accepts a boundary.
    """

    depths: Ints  # [turn]
    hot_dice_values: Floats  # with the layout of the batch's payoffs


class TurnBatch:
    """Turns in which banking t steps has the terminal value `payoffs[row, start + t]`.

    A bank past the last column has that column's value, or is a farkle if `is_exact_finish`.
    `minimum` is the minimum bank in steps. `row`, `start`, `minimum` and `farkle_value` broadcast
    to `shape`, which is also the shape of the results. Ties go to the largest reward, and then to
    banking.
    """

    def __init__(
        self,
        rules: Rules,
        payoffs: Floats,
        row: Ints | int,
        start: Ints | int,
        minimum: Ints | int,
        farkle_value: Floats | float,
        is_exact_finish: bool = False,
    ) -> None:
        payoffs = np.ascontiguousarray(payoffs, float).reshape(-1, np.shape(payoffs)[-1])
        if is_exact_finish:  # an exact finish is exempt from the minimum
            minimum = np.minimum(minimum, np.maximum(payoffs.shape[1] - 1 - start, 1))
        self.rules, self.shape = rules, np.broadcast(row, start, minimum, farkle_value).shape
        integers, farkle_values = np.empty((3, *self.shape), np.int64), np.empty(self.shape)
        integers[0], integers[1], integers[2] = row, start, minimum
        farkle_values[...] = farkle_value
        rows, starts, minimums = integers.reshape(3, -1)
        self.turns = kernels.TurnArrays(
            payoffs, is_exact_finish, rows, starts, minimums, farkle_values.ravel()
        )

    def compute_values(self, boundary: Boundary | None = None) -> Floats:
        """Return the optimal value of each turn."""
        if boundary is None:
            return self._run_kernel(self.compute_depths())
        return self._run_kernel(boundary.depths, hot_dice_values=boundary.hot_dice_values)

    def compute_outcomes(self) -> Floats:
        """Return the outcomes of each turn under its optimal policy, at [*shape, t]."""
        depths = self.compute_depths(for_outcomes=True)
        max_reward = build_action_table(self.rules).max_reward
        outcomes = np.zeros((len(depths), depths.max() + max_reward))
        self._run_kernel(depths, outcomes=outcomes)
        return outcomes.reshape(*self.shape, -1)

    def compute_expectations(self, tables: Floats) -> tuple[Floats, Floats]:
        """Evaluate each turn's optimal policy on `tables`, each with the layout of the payoffs.

        Return the farkle probabilities, and at [table, *shape] the *bank terms*: the sum over banks
        of the probability times the table's entry.
        """
        tables = np.ascontiguousarray(tables).reshape(-1, *self.turns.payoffs.shape)
        expectations = np.empty((len(self.turns.row), 1 + len(tables)))
        depths = self.compute_depths(for_outcomes=True)
        self._run_kernel(depths, tables=tables, expectations=expectations)
        farkle_probabilities = expectations[:, 0].reshape(self.shape)
        return farkle_probabilities, expectations[:, 1:].T.reshape(len(tables), *self.shape)

    def evaluate_outcomes(self, probabilities: Floats, starts: Ints, lengths: Ints) -> Floats:
        """Return the value of each turn under a fixed policy.

        The outcomes of turn i are `probabilities[starts[i] : starts[i] + lengths[i]]`.
        """
        values = kernels.compute_expected_payoffs(self.turns, probabilities, starts, lengths)
        return values.reshape(self.shape)

    def compute_depths(self, for_outcomes: bool = False) -> Ints:
        """Return the truncation depth of each turn, in steps.

        Forced rolls of hot dice continue where the payoff is constant. They change the outcomes
        there, so `for_outcomes` selects the full depth under such rules.
        """
        turns, max_depth, actions = self.turns, reach(self.rules), build_action_table(self.rules)
        if turns.is_exact_finish:
            return np.minimum(turns.payoffs.shape[1] - turns.start, max_depth)
        if not actions.must_roll_hot_dice:
            return kernels.compute_depths(turns, actions.farkle_probability.min(), max_depth)
        if for_outcomes:
            return np.full(len(turns.row), max_depth)
        return kernels.compute_depths(turns, 0.0, max_depth)

    def _run_kernel(
        self,
        depths: Ints,
        hot_dice_values: Floats = _EMPTY_2D,
        tables: Floats = _EMPTY_3D,
        outcomes: Floats = _EMPTY_2D,
        expectations: Floats = _EMPTY_2D,
    ) -> Floats:
        """Solve the turns in parallel, in blocks of similar depth, and return their values.

        `kernels.Job` describes the parameters.
        """
        actions, values = build_action_table(self.rules), np.empty(len(depths))
        job = kernels.Job(depths, hot_dice_values, tables, values, outcomes, expectations)
        lane_count = kernels.LANE_COUNT
        # Descending order of depth. On 16-bit keys, NumPy's stable sort is a radix sort.
        order = np.argsort(~depths.astype(np.uint16), kind="stable")
        padded_length = len(order) + -len(order) % lane_count  # the last turn pads the last block
        blocks = order.take(np.arange(padded_length), mode="clip").reshape(-1, lane_count)
        useful_thread_count = 1 + int(depths.sum()) // (lane_count * _MIN_STEPS_PER_THREAD)
        thread_count = min(parallel.thread_count, len(blocks), useful_thread_count)

        def solve_partition(thread: int) -> None:
            kernels.solve_blocks(actions, self.turns, job, blocks[thread::thread_count].copy())

        parallel.map_parallel(solve_partition, range(thread_count))
        return values.reshape(self.shape)


def build_turn_batch(
    rules: Rules, next_values: Floats, is_exact_finish: bool = False, score_count: int | None = None
) -> TurnBatch:
    """Return the turns from every [mode, score], with terminal values from `next_values`.

    `next_values` has shape [mode, score]. Next scores are clipped to its columns, except that a
    bank past the last column is a farkle if `is_exact_finish`. `score_count` limits the batch to
    the first scores.
    """
    modes = grid.build_modes(rules)
    scores = np.arange(next_values.shape[1])[:score_count]
    farkle_states = modes.apply_farkle(np.arange(modes.size)[:, None], scores)
    return TurnBatch(
        rules,
        next_values[0],
        row=0,
        start=scores,
        minimum=modes.minimum[:, None],
        farkle_value=next_values[farkle_states],
        is_exact_finish=is_exact_finish,
    )


def build_points_batch(rules: Rules, next_values: Floats) -> TurnBatch:
    """Return a turn for each mode that maximizes its points plus `next_values[next mode]`."""
    modes = grid.build_modes(rules)
    # Twice the truncation depth covers a keep that is made just before that depth.
    points = np.arange(2 * reach(rules)) * rules.step
    return TurnBatch(
        rules,
        points + next_values[0],
        row=0,
        start=0,
        minimum=modes.minimum,
        farkle_value=next_values[modes.after_farkle] - modes.penalty * rules.step,
    )
