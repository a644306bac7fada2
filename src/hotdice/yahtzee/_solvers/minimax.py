"""Minimax by backward induction over the turns of two players, with one `Stage` for each turn.

The game is zero-sum: the first player maximizes the expected payoff of the final lead, and the
second minimizes it. Against an opponent who has finished, the lead is the score minus a constant.
So the same solver maximizes any monotonic payoff of the final score. To need n more points for a
target is to have the lead -n against a finished opponent, and to win a tie.
"""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, zip_longest

import numpy as np

from hotdice._common import progress
from hotdice._common.errors import InputError
from hotdice._numerics.parallel import map_parallel
from hotdice.yahtzee._kernels.actions import build_legal_actions
from hotdice.yahtzee._kernels.minimax import (
    INFINITE_SCORE,
    back_up_stage,
    compute_max_returns,
    compute_score_bounds,
)
from hotdice.yahtzee._solvers.stages import FLOATING_POINT, SCALES, Stage, get_window_sizes
from hotdice.yahtzee._solvers.states import (
    MAX_STAGE_SIZE,
    Array,
    build_state_space,
    encode_position,
    get_state_slice,
    group_masks_by_turns_left,
)
from hotdice.yahtzee.moves import Position
from hotdice.yahtzee.rules import Rules

_BATCHES_PER_STAGE = 64
_MAX_STATE_PAIRS = 20_000_000  # in one stage


class _Player:
    """One player's state space, with bounds on the points before and after each state."""

    def __init__(self, rules: Rules, position: Position) -> None:
        self.space = build_state_space(rules, position)
        self.masks_by_turns_left = group_masks_by_turns_left(self.space)
        self.min_scores, self.max_scores = compute_score_bounds(self.space)
        self.max_returns = compute_max_returns(self.space)


class MinimaxSolver:
    """The game in which two players alternate turns, and a player who has finished passes.

    The first player starts with any of `initial_leads`, and finally receives `payoff[lead]`. The
    payoff is 0 for a negative lead, and 1 for a lead past the end of the array.
    """

    def __init__(
        self,
        rules: Rules,
        first_position: Position,
        second_position: Position,
        initial_leads: range,
        payoff: Array,
    ) -> None:
        self._rules, self._initial_leads, self._payoff = rules, initial_leads, payoff
        self._players = _Player(rules, first_position), _Player(rules, second_position)
        self.space = self._players[0].space

        # Both lists run from the end of the game to its start. `_movers` has the player of each
        # turn, and `_turns_left` the two players' remaining turns at each stage.
        rounds = zip_longest([0] * len(first_position.open), [1] * len(second_position.open))
        self._movers = [mover for movers in rounds for mover in movers if mover is not None][::-1]
        self._turns_left = [
            (self._movers[:turn_count].count(0), self._movers[:turn_count].count(1))
            for turn_count in range(len(self._movers) + 1)
        ]
        stage_sizes = [self._count_stage_values(turns_left) for turns_left in self._turns_left]
        self.value_count, self._largest_stage_size = sum(stage_sizes), max(stage_sizes)

    def _compute_windows(self, turns_left: tuple[int, int]) -> tuple[tuple[int, int], Array, Array]:
        """Return `first_states`, `min_leads` and `max_leads` of a `Stage`."""
        first, second = self._players
        rows = get_state_slice(first.space, first.masks_by_turns_left[turns_left[0]])
        columns = get_state_slice(second.space, second.masks_by_turns_left[turns_left[1]])
        if (rows.stop - rows.start) * (columns.stop - columns.start) > _MAX_STATE_PAIRS:
            raise InputError("this game is too large to solve: it has too many pairs of scorecards")
        min_initial, max_initial = self._initial_leads[0], self._initial_leads[-1]
        min_reachable = min_initial + first.min_scores[rows, None] - second.max_scores[columns]
        max_reachable = max_initial + first.max_scores[rows, None] - second.min_scores[columns]
        min_undecided = -first.max_returns[rows, None]
        max_undecided = len(self._payoff) - 1 + second.max_returns[columns]
        min_leads = np.maximum(min_reachable, min_undecided)
        max_leads = np.minimum(max_reachable, max_undecided)
        return (int(rows.start), int(columns.start)), min_leads, max_leads

    def _count_stage_values(self, turns_left: tuple[int, int]) -> int:
        _, min_leads, max_leads = self._compute_windows(turns_left)
        return int(get_window_sizes(min_leads, max_leads).sum())

    def _allocate_stage(self, turns_left: tuple[int, int], dtype: type) -> Stage:
        first_states, min_leads, max_leads = self._compute_windows(turns_left)
        stops = get_window_sizes(min_leads, max_leads).cumsum().reshape(min_leads.shape)
        origins, values = stops - 1 - max_leads, np.empty(stops[-1, -1], dtype)
        return Stage(first_states, min_leads, max_leads, origins, values, SCALES[dtype])

    def _build_terminal_stage(self, dtype: type) -> Stage:
        stage = self._allocate_stage((0, 0), dtype)
        windows = zip(stage.min_leads.flat, stage.max_leads.flat, stage.origins.flat)
        for min_lead, max_lead, origin in windows:
            leads = np.arange(min_lead, max_lead + 1)
            stage.values[origin + leads] = self._payoff[leads] * stage.scale
        return stage

    def _solve_stage(
        self,
        mover: int,
        turns_left: tuple[int, int],
        next_stage: Stage,
        add_progress: Callable[[float], None],
    ) -> Stage:
        """Return the stage before a turn of `mover`, by a minimax backup of `next_stage`."""
        stage = self._allocate_stage(turns_left, next_stage.values.dtype.type)
        player = self._players[mover]
        # While the second player has a turn left, no lead is treated as winning.
        winning_lead = INFINITE_SCORE if turns_left[1] else len(self._payoff)
        oriented_stages = next_stage.get_mover_view(mover), stage.get_mover_view(mover)
        back_up_masks = partial(back_up_stage, player.space, mover, winning_lead, *oriented_stages)
        masks = player.masks_by_turns_left[turns_left[mover]]
        batches = np.array_split(masks, min(len(masks), _BATCHES_PER_STAGE))
        batch_fraction = len(stage.values) / max(self.value_count, 1) / len(batches)

        def back_up_batch(batch: Array) -> None:
            back_up_masks(batch)
            add_progress(batch_fraction)

        map_parallel(back_up_batch, batches)
        return stage

    def generate_stages(
        self, task: str, dtype: type = FLOATING_POINT, max_stage_size: int | None = None
    ) -> Iterator[Stage]:
        """Yield the stages from the end of the game to its start, holding at most two in memory.

        Raise `InputError` if a stage has more than `max_stage_size` values, by default
        `MAX_STAGE_SIZE`. `task` labels the progress bar.
        """
        if self._largest_stage_size > (max_stage_size or MAX_STAGE_SIZE):
            raise InputError("these rules allow too many scores to solve: use smaller bonuses")
        stage = self._build_terminal_stage(dtype)
        yield stage

        completed_fraction = 0.0

        def add_progress(fraction: float) -> None:
            nonlocal completed_fraction
            completed_fraction += fraction
            set_progress(completed_fraction)

        with progress.report_progress(task) as set_progress:
            for mover, turns_left in zip(self._movers, self._turns_left[1:]):
                stage = self._solve_stage(mover, turns_left, stage, add_progress)
                yield stage

    def compute_initial_values(self, task: str, dtype: type = FLOATING_POINT) -> Array:
        """Return the value of the game for each of `initial_leads`."""
        (stage,) = deque(self.generate_stages(task, dtype), maxlen=1)
        return stage.get_values(*stage.first_states, np.array(self._initial_leads))

    def solve_second_stage(self, task: str) -> Stage:
        """Return the stage after the first turn."""
        (stage,) = deque(islice(self.generate_stages(task), len(self._movers)), maxlen=1)
        return stage

    def compute_q_values(
        self,
        next_stage: Stage,
        mover: int,
        position: Position,
        opponent_position: Position,
        lead: int,
    ) -> Array:
        """Return [entry]: the mover's expected payoff after writing it, or 0 if it is illegal.

        `next_stage` is the stage after this turn. `position` and `lead` are those of `mover`.
        """
        space, opponent_space = self._players[mover].space, self._players[1 - mover].space
        mask, upper_total = encode_position(self._rules, position)
        _, _, entries, next_states, rewards = build_legal_actions(space, mask)
        offset = space.state_index[mask, upper_total] - space.state_start[mask]
        next_states, next_leads = next_states[:, offset], lead + rewards[:, offset].astype(np.int64)
        opponent_state = opponent_space.state_index[encode_position(self._rules, opponent_position)]
        q_values = np.zeros(len(space.entry_points))
        if mover == 0:
            q_values[entries] = next_stage.get_values(next_states, opponent_state, next_leads)
        else:
            q_values[entries] = 1 - next_stage.get_values(opponent_state, next_states, -next_leads)
        return q_values
